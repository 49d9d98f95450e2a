//! `transom attach`.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use clap::{ArgGroup, Args, ValueEnum};
use serde_json::json;
use transom_core::{Capability, Grant, Surface, Terms};
use transom_mcp::ToolSet;
use transom_native::{Adapter, AttachError, Attachment, Rules};
use transom_policy::{FirstOf, Oversight, key_holders, stdio};
use transom_protocol::{App, Dispatcher, Fault};
use transom_script::Output;
use transom_server::{Options, Runtime};
use transom_wire::{AppId, Selector};

use crate::{
    choice,
    console::{Error, note},
    mcp::tool_sets,
};

const ONCE_GONE: &str = "start it again, then restart `transom attach`";

#[derive(Debug, Args)]
#[command(group = ArgGroup::new("how").args(["pipe", "control", "check"]).required(true).multiple(true))]
#[command(after_help = "\
Examples:
  transom attach mousepad --check > mousepad.toml    what works here, as a rules file to start from
  transom attach mousepad mcp --grant operator       serve it to the MCP client that runs this
  transom attach mousepad --control 0 &              then: transom snapshot --app mousepad")]
pub(crate) struct Attach {
    /// The name or process id of a running app
    #[arg(value_name = "APP")]
    name: String,
    /// What to speak on standard input and output
    #[arg(value_name = "serve|mcp")]
    pipe: Option<Pipe>,
    /// Open a keyed port for the other verbs; 0 takes any free one
    #[arg(long, value_name = "PORT")]
    control: Option<u16>,
    /// What callers may do
    #[arg(long, value_name = "LIST", default_value = "reader")]
    grant: Grant,
    /// A TOML file that gives elements ids, tiers and other marks
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// Print what works on this desktop and a starter rules file, and serve nothing
    #[arg(long, conflicts_with_all = ["pipe", "control"])]
    check: bool,
    /// The MCP tools to list
    #[arg(long, default_value = "all", value_parser = tool_sets())]
    tools: ToolSet,
    /// Go through the adapter for Windows and macOS
    #[cfg(feature = "portable")]
    #[arg(long)]
    portable: bool,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Pipe {
    /// The control protocol, as JSON lines
    Serve,
    /// MCP
    Mcp,
}

impl Attach {
    pub(crate) fn run(self, id: Option<&AppId>) -> Result<Option<Output>, Error> {
        let rules = self.rules.as_deref().map(read_rules).transpose()?.unwrap_or_default();
        let catalog = rules.catalog();
        let app = Attachment::to(&self.name, self.adapter(), rules).map_err(refusal)?;
        let profile = app.profile().clone();
        if choice::folders()?.find(&Selector::Pid(profile.pid)).is_ok() {
            return Err(refusal(AttachError::HostsTransom));
        }
        if self.check {
            let survey = app.survey().map_err(|error| refusal(error.into()))?;
            let (text, unmatched) = (survey.to_string(), survey.unmatched().collect::<Vec<_>>());
            let result = json!({ "rules": text, "unmatched": unmatched });
            return Ok(Some(Output::new(&result, text.trim_end())?));
        }
        if let Some(path) = &self.rules {
            for line in app.survey().map_err(|error| refusal(error.into()))?.unmatched() {
                note(&format!(
                    "warning: {}: the rule on line {line} matches nothing that the app shows now",
                    path.display()
                ));
            }
        }

        let runtime = Runtime::new().map_err(Error::failed)?;
        let known = FirstOf::new().or(stdio(self.grant)).or(key_holders(self.grant));
        let policy = Arc::new(Oversight::new(known, runtime.clock()));
        let (terms, ended) = (Terms { policy, ceiling: self.grant, catalog }, app.ended());
        let surface = Surface::new(runtime.clock(), terms, |feed| app.into_backend(feed));
        let mut offer = App::new(&profile.name);
        offer.advice = Some(advice);
        offer.once_gone = Some(ONCE_GONE);
        let dispatcher = Arc::new(Dispatcher::new(surface, offer));
        let id = id.map_or_else(|| id_for(&profile.name), AppId::to_string);
        let server = runtime.serve(&id, dispatcher, self.options()).map_err(Error::failed)?;
        if self.control.is_some() {
            note(&format!("{id} serves agents on {server}"));
        }
        // A client on the pipe is told that the app has gone, and leaves when it likes.
        if self.pipe.is_some() {
            runtime.block_on(server.stdio_ended());
        } else {
            runtime.block_on(ended);
            note(&format!("{id} has closed; to go on, {ONCE_GONE}"));
        }
        Ok(None)
    }

    #[cfg_attr(
        not(feature = "portable"),
        expect(clippy::unused_self, reason = "no choice is built in")
    )]
    fn adapter(&self) -> Adapter {
        #[cfg(feature = "portable")]
        if self.portable {
            return Adapter::Portable;
        }
        Adapter::default()
    }

    fn options(&self) -> Options {
        let options = Options::new().tools(self.tools).remove_files_on_signal();
        let options = self.control.into_iter().fold(options, Options::control_port);
        match self.pipe {
            Some(Pipe::Serve) => options.stdio(),
            Some(Pipe::Mcp) => options.mcp_stdio(),
            None => options,
        }
    }
}

/// There is no prompt, so only the command line can give a caller more.
fn advice(method: &str, missing: Grant, given: Grant) -> Option<String> {
    if Grant::PROTECTED_OPERATOR.covers(missing) {
        Some(format!("ask the user to restart `transom attach` with --grant {}", given | missing))
    } else if missing.has(Capability::EditTree) && matches!(method, "ui.press" | "ui.key") {
        let why = "shortcuts are off while the --rules file restricts anything, as they could get \
                   round it, and the clipboard's always are";
        Some(format!("use ui.menu.invoke: {why}"))
    } else {
        None
    }
}

fn read_rules(path: &Path) -> Result<Rules, Error> {
    let unusable = |cause: String| Error::Usage(format!("{}: {cause}", path.display()));
    let text = std::fs::read_to_string(path).map_err(|error| unusable(error.to_string()))?;
    text.parse::<Rules>().map_err(|error| unusable(error.to_string()))
}

fn refusal(error: AttachError) -> Error {
    let kind = match error {
        AttachError::App(error) => return Error::Failed(error.into()),
        AttachError::NotRunning { .. } => "app_gone",
        AttachError::Several(_) => "ambiguous",
        AttachError::HostsTransom => "forbidden",
        _ => "unsupported",
    };
    Fault::of_kind(kind, error).into()
}

/// The app's name, as far as it makes an id.
fn id_for(name: &str) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let id = words.collect::<Vec<_>>().join("-").to_ascii_lowercase();
    if id.parse::<AppId>().is_ok() { id } else { "app".to_owned() }
}
