//! Sharing the interface with a person.

use std::time::Duration;

use egui::{Event, Key, Modifiers};
use serde_json::json;
use transom::Grant;

use crate::fixture::{notes, pointer_button};

#[test]
fn no_keystroke_crosses_over_while_both_type() {
    let mut app = notes().granted(Grant::OPERATOR);
    let at = app.center("id=notes.title");
    app.person_clicks(at);
    app.person([Event::Text(" a".into())]);
    app.fill("id=notes.body", "one");
    app.person([Event::Text("b".into())]);
    app.ok("ui.type", json!({ "text": " two" }));
    app.person_presses(Modifiers::NONE, Key::ArrowLeft);
    app.press("Backspace Enter x");
    app.person([Event::Text("c".into())]);
    app.click("id=notes.pinned");
    app.person([Event::Text("d".into())]);
    assert_eq!(
        [app.text("id=notes.title"), app.text("id=notes.body")],
        ["Groceries acdb", "one tw\nx"]
    );
}

#[test]
fn an_untargeted_key_does_not_go_to_the_field_that_the_person_is_typing_in() {
    let mut app = notes().granted(Grant::OPERATOR);
    let at = app.center("id=notes.title");
    app.person_clicks(at);
    app.person([Event::Text("!".into())]);
    app.refused("not_actionable", "ui.type", json!({ "text": "x" }));
    app.press("Backspace");
    app.person([Event::Text("?".into())]);
    assert_eq!(app.text("id=notes.title"), "Groceries!?");
}

#[test]
fn input_waits_while_the_person_holds_a_button_and_never_runs_after_its_timeout() {
    let mut app = notes().granted(Grant::OPERATOR);
    let pos = app.center("id=notes.body");
    let button = |pressed| pointer_button(pos, pressed);
    app.person([Event::PointerMoved(pos), button(true)]);
    let fault = app.refused("timeout", "ui.click", json!({ "id": "notes.add" }));
    assert_eq!(fault.detail.unwrap()["outcome"], "not_run");
    app.person([button(false)]);
    app.pass(Duration::from_secs(1));
    assert_eq!(app.text("id=notes.status"), "Ready");
}

#[test]
fn the_samples_autofill_runs_only_once_the_person_agrees() {
    let mut app = notes();
    let at = app.center("id=billing.pay");
    app.click("id=billing.autofill");
    app.refused("not_found", "ui.click", json!({ "x": at.x, "y": at.y }));
    assert_eq!(app.text("id=billing.summary"), "Card ending 4242");
    app.person_clicks(at);
    assert_eq!(app.text("id=billing.summary"), "Card ending 4444");
}
