//! Who is to be told of what.

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;
use tokio::sync::watch;

use super::{
    Actor, Filter, Invocation, Subscription, Verb,
    changes::Changes,
    queue::{Queue, Queued},
};
use crate::{Access, Caller, Element, Error, Grant, Tree, Window, tree::Identity};

/// How long a subscription lasts without a poll.
const ABANDONED_AFTER: Duration = Duration::from_mins(5);

const MAX_PER_CALLER: usize = 16;
const MAX_IN_ALL: usize = 256;

#[derive(Default)]
pub(crate) struct Subscribers(Mutex<Roll>);

#[derive(Default)]
struct Roll {
    entries: Vec<(Subscription, Arc<Subscriber>)>,
    issued: u64,
    /// The commands since the last tree. They are told with the next, which shows what they did.
    invoked: Vec<Invoked>,
    /// Counts the trees that do not merely show more of the person's last input.
    inputs: u64,
}

/// A command, and the caller that it ran for unless that was the person.
type Invoked = (Invocation, Option<Caller>);

/// What one tree brings.
struct News<'t> {
    changes: Changes<'t>,
    invoked: Vec<Invoked>,
    input: u64,
    by: Actor,
}

pub(super) struct Subscriber {
    owner: Access,
    scope: Option<Identity>,
    filter: Filter,
    state: watch::Sender<State>,
}

struct State {
    queue: Queue,
    /// The number of the latest poll. An earlier one may have been abandoned, and gets nothing.
    polls: u64,
    /// Since when no poll has been waiting.
    idle_since: Option<Duration>,
}

/// One poll under way.
pub(super) struct Poll<'a> {
    subscriber: &'a Subscriber,
    number: u64,
}

impl Subscribers {
    /// Queues what has happened between two trees. `actor` is the caller whose act is under way.
    pub(crate) fn announce(&self, old: &Tree, new: &Tree, actor: Option<&Caller>, now: Duration) {
        let all: Vec<_> = self.roll(now).entries.iter().map(|(_, it)| it.clone()).collect();
        let (invoked, input) = {
            let mut roll = self.0.lock();
            let goes_on = |window: &Window| window.person_acted && window.input_goes_on;
            let goes_on =
                new.windows().iter().any(goes_on) && old.windows().iter().any(|it| it.person_acted);
            roll.inputs += u64::from(!goes_on || actor.is_some());
            (std::mem::take(&mut roll.invoked), roll.inputs)
        };
        if all.is_empty() {
            return;
        }
        let changes = Changes::between(old, new);
        if changes.is_empty() && invoked.is_empty() {
            return;
        }
        let by = match actor {
            Some(_) => Actor::Agent,
            None if new.windows().iter().any(|window| window.person_acted) => Actor::Person,
            None => Actor::App,
        };
        let news = News { changes, invoked, input, by };
        for subscriber in all {
            match subscriber.owner.grant() {
                Ok(grant) if grant.covers(Grant::READER) => {
                    let own = actor == Some(subscriber.owner.caller());
                    subscriber.tell(&news, grant, own);
                }
                _ => self.remove(&subscriber),
            }
        }
    }

    /// Keeps word of a command for the next tree, if anybody wants it.
    pub(crate) fn note(&self, invocation: impl FnOnce() -> Invocation, actor: Option<Caller>) {
        let mut roll = self.0.lock();
        if roll.entries.iter().any(|(_, subscriber)| subscriber.filter.detail) {
            roll.invoked.push((invocation(), actor));
        }
    }

    pub(crate) fn any(&self, now: Duration) -> bool {
        !self.roll(now).entries.is_empty()
    }

    pub(crate) fn clear(&self) {
        self.0.lock().entries.clear();
    }

    pub(super) fn add(&self, new: Subscriber, now: Duration) -> Result<Subscription, Error> {
        let mut roll = self.roll(now);
        let own = roll.entries.iter().filter(|(_, it)| it.owner.caller() == new.owner.caller());
        if own.count() >= MAX_PER_CALLER || roll.entries.len() >= MAX_IN_ALL {
            return Err(Error::limit(format!(
                "a caller has at most {MAX_PER_CALLER} subscriptions and an app {MAX_IN_ALL}; end one"
            )));
        }
        roll.issued += 1;
        let subscription = Subscription(roll.issued);
        roll.entries.push((subscription, Arc::new(new)));
        Ok(subscription)
    }

    pub(super) fn find(
        &self,
        caller: &Caller,
        wanted: Subscription,
        now: Duration,
    ) -> Option<Arc<Subscriber>> {
        let roll = self.roll(now);
        let (_, subscriber) = roll.entries.iter().find(|(number, _)| *number == wanted)?;
        (subscriber.owner.caller() == caller).then(|| subscriber.clone())
    }

    pub(super) fn remove(&self, subscriber: &Arc<Subscriber>) {
        self.0.lock().entries.retain(|(_, other)| !Arc::ptr_eq(other, subscriber));
    }

    /// The roll, without those that have been abandoned.
    fn roll(&self, now: Duration) -> parking_lot::MutexGuard<'_, Roll> {
        let mut roll = self.0.lock();
        roll.entries.retain(|(_, subscriber)| {
            subscriber.state.borrow().idle_since.is_none_or(|since| now < since + ABANDONED_AFTER)
        });
        roll
    }
}

impl Subscriber {
    pub(super) fn new(
        owner: Access,
        scope: Option<Identity>,
        filter: Filter,
        capacity: usize,
    ) -> Self {
        let idle_since = Some(owner.clock().now());
        let queue = Queue::new(capacity, filter.detail);
        let state = watch::Sender::new(State { queue, polls: 0, idle_since });
        Self { owner, scope, filter, state }
    }

    pub(super) fn begin_poll(&self, after: Option<u64>) -> Poll<'_> {
        let mut number = 0;
        self.state.send_modify(|state| {
            state.polls += 1;
            state.idle_since = None;
            number = state.polls;
            if let Some(seq) = after {
                state.queue.rewind(seq);
            }
        });
        Poll { subscriber: self, number }
    }

    fn tell(&self, news: &News<'_>, grant: Grant, own: bool) {
        let &News { ref changes, ref invoked, input, by } = news;
        let Filter { verbs, roles, detail, .. } = &self.filter;
        let wants = |verb| verbs.is_empty() || verbs.contains(&verb);
        let is_about = |element: Element<'_>| {
            (roles.is_empty() || roles.contains(&element.role()))
                && self.scope.is_none_or(|scope| element.is_within(scope))
        };
        self.state.send_if_modified(|State { queue, .. }| {
            queue.follow(input);
            if *detail && wants(Verb::Invoked) && roles.is_empty() && self.scope.is_none() {
                for (it, actor) in
                    invoked.iter().filter(|(it, _)| grant.covers(Grant::to_read(it.tier)))
                {
                    let by = if actor.is_some() { Actor::Agent } else { Actor::Person };
                    queue.push_invoked(it, by, actor.as_ref() == Some(self.owner.caller()));
                }
            }
            if *detail
                && wants(Verb::Focused)
                && let Some(element) = changes.newly_focused(grant).filter(|&it| is_about(it))
            {
                queue.push(Verb::Focused, element, by, own);
            }
            let mut has_changed = false;
            changes.as_seen_by(grant, |verb, element| {
                if is_about(element) {
                    has_changed |= !matches!(verb, Verb::Clicked | Verb::Submitted);
                    if wants(verb) {
                        queue.push(verb, element, by, own);
                    }
                }
            });
            if has_changed && wants(Verb::UiChanged) {
                queue.push_ui_changed(by, own);
            }
            !queue.is_empty()
        });
    }
}

impl Poll<'_> {
    /// Completes when there is an event, or a later poll has taken over.
    pub(super) async fn until_news(&self) {
        let mut state = self.subscriber.state.subscribe();
        drop(state.wait_for(|state| state.polls != self.number || !state.queue.is_empty()).await);
    }

    pub(super) fn take(&self, max: usize) -> (Vec<Queued>, u64) {
        let mut taken = Default::default();
        self.if_latest(|state| taken = state.queue.take(max));
        taken
    }

    fn if_latest(&self, change: impl FnOnce(&mut State)) {
        self.subscriber.state.send_if_modified(|state| {
            if state.polls == self.number {
                change(state);
            }
            false
        });
    }
}

impl Drop for Poll<'_> {
    fn drop(&mut self) {
        let now = self.subscriber.owner.clock().now();
        self.if_latest(|state| state.idle_since = Some(now));
    }
}
