//! How often the app has drawn, and why.

use egui::{Grid, RichText, ScrollArea, Ui};
use serde_json::json;
use transom_core::{InspectorState, Stats};
use transom_script::one_line;

use crate::{
    look,
    session::{Reading, Session},
};

#[derive(Default)]
pub(super) struct Frames {
    stats: Reading<Stats>,
    state: Reading<InspectorState>,
}

impl Frames {
    pub(super) fn show(&mut self, ui: &mut Ui, session: &Session<'_>) {
        let call = |method| (method, json!({}));
        let Some(stats) = session.read(ui, &mut self.stats, call("app.stats"), session.frames)
        else {
            return;
        };
        let inspector = (session.about.offers("devtools.state"))
            .then(|| session.read(ui, &mut self.state, call("devtools.state"), session.frames));
        let repaints = inspector.flatten().filter(|state| state.open);
        let figures = [
            repaints.map(|state| ("Repaints while open", state.repaints_while_open.to_string())),
            Some(("Frames", stats.frames.to_string())),
            Some(("Passes", stats.passes.to_string())),
            Some(("Mean frame", format!("{:.1} ms", stats.mean_frame_ms))),
            Some(("Longest frame", format!("{:.1} ms", stats.max_frame_ms))),
            Some(("Jobs", stats.jobs.to_string())),
        ];
        let mut wakes: Vec<_> = stats.wakes.iter().map(|(why, it)| (why, it.frames)).collect();
        wakes.sort_by_key(|&(_, count)| std::cmp::Reverse(count));

        if ui.button("Reset counters").clicked() {
            session.call("app.stats", json!({ "reset": true }));
        }
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            table(ui, "figures", figures.into_iter().flatten().map(|it| (it.0.to_owned(), it.1)));
            look::section(ui, "What asked for frames");
            table(ui, "wakes", wakes.iter().map(|(why, count)| (one_line(why), count.to_string())));
        });
    }
}

fn table(ui: &mut Ui, id: &str, rows: impl Iterator<Item = (String, String)>) {
    ui.spacing_mut().interact_size.y = 16.0;
    Grid::new(id).min_col_width(150.0).spacing([12.0, 4.0]).show(ui, |ui| {
        for (name, figure) in rows {
            ui.weak(name);
            ui.label(RichText::new(figure).monospace());
            ui.end_row();
        }
    });
}
