//! The one resource: the app's outline, and word of when it changes.

use std::time::Duration;

use rmcp::model::Resource;
use serde::{Deserialize, de::IgnoredAny};
use serde_json::json;
use transom_core::{MAX_WAIT, Verb};
use transom_protocol::{Fault, Object, result_of};

use crate::{
    answer::{Answer, Shape},
    link::{Link, object},
};

pub(crate) const URI: &str = "transom://ui";
pub(crate) const METHOD: &str = "ui.snapshot";

/// The longest that an outline gets, unless the client asks for another length.
const BUDGET_CHARS: usize = 12_000;

/// An app that animates would otherwise be announced at each frame.
const MIN_INTERVAL: Duration = Duration::from_millis(250);

pub(crate) fn resource() -> Resource {
    Resource::new(URI, "ui").with_description("The outline of the UI.").with_mime_type("text/plain")
}

/// The params of a snapshot for a model.
pub(crate) fn defaults() -> Object {
    object(json!({ "elements": false, "max_chars": BUDGET_CHARS }))
}

pub(crate) async fn read(link: &Link) -> Result<String, Fault> {
    let snapshot = link.call(METHOD, defaults()).await?;
    Ok(Answer::of_result(&Shape::Snapshot, &snapshot)?.text)
}

/// A subscription to changes of the interface, under the client's own grant.
pub(crate) struct Watch {
    link: Link,
    /// The params that name it.
    subscription: Object,
    runtime: tokio::runtime::Handle,
}

impl Watch {
    pub(crate) async fn start(link: Link) -> Result<Self, Fault> {
        let filter = object(json!({ "verb": Verb::UiChanged, "capacity": 1 }));
        let subscription = result_of(link.call("events.subscribe", filter).await)?;
        Ok(Self { link, subscription, runtime: tokio::runtime::Handle::current() })
    }

    pub(crate) async fn changed(&self) -> Result<(), Fault> {
        #[derive(Deserialize)]
        struct Polled {
            events: Vec<IgnoredAny>,
        }

        tokio::time::sleep(MIN_INTERVAL).await;
        let mut params = self.subscription.clone();
        params.insert("timeout_ms".to_owned(), json!(MAX_WAIT.as_millis()));
        loop {
            let polled: Polled = result_of(self.link.call("events.poll", params.clone()).await)?;
            if !polled.events.is_empty() {
                return Ok(());
            }
        }
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let (link, subscription) = (self.link.clone(), std::mem::take(&mut self.subscription));
        self.runtime.spawn(async move { link.call("events.unsubscribe", subscription).await });
    }
}
