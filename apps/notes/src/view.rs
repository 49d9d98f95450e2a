//! The window. Its panels have fixed sizes, so that no layout follows a secret.

mod account;
mod editor;
mod list;
mod status;

use eframe::egui::{self, Button, CentralPanel, Color32, Frame, Margin, Panel, RichText, Ui};
use transom::Agents;

use crate::{
    state::{State, Theme},
    theme::ACCENT,
};

pub(crate) fn show(ui: &mut Ui, app: &mut State, agents: &Agents<State>) {
    let theme = if app.theme == Theme::Dark { egui::Theme::Dark } else { egui::Theme::Light };
    if ui.ctx().theme() != theme {
        ui.ctx().set_theme(theme);
        ui.request_discard("the theme has changed");
    }
    let bar = Frame::new().fill(ui.visuals().panel_fill).inner_margin(Margin::symmetric(10, 4));
    let side = bar.inner_margin(14);
    let page = Frame::new().fill(ui.visuals().window_fill).inner_margin(Margin::symmetric(24, 18));

    Panel::top("menus").frame(bar).show(ui, |ui| agents.menu_bar(ui, app));
    Panel::bottom("status")
        .exact_size(34.0)
        .frame(bar)
        .show(ui, |ui| status::show(ui, app, agents));
    Panel::left("list")
        .exact_size(240.0)
        .resizable(false)
        .frame(side)
        .show(ui, |ui| list::show(ui, app, agents));
    Panel::right("account")
        .exact_size(280.0)
        .resizable(false)
        .frame(side)
        .show(ui, |ui| account::show(ui, app, agents));
    CentralPanel::default().frame(page).show(ui, |ui| editor::show(ui, app, agents));
}

fn primary_button(text: &str) -> Button<'static> {
    Button::new(RichText::new(text).color(Color32::WHITE)).fill(ACCENT).stroke(egui::Stroke::NONE)
}

fn field(text: &mut String) -> egui::TextEdit<'_> {
    egui::TextEdit::singleline(text).margin(Margin::symmetric(8, 5)).desired_width(f32::INFINITY)
}
