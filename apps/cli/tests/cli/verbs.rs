//! What each debugger verb does to the sample app.

use std::fs;

use serde_json::json;
use transom::{Builder, Grant, Logs, Tier};

use crate::fixture::{User, assert_has};

fn text_of(user: &User, id: &str) -> String {
    user.ok(&format!("get text id={id}"))
}

#[test]
fn a_ref_from_one_run_works_in_the_next() {
    let user = User::with_notes(Grant::OPERATOR);
    let found = user.result("find 'new note' --role button");
    let reference = found["elements"][0]["ref"].as_str().unwrap();
    assert_has(&user.ok("snapshot -i"), &format!("[ref={reference}] [id=notes.add]"));
    assert_has(&user.ok(&format!("click @{reference} --diff")), "Untitled");
    assert_eq!(text_of(&user, "notes.title"), "Untitled");
}

#[test]
fn snapshot_options_narrow_and_widen_the_outline() {
    let user = User::with_notes(Grant::OPERATOR);
    assert!(!user.ok("snapshot --scope id=notes.list").contains("notes.title"));
    assert_has(&user.ok("snapshot --full"), "[class=");
    assert_has(&user.ok("snapshot --max-chars 400"), "more elements left out");

    let whole = user.result("snapshot");
    assert!(whole["elements"].is_array());
    user.ok("set-value id=notes.pinned true");
    let changes = user.ok(&format!("snapshot --since {}", whole["generation"]));
    assert!(changes.contains("[checked]") && !changes.contains("notes.search"), "{changes}");
}

#[test]
fn text_is_filled_typed_and_edited_with_keys() {
    let user = User::with_notes(Grant::OPERATOR);
    user.ok("fill id=notes.title 'Buy milk'");
    user.ok("set-caret id=notes.title 4 --length 4");
    user.ok("type '牛乳 x'");
    user.ok("press Backspace Backspace Enter");
    assert_eq!(text_of(&user, "notes.status"), "Saved: Buy 牛乳");

    user.ok("focus id=notes.search");
    assert_eq!(user.ok("get focused id=notes.search"), "true");
    let version = user.result("get text id=notes.body")["version"].as_u64().unwrap();
    user.ok(&format!("fill id=notes.body one --base-version {version}"));
    user.run(&format!("fill id=notes.body two --base-version {version}"))
        .fails(1, "version_conflict");
}

#[test]
fn a_double_click_selects_a_word() {
    let user = User::with_notes(Grant::OPERATOR);
    let rect = &user.result("get rect id=notes.title")["value"];
    let [x, y] = [0, 1].map(|index| rect[index].as_f64().unwrap() + 15.0);
    assert_eq!(user.ok(&format!("hover {x},{y} --diff")), "no change");
    user.ok(&format!("dblclick {x},{y}"));
    user.ok("type Errands");
    assert_eq!(text_of(&user, "notes.title"), "Errands");
}

#[test]
fn controls_are_set_and_dragged() {
    let user = User::with_notes(Grant::OPERATOR);
    user.ok("set-value id=notes.text_size 20");
    assert_eq!(user.ok("get value id=notes.text_size"), "20");
    user.ok("drag id=notes.text_size id=notes.sync --steps 3");
    assert_eq!(user.ok("get value id=notes.text_size"), "24");
}

#[test]
fn a_list_is_scrolled_and_a_row_is_brought_back() {
    let user = User::with_notes(Grant::EVERYTHING);
    assert_eq!(user.ok("scene"), "empty\nmany");
    user.ok("scene many");
    user.ok("scroll id=notes.list down 3400");
    user.ok("wait 'listitem=Note 105'");
    user.ok("assert missing 'name=Note 1'");

    let rows = user.result("snapshot --scope id=notes.list");
    let last = rows["elements"].as_array().unwrap().last().unwrap()["ref"].as_str().unwrap();
    user.ok(&format!("assert hidden {last}"));
    user.ok(&format!("scrollintoview {last}"));
    user.ok(&format!("assert visible {last}"));
}

#[test]
fn a_modal_is_waited_for_and_covers_what_is_behind_it() {
    let user = User::with_notes(Grant::OPERATOR);
    assert_has(&user.ok("hit-test id=notes.add"), "reachable: button");
    user.ok("click id=notes.delete");
    user.ok("wait --enabled id=notes.delete.cancel");
    assert_has(&user.ok("hit-test id=notes.add"), "\ncovered by: ");
    user.ok("click id=notes.delete.confirm");
    user.ok("wait --gone id=notes.delete.cancel");
    user.ok("wait --text 'Deleted: Groceries'");
    user.run("wait --text Paid --timeout 1").fails(1, "timeout: ");
}

#[test]
fn commands_and_menus_are_listed_and_run() {
    let user = User::with_notes(Grant::OPERATOR);
    assert_has(&user.ok("commands undo"), "(disabled: there is nothing to undo)");
    assert_has(&user.ok("menu"), "File\n  New Note  (notes.add)  [Mod+N]");
    assert_eq!(user.ok(r#"exec notes.add '{"title": "Ideas"}'"#), r#"{"title":"Ideas"}"#);
    assert_eq!(user.ok("menu edit.undo"), "ok");
    assert!(!user.ok("exec notes.list").contains("Ideas"));

    user.run("exec billing.pay").fails(1, "needs_grant");
    assert_has(&user.ok("activity -n 1"), "(refused: needs_grant)");
    assert_has(&user.ok("status"), " ui.snapshot ");
}

#[test]
fn a_screenshot_is_saved_where_it_is_asked_for() {
    let user = User::with_notes(Grant::READER);
    assert_eq!(user.ok("screenshot whole.png --annotate --highlight id=billing"), "whole.png");
    assert!(fs::read(user.path("whole.png")).unwrap().starts_with(b"\x89PNG"));

    let rect = &user.result("highlight id=notes.add --ms 1")["rect"];
    let cropped = user.result("screenshot shots/add.png --target id=notes.add --pad 10");
    let margin = cropped["width"].as_f64().unwrap() - rect[2].as_f64().unwrap();
    assert!((20.0..=22.0).contains(&margin), "{cropped} for {rect}");
    assert!(user.path("shots/add.png").is_file());
}

#[test]
fn a_developer_holds_the_clock_and_reads_the_counters() {
    let user = User::with_notes(Grant::EVERYTHING);
    let paused = user.result("clock pause")["time"].as_f64().unwrap();
    assert_eq!(user.ok("clock step 250"), format!("paused at {:.3} s", paused + 0.25));
    assert_has(&user.ok("clock resume"), "running at ");
    assert_has(&user.ok("stats --reset"), "\npasses: ");
}

#[test]
fn logs_prints_what_the_app_has_logged() {
    use tracing_subscriber::prelude::*;

    let (user, logs) = (User::new(), Logs::of("sample", Tier::Open));
    user.start(Builder::new("notes").control_port(0, Grant::EVERYTHING).logs(logs.clone()));
    tracing::subscriber::with_default(tracing_subscriber::registry().with(logs), || {
        tracing::warn!(target: "sample", "disk is full");
        tracing::info!(target: "sample", "saved");
    });
    assert_eq!(user.ok("logs --level warn"), "WARN  sample: disk is full");
    assert_eq!(user.ok("logs -n 1"), "INFO  sample: saved");
}

#[test]
fn quit_closes_the_app() {
    let user = User::with_notes(Grant::OPERATOR);
    assert_eq!(user.result("quit"), json!({ "closing": true }));
    user.run("wait id=never --timeout 60000").fails(1, "app_gone");
}
