//! The bar above the panel: Pick, search, View as, Record and Refresh.

use egui::{
    Align, Button, ComboBox, Key, Layout, Modifiers, PopupCloseBehavior, TextWrapMode, Ui,
    WidgetInfo, accesskit::Role,
};
use transom_core::Grant;

use super::{Panel, Place};
use crate::{follower::About, look};

const OWN: &str = "yourself";

const PRESETS: [(&str, Grant); 4] = [
    ("reader", Grant::READER),
    ("operator", Grant::OPERATOR),
    ("protected_reader", Grant::PROTECTED_READER),
    ("protected_operator", Grant::PROTECTED_OPERATOR),
];

impl Panel {
    pub(super) fn show_tools(&mut self, ui: &mut Ui, about: Option<&About>) {
        let pressed = |modifiers, key| ui.input_mut(|input| input.consume_key(modifiers, key));
        let (finds, refreshes) =
            (pressed(Modifiers::COMMAND, Key::F), pressed(Modifiers::NONE, Key::F5));
        let picks = pressed(Modifiers::COMMAND, Key::P);
        let stops = self.pick.is_on && pressed(Modifiers::NONE, Key::Escape);

        ui.horizontal(|ui| {
            if self.place == Place::InApp {
                let pick = ui.add(Button::new("Pick").selected(self.pick.is_on));
                let pick = pick.on_hover_text("Point at the app, and click (Ctrl+P)");
                if pick.clicked() || picks || stops {
                    let was_on = self.pick.is_on;
                    self.pick.stop();
                    self.pick.is_on = !was_on;
                    ui.request_repaint();
                }
            }
            let hint = "Search role, name, id, value, @ref";
            let width = (ui.available_width() - 440.0).clamp(90.0, 260.0);
            let search = look::field(ui, &mut self.tree.search, ["Search", hint], width);
            if finds {
                search.request_focus();
            }
            self.show_lens(ui, about.map_or(Grant::NOTHING, |about| about.grant));

            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let refresh = ui.button("Refresh");
                let help = "No event tells of a change in place or colour alone (F5)";
                self.refreshes += u64::from(refresh.on_hover_text(help).clicked() || refreshes);
                self.tabs.show_record_button(ui, &self.link);
            });
        });
    }

    fn show_lens(&mut self, ui: &mut Ui, own: Grant) {
        let name = |grant| PRESETS.iter().find(|preset| preset.1 == grant).map(|preset| preset.0);
        let current = self.lens.grant.map_or(OWN, |grant| name(grant).unwrap_or("a mixed grant"));
        ui.add_space(6.0);
        ui.label("View as");
        let choice = ComboBox::from_id_salt("lens").selected_text(current).width(140.0);
        let choice = choice.height(400.0).close_behavior(PopupCloseBehavior::CloseOnClickOutside);
        let choice = choice.show_ui(ui, |ui| {
            crate::restyle(ui.style_mut());
            ui.style_mut().wrap_mode = Some(TextWrapMode::Extend);
            ui.spacing_mut().item_spacing.y = 2.0;
            // A preset beyond the viewer's own grant would be cut down, and be another.
            let presets = PRESETS.into_iter().filter(|preset| own.covers(preset.1));
            for (name, grant) in
                [(OWN, None)].into_iter().chain(presets.map(|it| (it.0, Some(it.1))))
            {
                if ui.selectable_value(&mut self.lens.grant, grant, name).clicked() {
                    ui.close();
                }
            }
            ui.separator();
            let grant = self.lens.grant.unwrap_or(own);
            for capability in own.capabilities() {
                let mut has = grant.has(capability);
                if ui.checkbox(&mut has, capability.name()).changed() {
                    let one = Grant::of(capability);
                    self.lens.grant = Some(if has { grant | one } else { grant - one });
                }
            }
        });
        let label = || WidgetInfo::labeled(Role::ComboBox, true, format!("View as {current}"));
        choice.response.widget_info(label);
        if self.lens.grant.is_some() {
            let unlisted = ui.checkbox(&mut self.lens.shows_unlisted, "Unlisted too");
            unlisted.on_hover_text("Also list what you see and that grant does not");
        }
    }
}
