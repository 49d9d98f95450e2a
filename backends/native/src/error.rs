//! Why an app cannot be attached to, or has stopped answering.

use std::time::Duration;

use transom_core::{Error, Quoted};

/// Why an app cannot be attached to.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AttachError {
    /// The desktop has no accessibility bus.
    #[error(
        "there is no accessibility bus ({0}); run this inside the desktop session, with \
         at-spi2-core installed"
    )]
    NoBus(String),
    /// No app matches.
    #[error(
        "no app {} is open to accessibility tools; start it, a Qt app with \
         QT_LINUX_ACCESSIBILITY_ALWAYS_ON=1. Running now: {}",
        Quoted(wanted),
        listed(running)
    )]
    NotRunning {
        /// The name or process id that was given.
        wanted: String,
        /// The name and process id of each app that there is.
        running: Vec<(String, u32)>,
    },
    /// More than one app matches.
    #[error("several apps match; give the process id of one: {}", listed(.0))]
    Several(Vec<(String, u32)>),
    /// The app has an agent surface of its own, whose marks and prompt would be got round.
    #[error("this app hosts Transom itself and sets its own terms; use `transom mcp --app ID`")]
    HostsTransom,
    /// The app did not answer.
    #[error(transparent)]
    App(#[from] Error),
    /// The thread did not start.
    #[error("cannot start a thread: {0}")]
    Thread(#[from] std::io::Error),
}

fn listed(apps: &[(String, u32)]) -> String {
    let apps: Vec<_> = apps.iter().map(|(name, pid)| format!("{} ({pid})", Quoted(name))).collect();
    if apps.is_empty() { "none".to_owned() } else { apps.join(", ") }
}

/// How long an app has to answer one call. The core gives up a second later, with less to say.
pub(crate) const DEADLINE: Duration = Duration::from_secs(3);

pub(crate) const GONE: Error = Error::app_gone(None);

pub(crate) fn silent() -> Error {
    Error::Timeout {
        cause: "the app has not answered: it is stopped or busy; resume it or wait, then retry"
            .to_owned(),
        elapsed_ms: DEADLINE.as_secs() * 1000,
        outcome: None,
    }
}

pub(crate) fn declined(what: &str) -> Error {
    Error::not_actionable(format!("the app did not {what}; take a snapshot, and try another way"))
}
