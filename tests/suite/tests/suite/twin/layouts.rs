//! Secrets in the layouts of egui's own companion crates.

use egui::{Label, Ui};
use egui_extras::{Column, TableBuilder};
use egui_plot::{Line, Plot};
use serde_json::json;
use transom::{
    AgentExt, Grant, Host, Mark, mark,
    testing::{Trial, Twin},
};

use super::assert_thorough;
use crate::fixture::{app, assert_has, assert_lacks};

fn secret(twin: Twin) -> &'static str {
    twin.pick("4111", "5500 0000 0000 0004, which is far wider than any column here")
}

fn host(draw: impl FnMut(&mut Ui) + 'static) -> Host<'static> {
    Host::new([320.0, 160.0], |_| Ok(draw))
}

/// Its columns fit themselves to their cells.
fn table(twin: Twin, cell: fn(Mark<'_>) -> Mark<'_>) -> impl FnMut(&mut Ui) {
    let mut notes = [const { String::new() }; 12];
    move |ui| {
        let table = TableBuilder::new(ui).striped(true).resizable(true).columns(Column::auto(), 3);
        let table = table.header(18.0, |mut header| {
            for title in ["Name", "Card", "Note"] {
                header.col(|ui| drop(ui.strong(title)));
            }
        });
        table.body(|body| {
            body.rows(20.0, notes.len(), |mut row| {
                let index = row.index();
                row.col(|ui| drop(ui.button(format!("Row {index}"))));
                row.col(|ui| {
                    cell(mark("card").protected()).add(ui, Label::new(secret(twin)));
                });
                row.col(|ui| {
                    ui.add_sized([60.0, 18.0], egui::TextEdit::singleline(&mut notes[index]));
                });
            });
        });
    }
}

fn plot(twin: Twin) -> impl FnMut(&mut Ui) {
    move |ui| {
        let _ = ui.button("Export");
        mark("sales").protected().popups_only().show(ui, |ui| {
            let plot = Plot::new("sales").label_formatter(|_| Some(secret(twin).to_owned()));
            let line = Line::new("Sales", vec![[0.0, 1.0], [1.0, 3.0], [2.0, 2.0]]);
            plot.show(ui, |plot| plot.line(line)).response.agent_id("plot");
        });
    }
}

#[test]
fn a_secret_column_of_a_table_tells_nothing() {
    let trial = Trial::new(Grant::OPERATOR).requests(150);
    assert_thorough(
        &trial.twins(|twin| host(table(twin, |it| it.cell(70.0)))).unwrap(),
        Grant::OPERATOR,
    );
}

#[test]
fn without_its_cell_mark_a_secret_column_moves_the_next() {
    let trial = Trial::new(Grant::OPERATOR);
    let breach = trial.twins(|twin| host(table(twin, |it| it))).unwrap_err();
    assert_has(&breach.to_string(), "differ");
}

#[test]
fn a_secret_in_a_plots_tooltip_tells_nothing() {
    let tally = Trial::new(Grant::OPERATOR).requests(150).twins(|twin| host(plot(twin))).unwrap();
    assert!(tally.of("ui.hover").ok > 0 && tally.of("ui.screenshot").ok > 0, "{tally}");
}

#[test]
fn a_plot_stays_open_while_its_tooltip_is_withheld() {
    let hovered = |twin, grant| {
        let mut draw = plot(twin);
        let mut app = app((), move |ui, ()| draw(ui)).granted(grant);
        let before = app.screenshot(json!({}));
        app.ok("ui.hover", json!({ "id": "plot" }));
        (before, app.outline(), app.screenshot(json!({})))
    };
    let (plain, outline, pixels) = hovered(Twin::One, Grant::OPERATOR);
    assert_lacks(&outline, "4111");
    assert!(pixels == hovered(Twin::Other, Grant::OPERATOR).2);

    let (unmasked, outline, _) = hovered(Twin::One, Grant::PROTECTED_OPERATOR);
    assert_has(&outline, "4111");
    assert!(plain == unmasked);
}
