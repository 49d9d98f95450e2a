//! Getting in, and hearing of what happens in the app from then on.

use std::{collections::VecDeque, sync::Arc, time::Duration};

use egui::Context;
use parking_lot::{Mutex, MutexGuard};
use serde::Deserialize;
use serde_json::{Value, json};
use transom_core::{Grant, Ref};
use transom_protocol::{Fault, VersionInfo};

use crate::{
    Link,
    link::{Task, waker},
};

/// Shorter than the life of a prompt, so that waiting never raises a second one.
const CONSENT_MS: u64 = 100_000;

/// Well inside the five minutes after which a subscription with no call ends.
const WAIT_MS: u64 = 240_000;

/// The least time between two reports of change, so that an animation costs the app little.
const PACE: Duration = Duration::from_millis(100);

const KEPT_EVENTS: usize = 1000;

/// Follows an app until it is dropped.
pub(crate) struct Follower {
    news: Arc<Mutex<News>>,
    _task: Task<()>,
}

#[derive(Default)]
pub(crate) struct News {
    /// `None` until the app has let the inspector in.
    pub(crate) about: Option<Arc<About>>,
    /// How often something has happened.
    pub(crate) changes: u64,
    pub(crate) events: VecDeque<Event>,
    /// How many events came faster than they were taken.
    pub(crate) dropped: u64,
    /// Why there will be no more.
    pub(crate) end: Option<Fault>,
}

pub(crate) struct About {
    pub(crate) app: VersionInfo,
    pub(crate) grant: Grant,
    /// The titles of the app's own panels.
    pub(crate) panels: Vec<String>,
}

#[derive(Deserialize)]
pub(crate) struct Event {
    pub(crate) verb: String,
    #[serde(rename = "ref")]
    pub(crate) reference: Option<Ref>,
    pub(crate) id: Option<String>,
    pub(crate) role: Option<String>,
    pub(crate) name: Option<String>,
    pub(crate) value: Option<String>,
    pub(crate) by: String,
}

/// Ends a subscription, as a caller has only so many.
struct Subscribed(Link, Value);

impl Follower {
    pub(crate) fn start(ctx: &Context, link: &Link) -> Self {
        let news = Arc::<Mutex<News>>::default();
        let (own_link, own_news, wake) = (link.clone(), news.clone(), waker(ctx));
        let work = async move {
            let Err(end) = follow(own_link, &own_news, wake).await;
            own_news.lock().end = Some(end);
        };
        Self { news, _task: link.spawn(ctx, work) }
    }

    pub(crate) fn news(&self) -> MutexGuard<'_, News> {
        self.news.lock()
    }
}

impl About {
    /// Whether the app has the method, and the inspector's grant opens it.
    pub(crate) fn offers(&self, name: &str) -> bool {
        let method = transom_protocol::Method::named(name);
        method.is_some_and(|method| self.grant.covers(method.requires))
            && self.app.methods.iter().any(|it| it == name)
    }
}

/// Asks the app's user for `wanted`, and gives the grant that comes of it.
pub(crate) async fn ask_for(link: Link, wanted: Grant) -> Result<Grant, Fault> {
    #[derive(Deserialize)]
    struct Granted {
        grant: Vec<String>,
    }
    let params = json!({ "request": wanted, "wait_ms": CONSENT_MS });
    let Granted { grant } = link.ask("agent.grant", params).await?;
    // A later version of the app may know of capabilities that this one does not.
    Ok(grant.iter().filter_map(|name| name.parse().ok()).fold(Grant::NOTHING, Grant::union))
}

async fn follow(
    link: Link,
    news: &Mutex<News>,
    wake: impl Fn(),
) -> Result<std::convert::Infallible, Fault> {
    #[derive(Deserialize)]
    struct Polled {
        events: Vec<Event>,
        dropped: u64,
    }
    let about = meet(&link).await?;
    let answer: Value = link.ask("events.subscribe", json!({ "capacity": KEPT_EVENTS })).await?;
    let subscribed = Subscribed(link.clone(), answer.get("subscription").cloned().into());
    news.lock().about = Some(Arc::new(about));
    wake();

    let params = json!({ "subscription": subscribed.1, "timeout_ms": WAIT_MS, "max": KEPT_EVENTS });
    loop {
        let Polled { events, dropped } = link.ask("events.poll", params.clone()).await?;
        if !events.is_empty() {
            news.lock().add(events, dropped);
            wake();
            tokio::time::sleep(PACE).await;
        }
    }
}

async fn meet(link: &Link) -> Result<About, Fault> {
    #[derive(Deserialize)]
    struct Listed {
        panels: Vec<String>,
    }
    let grant = ask_for(link.clone(), Grant::NOTHING).await?;
    let app = link.ask("app.version", json!({})).await?;
    let mut about = About { app, grant, panels: Vec::new() };
    if about.offers("devtools.panel") {
        about.panels = link.ask::<Listed>("devtools.panel", json!({})).await?.panels;
    }
    Ok(about)
}

impl News {
    fn add(&mut self, events: Vec<Event>, dropped: u64) {
        self.changes += 1;
        self.dropped += dropped;
        self.events.extend(events.into_iter().filter(|event| event.verb != "ui_changed"));
        self.events.drain(..self.events.len().saturating_sub(KEPT_EVENTS));
    }
}

impl Drop for Subscribed {
    fn drop(&mut self) {
        let Self(link, subscription) = self;
        let params = json!({ "subscription": subscription });
        link.runtime.spawn(link.ask::<Value>("events.unsubscribe", params));
    }
}
