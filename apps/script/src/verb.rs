//! The debugger verbs. A comment on a verb or an argument is its help.

mod app;
mod input;
mod read;
mod screenshot;
mod tree;
mod wait;

use clap::Subcommand;
use transom_protocol::Fault;

pub(crate) use self::{
    app::quit,
    screenshot::Picture,
    wait::{milliseconds, pause},
};
use crate::{Driver, Output, assertion::Assertion};

/// One thing to do with an app. Flatten it into a program's own subcommands.
#[derive(Clone, Debug, Subcommand)]
#[non_exhaustive]
pub enum Verb {
    /// A verb that describes the interface.
    #[command(flatten)]
    Read(read::Read),

    /// A verb that does what a person could.
    #[command(flatten)]
    Input(input::Input),

    /// Wait for an element, a text or an idle app, or for some milliseconds
    Wait(wait::Wait),

    /// Save a PNG, with what is withheld masked, and print its path
    Screenshot(screenshot::Screenshot),

    /// Fail unless something holds now
    #[command(subcommand, alias = "expect")]
    Assert(Assertion),

    /// Edit the interface at its marked scopes, as its developer
    #[command(subcommand)]
    Tree(tree::Tree),

    /// A verb about the app as a whole.
    #[command(flatten)]
    App(app::App),
}

impl Verb {
    /// Does it.
    pub async fn run(&self, driver: &Driver) -> Result<Output, Fault> {
        match self {
            Self::Read(verb) => verb.run(driver).await,
            Self::Input(verb) => verb.run(driver).await,
            Self::Wait(verb) => verb.run(driver).await,
            Self::Screenshot(verb) => verb.run(driver).await,
            Self::Assert(assertion) => assertion.check(driver).await,
            Self::Tree(verb) => verb.run(driver).await,
            Self::App(verb) => verb.run(driver).await,
        }
    }

    pub(crate) fn reads_standard_input(&self) -> bool {
        matches!(self, Self::App(verb) if verb.reads_standard_input())
    }

    pub(crate) fn may_change_the_app(&self) -> bool {
        match self {
            Self::Input(_) => true,
            Self::Tree(verb) => verb.may_change_the_app(),
            Self::App(verb) => verb.may_change_the_app(),
            _ => false,
        }
    }
}
