//! The selected element: what it is, and what the grant in question may do with it.

use egui::{Grid, Label, RichText, ScrollArea, Ui};
use serde_json::json;
use transom_script::{one_line, plain};

use crate::{
    element::{Element, Obstacle, Rights},
    look::{self, Palette},
    session::Session,
};

/// A longer text is cut. Its Copy button takes all of it.
const MAX_CHARS: usize = 600;

pub(super) fn show(ui: &mut Ui, session: &Session<'_>, selected: Option<&Element>) {
    let Some(element) = selected else {
        return look::hint(ui, "Select an element in the tree, or pick one.");
    };
    let node = session.outline.node(&element.r#ref);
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
                session.call(method, json!({ "ref": element.r#ref }));
            }
        }
    });
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().interact_size.y = 16.0;
        if node.is_none() {
            look::hint(ui, "It is not in this outline. This is how it was when you selected it.");
        }
        Grid::new("facts").num_columns(2).min_col_width(48.0).spacing([12.0, 4.0]).show(ui, |ui| {
            if let Some(rights) = node.and_then(|node| node.rights.as_ref()) {
                show_rights(ui, session, rights);
            }
            show_facts(ui, element);
        });
    });
}

fn show_facts(ui: &mut Ui, element: &Element) {
    let states = element.states().collect::<Vec<_>>().join(", ");
    let facts = [
        ("Ref", element.target()),
        ("Id", element.id.as_deref().map(one_line).unwrap_or_default()),
        ("Role", element.role.clone()),
        ("Name", cut(&element.name)),
        ("Value", element.value.as_deref().map(cut).unwrap_or_default()),
        ("State", states),
        ("Rect", element.place()),
    ];
    for (name, text) in facts.into_iter().filter(|(_, text)| !text.is_empty()) {
        ui.weak(name);
        ui.add(Label::new(RichText::new(text).monospace()).wrap());
        ui.end_row();
    }
}

fn show_rights(ui: &mut Ui, session: &Session<'_>, rights: &Rights) {
    let palette = Palette::of(ui);
    ui.weak("Tier");
    ui.colored_label(palette.tier(rights.tier), rights.tier.name());
    ui.end_row();
    let obstacles =
        [("Read", "Withheld", &rights.why_not_read), ("Act", "Refused", &rights.why_not_act)];
    for (name, verdict, obstacle) in obstacles {
        ui.weak(name);
        match obstacle {
            None => _ = ui.colored_label(palette.green, "Allowed"),
            Some(Obstacle { text, mark }) => {
                ui.horizontal_wrapped(|ui| {
                    ui.label(format!("{verdict}: {}", one_line(text)));
                    if let Some(mark) = mark.as_ref().filter(|&mark| *mark != rights.r#ref)
                        && ui.link(format!("Go to @{mark}")).clicked()
                    {
                        session.select(mark);
                    }
                });
            }
        }
        ui.end_row();
    }
}

fn cut(text: &str) -> String {
    let mut chars = text.chars();
    let start: String = chars.by_ref().take(MAX_CHARS).collect();
    plain(&start) + chars.next().map_or("", |_| "…")
}
