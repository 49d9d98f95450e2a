//! An old ref reaches the same thing or fails. It never reaches another.

use egui::Ui;
use serde_json::json;
use transom::{AgentExt, row};

use crate::fixture::{app, assert_has};

type Fruit = (Vec<&'static str>, Vec<&'static str>);
type Change = fn(&mut Vec<&'static str>);

const CHANGES: [Change; 4] = [
    |all| all.insert(0, "Figs"),
    |all| all.reverse(),
    |all| all.rotate_left(1),
    |all| _ = all.remove(0),
];

/// Says what the ref of each row's button did after each change: `None` if it was refused.
fn outcomes(draw_row: fn(&mut Ui, &str) -> bool) -> Vec<(&'static str, Option<&'static str>)> {
    let fruit = ["Apples", "Pears", "Plums", "Quinces"];
    let mut outcomes = Vec::new();
    for change in CHANGES {
        for (index, name) in fruit.into_iter().enumerate() {
            let mut app =
                app((fruit.to_vec(), Vec::new()), move |ui, (all, clicked): &mut Fruit| {
                    clicked.extend(all.iter().filter(|name| draw_row(ui, name)));
                });
            let button =
                app.ok("ui.find", json!({ "role": "button" }))["elements"][index]["ref"].take();
            app.change(|(all, _)| change(all));
            if let Err(fault) = app.call("ui.click", json!({ "ref": button })) {
                assert_eq!(fault.kind(), Some("stale_ref"));
            }
            outcomes.push((name, app.state().1.pop()));
        }
    }
    outcomes
}

#[track_caller]
fn assert_none_strays(outcomes: &[(&str, Option<&str>)]) {
    assert!(
        outcomes.iter().all(|(meant, hit)| hit.is_none_or(|hit| hit == *meant)),
        "{outcomes:?}"
    );
}

#[test]
fn a_keyed_rows_ref_follows_its_row() {
    let outcomes = outcomes(|ui, name| {
        row(name).show(ui, |ui| ui.button("Delete").agent_id("delete").clicked()).inner
    });
    assert_none_strays(&outcomes);
    assert_eq!(outcomes.iter().filter(|it| it.1.is_none()).count(), 1, "only the row that is gone");
}

#[test]
fn a_ref_to_a_button_that_has_taken_another_name_is_stale() {
    assert_none_strays(&outcomes(|ui, name| ui.button(name).clicked()));
}

#[test]
fn a_ref_to_one_of_several_look_alikes_is_stale_once_its_row_has_moved() {
    assert_none_strays(&outcomes(|ui, name| {
        ui.horizontal(|ui| (ui.label(name), ui.button("Delete").clicked()).1).inner
    }));
    assert_none_strays(&outcomes(|ui, name| {
        ui.horizontal(|ui| (ui.button("Delete").clicked(), ui.label(name)).0).inner
    }));
}

#[test]
fn a_ref_with_an_id_survives_a_row_above_it() {
    let mut app = app((0, 0), |ui, (rows, clicks)| {
        (0..*rows).for_each(|_| drop(ui.button("Other")));
        *clicks += i32::from(ui.button("Save").agent_id("save").clicked());
    });
    let save = app.reference("id=save");
    app.change(|(rows, _)| *rows = 3);
    app.click(&save);
    assert_eq!(app.state().1, 1);
}

#[test]
fn a_callers_own_act_may_rename_its_target_but_nobody_elses() {
    let mut app = app(false, |ui, is_on| {
        *is_on ^= ui.button(if *is_on { "Stop" } else { "Start" }).clicked();
    });
    let button = app.reference("text=Start");
    app.click(&button);
    app.click(&button);
    app.change(|is_on| *is_on = true);
    let fault = app.refused("stale_ref", "ui.click", json!({ "ref": button }));
    assert_has(&fault.message, r#"was button "Start" and is now button "Stop""#);
}

#[test]
fn two_lists_with_the_same_keys_are_both_listed_and_no_ref_strays() {
    let mut app = app((vec![1, 2], Vec::new()), |ui, (open, deleted)| {
        for (list, keys) in [("open", open.clone()), ("done", vec![1, 2])] {
            for key in keys {
                row(key).show(ui, |ui| {
                    ui.label(format!("{list} {key}"));
                    deleted.extend(ui.button("Delete").clicked().then_some((list, key)));
                });
            }
        }
    });
    let buttons = app.ok("ui.find", json!({ "role": "button" }))["elements"].take();
    app.ok("ui.click", json!({ "ref": buttons[3]["ref"] }));
    app.change(|(open, _)| open.retain(|&key| key != 1));
    app.refused("stale_ref", "ui.click", json!({ "ref": buttons[0]["ref"] }));
    assert_eq!(app.state().1, [("done", 2)]);
}
