//! One caller's turn at the app: the steps of an act, with nobody else's in between.

use std::{
    pin::pin,
    sync::{Arc, OnceLock},
    time::Duration,
};

use parking_lot::Mutex;
use tokio::sync::oneshot;

use crate::{
    Access, Effect, Element, Error, Handle, Outcome, Report, Tree, Waiting,
    desk::Errand,
    floor::{Held, Place},
    patience::Silence,
    sight::Sight,
    stage::{Checked, Stage, Step},
    tree::Identity,
};

/// How often a target is scrolled towards before it counts as out of reach. Nested scroll areas
/// and lazy lists can take more than one go.
pub(super) const MAX_REVEALS: usize = 3;

pub(crate) struct Turn {
    access: Access,
    /// Some step of it has reached the app.
    begun: OnceLock<()>,
    /// When its request began to wait for the app.
    asked_at: Duration,
    acting: Mutex<Option<Acting>>,
    front: Held,
    _place: Place,
}

/// The floor, and the sign of it that waits see.
struct Acting {
    stage: Arc<Stage>,
    _floor: Held,
}

/// An effect that has passed its checks.
#[derive(Clone)]
pub(crate) struct Plan {
    pub(crate) effect: Effect,
    /// The index of its window.
    pub(crate) window: usize,
    pub(crate) subject: Option<Identity>,
    /// It writes the subject's text.
    pub(crate) writes: bool,
    /// What goes on the caller's clipboard once it has happened.
    pub(crate) copied: Option<String>,
    /// Where the caller's keys go if it leaves nothing with the keyboard.
    pub(crate) stops_at: Option<Identity>,
    pub(crate) errand: Option<Arc<Errand>>,
}

pub(crate) struct Performed {
    pub(crate) plan: Plan,
    pub(crate) report: Report,
}

/// How things stood when a permit was made.
struct Before {
    plan: Plan,
    focus: Option<Identity>,
    /// The fields that were as the caller last saw them.
    known_fields: Vec<Identity>,
}

impl Plan {
    pub(crate) fn new(effect: Effect) -> Self {
        Self {
            effect,
            window: 0,
            subject: None,
            writes: false,
            copied: None,
            stops_at: None,
            errand: None,
        }
    }

    pub(crate) fn on(element: Element<'_>, effect: Effect) -> Self {
        Self { window: element.window(), subject: Some(element.identity()), ..Self::new(effect) }
    }

    pub(crate) fn reveal(element: Element<'_>) -> Self {
        Self::on(element, Effect::Reveal { node: element.handle() })
    }

    pub(crate) fn writing(self) -> Self {
        Self { writes: true, ..self }
    }

    fn waiting(&self, tree: &Tree) -> Waiting {
        Waiting { window: tree.window(self.window).handle, is_input: self.effect.is_input() }
    }
}

impl Turn {
    /// Waits for the acts that came before.
    pub(crate) async fn take(access: Access) -> Result<Self, Error> {
        let asked_at = access.clock().now();
        Self::take_since(access, asked_at).await
    }

    /// Like [`Self::take`], for a request that has been waiting already.
    pub(super) async fn take_since(access: Access, asked_at: Duration) -> Result<Self, Error> {
        access.grant()?;
        let place = access.surface.0.floor.join(access.caller())?;
        let front = access.patiently(asked_at, || Silence::MeansStuck, place.reach_the_front());
        let front = front.await.map_err(not_run)?;
        let (begun, acting) = Default::default();
        let turn = Self { access, begun, asked_at, acting, front, _place: place };
        turn.give_way().await.map(|()| turn)
    }

    /// Goes on after one act of each other caller that is waiting.
    pub(crate) async fn give_way(&self) -> Result<(), Error> {
        let (access, shared, since) = (&self.access, &self.access.surface.0, self.waiting_since());
        self.acting.lock().take();
        let floor = access.patiently(since, || Silence::MeansStuck, shared.floor.take(&self.front));
        let floor = floor.await.map_err(not_run)?;
        access.fresh_tree(since).await.map_err(not_run)?;
        shared.stage.shown.send_modify(|shown| shown.acting = true);
        *self.acting.lock() = Some(Acting { stage: shared.stage.clone(), _floor: floor });
        Ok(())
    }

    /// The time in the queue counts towards the first step's timeouts.
    fn waiting_since(&self) -> Duration {
        if self.begun.get().is_some() { self.access.clock().now() } else { self.asked_at }
    }

    pub(crate) fn access(&self) -> &Access {
        &self.access
    }

    /// Looks at the latest tree.
    pub(crate) async fn look<T>(
        &self,
        read: impl FnOnce(&mut Sight<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.access.look(&*self.access.any_tree().await?, read)
    }

    /// Carries out what `plan` gives. While that is to reveal something, it is asked again.
    pub(crate) async fn perform<P>(&self, plan: P) -> Result<Performed, Error>
    where
        P: Fn(&mut Sight<'_>) -> Result<Plan, Error> + Send + Sync + 'static,
    {
        let plan = Arc::new(plan);
        for _ in 0..=MAX_REVEALS {
            let performed = self.perform_once(plan.clone()).await?;
            if !matches!(performed.plan.effect, Effect::Reveal { .. }) {
                return Ok(performed);
            }
        }
        Err(out_of_reach())
    }

    /// Carries out what `plan` gives at the moment of delivery.
    pub(crate) async fn perform_once<P>(&self, plan: Arc<P>) -> Result<Performed, Error>
    where
        P: Fn(&mut Sight<'_>) -> Result<Plan, Error> + Send + Sync + 'static,
    {
        let shared = &self.access.surface.0;
        // A dry run, so that a request that is bound to fail never reaches the UI thread.
        let waiting = self.look(|sight| Ok(plan(sight)?.waiting(sight.tree))).await?;

        let before = Arc::new(OnceLock::<Before>::new());
        let (answer, answered) = oneshot::channel();
        let check = {
            let (access, before) = (self.access.clone(), before.clone());
            move |tree: &Tree, window| {
                access.look(tree, |sight| {
                    let plan = plan(sight)?;
                    Ok(permit(sight, plan, window, &access.surface.0.stage, &before))
                })
            }
        };
        let (caller, owner) = (self.access.caller().clone(), self.access.relay.clone());
        shared.stage.offer(Step { caller, waiting, check: Box::new(check), answer, owner });
        let _withdraw = Withdraw(&shared.stage);
        if !shared.stage.is_attended() {
            shared.backend.wake(Some(waiting.window));
        }

        let silence = || match before.get().map(|before| &before.plan.effect) {
            Some(Effect::Errand { .. }) => Silence::IsExpected,
            _ => Silence::MeansStuck,
        };
        let answer = self.access.patiently(self.waiting_since(), silence, pin!(answered)).await;
        let answer = answer.and_then(|sent| sent.unwrap_or(Err(Error::app_gone(None))));
        shared.stage.withdraw();
        if before.get().is_some() {
            self.begun.get_or_init(|| ());
        }
        let outcome = if self.begun.get().is_some() { Outcome::Unknown } else { Outcome::NotRun };
        let report = answer.map_err(|error| error.with_outcome(outcome))?;

        let before = before.get().ok_or(Error::app_gone(Some(outcome)))?;
        // It has happened, so the answer stands even if the app or the grant has ended since.
        let carry = |sight: &mut Sight<'_>| {
            carry_forward(sight, before, &report);
            Ok(())
        };
        let _ = self.look(carry).await;
        if report.denied_paste {
            return Err(Error::not_actionable(
                "the app took this input and asked for the system's clipboard, which is out of \
                 reach, so nothing was pasted; type the text instead",
            ));
        }
        Ok(Performed { plan: before.plan.clone(), report })
    }
}

impl Drop for Acting {
    fn drop(&mut self) {
        self.stage.shown.send_modify(|shown| shown.acting = false);
    }
}

fn not_run(error: Error) -> Error {
    error.with_outcome(Outcome::NotRun)
}

pub(crate) fn out_of_reach() -> Error {
    Error::not_actionable("the target is off screen, and no scrolling shows it; open what holds it")
}

/// A step whose request is cancelled never runs.
struct Withdraw<'a>(&'a Stage);

impl Drop for Withdraw<'_> {
    fn drop(&mut self) {
        self.0.withdraw();
    }
}

fn permit(
    sight: &mut Sight<'_>,
    plan: Plan,
    window: Handle,
    stage: &Stage,
    before: &OnceLock<Before>,
) -> Checked {
    let waiting = plan.waiting(sight.tree);
    if waiting.window != window {
        return Checked::Elsewhere(waiting);
    }
    let Sight { view, tree, common, memory, .. } = sight;
    let known_fields = (view.elements().filter(|element| element.role().is_text_field()))
        .filter(|field| {
            let base = memory.bases.get(&field.identity());
            base.is_some_and(|&base| base == common.versions.current(tree, field.index()))
        })
        .map(Element::identity)
        .collect();
    let focus = tree.focus.map(|index| tree.node(index).identity);

    stage.errand.lock().clone_from(&plan.errand);
    let effect = plan.effect.clone();
    before.get_or_init(|| Before { plan, focus, known_fields });
    Checked::Allowed(effect)
}

/// What an act changes, its caller knows of: it needs no new snapshot to go on.
fn carry_forward(sight: &mut Sight<'_>, before: &Before, report: &Report) {
    let Before { plan, focus, known_fields } = before;
    let tree = sight.tree;

    if let Some(copied) = &plan.copied {
        sight.memory.clipboard.clone_from(copied);
    }
    if let Some(subject) = plan.subject.and_then(|subject| sight.view.by_identity(subject)) {
        if plan.writes && subject.role().is_text_field() {
            let version = sight.common.versions.written(tree, subject.index());
            sight.memory.bases.insert(subject.identity(), version);
        }
        if plan.effect.takes_focus() {
            sight.accept_renaming(subject);
        }
    }
    if !known_fields.is_empty() {
        let known: rustc_hash::FxHashSet<_> = known_fields.iter().collect();
        for field in sight.view.elements().filter(|element| element.role().is_text_field()) {
            if known.contains(&field.identity()) {
                sight.show_version(field);
            }
        }
    }

    let focused = tree.nodes().iter().find(|node| Some(node.handle) == report.focus);
    let focused = focused.map(|node| node.identity);
    let command_moved_it = matches!(plan.effect, Effect::Errand { .. }) && focused != *focus;
    if plan.effect.takes_focus() || command_moved_it {
        sight.memory.focus = focused.or(plan.stops_at);
    }
}
