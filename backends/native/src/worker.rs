//! The thread that talks to the app: it reads on demand, and carries out permits one at a time.

use std::{pin::pin, sync::Arc, time::Duration};

use tokio::{
    sync::{mpsc, oneshot},
    time::{Instant, sleep, sleep_until, timeout},
};
use transom_core::{
    Effect, Error, Feed, Gesture, Handle, Key, Picture, Point, Report, Tree, Window,
};

use crate::{
    Rules, Survey,
    commands::Stakes,
    error::{GONE, declined},
    node::{Node, Plane},
    pane::{Layout, Pane},
    platform::{Platform, Sent, Update, refuse_hosts},
    publish,
    rules::Holds,
};

/// A reading serves the next step of the same request for a tenth of the time that it took, or
/// for this long.
const FRESH: Duration = Duration::from_millis(15);

/// The least pause between readings for waits and subscriptions.
const WATCH_PAUSE: Duration = Duration::from_millis(100);

/// The pause between readings after an act. An app that stays the same over it has settled.
const SETTLE_PAUSE: Duration = Duration::from_millis(30);

/// How long an act that seems to change nothing is given to show.
const SHOWS_WITHIN: Duration = Duration::from_millis(400);

/// How long an app that keeps changing is given to settle.
const SETTLES_WITHIN: Duration = Duration::from_millis(1500);

/// How long after a key or a button a change is put down to it.
const FOLLOWS_WITHIN: Duration = Duration::from_secs(1);

/// How long a menu or a dialog is given to paint. Until then it shows what lies below it.
const PAINTS_WITHIN: Duration = Duration::from_millis(300);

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

    fn tree(&self) -> Arc<Tree> {
        Arc::new(publish::tree(&self.panes, &self.rules, &Window::default()))
    }

    async fn deliver(&mut self, feed: &Feed) {
        while let Some(waiting) = feed.waiting() {
            // No toolkit reports every move, so a permit is checked against a reading of its own.
            let read = if self.is_fresh() { Ok(false) } else { self.read().await };
            if self.published.is_none() {
                self.publish(feed, false, None);
            }
            let Some(permit) = feed.next_permit(waiting.window) else { continue };
            let (effect, receipt) = permit.redeem();
            let report = match read {
                Ok(_) => self.carry_out(feed, &effect, waiting.window).await,
                Err(error) => Err(error),
            };
            if effect.is_input() {
                self.acted_at = Instant::now();
            }
            match report {
                Ok(report) => receipt.done(report),
                Err(error) => receipt.fail(error),
            }
        }
    }

    async fn carry_out(
        &mut self,
        feed: &Feed,
        effect: &Effect,
        window: Handle,
    ) -> Result<Report, Error> {
        let pane = self.panes.iter().find(|pane| pane.handle() == window);
        let pane =
            pane.ok_or_else(|| Error::not_actionable("the app shows no window; wait for one"))?;
        if self.rules.restricts() && is_blind(effect, pane) {
            let cause = "the window does not say what has its keyboard; focus a control first";
            return Err(Error::not_actionable(cause));
        }
        let gesture = gesture(effect, pane);
        if *effect == Effect::Capture && layers(&self.panes).count() > 1 {
            sleep_until(self.restacked_at + PAINTS_WITHIN).await;
        }
        let sent = self.platform.perform(effect, pane).await;
        match self.noting_the_end(sent).inspect_err(|_| self.fresh_until = None)? {
            Sent::Nothing => {}
            Sent::Input(lag) => match self.settle(lag).await {
                // It may have been told to close.
                Err(error) if error == GONE => return Ok(Report::default()),
                settled => self.publish(feed, settled?, gesture),
            },
            Sent::Picture(picture) => return self.develop(picture).await,
        }
        let declined = matches!(effect, Effect::Quit { .. }) && !self.panes.is_empty();
        Ok(Report { declined, focus: self.focus_after(effect, window), ..Report::default() })
    }

    /// Adds to a picture the app's other windows that show in it, and the trees to mask them by.
    async fn develop(&mut self, mut picture: Picture) -> Result<Report, Error> {
        picture.pixels.iter_mut().for_each(|[.., alpha]| *alpha = 0xff);
        let (before, bounds) = (self.tree(), self.bounds_of(picture.window).unwrap_or_default());
        let mut others = Vec::new();
        for pane in self.panes.iter().filter(|pane| pane.handle() != picture.window) {
            if pane.bounds().within(bounds).has_area()
                && let Ok(Sent::Picture(other)) =
                    self.platform.perform(&Effect::Capture, pane).await
            {
                others.push((other, pane.bounds()));
            }
        }
        self.read().await?;
        if self.bounds_of(picture.window) != Some(bounds) {
            return Err(declined("hold its window still for a picture"));
        }
        let overlays = (others.into_iter())
            .filter(|(other, place)| self.bounds_of(other.window) == Some(*place))
            .map(|(other, place)| {
                (other, Point { x: place.min.x - bounds.min.x, y: place.min.y - bounds.min.y })
            })
            .collect();
        let capture = Some((picture, vec![before, self.tree()]));
        Ok(Report { capture, overlays, ..Report::default() })
    }

    fn bounds_of(&self, window: Handle) -> Option<transom_core::Rect> {
        self.panes.iter().find(|pane| pane.handle() == window).map(Pane::bounds)
    }

    /// A window that is not the active one may not say what would have its keyboard.
    fn focus_after(&self, effect: &Effect, window: Handle) -> Option<Handle> {
        let panes = self.panes.iter().filter(|pane| pane.handle() == window).chain(&self.panes);
        match effect {
            Effect::Focus { node }
            | Effect::Select { node, .. }
            | Effect::SetText { node, .. }
            | Effect::InsertText { node, .. } => Some(*node),
            _ => panes.filter_map(Pane::focus).map(|item| item.node.handle).next(),
        }
    }

    /// Reads until an effect has shown, and says whether the app has come to rest.
    async fn settle(&mut self, lag: Duration) -> Result<bool, Error> {
        sleep(lag).await;
        let start = Instant::now();
        let mut has_shown = self.read().await?;
        loop {
            sleep(SETTLE_PAUSE).await;
            let has_changed = self.catch_up().await?;
            if !has_changed && (has_shown || start.elapsed() > SHOWS_WITHIN) {
                return Ok(true);
            }
            if start.elapsed() > SETTLES_WITHIN {
                return Ok(false);
            }
            has_shown |= has_changed;
        }
    }
}

fn layers(panes: &[Pane]) -> impl Iterator<Item = Handle> {
    panes.iter().flat_map(Pane::roots).map(|root| root.node.handle)
}

/// Whether it is a key for a widget that is not known, as in a window that is not the active one.
fn is_blind(effect: &Effect, pane: &Pane) -> bool {
    matches!(effect, Effect::Press { focus: None, chord, .. } if chord.key() != Key::Escape)
        && pane.focus().is_none()
        && pane.roots().all(|root| root.node.plane != Plane::Menu)
}

fn gesture(effect: &Effect, pane: &Pane) -> Option<(Handle, Gesture)> {
    match *effect {
        Effect::Activate { node, .. } => Some((node, Gesture::Click)),
        Effect::Press { focus: Some(node), chord, .. } if chord == Key::Enter.into() => {
            pane.item(node)?.node.is_entry().then_some((node, Gesture::Submit))
        }
        _ => None,
    }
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
