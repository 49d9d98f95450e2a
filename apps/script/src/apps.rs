//! The lines of a script that say which app it works on.

use std::time::Duration;

use clap::{Args, Subcommand};
use serde_json::json;
use transom_core::BoxFuture;
use transom_protocol::{Endpoint, Fault};

use crate::{
    Driver, Output,
    output::DONE,
    verb::{milliseconds, quit},
};

/// An [`Endpoint`] that a script can point at one app after another.
pub trait Apps: Endpoint {
    /// Starts a program, which is the first word, and from then on calls that app.
    fn open(&self, words: Vec<String>, timeout: Duration) -> BoxFuture<'_, Result<Output, Fault>>;

    /// From now on calls the app on this control port.
    fn connect(&self, port: u16) -> BoxFuture<'_, Result<Output, Fault>>;

    /// Whether the app that it calls is one that [`Self::open`] started.
    fn has_opened(&self) -> bool;

    /// From now on calls no app. One that [`Self::open`] started is ended.
    fn close(&self) -> BoxFuture<'_, ()>;
}

#[derive(Clone, Debug, Subcommand)]
pub(crate) enum Switch {
    Open {
        program: String,
        #[arg(long, alias = "timeout", value_name = "MS", value_parser = milliseconds)]
        #[arg(default_value_t = 30_000)]
        wait: u64,
        #[command(flatten)]
        _raising: Raising,
        #[arg(last = true)]
        arguments: Vec<String>,
    },
    Connect {
        port: u16,
        #[command(flatten)]
        _raising: Raising,
    },
    Close {
        #[arg(long)]
        quit: bool,
    },
}

/// No screenshot raises a window, so there is nothing to turn off.
#[derive(Clone, Debug, Args)]
pub(crate) struct Raising {
    #[arg(long = "no-raise", hide = true)]
    _never: bool,
}

impl Switch {
    pub(crate) async fn run(&self, driver: &Driver) -> Result<Output, Fault> {
        let apps = driver.apps().ok_or_else(one_app_only)?;
        match self {
            Self::Close { quit: quits } => {
                if *quits && !apps.has_opened() {
                    quit(driver, false).await?;
                }
                apps.close().await;
                Output::new(&json!({}), DONE)
            }
            _ if apps.has_opened() => {
                Err(Fault::of_kind("already_open", "first close the app that this script opened"))
            }
            Self::Connect { port, .. } => apps.connect(*port).await,
            Self::Open { program, wait, arguments, .. } => {
                let words = std::iter::once(program).chain(arguments).map(String::as_str);
                let words = words.chain(["--control", "0"]).map(str::to_owned).collect();
                apps.open(words, Duration::from_millis(*wait)).await
            }
        }
    }
}

pub(crate) fn one_app_only() -> Fault {
    let cause = "this run has one app; leave out open, connect and close, or use transom run";
    Fault::of_kind("unsupported", cause)
}
