//! The bar at the bottom.

use eframe::egui::{Button, Label, ProgressBar, Slider, Ui};
use transom::{AgentExt, Agents, mark};

use crate::state::{State, Syncing};

const SYNC_SECONDS: f64 = 1.5;

pub(super) fn show(ui: &mut Ui, app: &mut State, agents: &Agents<State>) {
    ui.horizontal_centered(|ui| {
        mark("notes.status").width(230.0).add(ui, Label::new(&app.status).truncate());
        let label = ui.weak("Text size");
        let slider =
            ui.add(Slider::new(&mut app.text_size, 12.0..=24.0).step_by(1.0).show_value(false));
        slider.labelled_by(label.id).agent_id("notes.text_size");
        ui.add_space(16.0);
        sync(ui, app, agents);
    });
}

#[expect(clippy::cast_possible_truncation, reason = "it is a fraction")]
fn sync(ui: &mut Ui, app: &mut State, agents: &Agents<State>) {
    let now = ui.time();
    if ui
        .add_enabled(app.sync.is_none(), Button::new("Sync").small())
        .agent_id("notes.sync")
        .clicked()
    {
        app.sync = Some(Syncing { since: now, _job: agents.job() });
        app.report("Syncing");
    }
    let Some(done) = app.sync.as_ref().map(|sync| (now - sync.since) / SYNC_SECONDS) else {
        return;
    };
    ui.add(ProgressBar::new(done as f32).desired_width(120.0).desired_height(8.0))
        .agent_id("notes.progress");
    ui.request_repaint();
    if done >= 1.0 {
        app.sync = None;
        app.report("Synced");
    }
}
