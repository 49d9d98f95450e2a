//! Which app is meant.

use clap::Args;
use transom_protocol::Fault;
use transom_wire::{App, AppId, FindError, Folders, Selector};

use crate::console::Error;

pub(crate) const HEADING: &str = "Global options";

#[derive(Clone, Debug, Args)]
#[command(next_help_heading = HEADING)]
pub(crate) struct Choice {
    /// The app with this id [default: the only one that runs]
    #[arg(long, global = true, value_name = "ID")]
    pub(crate) app: Option<AppId>,
    /// The app in this process
    #[arg(long, global = true, value_name = "N")]
    pid: Option<u32>,
    /// The app on this control port
    #[arg(long, global = true, value_name = "N")]
    port: Option<u16>,
}

impl Choice {
    /// Clap finds no conflict between an option before the verb and one after it.
    pub(crate) fn selector(&self) -> Result<Selector, Error> {
        match (&self.app, self.pid, self.port) {
            (None, None, None) => Ok(Selector::Any),
            (Some(id), None, None) => Ok(Selector::Id(id.to_string())),
            (None, Some(pid), None) => Ok(Selector::Pid(pid)),
            (None, None, Some(port)) => Ok(Selector::Port(port)),
            _ => Err(Error::Usage("give only one of --app, --pid and --port".to_owned())),
        }
    }
}

pub(crate) fn folders() -> Result<Folders, Error> {
    Folders::of_user().map_err(Error::failed)
}

pub(crate) fn find(folders: &Folders, selector: &Selector) -> Result<App, Error> {
    folders.find(selector).map_err(|error| match error {
        FindError::NotRunning { selector: Selector::Pid(_), .. } => {
            let hint = "an attached app goes by the pid of its `transom attach`";
            Fault::of_kind("app_gone", format!("{error} ({hint})")).into()
        }
        FindError::NotRunning { .. } => Fault::of_kind("app_gone", error).into(),
        FindError::Several(_) => Fault::of_kind(
            "ambiguous",
            format!("{error}; use --app or --pid, and --pid for copies of one app"),
        )
        .into(),
        _ => Error::failed(error),
    })
}
