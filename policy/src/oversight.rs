//! The person's view of who has called, and the controls that stop them.

mod agent;
mod deciding;
mod log;
mod roster;

use std::{fmt, sync::Arc, time::Duration};

use parking_lot::Mutex;
use transom_core::{Clock, Policy};

pub use agent::{Agent, AgentId, Standing};
pub use log::LogEntry;

use self::roster::Roster;
use crate::{Consent, ConsentOptions, signals::Signals};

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
    /// Taken before the lock in `consent`, where both are held.
    roster: Mutex<Roster>,
}

impl Oversight {
    /// For an app with nobody to ask: a caller that `inner` does not admit is refused.
    pub fn new(inner: impl Policy, clock: Arc<dyn Clock>) -> Self {
        Self::around(Box::new(inner), clock, None)
    }

    /// For an app with a person at it, who is asked about callers that `inner` does not admit.
    /// This reads the remembered approvals.
    pub fn asking(inner: impl Policy, clock: Arc<dyn Clock>, options: ConsentOptions) -> Self {
        Self::around(Box::new(inner), clock, Some(options))
    }

    /// The prompts and remembered approvals, if this app asks.
    pub fn consent(&self) -> Option<&Consent> {
        self.0.consent.as_ref()
    }

    /// Sets what to call when there is something new to draw, here or in [`Self::consent`]. It is
    /// called from any thread, the UI thread included, and must not block. Further reads by an
    /// active caller do not call it, nor does time alone. An act or a refusal does so only if
    /// [`Self::agents`] or [`Self::log`] has been called since the last one that did.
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
        self.0.roster.lock().agents(now, |identity, base| match self.consent() {
            Some(consent) => consent.standing(identity, base, now),
            None => Standing::holding(base),
        })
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
        let Some(credentials) = self.0.roster.lock().revoke(id) else { return false };
        if let Some(consent) = self.consent() {
            credentials.own().for_each(|identity| consent.withdraw(identity));
        }
        tracing::info!(agent = id.0, "caller revoked");
        self.0.signals.grants_changed();
        true
    }

    /// Undoes a revocation or a denial. A caller that came in by consent has to ask again. Returns
    /// `false` if the caller is no longer listed.
    pub fn restore(&self, id: AgentId) -> bool {
        let Some(identity) = self.0.roster.lock().restore(id) else { return false };
        if let Some(consent) = self.consent() {
            consent.lift_denial(identity);
        }
        tracing::info!(agent = id.0, "caller restored");
        self.0.signals.grants_changed();
        true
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

    fn around(inner: Box<dyn Policy>, clock: Arc<dyn Clock>, ask: Option<ConsentOptions>) -> Self {
        let signals = Arc::<Signals>::default();
        let consent = ask.map(|options| Consent::new(clock.clone(), options, signals.clone()));
        Self(Arc::new(Shared { inner, consent, clock, signals, roster: Mutex::default() }))
    }
}

impl fmt::Debug for Oversight {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Oversight").field("consent", &self.0.consent).finish_non_exhaustive()
    }
}
