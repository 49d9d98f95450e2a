//! The program's window: a tab for each running app, and the panel of the chosen one.

use std::error::Error;

use egui::{Align, Button, CentralPanel, Context, Frame, Layout, Margin, RichText, Theme, Ui};
use transom_inspector::{Panel, Place};
use transom_server::Runtime;
use transom_wire::{App, Folders};

use crate::apps::Apps;

const NO_APP: &str = "No app is running.\n\nStart one that has Transom built in, or serve a GTK or \
                      Qt app with transom attach. It will be listed here.";

pub(crate) struct Window {
    apps: Apps,
    chosen: Option<Chosen>,
    runtime: Runtime,
}

struct Chosen {
    app: App,
    panel: Result<Panel, String>,
    is_gone: bool,
}

impl Window {
    pub(crate) fn new(
        ctx: &Context,
        folders: Folders,
        runtime: Runtime,
        first: Option<App>,
    ) -> Result<Self, Box<dyn Error + Send + Sync>> {
        let mut window = Self { apps: Apps::watch(ctx, folders)?, chosen: None, runtime };
        window.chosen = first.map(|app| window.connect(app));
        Ok(window)
    }

    fn connect(&self, app: App) -> Chosen {
        let panel = self.apps.link(&app, &self.runtime).map(|link| Panel::new(link, Place::Apart));
        Chosen { app, panel, is_gone: false }
    }

    /// Gives the app that the person asks for, or that has been started in the chosen one's place.
    fn show_apps(&mut self, ui: &mut Ui) -> Option<App> {
        let apps = match self.apps.list() {
            Ok(apps) => apps,
            Err(error) => {
                ui.colored_label(ui.visuals().error_fg_color, error.to_string());
                return None;
            }
        };
        let chosen = self.chosen.as_ref().map(|chosen| &chosen.app);
        let mut wanted = None;
        for app in apps {
            let tab = Button::selectable(chosen == Some(app), format!("{} · {}", app.id, app.pid));
            if ui.add(tab).on_hover_text(app.endpoints.to_string()).clicked() {
                wanted = Some(app).filter(|&app| chosen != Some(app));
            }
        }
        let gone = chosen.filter(|chosen| !apps.contains(chosen));
        let mut heirs = apps.iter().filter(|app| gone.is_some_and(|gone| gone.id == app.id));
        wanted.or(heirs.next().filter(|_| heirs.next().is_none())).cloned()
    }
}

impl eframe::App for Window {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        if let Some(Chosen { panel: Ok(panel), is_gone: is_gone @ false, .. }) = &mut self.chosen
            && panel.end().is_some()
        {
            *is_gone = true;
            self.apps.doubt();
        }
        let page = Frame::new().fill(ui.visuals().panel_fill);
        let bar = page.inner_margin(Margin::symmetric(8, 5));
        egui::Panel::top("apps").frame(bar).show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.weak("Apps");
                if let Some(app) = self.show_apps(ui) {
                    self.chosen = Some(self.connect(app));
                }
                ui.with_layout(Layout::right_to_left(Align::Center), theme_switch);
            });
        });

        CentralPanel::default().frame(page).show(ui, |ui| {
            let note = match self.chosen.as_mut().map(|chosen| &mut chosen.panel) {
                Some(Ok(panel)) => return panel.show(ui),
                Some(Err(cause)) => cause.as_str(),
                None if self.apps.list().is_ok_and(<[App]>::is_empty) => NO_APP,
                None => "Choose an app above.",
            };
            ui.centered_and_justified(|ui| ui.label(RichText::new(note).weak()));
        });
    }
}

fn theme_switch(ui: &mut Ui) {
    let (name, other) =
        if ui.visuals().dark_mode { ("Light", Theme::Light) } else { ("Dark", Theme::Dark) };
    if ui.add(Button::new(name).frame_when_inactive(false)).clicked() {
        ui.ctx().set_theme(other);
    }
}
