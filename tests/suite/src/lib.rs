//! The app that the benchmarks drive: a counter, five fields, and rows in a scroll area.

use egui::{CentralPanel, ScrollArea, Ui};
use transom::{AgentExt, Host};

/// An app with this many rows, each of a label, a button and a checkbox: four nodes in all.
pub fn rows(count: usize) -> Host<'static> {
    let (mut clicks, mut fields) = (0_u64, [const { String::new() }; 5]);
    let mut ticks = vec![false; count];
    let app = move |ui: &mut Ui| {
        CentralPanel::default().show(ui, |ui| {
            ui.label(format!("Count: {clicks}")).agent_id("count");
            clicks += u64::from(ui.button("More").agent_id("more").clicked());
            for (index, field) in fields.iter_mut().enumerate() {
                ui.text_edit_singleline(field).agent_id(format!("field.{index}"));
            }
            ScrollArea::vertical().show(ui, |ui| {
                for (index, tick) in ticks.iter_mut().enumerate() {
                    ui.horizontal(|ui| {
                        ui.label(format!("Row {index}"));
                        let _ = ui.button("Open");
                        ui.checkbox(tick, "Done");
                    });
                }
            });
        });
    };
    Host::new([800.0, 600.0], |_| Ok(app))
}
