//! The bar below the panel: what went wrong, what is shown, and the inspector's own grant.

use egui::{Align, Label, Layout, RichText, Ui};
use transom_core::{Capability, Grant};
use transom_protocol::Fault;
use transom_script::one_line;

use super::{Panel, Place};
use crate::{
    follower::{self, About},
    link::Task,
    look::Palette,
};

#[derive(Default)]
pub(super) struct Status {
    /// The target that the last pick put on the clipboard.
    pub(super) copied: Option<String>,
    asking: Option<Task<Result<Grant, Fault>>>,
}

impl Panel {
    pub(super) fn show_status(&mut self, ui: &mut Ui, about: Option<&About>) {
        match Task::finish(&mut self.status.asking) {
            Some(Ok(_)) => self.reconnect(ui),
            Some(Err(refusal)) => self.errands.get_mut().failure = Some(refusal),
            None => {}
        }
        let (end, red) = (self.end(), Palette::of(ui).red);
        if let Some(fault) = end.as_ref().or(self.errands.get_mut().failure.as_ref()).cloned() {
            ui.add(Label::new(RichText::new(one_line(&fault.message)).color(red)).wrap());
            if ui.button(if end.is_some() { "Try again" } else { "Dismiss" }).clicked() {
                self.errands.get_mut().failure = None;
                if end.is_some() {
                    self.reconnect(ui);
                }
            }
        }
        let Some(about) = about else { return };
        ui.spacing_mut().interact_size.y = 14.0;
        ui.horizontal(|ui| {
            let count = self.outline.latest().map_or(0, |outline| outline.nodes.len());
            let matches = self.tree.matches().map(|matches| format!("{matches} of "));
            let parts = [
                Some(one_line(format!("{} {}", about.app.name, about.app.version).trim())),
                Some(format!("{}{count} elements", matches.unwrap_or_default())),
                self.status.copied.as_ref().map(|target| format!("Copied {target}")),
            ];
            for part in parts.into_iter().flatten() {
                ui.label(RichText::new(part).small().weak());
                ui.add_space(8.0);
            }
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| self.show_grant(ui, about));
        });
    }

    fn show_grant(&mut self, ui: &mut Ui, about: &About) {
        let wanted = Grant::PROTECTED_OPERATOR;
        if self.status.asking.is_some() {
            ui.label(RichText::new("Answer in the app's window…").small());
        } else if self.place == Place::Apart && !about.grant.covers(wanted) {
            let ask = ui.link(RichText::new("Ask for more").small());
            if ask.on_hover_text("Asks the app's user for protected_operator").clicked() {
                let asking = follower::ask_for(self.link.clone(), wanted);
                self.status.asking = Some(self.link.spawn(ui.ctx(), asking));
            }
        }
        let names: Vec<_> = about.grant.capabilities().map(Capability::name).collect();
        let text = RichText::new(format!("Your grant: {}", names.join(", "))).small().weak();
        ui.add(Label::new(text).truncate());
    }

    fn reconnect(&mut self, ui: &Ui) {
        // The next follower counts from zero, and all is to be read anew.
        self.refreshes += 1 + self.follower.take().map_or(0, |follower| follower.news().changes);
        ui.request_repaint();
    }
}
