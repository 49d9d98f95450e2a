//! Who is connected, and the controls that stop them. It has a fixed size and lists callers in the
//! order in which they came, so that a new one moves no button.

mod callers;

use std::time::Duration;

use egui::{Align2, Button, Color32, Context, RichText, ScrollArea, Sides, Ui, vec2};
use transom_policy::Oversight;

use super::{connect::Configuration, look, notice, person_clicked};

const TITLE: &str = "Agents";

pub(super) struct Panel {
    configuration: Option<Configuration>,
    /// `None` while it is closed.
    page: Option<Page>,
    is_new: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Page {
    Activity,
    Connect,
}

impl Panel {
    pub(super) fn new(configuration: Option<Configuration>) -> Self {
        Self { configuration, page: None, is_new: false }
    }

    pub(super) fn is_open(&self) -> bool {
        self.page.is_some()
    }

    pub(super) fn open(&mut self) {
        (self.page, self.is_new) = (self.page.or(Some(Page::Activity)), true);
    }

    pub(super) fn toggle(&mut self) {
        if self.page.take().is_none() {
            self.open();
        }
    }

    pub(super) fn show(&mut self, ctx: &Context, oversight: &Oversight) {
        if !self.is_open() {
            return;
        }
        // It shows how long ago things were.
        ctx.request_repaint_after(Duration::from_secs(1));
        let area = look::area("transom panel")
            .role(egui::accesskit::Role::Dialog)
            .accessible_name(TITLE)
            .anchor(Align2::RIGHT_TOP, vec2(-look::GAP, look::GAP));
        area.show(ctx, |ui| {
            look::sheet(ctx).show(ui, |ui| {
                look::begin(ui, 400.0);
                ui.set_height((look::room(ui).y - notice::ROOM).clamp(160.0, 520.0));
                self.header(ui, oversight);
                let scrolling = ScrollArea::vertical().id_salt(self.page == Some(Page::Connect));
                scrolling.auto_shrink(false).show(ui, |ui| match &mut self.configuration {
                    Some(it) if self.page == Some(Page::Connect) => it.show(ui),
                    _ => callers::show(ui, oversight),
                });
            });
        });
    }

    fn header(&mut self, ui: &mut Ui, oversight: &Oversight) {
        let title = |ui: &mut Ui| look::title(ui, TITLE, &mut self.is_new);
        let ((), closes) = Sides::new().height(28.0).show(ui, title, |ui| {
            let closes = person_clicked(&ui.button("Close"));
            switch(ui, oversight);
            closes
        });
        if self.configuration.is_some() {
            ui.horizontal(|ui| {
                let tabs = [(Page::Activity, "Activity"), (Page::Connect, "Connect an assistant")];
                for (page, name) in tabs {
                    if person_clicked(&ui.selectable_label(self.page == Some(page), name)) {
                        self.page = Some(page);
                    }
                }
            });
        }
        ui.separator();
        if closes {
            self.page = None;
            ui.request_repaint();
        }
    }
}

/// The second half of a double click must not undo the first.
fn switch(ui: &mut Ui, oversight: &Oversight) {
    if oversight.is_stopped() {
        let resume = ui.button("Let agents go on");
        if person_clicked(&resume) && !resume.double_clicked() {
            oversight.resume();
        }
    } else {
        let stop = Button::new(RichText::new("Stop all agents").color(Color32::WHITE));
        let stop = ui.add(stop.fill(look::RED));
        if person_clicked(&stop) {
            oversight.stop_all();
        }
    }
}
