//! Scrolling, which a reader may do. It goes by scroll bars, as a wheel also sets sliders.

use std::time::Duration;

use atspi_common::State;
use tokio::time::sleep;
use transom_core::{Error, Point, Role};

use super::{AtSpi, Toolkit};
use crate::{
    error::declined,
    pane::{Item, Pane},
    platform::Sent,
    scroller::Scroller,
};

/// The most steps in a search for something whose place is not known.
const MAX_STEPS: u16 = 200;

/// How long a view takes to lay itself out after a step.
const LAYOUT: Duration = Duration::from_millis(25);

impl AtSpi {
    pub(super) async fn scroll(&self, pane: &Pane, at: Point, by: Point) -> Result<(), Error> {
        let nothing = || Error::not_actionable("nothing scrolls there; aim at a list or a text");
        let there = pane.items.iter().filter(|item| item.shown.contains(at));
        // Of the top layer's items, the last is the innermost.
        let item = there.max_by_key(|item| item.layer).ok_or_else(nothing)?;
        // Qt lists no scroll bars for a table.
        let is_in_table = matches!(
            item.node.role,
            Role::Table | Role::Cell | Role::Tree | Role::TreeItem | Role::List | Role::ListItem
        );
        if is_in_table && self.toolkit == Toolkit::Qt {
            return self.display("scrolling a table")?.turn_wheel(pane, at, by);
        }
        let scrollers = Scroller::around(pane, item);
        let nearest = |is_vertical| scrollers.iter().find(|it| it.is_vertical == is_vertical);
        let moves = [true, false].into_iter().filter_map(nearest).filter(|it| it.along(by) != 0.0);
        let moves: Vec<_> = moves.collect();
        moves.first().ok_or_else(nothing)?;
        for scroller in moves {
            self.set(scroller, scroller.after(scroller.along(by))).await?;
        }
        Ok(())
    }

    pub(super) async fn reveal(&self, pane: &Pane, item: &Item) -> Result<Sent, Error> {
        if item.shown.has_area() && item.shown == item.node.rect {
            return Ok(Sent::Nothing);
        }
        let mut scrollers = Scroller::around(pane, item);
        scrollers.retain(|scroller| scroller.view.node.handle != item.node.handle);
        for scroller in &scrollers {
            match scroller.centring(item) {
                Some(value) => self.set(scroller, value).await?,
                None if self.search(scroller, item).await? => break,
                None => {}
            }
        }
        Ok(Sent::AT_ONCE)
    }

    /// GTK 3 gives no place for what is off screen, so the view is paged until it shows.
    async fn search(&self, scroller: &Scroller<'_>, item: &Item) -> Result<bool, Error> {
        let (object, view) = (self.object(item.node.handle)?, scroller.view.node.rect);
        let (min, max) = scroller.bar.node.limits.unwrap_or_default();
        let page = scroller.along(view.max) - scroller.along(view.min);
        let values = (0..MAX_STEPS).map(|step| min + f64::from(step) * page);
        for value in values.take_while(|&value| value < max + page) {
            self.set(scroller, value.min(max)).await?;
            sleep(LAYOUT).await;
            if object.states().await?.contains(State::Showing) {
                return Ok(true);
            }
        }
        self.set(scroller, scroller.after(0.0)).await.map(|()| false)
    }

    async fn set(&self, scroller: &Scroller<'_>, value: f64) -> Result<(), Error> {
        let bar = self.object(scroller.bar.node.handle)?;
        bar.set_number(value).await?.ok_or_else(|| declined("scroll"))
    }
}
