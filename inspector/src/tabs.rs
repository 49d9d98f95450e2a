//! The tabs beside the tree. Only the one that is open asks the app anything.

mod edit;
mod events;
mod frames;
mod lines;
mod properties;
mod script;

use egui::{Button, CentralPanel, Margin, Panel, Ui};
use transom_script::one_line;

use self::{edit::Edit, events::Events, frames::Frames, lines::Lines, script::Script};
use crate::{Link, element::Element, follower::Follower, look, session::Session};

#[derive(Default)]
pub(crate) struct Tabs {
    open: Tab,
    edit: Edit,
    events: Events,
    script: Script,
    frames: Frames,
    lines: Lines,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Tab {
    #[default]
    Element,
    Edit,
    Outline,
    Events,
    Script,
    Frames,
    Logs,
    /// One of the app's own, by its index.
    Own(usize),
}

/// Each tab, its title, and the method without which it has nothing to show.
const STANDARD: [(Tab, &str, &str); 7] = [
    (Tab::Element, "Element", "ui.snapshot"),
    (Tab::Edit, "Edit", "tree.inspect"),
    (Tab::Outline, "Outline", "ui.snapshot"),
    (Tab::Events, "Events", "events.poll"),
    (Tab::Script, "Script", "events.poll"),
    (Tab::Frames, "Frames", "app.stats"),
    (Tab::Logs, "Logs", "app.logs"),
];

impl Tabs {
    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        session: &Session<'_>,
        follower: &Follower,
        selected: Option<&Element>,
    ) {
        let about = session.about;
        let standard = STANDARD.into_iter().filter(|(.., method)| about.offers(method));
        let own = about.panels.iter().enumerate().map(|(at, it)| (Tab::Own(at), one_line(it)));
        let frame = look::bar(ui).inner_margin(Margin::symmetric(6, 4));
        Panel::top("inspector tabs").frame(frame).show(ui, |ui| {
            ui.spacing_mut().item_spacing = egui::vec2(1.0, 2.0);
            ui.horizontal_wrapped(|ui| {
                for (tab, title) in standard.map(|it| (it.0, it.1.to_owned())).chain(own) {
                    if ui.add(Button::selectable(self.open == tab, title)).clicked() {
                        (self.open, self.lines) = (tab, Lines::default());
                    }
                }
            });
        });

        // The selection may have changed since it was made, or be gone.
        let node = selected.and_then(|selected| session.outline.node(selected.reference));
        let selected = node.map(|node| &node.element).or(selected);
        CentralPanel::default().frame(look::page(ui, 10)).show(ui, |ui| {
            ui.push_id(std::mem::discriminant(&self.open), |ui| match self.open {
                Tab::Element => properties::show(ui, session, selected),
                Tab::Edit => self.edit.show(ui, session, selected),
                Tab::Outline => lines::outline(ui, session.outline),
                Tab::Events => self.events.show(ui, session, &mut follower.news()),
                Tab::Script => self.script.show(ui),
                Tab::Frames => self.frames.show(ui, session),
                Tab::Logs => self.lines.logs(ui, session),
                Tab::Own(index) => self.lines.own(ui, session, index),
            });
        });
    }

    pub(crate) fn show_record_button(&mut self, ui: &mut Ui, link: &Link) {
        if self.script.show_button(ui, link) {
            self.open = Tab::Script;
        }
    }

    /// Whether the open tab can change with any frame of the app.
    pub(crate) fn follows_frames(&self) -> bool {
        matches!(self.open, Tab::Frames | Tab::Logs)
    }

    /// New tabs, with what the person would be sorry to lose.
    pub(crate) fn at_rest(&self) -> Self {
        Self { open: self.open, script: self.script.at_rest(), ..Self::default() }
    }
}
