//! `transom mcp`.

use clap::{
    Args,
    builder::{PossibleValuesParser, TypedValueParser},
};
use transom_mcp::{
    ToolSet,
    bridge::{self, Options, Profile},
};

use crate::{choice::Choice, console::Error};

#[derive(Debug, Args)]
#[command(after_help = "\
The bridge can start before the app, and finds it again after a restart.

Examples:
  transom mcp --app notes --as editor    the app asks its user, who can have it remembered
  transom mcp --app notes --dev          no prompt, for an app that has a control port")]
pub(crate) struct Mcp {
    /// Show the app's control key, in place of asking its user
    #[arg(long)]
    dev: bool,
    /// Keep the pairing token under this name, so that an approval can be remembered
    #[arg(long = "as", value_name = "PROFILE", conflicts_with = "dev")]
    profile: Option<Profile>,
    /// The tools to list
    #[arg(long, default_value = "all", value_parser = tool_sets())]
    tools: ToolSet,
}

impl Mcp {
    pub(crate) fn run(self, choice: &Choice) -> Result<(), Error> {
        let mut options = Options::default();
        (options.app, options.tools) = (choice.selector()?, self.tools);
        (options.dev, options.profile) = (self.dev, self.profile);
        bridge::run(options).map_err(Error::failed)
    }
}

pub(crate) fn tool_sets() -> impl TypedValueParser<Value = ToolSet> {
    PossibleValuesParser::new(["all", "core", "per-command"]).try_map(|name| name.parse())
}
