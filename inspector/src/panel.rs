//! The whole inspector, and how its parts are laid out.

mod status;
mod toolbar;

use std::{cell::RefCell, fmt, sync::Arc};

use egui::{CentralPanel, Context, LayerId, RawInput, Ui, ViewportId};
use transom_protocol::Fault;

use self::status::Status;
use crate::{
    Link,
    element::{Element, Shown},
    follower::{About, Follower},
    link::Query,
    look,
    outline::{Lens, Outline},
    pick::{self, Pick},
    picture::Picture,
    session::{Errands, Session},
    tabs::Tabs,
    tree::Tree,
};

/// The inspector of one app. It makes no call until it is first shown.
pub struct Panel {
    link: Link,
    place: Place,
    follower: Option<Follower>,
    lens: Lens,
    outline: Query<(Lens, u64), Arc<Outline>>,
    tree: Tree,
    pick: Pick,
    tabs: Tabs,
    status: Status,
    errands: RefCell<Errands>,
    picture: Picture,
    /// Changes that no event has told of.
    refreshes: u64,
    app_frames: u64,
    /// Where it was last shown.
    home: Option<(ViewportId, LayerId)>,
}

/// Where a [`Panel`] runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// On the app's own context. Its host calls [`Panel::look_at_input`] and [`Panel::paint_over`].
    InApp,
    /// Anywhere else. It shows a picture of the app to pick on.
    Apart,
}

impl Panel {
    /// An inspector of the app at the other end of `link`.
    pub fn new(link: Link, place: Place) -> Self {
        Self {
            link,
            place,
            follower: None,
            lens: Lens::default(),
            outline: Query::default(),
            tree: Tree::default(),
            pick: Pick::default(),
            tabs: Tabs::default(),
            status: Status::default(),
            errands: RefCell::default(),
            picture: Picture::default(),
            refreshes: 0,
            app_frames: 0,
            home: None,
        }
    }

    /// Fills `ui`.
    pub fn show(&mut self, ui: &mut Ui) {
        look::restyle(ui.style_mut());
        let ctx = &ui.ctx().clone();
        self.home = Some((ctx.viewport_id(), ui.layer_id()));
        self.errands.get_mut().collect();
        let pointed = (self.tree.hovered.take(), self.pick.is_on);

        let follower = self.follower.get_or_insert_with(|| Follower::start(ctx, &self.link));
        let about = follower.news().about.clone();
        egui::Panel::top("inspector tools").frame(look::bar(ui)).show(ui, |ui| {
            ui.add_enabled_ui(about.is_some(), |ui| self.show_tools(ui, about.as_deref()));
        });
        egui::Panel::bottom("inspector status")
            .frame(look::bar(ui))
            .show(ui, |ui| self.show_status(ui, about.as_deref()));
        CentralPanel::default().frame(look::page(ui, 0)).show(ui, |ui| match &about {
            Some(about) => self.show_app(ui, about),
            None if self.end().is_some() => {}
            None => {
                let text = "Waiting to be let in. If the app asks its user, answer in its window.";
                look::page(ui, 16).show(ui, |ui| look::hint(ui, text));
            }
        });

        self.errands.get_mut().start_next(ctx, &self.link);
        if self.place == Place::InApp && pointed != (self.tree.hovered, self.pick.is_on) {
            for viewport in pick::viewports(ctx) {
                ctx.request_repaint_of(viewport);
            }
        }
    }

    /// Why it no longer follows the app, if it does not.
    pub fn end(&self) -> Option<Fault> {
        self.follower.as_ref()?.news().end.clone()
    }

    /// Ends all its calls, and lets go of all that it has read. Only a recorded script is kept.
    pub fn rest(&mut self) {
        let tabs = self.tabs.at_rest();
        *self = Self { tabs, ..Self::new(self.link.clone(), self.place) };
    }

    /// Takes the person's input to one of the app's windows, and while they pick, keeps its clicks.
    pub fn look_at_input(&mut self, ctx: &Context, input: &mut RawInput) {
        let own = self.home.filter(|(viewport, _)| *viewport == input.viewport_id);
        let was_picking = self.pick.is_on;
        self.pick.look_at_input(ctx, input, own.map(|(_, layer)| layer));
        if was_picking != self.pick.is_on {
            self.repaint(ctx);
        }
    }

    /// Paints the outline of what is pointed at, at the end of a pass of one of the app's windows.
    /// It tells of withheld content, so leave it out of any pass that a caller may get a picture of.
    pub fn paint_over(&mut self, ctx: &Context) {
        // Inside the app's window, its own frames would count, and bring more.
        if self.home.is_some_and(|(viewport, _)| viewport != ViewportId::ROOT) {
            self.app_frames += 1;
            if self.tabs.follows_frames() {
                self.repaint(ctx);
            }
        }
        let Some(outline) = self.outline.latest() else { return };
        let (seen, hovered) = ((&**outline, self.changes()), self.tree.hovered);
        if let Some(picked) = self.pick.paint((ctx, &self.link), seen, hovered) {
            self.take_pick(ctx, &picked);
        }
    }

    fn show_app(&mut self, ui: &mut Ui, about: &About) {
        let (link, lens, changes) = (&self.link, self.lens, self.changes());
        let fetch = || {
            let fetched = Outline::fetch(link.clone(), lens);
            async move { fetched.await.map(Arc::new) }
        };
        let answer = self.outline.get((ui.ctx(), link), (lens, changes), fetch);
        let Some(Ok(outline)) = answer else {
            look::page(ui, 16).show(ui, |ui| look::answered(ui, answer).map(drop));
            return;
        };
        let outline = outline.clone();
        let session = Session {
            link,
            about,
            outline: &outline,
            lens,
            changes,
            frames: changes + self.app_frames,
            errands: &self.errands,
            selects: RefCell::default(),
        };

        let size = ui.available_size();
        egui::Panel::left("inspector tree")
            .frame(look::page(ui, 0))
            .default_size(size.x * 0.45)
            .size_range(size.x * 0.2..=size.x * 0.7)
            .show(ui, |ui| self.tree.show(ui, &outline));
        let mut picked = None;
        if about.offers("ui.screenshot") && (self.place == Place::Apart || lens.grant.is_some()) {
            egui::Panel::top("inspector picture")
                .frame(look::bar(ui).inner_margin(10))
                .resizable(true)
                .default_size(size.y * 0.52)
                .size_range(size.y * 0.15..=size.y * 0.8)
                .show(ui, |ui| {
                    ui.set_min_size(ui.available_size());
                    picked = self.picture.show(ui, &session, &self.tree);
                });
        }
        if let Some(follower) = &self.follower {
            self.tabs.show(ui, &session, follower, self.tree.selected.as_ref());
        }

        if let Some(node) = session.selects.take().and_then(|wanted| outline.node(wanted)) {
            self.tree.select(&node.element);
            ui.request_repaint();
        }
        if let Some(picked) = picked {
            self.take_pick(ui.ctx(), &picked);
        }
    }

    fn changes(&self) -> u64 {
        let heard = self.follower.as_ref().map_or(0, |follower| follower.news().changes);
        heard + self.refreshes + self.errands.borrow().done
    }

    fn take_pick(&mut self, ctx: &Context, element: &Element) {
        self.tree.search.clear();
        self.tree.select(element);
        self.status.copied = Some(element.target());
        ctx.copy_text(element.target());
        self.repaint(ctx);
    }

    fn repaint(&self, ctx: &Context) {
        if let Some((viewport, _)) = self.home {
            ctx.request_repaint_of(viewport);
        }
    }
}

impl fmt::Debug for Panel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Panel").field("place", &self.place).finish_non_exhaustive()
    }
}
