//! Where callers' threads and the backend's thread meet: the latest tree, and the one step that
//! is waiting to become a permit.

use std::{
    fmt,
    sync::{
        Arc, Weak,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use parking_lot::Mutex;
use tokio::sync::{oneshot, watch};

use crate::{
    Caller, Clock, Effect, Error, Handle, Permit, Receipt, Report, Tree, Waiting, desk::Errand,
    events::Subscribers, relay::Resume,
};

pub(crate) struct Stage {
    pub(crate) clock: Arc<dyn Clock>,
    pub(crate) shown: watch::Sender<Shown>,
    /// The orders that the permit in progress lets the app run.
    pub(crate) errand: Mutex<Option<Arc<Errand>>>,
    pub(crate) subscribers: Subscribers,
    /// Held from a tree's first event until the tree is shown.
    publishing: Mutex<()>,
    step: Mutex<Option<Step>>,
    /// Whose permit is being carried out.
    actor: Mutex<Option<Actor>>,
    last_pulse: Mutex<Option<Duration>>,
    wanted: AtomicBool,
    /// The backend is in the middle of reporting, and will look for a next step by itself.
    attended: AtomicBool,
}

#[derive(Clone)]
struct Actor {
    caller: Caller,
    /// What changes meanwhile is the person's doing, or the app's.
    only_looks: bool,
}

/// The state that waits watch.
#[derive(Clone, Debug, Default)]
pub(crate) struct Shown {
    pub(crate) tree: Option<Arc<Tree>>,
    /// How many jobs of its own the app reports.
    pub(crate) jobs: usize,
    /// Some caller has the floor.
    pub(crate) acting: bool,
    pub(crate) gone: bool,
}

/// An effect that is yet to be checked.
pub(crate) struct Step {
    pub(crate) caller: Caller,
    pub(crate) waiting: Waiting,
    pub(crate) check: Box<Check>,
    pub(crate) answer: oneshot::Sender<Result<Report, Error>>,
    pub(crate) owner: Option<Weak<dyn Resume>>,
}

/// Checks a step against the live tree, given the window that the backend is ready for.
type Check = dyn FnMut(&Tree, Handle) -> Result<Checked, Error> + Send;

pub(crate) enum Checked {
    Allowed(Effect),
    /// Its target has turned out to be in another window.
    Elsewhere(Waiting),
}

/// A step that has left the stage and is owed an answer.
pub(crate) struct Delivery {
    stage: Arc<Stage>,
    answer: oneshot::Sender<Result<Report, Error>>,
    owner: Option<Weak<dyn Resume>>,
}

impl Stage {
    pub(crate) fn new(clock: Arc<dyn Clock>) -> Self {
        Self {
            clock,
            shown: watch::Sender::default(),
            errand: Mutex::default(),
            subscribers: Subscribers::default(),
            publishing: Mutex::default(),
            step: Mutex::default(),
            actor: Mutex::default(),
            last_pulse: Mutex::default(),
            wanted: AtomicBool::default(),
            attended: AtomicBool::default(),
        }
    }

    pub(crate) fn want(&self) {
        self.wanted.store(true, Ordering::SeqCst);
    }

    pub(crate) fn is_wanted(&self) -> bool {
        self.wanted.load(Ordering::SeqCst) && !self.shown.borrow().gone
    }

    pub(crate) fn is_attended(&self) -> bool {
        self.attended.load(Ordering::SeqCst)
    }

    pub(crate) fn publish(&self, tree: Arc<Tree>) {
        self.pulse();
        let _publishing = self.publishing.lock();
        let before = self.shown.borrow().tree.clone();
        // Events first, so that whoever sees the new tree finds them queued.
        if let Some(before) = &before {
            let actor = self.actor.lock().clone().filter(|it| !it.only_looks).map(|it| it.caller);
            self.subscribers.announce(before, &tree, actor.as_ref(), self.clock.now());
        }
        self.shown.send_modify(|shown| shown.tree = Some(tree));
    }

    /// The caller whose permit is being carried out.
    pub(crate) fn actor(&self) -> Option<Caller> {
        self.actor.lock().as_ref().map(|actor| actor.caller.clone())
    }

    /// Returns once the tree behind every queued event is shown, so that a read agrees with them.
    pub(crate) fn catch_up_with_events(&self) {
        drop(self.publishing.lock());
    }

    pub(crate) fn pulse(&self) {
        *self.last_pulse.lock() = Some(self.clock.now());
    }

    pub(crate) fn last_pulse(&self) -> Option<Duration> {
        *self.last_pulse.lock()
    }

    pub(crate) fn close(&self) {
        self.shown.send_modify(|shown| shown.gone = true);
        self.subscribers.clear();
    }

    /// Only the holder of the floor offers a step, so there is never another.
    pub(crate) fn offer(&self, step: Step) {
        *self.step.lock() = Some(step);
    }

    pub(crate) fn withdraw(&self) {
        // Dropped outside the lock.
        let _step = self.step.lock().take();
    }

    pub(crate) fn waiting(&self) -> Option<Waiting> {
        self.step.lock().as_ref().map(|step| step.waiting)
    }

    pub(crate) fn next_permit(self: &Arc<Self>, window: Handle) -> Option<Permit> {
        // A refusal may be followed at once by the next step of a batch.
        loop {
            let tree = self.shown.borrow().tree.clone()?;
            // Locked throughout, so that a step is either withdrawn unchecked or answered.
            let mut slot = self.step.lock();
            let step = slot.as_mut().filter(|step| step.waiting.window == window)?;
            let allowed = match (step.check)(&tree, window) {
                Ok(Checked::Allowed(effect)) => Ok(effect),
                Ok(Checked::Elsewhere(waiting)) => {
                    step.waiting = waiting;
                    return None;
                }
                Err(refusal) => Err(refusal),
            };
            let Step { caller, answer, owner, .. } = slot.take()?;
            drop(slot);

            let delivery = Delivery { stage: self.clone(), answer, owner };
            match allowed {
                Ok(effect) => {
                    *self.actor.lock() = Some(Actor { caller, only_looks: effect.only_looks() });
                    return Some(Permit::new(effect, Receipt::new(delivery)));
                }
                Err(refusal) => delivery.conclude(Err(refusal)),
            }
        }
    }
}

impl Delivery {
    pub(crate) fn conclude(self, result: Result<Report, Error>) {
        let Self { stage, answer, owner } = self;
        stage.errand.lock().take();
        stage.actor.lock().take();
        stage.attended.store(true, Ordering::SeqCst);
        if let (Ok(()), Some(owner)) = (answer.send(result), owner.as_ref().and_then(Weak::upgrade))
        {
            owner.resume();
        }
        stage.attended.store(false, Ordering::SeqCst);
    }
}

impl fmt::Debug for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stage").field("wanted", &self.wanted).finish_non_exhaustive()
    }
}
