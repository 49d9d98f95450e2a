//! Who a caller is. What the system vouches for comes first, and its own claim last.

use egui::{Align, Label, Layout, RichText, Ui, vec2};
use transom_policy::Who;

use super::{look, words};

const CAPTION_WIDTH: f32 = 84.0;

pub(super) fn show(ui: &mut Ui, who: &Who) {
    row(ui, "Program", |ui| {
        ui.strong(words::program(who.program.as_deref(), who.channel));
        if let Some((path, pid)) = who.program.as_ref().zip(who.pid) {
            small(ui, format!("{path} (process {pid})"));
        }
    });
    if let Some(path) = &who.parent_program {
        row(ui, "Started by", |ui| {
            ui.strong(words::file_name(path));
            small(ui, path);
        });
    }
    if let Some(credential) = words::credential(who.credential) {
        row(ui, "Has", |ui| drop(ui.label(credential)));
    }
    if let Some(name) = &who.name {
        row(ui, "Calls itself", |ui| {
            claim(ui, name);
            small(ui, "Not verified: a program can give any name.");
        });
    }
}

/// A caller's own words get one line, and cannot paint outside it.
pub(super) fn claim(ui: &mut Ui, name: &str) {
    ui.scope(|ui| {
        let line = vec2(ui.available_width(), ui.text_style_height(&egui::TextStyle::Body));
        ui.shrink_clip_rect(egui::Rect::from_min_size(ui.cursor().min, line).expand(1.0));
        let text = RichText::new(format!("“{name}”")).italics();
        ui.add(Label::new(text).truncate().show_tooltip_when_elided(false));
    });
}

fn row(ui: &mut Ui, caption: &str, add_contents: impl FnOnce(&mut Ui)) {
    ui.horizontal_top(|ui| {
        ui.allocate_ui_with_layout(vec2(CAPTION_WIDTH, 0.0), Layout::top_down(Align::Min), |ui| {
            ui.set_min_width(CAPTION_WIDTH);
            ui.label(look::muted(ui, caption));
        });
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            add_contents(ui);
        });
    });
}

fn small(ui: &mut Ui, text: impl Into<String>) {
    ui.add(Label::new(look::muted(ui, text).size(12.0)).wrap());
}
