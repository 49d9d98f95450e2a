//! Who gets what.

use std::time::Duration;

use serde::Serialize;
use tokio::sync::watch;

use crate::{Error, Grant, Peer};

/// What a policy decides on.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Request {
    /// Who is calling.
    pub peer: Peer,
    /// The method that it calls, such as `ui.click`.
    pub method: String,
    /// The answer only chooses what is listed for the caller. It must raise no prompt.
    pub is_survey: bool,
}

impl Request {
    /// A call of `method` by `peer`.
    pub fn new(peer: Peer, method: impl Into<String>) -> Self {
        Self { peer, method: method.into(), is_survey: false }
    }
}

/// What a request gets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Admission {
    /// Its grant. An empty one is refused as `unauthorized`.
    pub grant: Grant,
    /// How soon some of that expires. A request that is still under way then is decided again.
    pub expires_in: Option<Duration>,
}

impl From<Grant> for Admission {
    fn from(grant: Grant) -> Self {
        Self { grant, expires_in: None }
    }
}

/// What came of a request. It holds no typed text, value or token.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Deed {
    /// The method that was called.
    pub method: String,
    /// The element or command that it was about, by its id, its given name or its ref.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subject: Option<String>,
    /// The method only reads.
    #[serde(skip)]
    pub read_only: bool,
    /// The kind of error that it got, such as `needs_grant`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refusal: Option<String>,
}

/// Gives each request its grant. Any `Fn(&Request) -> Grant` is one.
///
/// It is asked when a request arrives, and again on the UI thread just before each effect, so
/// every method must answer at once. A policy that panics grants nothing.
pub trait Policy: Send + Sync + 'static {
    /// What this request gets, now. A policy that puts the question to the user answers
    /// [`Error::ConsentPending`] meanwhile.
    fn decide(&self, request: &Request) -> Result<Admission, Error>;

    /// Whether the request's peer has a grant or could be given one. That opens the handshake and
    /// the list of methods. It must not raise a prompt.
    fn greets(&self, request: &Request) -> bool {
        self.decide(request).is_ok_and(|admission| admission.grant != Grant::NOTHING)
    }

    /// Asks the user to give the request's caller `wanted`, which it does not hold yet. The answer
    /// is [`Error::ConsentPending`] for as long as the question is open.
    fn ask_for(&self, _request: &Request, _wanted: Grant) -> Result<(), Error> {
        Err(Error::unsupported(
            "this app does not ask its user for grants; go on with the one you have",
        ))
    }

    /// Called once, before any request. A policy keeps a clone of `changes`, and calls
    /// `send_replace` on it when earlier decisions may no longer hold, so that requests under way
    /// are decided again. One that wraps others hands it on to each.
    fn announce_changes(&self, _changes: &watch::Sender<()>) {}

    /// Told what came of each request.
    fn record(&self, _request: &Request, _deed: Deed) {}

    /// What was recorded of this request's caller, oldest first.
    fn history(&self, _request: &Request) -> Vec<Deed> {
        Vec::new()
    }
}

impl<F: Fn(&Request) -> Grant + Send + Sync + 'static> Policy for F {
    fn decide(&self, request: &Request) -> Result<Admission, Error> {
        Ok(self(request).into())
    }
}
