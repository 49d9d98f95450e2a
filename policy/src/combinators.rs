//! Policies made of other policies.

use std::fmt;

use tokio::sync::watch;
use transom_core::{Admission, Deed, Error, Grant, Policy, Request};

/// The answer of the first policy that has something to say. An empty grant passes the request on
/// to the next; an error does not.
#[derive(Default)]
#[must_use]
pub struct FirstOf(Vec<Box<dyn Policy>>);

impl FirstOf {
    /// An empty list, which admits nobody.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a policy at the end.
    pub fn or(mut self, policy: impl Policy) -> Self {
        self.0.push(Box::new(policy));
        self
    }
}

impl Policy for FirstOf {
    fn decide(&self, request: &Request) -> Result<Admission, Error> {
        let mut decisions = self.0.iter().map(|policy| policy.decide(request));
        decisions.find(|decision| !passes_on(decision)).unwrap_or(Ok(Admission::default()))
    }

    fn greets(&self, request: &Request) -> bool {
        for policy in &self.0 {
            if policy.greets(request) {
                return true;
            }
            // No prompt comes of this: a policy that could ask about the peer has greeted it.
            if policy.decide(request).is_err() {
                return false;
            }
        }
        false
    }

    fn ask_for(&self, request: &Request, wanted: Grant) -> Result<(), Error> {
        let mut answer = Err(Error::Unauthorized);
        for policy in &self.0 {
            answer = policy.ask_for(request, wanted);
            let asks = !matches!(answer, Err(Error::Unsupported { .. }));
            // What a later policy granted would never be reached, past one that admits the caller.
            if asks || policy.decide(request)?.grant != Grant::NOTHING {
                break;
            }
        }
        answer
    }

    fn announce_changes(&self, changes: &watch::Sender<()>) {
        for policy in &self.0 {
            policy.announce_changes(changes);
        }
    }

    fn record(&self, request: &Request, deed: Deed) {
        for policy in &self.0 {
            policy.record(request, deed.clone());
        }
    }

    fn history(&self, request: &Request) -> Vec<Deed> {
        // Each is told of every deed, so joining their histories would repeat them.
        let mut histories = self.0.iter().map(|policy| policy.history(request));
        histories.find(|history| !history.is_empty()).unwrap_or_default()
    }
}

impl fmt::Debug for FirstOf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "FirstOf({} policies)", self.0.len())
    }
}

/// A policy that gives no more than a cap.
#[derive(Clone, Debug)]
pub struct Capped<P> {
    policy: P,
    cap: Grant,
}

impl<P: Policy> Capped<P> {
    /// What `policy` gives, less whatever `cap` lacks.
    pub fn new(policy: P, cap: Grant) -> Self {
        Self { policy, cap }
    }
}

impl<P: Policy> Policy for Capped<P> {
    fn decide(&self, request: &Request) -> Result<Admission, Error> {
        let admission = self.policy.decide(request)?;
        Ok(Admission { grant: admission.grant & self.cap, ..admission })
    }

    fn greets(&self, request: &Request) -> bool {
        self.policy.greets(request)
    }

    fn ask_for(&self, request: &Request, wanted: Grant) -> Result<(), Error> {
        forbid_beyond(self.cap, wanted)?;
        self.policy.ask_for(request, wanted)
    }

    fn announce_changes(&self, changes: &watch::Sender<()>) {
        self.policy.announce_changes(changes);
    }

    fn record(&self, request: &Request, deed: Deed) {
        self.policy.record(request, deed);
    }

    fn history(&self, request: &Request) -> Vec<Deed> {
        self.policy.history(request)
    }
}

/// Refuses a request for more than the user could ever give.
pub(crate) fn forbid_beyond(cap: Grant, wanted: Grant) -> Result<(), Error> {
    match wanted - cap {
        Grant::NOTHING => Ok(()),
        missing => Err(Error::forbidden("this request", missing)),
    }
}

fn passes_on(decision: &Result<Admission, Error>) -> bool {
    matches!(decision, Ok(Admission { grant: Grant::NOTHING, .. }))
}
