//! The person's view of who has called, and the controls that stop them.

mod log;
mod roster;

use std::{fmt, sync::Arc, time::Duration};

use parking_lot::Mutex;
use tokio::sync::watch;
use transom_core::{Admission, Clock, Deed, Error, Grant, Policy, Request};

pub use log::LogEntry;
pub use roster::{Agent, AgentId};

use self::roster::{Roster, Visitor};
use crate::{Consent, ConsentOptions, Who, identity::Identity, signals::Signals, who::legible};

const MAX_DEED_CHARS: usize = 160;

/// A policy that keeps the activity log and obeys the person's controls, around an inner policy
/// and, if there is somebody to ask, [`Consent`]. Clones share one state: give one to the surface,
/// and one to the view.
#[derive(Clone)]
pub struct Oversight(Arc<Shared>);

struct Shared {
    inner: Box<dyn Policy>,
    consent: Option<Consent>,
    clock: Arc<dyn Clock>,
    signals: Arc<Signals>,
    roster: Mutex<Roster>,
}

impl Oversight {
    /// For an app with nobody to ask: a caller that `inner` does not admit is refused.
    pub fn new(inner: impl Policy, clock: Arc<dyn Clock>) -> Self {
        Self::around(Box::new(inner), None, clock)
    }

    /// For an app with a person at it, who is asked about callers that `inner` does not admit.
    pub fn asking(inner: impl Policy, clock: Arc<dyn Clock>, options: ConsentOptions) -> Self {
        let consent = Consent::new(inner, Arc::clone(&clock), options);
        Self::around(Box::new(consent.clone()), Some(consent), clock)
    }

    /// The prompts and remembered approvals, if this app asks.
    pub fn consent(&self) -> Option<&Consent> {
        self.0.consent.as_ref()
    }

    /// Sets what to call, from any thread, when there is something new to draw, here or in
    /// [`Self::consent`]. Further reads by an active caller do not call it, nor does time alone.
    pub fn on_change(&self, wake: impl Fn() + Send + Sync + 'static) {
        self.0.signals.set_wake(wake);
    }

    /// How much longer to show that an agent is active, if one is. Look again after that long:
    /// further requests extend it without waking the view.
    pub fn active_for(&self) -> Option<Duration> {
        let now = self.0.clock.now();
        self.0.roster.lock().active_for(now)
    }

    /// Who has called, in the order in which they first did.
    pub fn agents(&self) -> Vec<Agent> {
        let now = self.0.clock.now();
        self.0.roster.lock().agents(now)
    }

    /// What one caller did and was refused, oldest first.
    pub fn log(&self, id: AgentId) -> Vec<LogEntry> {
        let now = self.0.clock.now();
        self.0.roster.lock().log(id, now)
    }

    /// Refuses a caller for the rest of this run, ends its requests and forgets its approval. If it
    /// has used the control key or the stdio pipe, that is revoked with it. Returns `false` if the
    /// caller is no longer listed.
    pub fn revoke(&self, id: AgentId) -> bool {
        let credentials = self.0.roster.lock().revoke(id);
        self.follow_up("caller revoked", id, credentials, Consent::withdraw)
    }

    /// Undoes a revocation or a denial. A caller that came in by consent has to ask again. Returns
    /// `false` if the caller is no longer listed.
    pub fn restore(&self, id: AgentId) -> bool {
        let credentials = self.0.roster.lock().restore(id);
        self.follow_up("caller restored", id, credentials, Consent::lift_denial)
    }

    /// Refuses everybody, ends their requests and closes the prompts. Approvals are kept.
    pub fn stop_all(&self) {
        self.0.roster.lock().stopped = true;
        if let Some(consent) = self.consent() {
            consent.dismiss_prompts();
        }
        tracing::info!("all agents stopped");
        self.0.signals.grants_changed();
    }

    /// Undoes [`Self::stop_all`]. Revoked callers stay revoked.
    pub fn resume(&self) {
        self.0.roster.lock().stopped = false;
        tracing::info!("agents resumed");
        self.0.signals.grants_changed();
    }

    /// Whether [`Self::stop_all`] is in force.
    pub fn is_stopped(&self) -> bool {
        self.0.roster.lock().stopped
    }

    fn around(inner: Box<dyn Policy>, consent: Option<Consent>, clock: Arc<dyn Clock>) -> Self {
        let signals = consent.as_ref().map(Consent::signals).unwrap_or_default();
        Self(Arc::new(Shared { inner, consent, clock, signals, roster: Mutex::default() }))
    }

    fn follow_up(
        &self,
        event: &str,
        id: AgentId,
        credentials: Option<Vec<Identity>>,
        in_consent: fn(&Consent, &Identity),
    ) -> bool {
        let Some(credentials) = credentials else { return false };
        if let Some(consent) = self.consent() {
            for credential in &credentials {
                in_consent(consent, credential);
            }
        }
        tracing::info!(agent = id.0, "{event}");
        self.0.signals.grants_changed();
        true
    }

    /// This comes before the inner policy, so that a barred caller raises no prompt.
    fn refuse_if_barred(&self, request: &Request, visitor: &Visitor) -> Result<(), Error> {
        if !self.0.roster.lock().bars(visitor) {
            Ok(())
        } else if self.0.inner.greets(request) {
            Err(Error::Revoked)
        } else {
            Err(Error::Unauthorized)
        }
    }
}

impl Policy for Oversight {
    fn decide(&self, request: &Request) -> Result<Admission, Error> {
        let visitor = Visitor::of(&request.peer);
        let decision =
            self.refuse_if_barred(request, &visitor).and_then(|()| self.0.inner.decide(request));
        let grant = decision.as_ref().map_or(Grant::NOTHING, |admission| admission.grant);
        let now = self.0.clock.now();
        let is_news = self.0.roster.lock().decided(visitor, grant, now);
        if is_news {
            self.0.signals.wake_view();
        }
        decision
    }

    /// A barred caller is still greeted: clients give up for good on a refused handshake, and the
    /// person may let it back in.
    fn greets(&self, request: &Request) -> bool {
        self.0.inner.greets(request)
    }

    fn ask_for(&self, request: &Request, wanted: Grant) -> Result<(), Error> {
        self.refuse_if_barred(request, &Visitor::of(&request.peer))?;
        self.0.inner.ask_for(request, wanted)
    }

    fn announce_changes(&self, changes: &watch::Sender<()>) {
        self.0.signals.add_surface(changes);
        self.0.inner.announce_changes(changes);
    }

    fn record(&self, request: &Request, deed: Deed) {
        let line = |text: &str| legible(text, MAX_DEED_CHARS);
        let safe = Deed {
            method: line(&deed.method),
            subject: deed.subject.as_deref().map(line),
            read_only: deed.read_only,
            refusal: deed.refusal.as_deref().map(line),
        };
        let visitor = Visitor::of(&request.peer);
        let (who, now) = (visitor.who.clone(), self.0.clock.now());
        let (id, is_news) = self.0.roster.lock().record(visitor, safe.clone(), now);
        trace(id, &who, &safe);
        if is_news {
            self.0.signals.wake_view();
        }
        self.0.inner.record(request, deed);
    }

    fn history(&self, request: &Request) -> Vec<Deed> {
        let identity = Identity::of(&request.peer);
        self.0.roster.lock().history(&identity)
    }
}

impl fmt::Debug for Oversight {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Oversight").field("consent", &self.0.consent).finish_non_exhaustive()
    }
}

fn trace(AgentId(agent): AgentId, who: &Who, deed: &Deed) {
    let Who { name, program, channel, .. } = who;
    let Deed { method, subject, read_only, refusal } = deed;
    match (refusal, read_only) {
        (None, true) => tracing::debug!(agent, name, program, ?channel, method, subject, "read"),
        (None, false) => tracing::info!(agent, name, program, ?channel, method, subject, "acted"),
        _ => tracing::info!(agent, name, program, ?channel, method, subject, refusal, "refused"),
    }
}
