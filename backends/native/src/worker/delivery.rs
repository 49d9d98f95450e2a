//! Carrying out permits, and waiting for their results to show.

use std::{sync::Arc, time::Duration};

use tokio::time::{Instant, sleep, sleep_until};
use transom_core::{
    Effect, Error, Feed, Gesture, Handle, Key, Picture, Point, Rect, Report, Tree, Window,
};

use super::{Worker, layers};
use crate::{
    error::{GONE, declined},
    node::Plane,
    pane::Pane,
    platform::{Platform, Sent},
    publish,
};

/// The pause between readings after an act. An app that stays the same over it has settled.
const SETTLE_PAUSE: Duration = Duration::from_millis(30);

/// How long an act that seems to change nothing is given to show.
const SHOWS_WITHIN: Duration = Duration::from_millis(400);

/// How long an app that keeps changing is given to settle.
const SETTLES_WITHIN: Duration = Duration::from_millis(1500);

/// How long a menu or a dialog is given to paint. Until then it shows what lies below it.
const PAINTS_WITHIN: Duration = Duration::from_millis(300);

impl<P: Platform> Worker<P> {
    pub(super) async fn deliver(&mut self, feed: &Feed) {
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

    fn tree(&self) -> Arc<Tree> {
        Arc::new(publish::tree(&self.panes, &self.rules, &Window::default()))
    }

    fn bounds_of(&self, window: Handle) -> Option<Rect> {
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
