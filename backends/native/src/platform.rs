//! What the worker asks of a system's accessibility API.

use std::{future::pending, time::Duration};

use transom_core::{Ability, Effect, Error, Picture, Point, Role};

use crate::{
    AttachError,
    node::Node,
    pane::{Item, Pane},
};

/// What is known of an attached app.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Profile {
    /// Its name.
    pub name: String,
    /// Its process id.
    pub pid: u32,
    /// Its toolkit and version, as far as they are known.
    pub toolkit: String,
    /// What can be done with it, besides reading it and operating its controls.
    pub abilities: Vec<Ability>,
    /// It reports its changes, so only what has changed is read again.
    pub reports_changes: bool,
}

pub(crate) trait Platform {
    fn profile(&self) -> Profile;

    /// The top-level windows that are showing.
    async fn read(&mut self) -> Result<Vec<Node>, Error>;

    /// Brings the last reading up to date, if that takes less than a new one.
    async fn update(&mut self) -> Result<Update, Error> {
        Ok(Update::Unknown)
    }

    /// The last reading, with as much of its menu bars' closed menus as can be read.
    async fn with_closed_menus(&mut self) -> Result<Vec<Node>, Error> {
        Err(lacks("listing menus"))
    }

    /// How long ago a key or a button was last pressed in the app, if that is known.
    fn since_input(&self) -> Option<Duration> {
        None
    }

    /// Completes when a new reading may differ from the last.
    async fn changed(&self) {}

    /// Completes when the app is known to have ended.
    async fn ended(&self) {
        pending::<()>().await;
    }

    /// Sends the effect to the app.
    async fn perform(&mut self, effect: &Effect, pane: &Pane) -> Result<Sent, Error>;
}

/// How an app stands, next to the last reading.
#[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only AT-SPI reports changes"))]
pub(crate) enum Update {
    Unchanged,
    Windows(Vec<Node>),
    /// It has to be read again.
    Unknown,
}

pub(crate) enum Sent {
    /// The app takes at least this long to carry it out.
    Input(Duration),
    /// Things were as wanted already.
    Nothing,
    /// It is see-through where the pane is covered.
    #[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only X11 gives pictures"))]
    Picture(Picture),
}

impl Sent {
    pub(crate) const AT_ONCE: Self = Self::Input(Duration::ZERO);
}

/// The index of the one app among `running`, by name and process id, that `wanted` names.
pub(crate) fn choose(wanted: &str, mut running: Vec<(String, u32)>) -> Result<usize, AttachError> {
    let mut matches = running.iter().enumerate().filter(|(_, app)| is_named(app, wanted));
    match (matches.next(), matches.next()) {
        (Some((index, _)), None) => Ok(index),
        (None, _) => Err(AttachError::NotRunning { wanted: wanted.to_owned(), running }),
        (Some(_), Some(_)) => {
            running.retain(|app| is_named(app, wanted));
            Err(AttachError::Several(running))
        }
    }
}

pub(crate) fn is_named((name, pid): &(String, u32), wanted: &str) -> bool {
    name.to_lowercase() == wanted.trim().to_lowercase() || wanted.trim().parse() == Ok(*pid)
}

/// Refuses a process with the thread that Transom's runtime starts, whatever it listens on. Only
/// Linux lists threads so.
pub(crate) fn refuse_hosts(pid: u32) -> Result<(), AttachError> {
    let threads = std::fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    let mut names = threads.filter_map(|it| std::fs::read_to_string(it.path().join("comm")).ok());
    if names.any(|name| name.trim_end() == "transom") {
        Err(AttachError::HostsTransom)
    } else {
        Ok(())
    }
}

pub(crate) fn lacks(what: &str) -> Error {
    Error::unsupported(format!("{what} is not possible in an attached app here; try another way"))
}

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

    /// [`Self::centring`], or else a guess from how far through the view's items it comes.
    #[cfg(any(feature = "portable", not(target_os = "linux")))]
    pub(crate) fn towards(&self, pane: &Pane, item: &Item) -> f64 {
        let is_inside =
            |it: &&Item| pane.around(it).any(|outer| outer.node.handle == self.view.node.handle);
        let inside =
            || pane.items.iter().filter(is_inside).filter(|it| it.node.role == item.node.role);
        let before = inside().take_while(|it| it.node.handle != item.node.handle).count();
        let [before, last] = [before, inside().count().saturating_sub(1)]
            .map(|it| f64::from(u32::try_from(it).unwrap_or(0)));
        let (min, max) = self.bar.node.limits.unwrap_or_default();
        self.centring(item).unwrap_or(min + (max - min) * before / last.max(1.0))
    }

    /// The bar's value that puts `item` in the middle of the view, if its place is known.
    pub(crate) fn centring(&self, item: &Item) -> Option<f64> {
        let [from, to] = [self.view, item].map(|it| self.along(it.node.rect.center()));
        item.node.rect.has_area().then(|| self.after(to - from))
    }
}
