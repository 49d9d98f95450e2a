//! A control for each property of an edit point.

use std::collections::BTreeMap;

use egui::{Button, Color32, DragValue, Grid, Response, RichText, TextEdit, Ui};
use serde_json::{Value, json};
use transom_core::edit::{self, Property, Type};

use crate::{
    element::{Element, Shown},
    look::Palette,
    session::Session,
};

#[derive(Default)]
pub(super) struct Settings {
    draft: Option<Draft>,
}

/// A value that the person is choosing. An app keeps only so many edits, so a drag makes one.
struct Draft {
    property: Property,
    value: Value,
    is_sent: bool,
}

impl Settings {
    /// `is_current` says that `set` shows all the edits that were sent.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        session: &Session<'_>,
        element: &Element,
        (offered, set): (&[Property], &BTreeMap<Property, edit::Value>),
        is_current: bool,
    ) {
        self.draft.take_if(|draft| draft.is_sent && is_current);
        let to_a_row = if ui.available_width() > 440.0 { 2 } else { 1 };
        Grid::new("settings").min_col_width(24.0).spacing([8.0, 3.0]).show(ui, |ui| {
            for (index, &property) in offered.iter().enumerate() {
                self.show_one(ui, session, element, (property, set.get(&property)));
                if (index + 1) % to_a_row == 0 {
                    ui.end_row();
                }
            }
        });
    }

    fn show_one(
        &mut self,
        ui: &mut Ui,
        session: &Session<'_>,
        element: &Element,
        (property, set): (Property, Option<&edit::Value>),
    ) {
        let (name, palette) = (property.name(), Palette::of(ui));
        let color = if set.is_some() { palette.id } else { palette.muted };
        let label = ui.label(RichText::new(name).color(color)).on_hover_text(property.help());

        let draft = self.draft.as_ref().filter(|draft| draft.property == property);
        let value = draft.map(|draft| draft.value.clone()).or_else(|| set.map(|set| json!(set)));
        let mut value = value.unwrap_or_else(|| usual(property, element));
        let response = control(ui, property.takes(), &mut value).labelled_by(label.id);
        if response.changed() {
            self.draft = Some(Draft { property, value, is_sent: false });
        }
        let is_choosing = ui.input(|input| input.pointer.any_down())
            || (response.has_focus() && property.takes() == Type::Text);
        let ready = self.draft.as_mut().filter(|it| it.property == property && !it.is_sent);
        if let Some(draft) = ready.filter(|_| !is_choosing) {
            draft.is_sent = true;
            let params =
                json!({ "ref": element.reference, "property": name, "value": draft.value });
            session.call("tree.set", params);
        }

        let reset = Button::new(RichText::new("reset").small()).frame_when_inactive(false);
        if ui.add_visible(set.is_some(), reset).clicked() {
            session.call("tree.reset", json!({ "ref": element.reference, "property": name }));
        }
    }
}

/// Where a control starts. No method tells the app's own spacing or colours.
fn usual(property: Property, element: &Element) -> Value {
    match property {
        Property::Visible | Property::Enabled => json!(true),
        Property::Width => json!(element.area().width()),
        Property::Height => json!(element.area().height()),
        Property::Spacing => json!(8),
        Property::Opacity => json!(1),
        Property::TextColor | Property::FillColor | Property::BackgroundColor => json!("#808080"),
        Property::Text => json!(element.name),
    }
}

fn control(ui: &mut Ui, takes: Type, value: &mut Value) -> Response {
    let mut text = value.as_str().unwrap_or_default().to_owned();
    let (response, chosen) = match takes {
        Type::Boolean => {
            let mut flag = value.as_bool().unwrap_or_default();
            (ui.checkbox(&mut flag, ()), json!(flag))
        }
        Type::Number { min, max } => {
            let mut number = value.as_f64().unwrap_or_default();
            let drag = DragValue::new(&mut number).range(min..=max).speed((max / 100.0).min(1.0));
            (ui.add(drag.max_decimals(2).update_while_editing(false)), json!(number))
        }
        Type::Color => {
            let mut color = Color32::from_hex(&text).unwrap_or_default();
            (ui.color_edit_button_srgba(&mut color), json!(color.to_hex()))
        }
        Type::Text => {
            let field = TextEdit::singleline(&mut text).min_size(egui::vec2(90.0, 0.0));
            (ui.add(field.desired_width(90.0)), json!(text))
        }
    };
    *value = chosen;
    response
}
