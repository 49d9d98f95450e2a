//! Linux: AT-SPI, which GTK and Qt speak over D-Bus.

mod act;
mod find;
mod line;
mod object;
mod roles;
mod scroll;
mod tidy;
mod walk;

use rustc_hash::FxHashMap;
use transom_core::{Ability, Effect, Error, Handle, Role};

use self::{
    line::Line,
    object::{Object, ROOT},
    walk::Walk,
};
use crate::{
    Profile,
    error::GONE,
    node::{Node, Plane},
    pane::Pane,
    platform::{Platform, Sent},
    x11::Display,
};

pub(crate) struct AtSpi {
    name: String,
    pid: u32,
    toolkit: Toolkit,
    version: String,
    /// The app, through the accessibility bus. Its signals come this way.
    bus: Line,
    /// The app's own socket and its address, if it has one.
    direct: Option<(Line, String)>,
    display: Option<Display>,
    /// The objects of the last reading.
    paths: FxHashMap<Handle, String>,
    /// How many signals had come when that reading began.
    signals_read: u64,
}

/// Whose habits to expect.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Toolkit {
    Gtk3,
    Gtk4,
    Qt,
    Other,
}

impl Toolkit {
    /// Qt sends no word of new children, and its text events carry what is typed into passwords.
    fn reports_changes(self) -> bool {
        matches!(self, Self::Gtk3 | Self::Gtk4)
    }
}

impl AtSpi {
    fn line(&self) -> &Line {
        self.direct.as_ref().map_or(&self.bus, |(line, _)| line)
    }

    /// Returns once the app has got round to all that was sent before. So have its signals.
    async fn ping(&self) -> Result<(), Error> {
        Object::new(&self.bus, ROOT).role().await.map(drop)
    }
}

impl Platform for AtSpi {
    fn profile(&self) -> Profile {
        let on_x11 = self.display.iter().flat_map(|_| [Ability::Press, Ability::Capture]);
        Profile {
            name: self.name.clone(),
            pid: self.pid,
            toolkit: self.version.clone(),
            abilities: on_x11.chain([Ability::Scroll]).collect(),
            reports_changes: self.toolkit.reports_changes(),
        }
    }

    async fn read(&mut self) -> Result<Vec<Node>, Error> {
        self.ping().await?;
        let signals = self.bus.news().borrow().signals;
        let walk = Walk::new(self.line(), self.toolkit);
        let mut tops = walk.windows().await?;
        (self.paths, self.signals_read) = (walk.into_paths(), signals);
        if let Some(display) = self.display.as_ref().filter(|_| self.toolkit == Toolkit::Gtk4) {
            display.place(&mut tops)?;
        }
        // Qt does not say which dialogs are modal, and takes actions behind them.
        for top in
            tops.iter_mut().filter(|top| self.toolkit == Toolkit::Qt && top.role == Role::Dialog)
        {
            if self.display.as_ref().and_then(|display| display.is_modal(top)).unwrap_or(true) {
                top.plane = Plane::Modal;
            }
        }
        Ok(tops)
    }

    async fn is_unchanged(&mut self) -> Result<bool, Error> {
        if !self.toolkit.reports_changes() {
            return Ok(false);
        }
        self.ping().await?;
        let news = *self.bus.news().borrow();
        if news.is_gone { Err(GONE) } else { Ok(news.signals == self.signals_read) }
    }

    async fn changed(&self) {
        if self.toolkit.reports_changes() {
            _ = self.bus.news().wait_for(|news| news.signals != self.signals_read).await;
        }
    }

    async fn ended(&self) {
        _ = self.bus.news().wait_for(|news| news.is_gone).await;
    }

    async fn perform(&mut self, effect: &Effect, pane: &Pane) -> Result<Sent, Error> {
        self.send(effect, pane).await
    }
}
