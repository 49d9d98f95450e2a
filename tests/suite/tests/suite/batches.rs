//! Several steps in one call.

use serde_json::{Value, json};
use transom::Grant;

use crate::fixture::{assert_has, notes};

fn click(id: &str) -> Value {
    json!({ "method": "ui.click", "params": { "id": id } })
}

#[test]
fn the_first_failure_stops_a_batch_and_its_detail_says_what_has_run() {
    let mut app = notes().granted(Grant::OPERATOR);
    let steps = [click("notes.pinned"), click("billing.pay"), click("notes.add")];
    let fault = app.refused("needs_grant", "ui.batch", json!({ "steps": steps }));
    assert_has(&fault.message, "step 2 of 3");
    let done = fault.detail.unwrap()["steps"].take();
    assert_eq!(
        done.as_array().unwrap().iter().map(|it| &it["ok"]).collect::<Vec<_>>(),
        [true, false]
    );
    assert_eq!(app.text("id=notes.status"), "Ready");

    app.refused("needs_grant", "ui.batch", json!({ "steps": steps, "keepGoing": true }));
    assert_eq!(app.text("id=notes.status"), "Added: Untitled");
}

#[test]
fn each_step_is_checked_against_the_tree_that_the_step_before_has_left() {
    let mut app = notes().granted(Grant::OPERATOR);
    app.refused(
        "not_actionable",
        "ui.batch",
        json!({ "steps": [click("notes.delete"), click("notes.add")] }),
    );
    app.ok("ui.batch", json!({ "steps": [click("notes.delete.confirm"), click("notes.delete"), click("notes.delete.confirm")] }));
    assert_eq!(app.text("id=notes.title"), "Reading list");
}

#[test]
fn a_batch_holds_no_batch_and_at_most_ten_thousand_steps() {
    let mut app = notes();
    app.refused(
        "bad_params",
        "ui.batch",
        json!({ "steps": [click("notes.add"), { "method": "ui.batch" }] }),
    );
    app.refused("limit", "ui.batch", json!({ "steps": vec![click("notes.add"); 10_001] }));
    app.refused(
        "limit",
        "engine.batch",
        json!({ "commands": vec![json!({ "command": "notes.add" }); 10_001] }),
    );
    assert_eq!(app.text("id=notes.status"), "Ready");
    let listed = app.ok(
        "engine.batch",
        json!({ "commands": vec![json!({ "command": "notes.list" }); 10_000] }),
    );
    assert_eq!(listed.as_array().unwrap().len(), 10_000);
}
