//! The selected note.

use eframe::egui::{
    CentralPanel, ComboBox, FontId, Frame, Id, Key, Modal, RichText, ScrollArea, Sides, TextEdit,
    Ui, ViewportBuilder, ViewportId,
};
use transom::{AgentExt, Agents};

use super::primary_button;
use crate::{
    notebook::{Folder, Note},
    state::State,
};

pub(super) fn show(ui: &mut Ui, app: &mut State, agents: &Agents<State>) {
    let Some(mut note) = app.notebook.current().cloned() else {
        app.is_confirming_delete = false;
        ui.centered_and_justified(|ui| ui.weak("No notes yet."));
        return;
    };

    let title =
        TextEdit::singleline(&mut note.title).font(FontId::proportional(26.0)).hint_text("Title");
    let title =
        ui.add(title.frame(Frame::NONE).desired_width(f32::INFINITY)).agent_id("notes.title");
    if title.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
        app.report(format!("Saved: {}", note.title));
    }
    let ((), delete) = Sides::new().show(ui, |ui| details(ui, &mut note), |ui| ui.button("Delete"));
    app.is_confirming_delete |= delete.agent_id("notes.delete").clicked();
    ui.separator();
    ScrollArea::vertical().show(ui, |ui| {
        let body = TextEdit::multiline(&mut note.body).font(FontId::proportional(app.text_size));
        ui.add_sized(ui.available_size(), body.frame(Frame::NONE).hint_text("Body"))
            .agent_id("notes.body");
    });

    if app.shows_preview {
        app.shows_preview = preview(ui, &note);
    }
    if app.notebook.current() != Some(&note) {
        app.notebook.replace(note);
    }
    if app.is_confirming_delete {
        confirm_delete(ui, app, agents);
    }
}

fn details(ui: &mut Ui, note: &mut Note) {
    let folders =
        ComboBox::from_id_salt("folder").selected_text(note.folder.name()).show_ui(ui, |ui| {
            for folder in Folder::ALL {
                ui.selectable_value(&mut note.folder, folder, folder.name());
            }
        });
    folders.response.agent_id("notes.folder").agent_name("Folder");
    ui.checkbox(&mut note.pinned, "Pinned").agent_id("notes.pinned");
}

/// Says whether it stays open.
fn preview(ui: &Ui, note: &Note) -> bool {
    let window = ViewportBuilder::default().with_title("Preview").with_inner_size([360.0, 280.0]);
    ui.ctx().show_viewport_immediate(ViewportId::from_hash_of("preview"), window, |ui, _| {
        let shown = CentralPanel::default().show(ui, |ui| {
            ui.heading(&note.title).agent_id("preview.title");
            ui.label(&note.body).agent_id("preview.body");
            ui.button("Close").agent_id("preview.close").clicked()
        });
        !shown.inner && !ui.input(|input| input.viewport().close_requested())
    })
}

fn confirm_delete(ui: &Ui, app: &mut State, agents: &Agents<State>) {
    let modal =
        Modal::new(Id::unique("delete")).frame(Frame::window(ui.style())).show(ui.ctx(), |ui| {
            ui.set_width(280.0);
            ui.heading("Delete this note?");
            ui.label(RichText::new("Undo brings it back.").weak());
            ui.horizontal(|ui| {
                let confirm = ui.add(primary_button("Delete")).agent_id("notes.delete.confirm");
                let cancel = ui.button("Cancel").agent_id("notes.delete.cancel");
                (confirm.agent_command("notes.delete").clicked(), cancel.clicked())
            })
        });
    let (confirmed, cancelled) = modal.inner.inner;
    if confirmed {
        agents.run(app, "notes.delete");
    }
    app.is_confirming_delete = !(confirmed || cancelled || modal.should_close());
}
