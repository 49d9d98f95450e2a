//! Linux: AT-SPI, which GTK and Qt speak over D-Bus.

mod act;
mod cache;
mod find;
mod line;
mod menus;
mod mirror;
mod news;
mod object;
mod roles;
mod scroll;
mod tidy;
mod toolkit;
mod walk;

use std::time::Duration;

use transom_core::{Ability, Effect, Error, Role};

use self::{
    line::Line,
    mirror::{Mended, Mirror},
    news::Changes,
    object::{Object, ROOT},
    toolkit::Toolkit,
    walk::Walk,
};
use super::{Platform, Profile, Sent, Update, x11::Display};
use crate::{
    error::GONE,
    node::{Node, Plane},
    pane::Pane,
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
    mirror: Mirror,
}

impl AtSpi {
    fn line(&self) -> &Line {
        self.direct.as_ref().map_or(&self.bus, |(line, _)| line)
    }

    /// Returns once the app has got round to all that was sent before. So have its signals.
    async fn ping(&self) -> Result<(), Error> {
        Object::new(&self.bus, ROOT).role().await.map(drop)
    }

    /// The mirrored windows, with what only the display knows of them.
    fn windows(&self) -> Result<Vec<Node>, Error> {
        let mut tops = self.mirror.windows(self.toolkit);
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
}

impl Platform for AtSpi {
    fn profile(&self) -> Profile {
        let on_x11 = self
            .display
            .iter()
            .flat_map(|_| [Ability::Press, Ability::Capture, Ability::Hover, Ability::Quit]);
        Profile {
            name: self.name.clone(),
            pid: self.pid,
            toolkit: self.version.clone(),
            abilities: on_x11.chain([Ability::Scroll, Ability::Menus]).collect(),
            reports_changes: self.toolkit.reports_changes(),
        }
    }

    async fn read(&mut self) -> Result<Vec<Node>, Error> {
        self.ping().await?;
        self.bus.take_changes();
        self.mirror = Walk::new(self.line(), self.toolkit).everything().await?;
        self.windows()
    }

    async fn update(&mut self) -> Result<Update, Error> {
        if !self.toolkit.reports_changes() {
            return Ok(Update::Unknown);
        }
        self.ping().await?;
        if self.bus.news().borrow().is_gone {
            return Err(GONE);
        }
        let Changes::In(named) = self.bus.take_changes() else { return Ok(Update::Unknown) };
        let line = self.line().clone();
        Ok(match self.mirror.mend(&Walk::new(&line, self.toolkit), named).await? {
            Mended::Unchanged => Update::Unchanged,
            Mended::Changed => Update::Windows(self.windows()?),
            Mended::InDoubt => Update::Unknown,
        })
    }

    async fn with_closed_menus(&mut self) -> Result<Vec<Node>, Error> {
        let mut tops = self.windows()?;
        self.unfold(&mut tops).await?;
        Ok(tops)
    }

    fn since_input(&self) -> Option<Duration> {
        self.display.as_ref()?.since_input()
    }

    async fn changed(&self) {
        if self.toolkit.reports_changes() {
            _ = self.bus.news().wait_for(|news| !news.changes.is_empty()).await;
        }
    }

    async fn ended(&self) {
        _ = self.bus.news().wait_for(|news| news.is_gone).await;
    }

    async fn perform(&mut self, effect: &Effect, pane: &Pane) -> Result<Sent, Error> {
        self.send(effect, pane).await
    }
}
