//! The verbs about an app as a whole.

mod listings;

use std::io;

use clap::{Subcommand, ValueEnum};
use serde::Serialize;
use serde_json::{Value, json};
use transom_core::{Error, Grant};
use transom_protocol::{Fault, Object};

use crate::{Driver, Output, source::read_text};

/// A verb about an app as a whole.
#[derive(Clone, Debug, Subcommand)]
pub enum App {
    /// List the app's commands
    Commands {
        /// Part of an id, label or menu
        query: Vec<String>,
    },

    /// Run one of the app's commands
    Exec {
        /// Its id, such as notes.add
        command: String,
        /// A JSON object, or - to read one from standard input
        #[arg(value_parser = Params::parse)]
        params: Option<Params>,
    },

    /// Print the menus, or run one of their items
    Menu {
        /// The item's id
        id: Option<String>,
    },

    /// Call any method of the protocol
    Call {
        /// Its name, such as ui.batch
        method: String,
        /// A JSON object, or - to read one from standard input
        #[arg(value_parser = Params::parse)]
        params: Option<Params>,
    },

    /// Print your capabilities, or ask the app's user for more
    Grant {
        /// Capabilities or presets, such as `read_protected`
        request: Vec<Grant>,
    },

    /// List your own acts and refusals
    Activity {
        /// Only the latest so many
        #[arg(short = 'n', long, value_name = "N")]
        limit: Option<usize>,
    },

    /// Print the app's name, version and methods
    Status,

    /// Print the app's recent log lines
    Logs {
        /// Only the latest so many
        #[arg(short = 'n', long, value_name = "N")]
        lines: Option<usize>,
        /// Only this level and graver ones
        #[arg(long, ignore_case = true)]
        level: Option<Level>,
    },

    /// Print the app's frame counters
    Stats {
        /// Then start them again from zero
        #[arg(long)]
        reset: bool,
    },

    /// Print the time that the app's frames see, or pause, step or resume it
    Clock {
        /// What to do with it
        #[command(subcommand)]
        change: Option<TimeChange>,
    },

    /// Enter a state that the app has prepared, or list them
    Scene {
        /// The scene
        name: Option<String>,
    },

    /// Open or close the app's inspector
    Devtools {
        /// What to do with it
        #[arg(ignore_case = true, default_value = "toggle")]
        action: Devtools,
    },

    /// Ask the app to close
    Quit {
        /// Even with unsaved work
        #[arg(long)]
        discard: bool,
    },
}

/// Where the params of a command or method are.
#[derive(Clone, Debug)]
pub enum Params {
    Given(Object),
    StandardInput,
}

/// How grave a log line is.
#[derive(Clone, Copy, Debug, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Error,
    Warn,
    Info,
    Debug,
    Trace,
}

/// What `clock` can do.
#[derive(Clone, Copy, Debug, Subcommand)]
pub enum TimeChange {
    /// Hold it still
    Pause,
    /// Hold it still, move it on, and run a frame there
    Step {
        /// By how many milliseconds
        ms: f64,
    },
    /// Let it run again
    Resume,
}

/// What `devtools` can do.
#[derive(Clone, Copy, Debug, ValueEnum)]
pub enum Devtools {
    Open,
    Close,
    Toggle,
    State,
}

impl App {
    pub(super) async fn run(&self, driver: &Driver) -> Result<Output, Fault> {
        let call = |method, params| driver.call(method, params);
        match self {
            Self::Commands { query } => {
                let params = json!({ "query": query.join(" ") });
                Output::of(call("engine.commands", params).await, listings::commands)
            }
            Self::Exec { command, params } => {
                let params =
                    json!({ "command": command, "params": Params::read(params.as_ref())? });
                Output::of_any(call("engine.execute", params).await)
            }
            Self::Menu { id: None } => {
                Output::of(call("ui.menu.list", json!({})).await, listings::menus)
            }
            Self::Menu { id } => Output::of_any(call("ui.menu.invoke", json!({ "id": id })).await),
            Self::Call { method, params } => {
                Output::of_any(driver.call_exactly(method, Params::read(params.as_ref())?).await)
            }
            Self::Grant { request } => {
                let request = request.iter().copied().fold(Grant::NOTHING, Grant::union);
                Output::of(
                    call("agent.grant", json!({ "request": request })).await,
                    listings::grant,
                )
            }
            Self::Activity { limit } => {
                let params = json!({ "limit": limit });
                Output::of(call("agent.activity", params).await, listings::activity)
            }
            Self::Status => Output::of(call("app.version", json!({})).await, listings::version),
            Self::Logs { lines, level } => {
                let params = json!({ "limit": lines, "level": level });
                Output::of(call("app.logs", params).await, listings::logs)
            }
            Self::Stats { reset } => {
                Output::of(call("app.stats", json!({ "reset": reset })).await, listings::members)
            }
            Self::Clock { change } => {
                let params = change.map_or_else(|| json!({}), TimeChange::params);
                Output::of(call("app.clock", params).await, listings::time)
            }
            Self::Scene { name } => {
                Output::of(call("ui.scene", json!({ "name": name })).await, listings::scenes)
            }
            Self::Devtools { action } => {
                let (method, params) = action.request();
                Output::of(call(method, params).await, listings::members)
            }
            Self::Quit { discard } => quit(driver, *discard).await,
        }
    }

    pub(super) fn reads_standard_input(&self) -> bool {
        let (Self::Exec { params, .. } | Self::Call { params, .. }) = self else { return false };
        matches!(params, Some(Params::StandardInput))
    }

    pub(super) fn may_change_the_app(&self) -> bool {
        matches!(
            self,
            Self::Exec { .. }
                | Self::Call { .. }
                | Self::Menu { id: Some(_) }
                | Self::Clock { change: Some(_) }
                | Self::Scene { name: Some(_) }
        )
    }
}

/// An app that stays open has not done what was asked.
pub(crate) async fn quit(driver: &Driver, discard: bool) -> Result<Output, Fault> {
    let result: Value = driver.ask("app.quit", json!({ "discard": discard })).await?;
    if result.get("closing") == Some(&Value::Bool(false)) {
        let cause = "the app has stayed open; save its work or answer its dialog, or quit with \
                     --discard unless it is an attached app";
        return Err(Error::not_actionable(cause).into());
    }
    Output::new(&result, "closing")
}

impl Params {
    fn parse(word: &str) -> Result<Self, String> {
        if word == "-" {
            return Ok(Self::StandardInput);
        }
        let hint = |cause| format!(r#"{cause}; put it in single quotes: '{{"title": "Milk"}}'"#);
        object(word).map(Self::Given).map_err(hint)
    }

    fn read(params: Option<&Self>) -> Result<Object, Error> {
        match params {
            None => Ok(Object::new()),
            Some(Self::Given(params)) => Ok(params.clone()),
            Some(Self::StandardInput) => read_text("-", io::stdin())
                .map_err(|failure| failure.fault().message.clone())
                .and_then(|text| object(text.trim_start_matches('\u{feff}')))
                .map_err(|cause| Error::bad_params(format!("standard input: {cause}"))),
        }
    }
}

fn object(text: &str) -> Result<Object, String> {
    serde_json::from_str(text).map_err(|error| format!("this is not a JSON object ({error})"))
}

impl TimeChange {
    fn params(self) -> Value {
        match self {
            Self::Pause => json!({ "pause": true }),
            Self::Step { ms } => json!({ "step_ms": ms }),
            Self::Resume => json!({ "resume": true }),
        }
    }
}

impl Devtools {
    fn request(self) -> (&'static str, Value) {
        match self {
            Self::Open => ("devtools.toggle", json!({ "open": true })),
            Self::Close => ("devtools.toggle", json!({ "open": false })),
            Self::Toggle => ("devtools.toggle", json!({})),
            Self::State => ("devtools.state", json!({})),
        }
    }
}
