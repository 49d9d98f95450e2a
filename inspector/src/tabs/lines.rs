//! The tabs that are lines of text: the outline, the logs, and the app's own panels.

use egui::{ScrollArea, Ui};
use serde::Deserialize;
use serde_json::json;
use transom_protocol::LogLine;
use transom_script::one_line;

use crate::{
    look::{self, Palette},
    outline::Outline,
    session::{Reading, Session},
};

#[derive(Default)]
pub(super) struct Lines {
    logs: Reading<Listing<LogLine>>,
    own: Reading<Listing<String>>,
}

#[derive(Deserialize)]
struct Listing<T> {
    lines: Vec<T>,
}

/// Letter for letter what an agent with the grant in question gets.
pub(super) fn outline(ui: &mut Ui, Outline { lines, .. }: &Outline) {
    ui.horizontal(|ui| {
        if ui.button("Copy").clicked() {
            ui.copy_text(lines.join("\n"));
        }
        let bytes = lines.iter().map(|line| line.len() + 1).sum::<usize>().saturating_sub(1);
        ui.weak(format!("{} lines, {bytes} bytes", lines.len()));
    });
    look::rows(ui, ScrollArea::both(), lines, |ui, line| _ = ui.monospace(line));
}

impl Lines {
    pub(super) fn logs(&mut self, ui: &mut Ui, session: &Session<'_>) {
        let call = ("app.logs", json!({ "limit": 1000 }));
        let Some(Listing { lines }) = session.read(ui, &mut self.logs, call, session.frames) else {
            return;
        };
        if lines.is_empty() {
            return look::hint(ui, "The app has logged nothing that this grant may read.");
        }
        look::rows(ui, ScrollArea::both().stick_to_bottom(true), lines, |ui, line| {
            let palette = Palette::of(ui);
            let color = match line.level.as_str() {
                "error" => palette.red,
                "warn" => palette.amber,
                "info" => palette.green,
                _ => palette.muted,
            };
            ui.label(look::line([
                (format!("{:5}", one_line(&line.level)), color),
                (one_line(&line.message), palette.ink),
                (one_line(&line.target), palette.muted),
            ]));
        });
    }

    /// Reading one takes a frame of the app, so it follows changes and not frames.
    pub(super) fn own(&mut self, ui: &mut Ui, session: &Session<'_>, index: usize) {
        let call = ("devtools.panel", json!({ "title": session.about.panels.get(index) }));
        let Some(Listing { lines }) = session.read(ui, &mut self.own, call, session.changes) else {
            return;
        };
        if lines.is_empty() {
            return look::hint(ui, "Nothing yet.");
        }
        look::rows(ui, ScrollArea::both(), lines, |ui, line| _ = ui.label(one_line(line)));
    }
}
