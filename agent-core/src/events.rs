//! What happens in an app, told to those who have asked. Events come from comparing one view with
//! the next, so they hold nothing that two snapshots would not.

mod changes;
mod details;
mod queue;
mod subscribers;
mod verb;

use std::{pin::pin, sync::Arc, time::Duration};

pub use details::Invocation;
use serde::{Deserialize, Serialize};
pub(crate) use subscribers::Subscribers;
pub use verb::Verb;

use self::subscribers::Subscriber;
use crate::{
    Access, Error, Grant, MAX_WAIT, Ref, Role, Target, Tier, clock::millis, read::may_read,
};

/// How many events a subscription holds, unless it asks for another number.
const DEFAULT_CAPACITY: usize = 256;

/// The most events that a subscription can hold.
const MAX_CAPACITY: usize = 4096;

/// Which events to be told of. An empty list takes all.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    /// Only those of this element and what is inside it.
    pub target: Option<Target>,
    /// Only these verbs.
    pub verbs: Vec<Verb>,
    /// Only those of elements with these roles.
    pub roles: Vec<Role>,
    /// How many to hold between polls. Beyond that the oldest are dropped.
    pub capacity: Option<usize>,
    /// Also `focused` and `invoked`, and each event's `turn` and `tier`: what a recorder needs.
    pub detail: bool,
}

/// A subscription's number. It means nothing to any other caller.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Subscription(pub u64);

/// Who caused an event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Actor {
    /// The app's user.
    Person,
    /// Some caller.
    Agent,
    /// The app by itself.
    App,
}

impl Actor {
    /// The word for it in an event.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Person => "person",
            Self::Agent => "agent",
            Self::App => "app",
        }
    }
}

/// One thing that happened.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Event {
    /// Its place among this subscription's events.
    pub seq: u64,
    /// What happened.
    pub verb: Verb,
    /// The element that it happened to.
    #[serde(rename = "ref", skip_serializing_if = "Option::is_none")]
    pub reference: Option<Ref>,
    /// That element's id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// Its role.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<Role>,
    /// Its name, cut at 256 characters.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Its value afterwards, cut likewise. For `toggled` it is `true` or `false`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    /// Who caused it.
    pub by: Actor,
    /// The subscriber itself did.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub own: bool,
    /// With [`Filter::detail`]: the same for one input and what followed from it. It counts only
    /// the turns that this subscription was told of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub turn: Option<u64>,
    /// With [`Filter::detail`]: the tier of its element or command.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tier: Option<Tier>,
}

/// What a poll brings.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Polled {
    /// The events, oldest first.
    pub events: Vec<Event>,
    /// How many were lost to a full queue since the last poll.
    pub dropped: u64,
}

impl Access {
    /// Starts to queue events. A subscription that is not polled for five minutes ends.
    pub async fn subscribe(&self, filter: Filter) -> Result<Subscription, Error> {
        let capacity = filter.capacity.unwrap_or(DEFAULT_CAPACITY);
        if !(1..=MAX_CAPACITY).contains(&capacity) {
            return Err(Error::limit(format!("a queue holds from 1 to {MAX_CAPACITY} events")));
        }
        if !filter.detail
            && filter.verbs.iter().any(|it| matches!(it, Verb::Focused | Verb::Invoked))
        {
            return Err(Error::bad_params("focused and invoked come only with detail: true"));
        }
        let scope = self.read(|sight| {
            filter.target.as_ref().map(|target| Ok(sight.find(target)?.identity())).transpose()
        });
        let scope = scope.await?;
        let mut owner = self.clone();
        owner.relay = None;
        self.subscribers().add(Subscriber::new(owner, scope, filter, capacity), self.clock().now())
    }

    /// Takes up to `max` events, waiting up to `timeout` for the first. With `after`, those of the
    /// last poll with a later `seq` come again, for a caller that never got that reply.
    pub async fn poll(
        &self,
        subscription: Subscription,
        timeout: Duration,
        max: usize,
        after: Option<u64>,
    ) -> Result<Polled, Error> {
        if timeout > MAX_WAIT {
            return Err(Error::limit(format!("a poll waits at most {} ms", millis(MAX_WAIT))));
        }
        may_read(self.grant()?)?;
        let subscriber = self.subscriber(subscription)?;
        let poll = subscriber.begin_poll(after);
        let mut shown = self.surface.0.stage.shown.subscribe();
        let waiting = async {
            tokio::select! {
                biased;
                _ = shown.wait_for(|shown| shown.gone) => Err(Error::app_gone(None)),
                () = poll.until_news() => Ok(()),
                refusal = self.until_refused(|| ()) => Err(refusal),
            }
        };
        let waited = self.clock().within(timeout, pin!(waiting)).await.unwrap_or(Ok(()));
        let grant = waited.and_then(|()| self.grant());
        let grant = grant.inspect_err(|_| self.subscribers().remove(&subscriber))?;
        may_read(grant)?;

        let (queued, dropped) = poll.take(max);
        self.surface.0.stage.catch_up_with_events();
        let refs = &mut self.surface.0.ledger.lock().common.refs;
        // The grant may have shrunk since they were queued.
        let events = (queued.into_iter().filter(|it| grant.covers(Grant::to_read(it.tier))))
            .map(|it| Event {
                reference: it.element.map(|(identity, tier)| refs.of_identity(identity, tier)),
                ..it.event
            })
            .collect();
        Ok(Polled { events, dropped })
    }

    /// Ends a subscription.
    pub fn unsubscribe(&self, subscription: Subscription) -> Result<(), Error> {
        self.grant()?;
        self.subscribers().remove(&self.subscriber(subscription)?);
        Ok(())
    }

    fn subscriber(&self, subscription: Subscription) -> Result<Arc<Subscriber>, Error> {
        self.subscribers().find(self.caller(), subscription, self.clock().now()).ok_or_else(|| {
            let number = subscription.0;
            Error::bad_params(format!("subscription {number} has ended or never was; subscribe"))
        })
    }

    fn subscribers(&self) -> &Subscribers {
        &self.surface.0.stage.subscribers
    }
}
