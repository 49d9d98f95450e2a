//! The app of most benchmarks: a counter, five fields, a Protected part, and rows in a scroll area.

use eframe::egui::{CentralPanel, Response, ScrollArea, Ui};
use transom::AgentExt;

/// The size of its window, in points.
pub(crate) const SIZE: [f32; 2] = [800.0, 600.0];

/// About so many nodes, and the rows that it takes.
pub(crate) const SIZES: [(usize, usize); 3] = [(100, 10), (1_000, 235), (10_000, 2_485)];

/// Likewise, for how time and memory grow.
pub(crate) const HUGE: (usize, usize) = (100_000, 24_985);

/// The text of its Protected part.
pub(crate) const SECRET: &str = "4111 1111 1111 1111";

const FIELDS: [&str; 5] = ["field.0", "field.1", "field.2", "field.3", "field.4"];

/// Each row is a label, a button and a checkbox: four nodes in all.
pub(crate) struct Rows {
    pub(crate) count: u64,
    pub(crate) fields: [String; 5],
    ticks: Vec<bool>,
    is_marked: bool,
}

impl Rows {
    pub(crate) fn new(rows: usize) -> Self {
        Self { count: 0, fields: Default::default(), ticks: vec![false; rows], is_marked: true }
    }

    /// The app as it was before it adopted Transom.
    pub(crate) fn unmarked(rows: usize) -> Self {
        Self { is_marked: false, ..Self::new(rows) }
    }

    pub(crate) fn show(&mut self, ui: &mut Ui) {
        let is_marked = self.is_marked;
        let named =
            |response: Response, id| if is_marked { response.agent_id(id) } else { response };
        CentralPanel::default().show(ui, |ui| {
            named(ui.label(format!("Count: {};", self.count)), "count");
            self.count += u64::from(named(ui.button("More"), "more").clicked());
            for (field, id) in self.fields.iter_mut().zip(FIELDS) {
                named(ui.text_edit_singleline(field), id);
            }
            if is_marked {
                transom::mark("card").name("Card").protected().show(ui, |ui| ui.label(SECRET));
            } else {
                ui.label(SECRET);
            }
            ScrollArea::vertical().show(ui, |ui| {
                for (index, tick) in self.ticks.iter_mut().enumerate() {
                    ui.horizontal(|ui| {
                        ui.label(format!("Row {index}"));
                        let _ = ui.button("Open");
                        ui.checkbox(tick, "Done");
                    });
                }
            });
        });
    }
}
