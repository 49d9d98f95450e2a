//! Scroll bars, which move a view with no wheel.

use transom_core::{Point, Role};

use crate::{
    node::Node,
    pane::{Item, Pane},
};

/// A scroll bar, and the view that it moves.
pub(crate) struct Scroller<'p> {
    pub(crate) bar: &'p Item,
    pub(crate) view: &'p Item,
    pub(crate) is_vertical: bool,
}

impl<'p> Scroller<'p> {
    /// Those that move `item` or what it holds, from the inside.
    pub(crate) fn around(pane: &'p Pane, item: &'p Item) -> Vec<Self> {
        let bars = pane.items.iter().filter(|it| it.node.role == Role::Scrollbar);
        let bars = bars.filter(|bar| bar.node.limits.is_some_and(|(min, max)| min < max));
        let scroller = |bar: &'p Item| {
            let rect = bar.node.rect;
            // A bar can have a wrapper of its own size.
            let view = pane.around(bar).find(|outer| outer.node.rect != rect)?;
            let mut chain = std::iter::once(item).chain(pane.around(item));
            let depth = chain.position(|outer| outer.node.handle == view.node.handle)?;
            let is_vertical = rect.height() > rect.width();
            rect.has_area().then_some((depth, Self { bar, view, is_vertical }))
        };
        let mut scrollers: Vec<_> = bars.filter_map(scroller).collect();
        scrollers.sort_by_key(|&(depth, _)| depth);
        scrollers.into_iter().map(|(_, scroller)| scroller).collect()
    }

    pub(crate) fn along(&self, point: Point) -> f64 {
        f64::from(if self.is_vertical { point.y } else { point.x })
    }

    /// The bar's value after a move by `distance`.
    pub(crate) fn after(&self, distance: f64) -> f64 {
        let Node { value, limits, .. } = &self.bar.node;
        let now = value.as_deref().and_then(|value| value.parse().ok()).unwrap_or(0.0);
        let (min, max) = limits.unwrap_or_default();
        (now + distance).min(max).max(min)
    }

    /// The bar's value that puts `item` in the middle of the view, if its place is known.
    pub(crate) fn centring(&self, item: &Item) -> Option<f64> {
        let [from, to] = [self.view, item].map(|it| self.along(it.node.rect.center()));
        item.node.rect.has_area().then(|| self.after(to - from))
    }
}
