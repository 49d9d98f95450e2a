//! The selected element: what it is, and what the grant in question may do with it.

use egui::{Label, RichText, ScrollArea, Ui};
use serde_json::json;
use transom_core::Obstacle;
use transom_script::{one_line, plain};

use crate::{
    element::{Element, Rights, Shown, tier_name},
    look::{self, Palette},
    session::Session,
};

/// A longer text is cut. Its Copy button takes all of it.
const MAX_CHARS: usize = 600;

const NAME_WIDTH: f32 = 44.0;

pub(super) fn show(ui: &mut Ui, session: &Session<'_>, selected: Option<&Element>) {
    let Some(element) = selected else {
        return look::hint(ui, "Select an element in the tree, or pick one.");
    };
    let node = session.outline.node(element.reference);
    if node.is_none() && session.lens.grant.is_some() {
        return look::hint(ui, "The selected element is not in that grant's outline.");
    }
    ui.add(Label::new(RichText::new(element.title()).heading()).truncate());
    ui.horizontal_wrapped(|ui| {
        let targets = [
            ("Copy ref", Some(element.target())),
            ("Copy id", element.id.as_ref().map(|id| format!("id={id}"))),
            ("Copy value", element.value.clone()),
        ];
        for (label, text) in targets.into_iter().filter_map(|(label, text)| Some((label, text?))) {
            if ui.button(label).clicked() {
                ui.copy_text(text);
            }
        }
        for (label, method, applies) in [
            ("Highlight", "ui.highlight", element.visible),
            ("Scroll to it", "ui.scroll_into_view", !element.visible),
        ] {
            if applies && session.about.offers(method) && ui.button(label).clicked() {
                session.call(method, json!({ "ref": element.reference }));
            }
        }
    });
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().interact_size.y = 16.0;
        ui.spacing_mut().item_spacing.y = 4.0;
        if node.is_none() {
            look::hint(ui, "It is not in this outline. This is how it was when you selected it.");
        }
        if let Some(rights) = node.and_then(|node| node.rights.as_ref()) {
            show_rights(ui, session, rights);
        }
        show_facts(ui, element);
    });
}

fn show_facts(ui: &mut Ui, element: &Element) {
    let facts = [
        ("Ref", element.target()),
        ("Id", element.id.as_deref().map(one_line).unwrap_or_default()),
        ("Name", cut(&element.name)),
        ("Value", element.value.as_deref().map(cut).unwrap_or_default()),
        ("State", element.flags().collect::<Vec<_>>().join(", ")),
        ("Rect", element.place()),
    ];
    for (name, text) in facts.into_iter().filter(|(_, text)| !text.is_empty()) {
        fact(ui, name, |ui| _ = ui.monospace(text));
    }
}

fn show_rights(ui: &mut Ui, session: &Session<'_>, rights: &Rights) {
    let palette = Palette::of(ui);
    fact(ui, "Tier", |ui| _ = ui.colored_label(palette.tier(rights.tier), tier_name(rights.tier)));
    for (name, obstacle) in [("Read", &rights.why_not_read), ("Act", &rights.why_not_act)] {
        fact(ui, name, |ui| {
            let Some(Obstacle { text, mark, .. }) = obstacle else {
                ui.colored_label(palette.green, "Yes");
                return;
            };
            ui.colored_label(palette.red, "No:");
            ui.label(one_line(text));
            if let Some(mark) = mark.filter(|&mark| mark != rights.reference)
                && ui.link(format!("Go to @{mark}")).clicked()
            {
                session.select(mark);
            }
        });
    }
}

/// A grid would not make room for text that wraps.
fn fact(ui: &mut Ui, name: &str, add_contents: impl FnOnce(&mut Ui)) {
    ui.horizontal_top(|ui| {
        let name = ui.weak(name);
        ui.add_space(NAME_WIDTH - name.rect.width());
        ui.vertical(|ui| ui.horizontal_wrapped(add_contents));
    });
}

fn cut(text: &str) -> String {
    let mut chars = text.chars();
    let start: String = chars.by_ref().take(MAX_CHARS).collect();
    plain(&start) + chars.next().map_or("", |_| "…")
}
