//! MCP on standard input and output, for an app that runs by itself.
//!
//! The bridge can start before its app, and outlives it. It looks for the app at each call, and
//! sends no call twice.

mod refs;
mod run;
mod token;

use std::{fmt, io, sync::Arc};

use parking_lot::Mutex;
use serde_json::json;
use transom_core::{BoxFuture, Channel, Error, Grant, Outcome, Peer};
use transom_os::Stdio;
use transom_policy::PairingToken;
use transom_protocol::{Call, Endpoint, Fault, Reply};
use transom_wire::{Address, App, Client, FileError, FindError, Folders, Selector};

use self::run::Run;
pub use self::token::{InvalidProfile, Profile, TokenError, stored_token};
use crate::{Server, ToolSet};

/// Which app to reach, and as whom.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The app. Choosing it by its port implies `dev`.
    pub app: Selector,
    /// Show the app's control key, which raises no prompt, and not a pairing token.
    pub dev: bool,
    /// Keep the pairing token under this name, so that the app can remember its approval. With no
    /// profile, the token lasts as long as the bridge.
    pub profile: Option<Profile>,
    /// The tools to list.
    pub tools: ToolSet,
    /// Where apps announce themselves and tokens are kept, if not in [`Folders::of_user`].
    pub folders: Option<Folders>,
}

/// The only app that runs, as a stranger, with all tools.
impl Default for Options {
    fn default() -> Self {
        Self { app: Selector::Any, dev: false, profile: None, tools: ToolSet::All, folders: None }
    }
}

/// Runs a bridge until standard input ends. Nothing else may use standard input or output.
///
/// # Panics
///
/// If called from asynchronous code. There, use [`server`] and [`Server::serve_stdio`].
pub fn run(options: Options) -> io::Result<()> {
    let server = server(options).map_err(io::Error::other)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let ended = runtime.block_on(async {
        let Stdio { input, output } = Stdio::exclusive();
        server.serve(Peer::new(Channel::Stdio), input, output).await
    });
    // A plain drop would wait for a read of standard input.
    runtime.shutdown_background();
    ended
}

/// A bridge, to serve on any streams. It touches no file before its first call.
pub fn server(options: Options) -> Result<Server, FileError> {
    let Options { app, dev, profile, tools, folders } = options;
    let (credential, likely_ceiling) = match profile {
        _ if dev || matches!(app, Selector::Port(_)) => (Credential::Key, Grant::EVERYTHING),
        Some(profile) => (Credential::Stored(profile), Grant::PROTECTED_OPERATOR),
        None => (Credential::Passing(PairingToken::generate()), Grant::PROTECTED_OPERATOR),
    };
    let folders = folders.map_or_else(Folders::of_user, Ok)?;
    let bridge = Bridge { folders, selector: app, credential, latest: Mutex::new(None) };
    Ok(Server { likely_ceiling, ..Server::new(Arc::new(bridge), tools) })
}

struct Bridge {
    folders: Folders,
    selector: Selector,
    credential: Credential,
    /// The run that the last call went to. It may be over.
    latest: Mutex<Option<Arc<Run>>>,
}

enum Credential {
    Key,
    Stored(Profile),
    Passing(PairingToken),
}

impl Endpoint for Bridge {
    fn call(&self, call: Call) -> BoxFuture<'_, Reply> {
        Box::pin(async { self.current_run()?.call(call).await })
    }
}

impl Bridge {
    /// Stays with one run for as long as that lasts, whatever else has started since.
    fn current_run(&self) -> Result<Arc<Run>, Fault> {
        let mut latest = self.latest.lock();
        let selector = match (&*latest, &self.selector) {
            (Some(run), _) if run.is_alive() => return Ok(run.clone()),
            // What was meant for one app must not reach the next that happens to run.
            (Some(run), Selector::Any) => &Selector::Id(run.app().id.to_string()),
            (_, selector) => selector,
        };
        let app = self.folders.find(selector).map_err(|error| match error {
            FindError::Several(_) => not_run("ambiguous", error),
            _ => not_run("app_gone", error),
        })?;
        let client = self.client_for(&app)?;
        let run = Run::new(&self.folders, app, client, latest.is_some());
        Ok(latest.insert(Arc::new(run)).clone())
    }

    fn client_for(&self, app: &App) -> Result<Client, Fault> {
        let lacks = |what| Error::unsupported(format!("{} has no {what}", app.id));
        let address = match self.selector {
            Selector::Port(port) => Some(Address::Port(port)),
            _ => app.endpoints.address(),
        };
        let address = address.ok_or_else(|| lacks("socket for a bridge; use its HTTP endpoint"))?;
        let client = Client::new(address);
        Ok(match &self.credential {
            Credential::Key => {
                let port = app.endpoints.tcp.ok_or_else(|| {
                    lacks("control key; start it with a control port, or bridge without --dev")
                })?;
                let key = self.folders.control_key(port.port());
                client.with_key(key.map_err(|error| not_run("unauthorized", error))?)
            }
            Credential::Stored(profile) => {
                let token = stored_token(&self.folders, &app.id, profile);
                client.with_token(token.map_err(|error| not_run("unauthorized", error))?.as_str())
            }
            Credential::Passing(token) => client.with_token(token.as_str()),
        })
    }
}

fn not_run(kind: &str, cause: impl fmt::Display) -> Fault {
    Fault::of_kind(kind, cause).with("outcome", json!(Outcome::NotRun))
}
