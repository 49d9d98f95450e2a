//! Getting in, and hearing of what happens in the app from then on.

use std::{collections::VecDeque, sync::Arc, time::Duration};

use egui::Context;
use parking_lot::{Mutex, MutexGuard};
use serde::Deserialize;
use serde_json::json;
use transom_core::{Event, Filter, Grant, Polled, Verb};
use transom_protocol::{Fault, VersionInfo};
use transom_script::Subscription;

use crate::{
    Link,
    link::{Task, waker},
};

/// Shorter than the life of a prompt, so that waiting never raises a second one.
const CONSENT_MS: u64 = 100_000;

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

/// Ends its subscription when it is dropped.
struct Subscribed(Link, Subscription);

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
        grant: Grant,
    }
    let params = json!({ "request": wanted, "wait_ms": CONSENT_MS });
    link.ask("agent.grant", params).await.map(|Granted { grant }| grant)
}

async fn follow(
    link: Link,
    news: &Mutex<News>,
    wake: impl Fn(),
) -> Result<std::convert::Infallible, Fault> {
    let about = meet(&link).await?;
    let filter = Filter { capacity: Some(KEPT_EVENTS), ..Filter::default() };
    let subscription = Subscription::start(link.driver.clone(), &filter).await?;
    let mut subscribed = Subscribed(link, subscription);
    news.lock().about = Some(Arc::new(about));
    wake();

    loop {
        let Polled { events, dropped, .. } = subscribed.1.poll(Duration::MAX).await?;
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
        self.events.extend(events.into_iter().filter(|event| event.verb != Verb::UiChanged));
        self.events.drain(..self.events.len().saturating_sub(KEPT_EVENTS));
    }
}

impl Drop for Subscribed {
    fn drop(&mut self) {
        let Self(link, subscription) = self;
        link.runtime.spawn(subscription.end());
    }
}
