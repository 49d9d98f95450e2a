//! What the worker asks of a system's accessibility API, and which system has which. No other file
//! of this crate tells systems apart.

#[cfg(target_os = "linux")]
mod atspi;
#[cfg(any(feature = "portable", not(target_os = "linux")))]
mod portable;
#[cfg(target_os = "linux")]
mod x11;

use std::{future::pending, time::Duration};

use transom_core::{Ability, Effect, Error, Picture};

use crate::{AttachError, node::Node, pane::Pane};

/// The accessibility API to go through.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Adapter {
    /// AT-SPI, with X11 for keys and pictures.
    #[cfg(target_os = "linux")]
    #[default]
    AtSpi,
    /// Whatever the `xa11y` library uses on this system.
    #[cfg(any(feature = "portable", not(target_os = "linux")))]
    #[cfg_attr(not(target_os = "linux"), default)]
    Portable,
}

/// What is known of an attached app.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Profile {
    /// Its name.
    pub name: String,
    /// Its process id.
    pub pid: u32,
    /// Its toolkit and version, as far as they are known.
    pub toolkit: String,
    /// What can be done with it, besides reading it and operating its controls.
    pub abilities: Vec<Ability>,
    /// It reports its changes, so only what has changed is read again.
    pub reports_changes: bool,
}

/// Work that can be done on any platform.
pub(crate) trait Work {
    async fn run(self, found: Result<impl Platform, AttachError>);
}

impl Adapter {
    /// Looks for the app with this name or process id, and hands what comes of it to `work`.
    pub(crate) async fn find(self, app: &str, work: impl Work) {
        match self {
            #[cfg(target_os = "linux")]
            Self::AtSpi => work.run(atspi::AtSpi::find(app).await).await,
            #[cfg(any(feature = "portable", not(target_os = "linux")))]
            Self::Portable => work.run(portable::Portable::find(app).await).await,
        }
    }
}

pub(crate) trait Platform {
    fn profile(&self) -> Profile;

    /// The top-level windows that are showing.
    async fn read(&mut self) -> Result<Vec<Node>, Error>;

    /// Brings the last reading up to date, if that takes less than a new one.
    async fn update(&mut self) -> Result<Update, Error> {
        Ok(Update::Unknown)
    }

    /// The last reading, with as much of its menu bars' closed menus as can be read.
    async fn with_closed_menus(&mut self) -> Result<Vec<Node>, Error> {
        Err(lacks("listing menus"))
    }

    /// How long ago a key or a button was last pressed in the app, if that is known.
    fn since_input(&self) -> Option<Duration> {
        None
    }

    /// Completes when a new reading may differ from the last.
    async fn changed(&self) {}

    /// Completes when the app is known to have ended.
    async fn ended(&self) {
        pending::<()>().await;
    }

    /// Sends the effect to the app.
    async fn perform(&mut self, effect: &Effect, pane: &Pane) -> Result<Sent, Error>;
}

/// How an app stands, next to the last reading.
#[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only AT-SPI reports changes"))]
pub(crate) enum Update {
    Unchanged,
    Windows(Vec<Node>),
    /// It has to be read again.
    Unknown,
}

pub(crate) enum Sent {
    /// The app takes at least this long to carry it out.
    Input(Duration),
    /// Things were as wanted already.
    Nothing,
    /// It is see-through where the pane is covered.
    #[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only X11 gives pictures"))]
    Picture(Picture),
}

impl Sent {
    pub(crate) const AT_ONCE: Self = Self::Input(Duration::ZERO);
}

pub(crate) fn lacks(what: &str) -> Error {
    Error::unsupported(format!("{what} is not possible in an attached app here; try another way"))
}
