//! The thread that talks to the app: it reads on demand, and carries out permits one at a time.

mod delivery;

use std::{pin::pin, sync::Arc, time::Duration};

use tokio::{
    sync::{mpsc, oneshot},
    time::{Instant, sleep_until, timeout},
};
use transom_core::{Error, Feed, Gesture, Handle, Tree, Window};

use crate::{
    Rules, Survey,
    commands::Stakes,
    node::Node,
    pane::{Layout, Pane},
    platform::{Platform, Update},
    process::refuse_hosts,
    publish,
    rules::Holds,
};

/// A reading serves the next step of the same request for a tenth of the time that it took, or
/// for this long.
const FRESH: Duration = Duration::from_millis(15);

/// The least pause between readings for waits and subscriptions.
const WATCH_PAUSE: Duration = Duration::from_millis(100);

/// How long after a key or a button a change is put down to it.
const FOLLOWS_WITHIN: Duration = Duration::from_secs(1);

/// How often the core hears that slow work is still going on.
const PULSE: Duration = Duration::from_millis(500);

pub(crate) enum Order {
    Serve(Feed),
    Wake,
    Refresh(oneshot::Sender<Result<(), Error>>),
    Unfold(oneshot::Sender<Result<Arc<Tree>, Error>>),
    Survey(oneshot::Sender<Result<Survey, Error>>),
}

pub(crate) struct Worker<P> {
    platform: P,
    rules: Rules,
    holds: Holds,
    stakes: Stakes,
    layout: Layout,
    panes: Vec<Pane>,
    /// Until when the last reading is fresh, if it counts at all.
    fresh_until: Option<Instant>,
    /// The published tree is that of `panes`, and whether it says that the app is at rest.
    published: Option<bool>,
    /// When a layer was last seen to come or go.
    restacked_at: Instant,
    /// Input up to this moment may be an agent's.
    acted_at: Instant,
    is_gone: bool,
}

impl<P: Platform> Worker<P> {
    pub(crate) fn new(platform: P, rules: Rules) -> Self {
        let (holds, stakes, layout, panes) = Default::default();
        Self {
            platform,
            rules,
            holds,
            stakes,
            layout,
            panes,
            fresh_until: None,
            published: None,
            restacked_at: Instant::now(),
            acted_at: Instant::now(),
            is_gone: false,
        }
    }

    pub(crate) async fn run(mut self, mut inbox: mpsc::UnboundedReceiver<Order>) {
        let (mut feed, mut next_look) = (None, None);
        while !self.is_gone {
            let news = async {
                sleep_until(next_look?).await;
                if self.published == Some(true) {
                    self.platform.changed().await;
                }
                Some(())
            };
            let first = tokio::select! {
                biased;
                order = inbox.recv() => match order {
                    Some(order) => Some(order),
                    None => return,
                },
                () = self.platform.ended() => return,
                Some(()) = news => None,
            };
            if first.is_none() && !feed.as_ref().is_some_and(Feed::is_watched) {
                next_look = None;
                continue;
            }

            // All who are waiting share one reading.
            let (mut readers, is_look) = (Vec::new(), first.is_none());
            for order in first.into_iter().chain(std::iter::from_fn(|| inbox.try_recv().ok())) {
                match order {
                    Order::Serve(new) => feed = Some(new),
                    Order::Wake => {}
                    Order::Refresh(answer) => readers.push(answer),
                    Order::Unfold(answer) => _ = answer.send(self.unfolded().await),
                    Order::Survey(answer) => _ = answer.send(self.survey().await),
                }
            }
            let Some(feed) = &feed else { continue };
            let start = Instant::now();
            if is_look || !readers.is_empty() {
                let result = pulsing(feed, self.refresh(feed)).await;
                for reader in readers {
                    _ = reader.send(result.clone());
                }
            }
            // Watching keeps the app busy for half of the time at most.
            next_look = Some(Instant::now() + start.elapsed().max(WATCH_PAUSE));
            pulsing(feed, self.deliver(feed)).await;
        }
    }

    async fn survey(&mut self) -> Result<Survey, Error> {
        self.read().await?;
        let tally = match self.with_closed_menus().await {
            Ok(panes) => self.rules.tally(&panes),
            Err(Error::Unsupported { .. }) => self.rules.tally(&self.panes),
            Err(error) => return Err(error),
        };
        Ok(Survey::new(self.platform.profile(), &self.panes, &self.rules, tally))
    }

    async fn unfolded(&mut self) -> Result<Arc<Tree>, Error> {
        self.catch_up().await?;
        let panes = self.with_closed_menus().await?;
        Ok(Arc::new(publish::tree(&panes, &self.rules, &Window::default())))
    }

    async fn with_closed_menus(&mut self) -> Result<Vec<Pane>, Error> {
        let tops = self.platform.with_closed_menus().await;
        let tops = self.noting_the_end(tops)?;
        Ok(self.arrange(tops))
    }

    async fn refresh(&mut self, feed: &Feed) -> Result<(), Error> {
        let mut at_rest = self.published.unwrap_or(false);
        if !self.is_fresh() {
            at_rest = !self.catch_up().await?;
        }
        if self.published != Some(at_rest) {
            self.publish(feed, at_rest, None);
        }
        Ok(())
    }

    fn is_fresh(&self) -> bool {
        self.fresh_until.is_some_and(|at| Instant::now() < at)
    }

    /// Reads as much of the app as may have changed, and says whether it has.
    async fn catch_up(&mut self) -> Result<bool, Error> {
        // An update that fails has lost what it was told.
        let Some(fresh_until) = self.fresh_until.take() else { return self.read().await };
        let update = self.platform.update().await;
        let has_changed = match self.noting_the_end(update)? {
            Update::Unchanged => false,
            Update::Windows(tops) => self.adopt(tops)?,
            Update::Unknown => return self.read().await,
        };
        self.fresh_until = Some(fresh_until);
        Ok(has_changed)
    }

    /// Reads the whole app, and says whether it has changed.
    async fn read(&mut self) -> Result<bool, Error> {
        self.fresh_until = None;
        let start = Instant::now();
        let tops = self.platform.read().await;
        let tops = self.noting_the_end(tops)?;
        let has_changed = self.adopt(tops)?;
        self.fresh_until = Some(Instant::now() + FRESH.max(start.elapsed() / 10));
        Ok(has_changed)
    }

    fn adopt(&mut self, tops: Vec<Node>) -> Result<bool, Error> {
        // An app can start its own surface at any time.
        refuse_hosts(self.platform.profile().pid)
            .map_err(|it| Error::unsupported(it.to_string()))?;
        let panes = self.arrange(tops);
        if !layers(&panes).eq(layers(&self.panes)) {
            self.restacked_at = Instant::now();
        }
        let has_changed = panes != self.panes;
        if has_changed {
            (self.panes, self.published) = (panes, None);
        }
        Ok(has_changed)
    }

    fn arrange(&mut self, tops: Vec<Node>) -> Vec<Pane> {
        let mut panes = self.layout.arrange(tops);
        for pane in &mut panes {
            self.rules.hold(pane, &mut self.holds);
        }
        self.stakes.weigh(&mut panes, &self.rules);
        panes
    }

    fn noting_the_end<T>(&mut self, result: Result<T, Error>) -> Result<T, Error> {
        self.is_gone |= matches!(result, Err(Error::AppGone { .. }));
        result
    }

    fn publish(&mut self, feed: &Feed, at_rest: bool, gesture: Option<(Handle, Gesture)>) {
        let is_recent = |since: Duration| since < FOLLOWS_WITHIN.min(self.acted_at.elapsed());
        let person_acted = feed.is_watched() && self.platform.since_input().is_some_and(is_recent);
        let gestures = gesture.into_iter().collect();
        let window = Window { at_rest, person_acted, gestures, ..Window::default() };
        feed.publish(Arc::new(publish::tree(&self.panes, &self.rules, &window)));
        self.published = Some(at_rest);
    }
}

fn layers(panes: &[Pane]) -> impl Iterator<Item = Handle> {
    panes.iter().flat_map(Pane::roots).map(|root| root.node.handle)
}

/// Every call to the app has a deadline of its own, so long work is no sign of a stuck app.
async fn pulsing<T>(feed: &Feed, work: impl Future<Output = T>) -> T {
    let mut work = pin!(work);
    loop {
        match timeout(PULSE, &mut work).await {
            Ok(output) => return output,
            Err(_) => feed.pulse(),
        }
    }
}
