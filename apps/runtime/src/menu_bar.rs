//! The menu bar that follows from the app's commands.

use egui::{Button, MenuBar, Ui};
use transom_core::Tier;
use transom_marks::{AgentExt, Mark, Role};
use transom_protocol::MenuEntry;

const MENU_WIDTH: f32 = 190.0;

/// Gives the id of the command that is picked.
pub(crate) fn show<'a>(ui: &mut Ui, menus: &'a [MenuEntry]) -> Option<&'a str> {
    let bar = MenuBar::new().ui(ui, |ui| entries(ui, menus));
    bar.response.agent_role(Role::MenuBar);
    bar.inner
}

fn entries<'a>(ui: &mut Ui, entries: &'a [MenuEntry]) -> Option<&'a str> {
    entries.iter().fold(None, |picked, each| entry(ui, each).or(picked))
}

fn entry<'a>(ui: &mut Ui, entry: &'a MenuEntry) -> Option<&'a str> {
    match entry {
        MenuEntry::Separator => {
            ui.separator();
            None
        }
        MenuEntry::Submenu { label, children, .. } => {
            let menu = ui.menu_button(label, |ui| {
                ui.set_width(MENU_WIDTH);
                entries(ui, children)
            });
            menu.response.agent_name(label).agent_role(Role::MenuItem);
            menu.inner.flatten()
        }
        MenuEntry::Item { id, label, accelerator, enabled, disabled_reason, checked, tier } => {
            let mut button = Button::new(label.as_str());
            if let Some(checked) = *checked {
                button = button.selected(checked);
            }
            if let Some(keys) = accelerator {
                let key = if ui.os().is_mac() { "Cmd+" } else { "Ctrl+" };
                button = button.shortcut_text(keys.replace("Mod+", key));
            }
            // Being greyed out or ticked can follow content.
            let mark = match tier {
                Tier::Open => Mark::default(),
                Tier::Protected => Mark::default().protected(),
                Tier::Private => Mark::default().private(),
            };
            let item = mark.id(format!("menu.{id}")).name(label).role(Role::MenuItem).add(
                ui,
                |ui: &mut Ui| {
                    let item = ui.add_enabled(*enabled, button);
                    match disabled_reason {
                        Some(reason) => item.on_disabled_hover_text(reason),
                        None => item,
                    }
                },
            );
            item.agent_command(id).clicked().then_some(id)
        }
    }
}
