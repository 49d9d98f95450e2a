//! One app, as agents reach it: its backend, its policy and what is remembered of its callers.

use std::{
    fmt,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
};

use parking_lot::Mutex;
use tokio::sync::watch;

use crate::{
    Ability, Access, Admission, Backend, Catalog, Clock, Desk, Error, Feed, Grant, Policy, Request,
    floor::Floor, ledger::Ledger, stage::Stage,
};

/// An app's agent surface. Clones share it.
#[derive(Clone)]
pub struct Surface(pub(crate) Arc<Shared>);

pub(crate) struct Shared {
    pub(crate) stage: Arc<Stage>,
    pub(crate) backend: Box<dyn Backend>,
    pub(crate) catalog: Catalog,
    pub(crate) ledger: Mutex<Ledger>,
    pub(crate) floor: Arc<Floor>,
    pub(crate) policy_changes: watch::Sender<()>,
    pub(crate) ceiling: Grant,
    policy: Arc<dyn Policy>,
}

/// The terms on which a [`Surface`] is opened.
pub struct Terms {
    /// Who gets what.
    pub policy: Arc<dyn Policy>,
    /// The most that anybody gets.
    pub ceiling: Grant,
    /// The app's commands, and the chords that agents may press.
    pub catalog: Catalog,
}

/// Work of the app's own that is under way. It ends when this is dropped, on any thread.
#[derive(Debug)]
#[must_use = "the job ends when this is dropped"]
pub struct Job(Arc<Stage>);

impl Drop for Job {
    fn drop(&mut self) {
        self.0.shown.send_modify(|shown| shown.jobs -= 1);
    }
}

impl Terms {
    /// `policy`, under the ceiling [`Grant::PROTECTED_OPERATOR`], for an app with no commands.
    pub fn new(policy: impl Policy) -> Self {
        Self {
            policy: Arc::new(policy),
            ceiling: Grant::PROTECTED_OPERATOR,
            catalog: Catalog::default(),
        }
    }
}

impl Surface {
    /// Opens a surface on the backend that `attach` makes.
    pub fn new<B: Backend>(
        clock: Arc<dyn Clock>,
        terms: Terms,
        attach: impl FnOnce(Feed) -> B,
    ) -> Self {
        let Terms { policy, ceiling, catalog } = terms;
        let stage = Arc::new(Stage::new(clock));
        let policy_changes = watch::Sender::default();
        policy.announce_changes(&policy_changes);
        Self(Arc::new(Shared {
            backend: Box::new(attach(Feed::new(stage.clone()))),
            stage,
            catalog,
            ledger: Mutex::default(),
            floor: Arc::default(),
            policy_changes,
            ceiling,
            policy,
        }))
    }

    /// The surface as one request may use it. The policy is asked anew at each use.
    pub fn access(&self, request: Request) -> Access {
        Access::new(self.clone(), request)
    }

    /// Where the app picks up the commands that callers may run.
    pub fn desk(&self) -> Desk {
        Desk::new(self.0.stage.clone())
    }

    /// The time that the surface goes by.
    pub fn clock(&self) -> &Arc<dyn Clock> {
        &self.0.stage.clock
    }

    /// The most that any caller gets.
    pub fn ceiling(&self) -> Grant {
        self.0.ceiling
    }

    /// Whether the backend has [`Instruments`](crate::Instruments).
    pub fn has_instruments(&self) -> bool {
        self.0.backend.instruments().is_some()
    }

    /// Whether the backend has this ability.
    pub fn can(&self, ability: Ability) -> bool {
        self.0.backend.can(ability)
    }

    /// Reports work of the app's own. The app is not idle until the job is dropped.
    pub fn job(&self) -> Job {
        self.0.stage.shown.send_modify(|shown| shown.jobs += 1);
        Job(self.0.stage.clone())
    }

    /// Answers `app_gone` to whatever is under way, and to all that follows.
    pub fn close(&self) {
        self.0.stage.close();
    }

    pub(crate) fn decide(&self, request: &Request) -> Result<Admission, Error> {
        self.ask_policy(|policy| policy.decide(request)).unwrap_or(Err(Error::Unauthorized))
    }

    /// Gives `None` if the policy panics.
    pub(crate) fn ask_policy<T>(&self, question: impl FnOnce(&dyn Policy) -> T) -> Option<T> {
        catch_unwind(AssertUnwindSafe(|| question(&*self.0.policy))).ok()
    }
}

impl fmt::Debug for Surface {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Surface").field("ceiling", &self.0.ceiling).finish_non_exhaustive()
    }
}

impl fmt::Debug for Terms {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Terms").field("ceiling", &self.ceiling).finish_non_exhaustive()
    }
}
