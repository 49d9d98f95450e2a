//! Reaching the chosen app: with which credential, and for how long.

mod patient;

use std::{path::PathBuf, sync::Arc};

use clap::Args;
use transom_core::{Channel, Clock, Peer};
use transom_mcp::bridge::stored_token;
use transom_protocol::{Endpoint, Fault};
use transom_script::{Apps, Driver};
use transom_server::TokioClock;
use transom_wire::{Address, App, AppId, Client, Folders, Selector};

use self::patient::Patient;
use crate::{
    choice::{self, Choice, HEADING},
    console::{Console, Error},
};

/// The name that the user is shown.
const NAME: &str = "transom command line";

/// Each run is a new process, so an approval has to bind to a token that is kept.
const PROFILE: &str = "cli";

#[derive(Clone, Debug, Args)]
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

impl Connection {
    /// For the chosen app. Call it within the runtime.
    pub(crate) fn driver(&self, console: Console) -> Result<Driver, Error> {
        Ok(suiting(console, driver_of(self.chosen()?)))
    }

    /// The app that the options name.
    pub(crate) fn chosen(&self) -> Result<Arc<dyn Endpoint>, Error> {
        match self.choice.selector()? {
            selector @ Selector::Port(_) => self.to(&selector),
            _ if self.key_dir.is_some() => Err(Error::Usage("--key-dir goes with --port".into())),
            selector => self.to(&selector),
        }
    }

    pub(crate) fn to(&self, selector: &Selector) -> Result<Arc<dyn Endpoint>, Error> {
        let Self { call_timeout, consent_timeout, .. } = *self;
        let client = self.client(selector)?.with_name(NAME);
        Ok(Arc::new(Patient { client, call_timeout, consent_timeout }))
    }

    fn client(&self, selector: &Selector) -> Result<Client, Error> {
        let folders = match (&self.key_dir, selector) {
            (Some(folder), Selector::Port(_)) => Folders::at(folder),
            _ => choice::folders()?,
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

/// A client sends its own credential and name, whatever the peer.
pub(crate) fn driver_of(endpoint: Arc<dyn Endpoint>) -> Driver {
    Driver::new(endpoint, Peer::new(Channel::InApp), clock())
}

pub(crate) fn driver_among(apps: Arc<dyn Apps>, console: Console) -> Driver {
    suiting(console, Driver::among(apps, Peer::new(Channel::InApp), clock()))
}

fn suiting(console: Console, driver: Driver) -> Driver {
    if console.json { driver } else { driver.text_only() }
}

fn clock() -> Arc<dyn Clock> {
    Arc::new(TokioClock::new(tokio::runtime::Handle::current()))
}

fn route(folders: &Folders, selector: &Selector) -> Result<(Address, Credential), Error> {
    // Any app that speaks the protocol has a key file, though it may not announce itself.
    if let Selector::Port(port) = *selector {
        return Ok((Address::Port(port), Credential::KeyOf(port)));
    }
    let App { id, endpoints, .. } = choice::find(folders, selector)?;
    let address = endpoints.address().ok_or_else(|| {
        Fault::of_kind(
            "unsupported",
            format!("{id} serves only HTTP; start it with a control port"),
        )
    })?;
    let key = endpoints.tcp.map(|tcp| Credential::KeyOf(tcp.port()));
    Ok((address, key.unwrap_or(Credential::PairingWith(id))))
}
