//! The list of notes.

use eframe::egui::{Align, Button, Layout, ScrollArea, Sides, Ui, vec2};
use transom::{AgentExt, Agents, Role, mark, row};

use super::{field, primary_button};
use crate::{notebook::Note, state::State, theme::ACCENT};

const ROW_HEIGHT: f32 = 32.0;

pub(super) fn show(ui: &mut Ui, app: &mut State, agents: &Agents<State>) {
    let (_, add) = Sides::new().height(28.0).show(
        ui,
        |ui| ui.heading("Notes"),
        |ui| ui.add(primary_button("New Note")),
    );
    if add.agent_id("notes.add").agent_command("notes.add").clicked() {
        agents.run(app, "notes.add");
    }
    ui.add(field(&mut app.search).hint_text("Search")).agent_id("notes.search");

    let search = app.search.to_lowercase();
    let fits = |note: &&Note| {
        search.is_empty()
            || [&note.title, &note.body].iter().any(|it| it.to_lowercase().contains(&search))
    };
    let found: Vec<_> = app.notebook.notes().iter().filter(fits).collect();
    let mut selected = app.notebook.selected;

    mark("notes.list").name("Notes").role(Role::List).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.visuals_mut().widgets.inactive.bg_stroke = eframe::egui::Stroke::NONE;
        ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            ROW_HEIGHT,
            found.len(),
            |ui, rows| {
                ui.with_layout(Layout::top_down_justified(Align::Min), |ui| {
                    for note in found.get(rows).unwrap_or_default() {
                        let button =
                            Button::selectable(selected == Some(note.key), note.title.as_str());
                        let item = row(note.key)
                            .add(ui, button.truncate().min_size(vec2(0.0, ROW_HEIGHT)));
                        if note.pinned {
                            ui.painter().circle_filled(
                                item.rect.right_center() - vec2(10.0, 0.0),
                                3.5,
                                ACCENT,
                            );
                        }
                        if item.clicked() {
                            selected = Some(note.key);
                        }
                    }
                });
            },
        );
    });
    app.notebook.selected = selected;
}
