//! Reaching the chosen app: with which credential, and for how long.

use std::{path::PathBuf, sync::Arc, time::Duration};

use clap::Args;
use serde_json::{Value, json};
use transom_core::{BoxFuture, Channel, Outcome, Peer};
use transom_mcp::bridge::stored_token;
use transom_protocol::{Call, Endpoint, Fault, Object, Reply};
use transom_script::Driver;
use transom_server::TokioClock;
use transom_wire::{Address, App, AppId, Client, Folders, Selector};

use crate::{
    choice::{self, Choice, HEADING},
    console::{Console, Error, fault, note},
};

/// The name that the user is shown.
const NAME: &str = "transom command line";

/// Each run is a new process, so an approval has to bind to a token that is kept.
const PROFILE: &str = "cli";

const GRANT: &str = "agent.grant";

#[derive(Debug, Args)]
#[command(next_help_heading = HEADING)]
pub(crate) struct Connection {
    #[command(flatten)]
    pub(crate) choice: Choice,
    /// Another folder to find the key for --port in
    #[arg(long, global = true, value_name = "DIR")]
    key_dir: Option<PathBuf>,
    /// How long to wait for the app, beyond a wait's own timeout
    #[arg(long, global = true, value_name = "MS")]
    // Longer than the app's own reply timeout, whose error says more.
    #[arg(default_value_t = 65_000)]
    call_timeout: u64,
    /// How long to wait for its user to allow access
    #[arg(long, global = true, value_name = "MS")]
    // Shorter than the life of a prompt, so that waiting never raises a second one.
    #[arg(default_value_t = 100_000)]
    consent_timeout: u64,
}

/// What to show an app, unless the user gives a token.
enum Credential {
    KeyOf(u16),
    PairingWith(AppId),
}

/// A client that waits for the app's user, and does not wait for ever for the app.
struct Patient {
    client: Client,
    call_timeout: u64,
    consent_timeout: u64,
}

impl Connection {
    /// Call it within the runtime.
    pub(crate) fn driver(&self, console: Console) -> Result<Driver, Error> {
        self.driver_for(&self.choice.selector()?, console)
    }

    /// The same, for this app.
    pub(crate) fn driver_for(
        &self,
        selector: &Selector,
        console: Console,
    ) -> Result<Driver, Error> {
        let Self { call_timeout, consent_timeout, .. } = *self;
        let client = self.client(selector)?.with_name(NAME);
        let endpoint = Arc::new(Patient { client, call_timeout, consent_timeout });
        let clock = Arc::new(TokioClock::new(tokio::runtime::Handle::current()));
        // A client sends its own credential and name, whatever the peer.
        let driver = Driver::new(endpoint, Peer::new(Channel::InApp), clock);
        Ok(if console.json { driver } else { driver.text_only() })
    }

    fn client(&self, selector: &Selector) -> Result<Client, Error> {
        let folders = match (&self.key_dir, selector) {
            (None, _) => choice::folders()?,
            (Some(folder), Selector::Port(_)) => Folders::at(folder),
            (Some(_), _) => return Err(Error::Usage("--key-dir goes with --port".to_owned())),
        };
        let (address, own) = route(&folders, selector)?;
        let client = Client::new(address);
        Ok(match (std::env::var("TRANSOM_TOKEN").unwrap_or_default().trim(), own) {
            ("", Credential::KeyOf(port)) => {
                client.with_key(folders.control_key(port).map_err(Error::failed)?)
            }
            ("", Credential::PairingWith(app)) => {
                let profile = PROFILE.parse().map_err(Error::failed)?;
                let token = stored_token(&folders, &app, &profile).map_err(Error::failed)?;
                client.with_token(token.as_str())
            }
            (token, _) => client.with_token(token),
        })
    }
}

fn route(folders: &Folders, selector: &Selector) -> Result<(Address, Credential), Error> {
    // Any app that speaks the protocol has a key file, though it may not announce itself.
    if let Selector::Port(port) = *selector {
        return Ok((Address::Port(port), Credential::KeyOf(port)));
    }
    let App { id, endpoints, .. } = choice::find(folders, selector)?;
    let address = endpoints.address().ok_or_else(|| {
        fault("unsupported", format!("{id} serves only HTTP; start it with a control port"))
    })?;
    let key = endpoints.tcp.map(|tcp| Credential::KeyOf(tcp.port()));
    Ok((address, key.unwrap_or(Credential::PairingWith(id))))
}

impl Endpoint for Patient {
    fn call(&self, call: Call) -> BoxFuture<'_, Reply> {
        Box::pin(async move {
            let reply = self.send(call.clone()).await;
            if !reply.as_ref().is_err_and(awaits_consent) || self.consent_timeout == 0 {
                return reply;
            }
            note("The app is asking its user for access. Answer in its window; waiting…");
            let is_the_question = call.request.method == GRANT;
            let mut params = if is_the_question { call.params.clone() } else { Object::new() };
            params.insert("wait_ms".to_owned(), self.consent_timeout.into());
            let answer = self.send(Call::new(call.request.peer.clone(), GRANT, params)).await?;
            if is_the_question { Ok(answer) } else { self.send(call).await }
        })
    }
}

impl Patient {
    async fn send(&self, call: Call) -> Reply {
        let ms = self.call_timeout.saturating_add(waits_in(&call.params));
        let reply = tokio::time::timeout(Duration::from_millis(ms), self.client.call(call)).await;
        reply.unwrap_or_else(|_| {
            Err(Fault {
                message: format!(
                    "timeout: after {ms} ms, the app has not answered; check that it is not \
                     stopped, and take a snapshot before you retry"
                ),
                detail: Some(
                    json!({ "kind": "timeout", "elapsed_ms": ms, "outcome": Outcome::Unknown }),
                ),
            })
        })
    }
}

/// Whether nothing has run for want of an answer. A batch that lists steps has begun.
fn awaits_consent(fault: &Fault) -> bool {
    let has_begun = fault.detail.as_ref().is_some_and(|detail| detail.get("steps").is_some());
    fault.kind() == Some("consent_pending") && !has_begun
}

/// The milliseconds that a call asks the app to wait, with those of its steps.
fn waits_in(params: &Object) -> u64 {
    let own = ["timeout_ms", "wait_ms"].into_iter().filter_map(|name| params.get(name)?.as_u64());
    let steps = params.get("steps").and_then(Value::as_array).into_iter().flatten();
    let of_steps = steps.filter_map(|step| step.get("params")?.as_object()).map(waits_in);
    own.chain(of_steps).fold(0, u64::saturating_add)
}
