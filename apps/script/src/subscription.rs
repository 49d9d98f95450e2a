//! An app's events, as a client follows them.

use std::time::Duration;

use serde::Deserialize;
use serde_json::json;
use transom_core::{Filter, Polled};
use transom_protocol::Fault;

use crate::{Driver, target::optional};

/// Well inside the five minutes after which a subscription that is not polled ends.
const LONGEST_POLL: Duration = Duration::from_mins(4);

/// A queue of events in an app. A caller has only so many, so [end](Self::end) it.
#[derive(Debug)]
pub struct Subscription {
    driver: Driver,
    number: u64,
    /// The last event that has been handed out.
    after: u64,
}

impl Subscription {
    /// Has the app queue the events that pass `filter`.
    pub async fn start(driver: Driver, filter: &Filter) -> Result<Self, Fault> {
        #[derive(Deserialize)]
        struct Subscribed {
            subscription: u64,
        }

        let params = json!({
            "target": optional(filter.target.as_ref()),
            "verb": filter.verbs,
            "role": filter.roles,
            "capacity": filter.capacity,
            "detail": filter.detail,
        });
        let Subscribed { subscription: number } = driver.ask("events.subscribe", params).await?;
        Ok(Self { driver, number, after: 0 })
    }

    /// Waits up to `timeout` for an event, and takes all that are queued. A long wait can end early
    /// with none. Dropping the future loses nothing.
    pub async fn poll(&mut self, timeout: Duration) -> Result<Polled, Fault> {
        let params = json!({
            "subscription": self.number,
            "timeout_ms": timeout.min(LONGEST_POLL).as_millis(),
            "max": u32::MAX,
            "after": self.after,
        });
        let polled: Polled = self.driver.ask("events.poll", params).await?;
        self.after = polled.events.last().map_or(self.after, |event| event.seq);
        Ok(polled)
    }

    /// Gives it back. If the app cannot be told, it ends there after five minutes.
    pub fn end(&self) -> impl Future<Output = ()> + use<> {
        let (driver, params) = (self.driver.clone(), json!({ "subscription": self.number }));
        async move { _ = driver.call("events.unsubscribe", params).await }
    }
}
