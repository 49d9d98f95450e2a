//! Text goes in and comes out exactly, and nobody's is overwritten unseen.

use egui::Event;
use serde_json::json;
use transom::{Grant, testing::Caller};

use crate::fixture::{App, app, assert_has, notes};

#[test]
fn any_script_typed_mid_string_reads_back_exactly() {
    let mut app = notes();
    for text in [
        "日本語のメモ",
        "👩‍👩‍👧‍👦🏳️‍🌈",
        "e\u{301}a\u{308}\u{323}",
        "שלום עולם",
        "مرحبا بالعالم",
        "\u{202e}x\t",
    ] {
        for field in ["id=notes.title", "id=notes.body"] {
            app.fill(field, "前é👍🏽後");
            app.ok("ui.set_caret", json!({ "target": field, "at": 2 }));
            app.ok("ui.type", json!({ "text": text }));
            app.ok("ui.type", json!({ "text": "|" }));
            assert_eq!(app.text(field), format!("前é{text}|👍🏽後"));
        }
    }
}

#[test]
fn a_write_over_the_persons_newer_text_is_refused_and_shows_it() {
    let mut app = notes().granted(Grant::OPERATOR);
    app.outline();
    let at = app.center("id=notes.title");
    app.person_clicks(at);
    app.person([Event::Text("!".into())]);

    let fault =
        app.refused("version_conflict", "ui.fill", json!({ "id": "notes.title", "text": "Mine" }));
    let detail = fault.detail.unwrap();
    assert_eq!(
        (&detail["text"], app.text("id=notes.title")),
        (&json!("Groceries!"), "Groceries!".to_owned())
    );
    app.ok(
        "ui.fill",
        json!({ "id": "notes.title", "text": "Mine", "base_version": detail["version"] }),
    );
    assert_eq!(app.text("id=notes.title"), "Mine");
}

#[test]
fn a_callers_own_acts_move_its_base_on_but_anothers_do_not() {
    let (mut app, one, other) =
        (notes(), Caller::new(Grant::OPERATOR), Caller::new(Grant::OPERATOR));
    app.act_as(&one);
    app.outline();
    app.click("id=notes.add");
    app.fill("id=notes.title", "First");
    app.act_as(&other);
    app.fill("id=notes.title", "Second");
    app.act_as(&one);
    app.refused("version_conflict", "ui.type", json!({ "id": "notes.title", "text": "!" }));
}

#[test]
fn each_caller_has_a_clipboard_of_its_own() {
    let mut app = notes().granted(Grant::OPERATOR);
    app.ok("ui.focus", json!({ "id": "notes.title" }));
    app.press("Mod+A Mod+X Mod+V Mod+V");
    assert_eq!(app.text("id=notes.title"), "GroceriesGroceries");
    let fault = app.granted(Grant::OPERATOR).refused(
        "not_actionable",
        "ui.press",
        json!({ "keys": "Mod+V" }),
    );
    assert_has(&fault.message, "clipboard is empty");
}

#[test]
fn tabbing_into_a_private_field_does_not_allow_typing() {
    let mut app = notes().granted(Grant::PROTECTED_OPERATOR);
    app.ok("ui.focus", json!({ "id": "billing.card" }));
    app.refused("forbidden", "ui.press", json!({ "keys": "Tab Backspace" }));
    app.refused("forbidden", "ui.type", json!({ "text": "0" }));
    assert_eq!(app.granted(Grant::EVERYTHING).text("id=billing.cvc"), "737");
}

#[test]
fn a_field_that_keeps_its_text_is_not_reported_as_filled() {
    let mut app = app((), |ui, ()| {
        drop(ui.add(egui::TextEdit::singleline(&mut String::from("fixed")).hint_text("Code")));
    });
    app.refused("not_actionable", "ui.fill", json!({ "target": "text=Code", "text": "other" }));
}

#[test]
fn a_password_can_be_replaced_by_one_as_long() {
    let mut app = app(String::from("old"), |ui, password| {
        transom::mark("password").add(ui, egui::TextEdit::singleline(password).password(true));
    })
    .granted(Grant::EVERYTHING);
    app.fill("id=password", "néw");
    assert_eq!(*app.state(), "néw");
}

/// A field of five characters at most.
fn short_field(is_password: bool) -> App<(String, bool)> {
    let draw = move |ui: &mut egui::Ui, (text, was_submitted): &mut (String, bool)| {
        let field = egui::TextEdit::singleline(text).char_limit(5).password(is_password);
        transom::mark("code").add(ui, field);
        *was_submitted |= ui.input(|input| input.key_pressed(egui::Key::Enter));
    };
    app(Default::default(), draw).granted(Grant::EVERYTHING)
}

#[test]
fn a_fill_that_the_field_cuts_short_says_how_much_it_took_and_does_not_submit() {
    for (method, params) in [
        ("ui.fill", json!({ "id": "code", "text": "héllo world", "submit": true })),
        ("ui.set_value", json!({ "id": "code", "value": "héllo world" })),
    ] {
        for mut app in [false, true].map(short_field) {
            let fault = app.refused("not_actionable", method, params.clone());
            assert_has(&fault.message, "took only 5 of the 11 characters");
            assert_eq!(*app.state(), ("héllo".to_owned(), false));
        }
    }
}

#[test]
fn typing_that_the_field_cuts_short_says_how_much_it_took_wherever_the_caret_is() {
    for mut app in [false, true].map(short_field) {
        for (at, length, text, outcome, cause) in [
            (3, 0, "xyz", "aébxy", Some("took only 2 of the 3")),
            (1, 1, "wxyz", "awxyb", Some("took only 3 of the 4")),
            (0, 3, "aéb", "aéb", None),
            (0, 0, "aé", "aéaéb", None),
        ] {
            app.fill("id=code", "aéb");
            app.ok("ui.set_caret", json!({ "id": "code", "at": at, "length": length }));
            match (app.call("ui.type", json!({ "text": text })), cause) {
                (Err(fault), Some(cause)) => assert_has(&fault.message, cause),
                (reply, _) => assert_eq!((reply, cause), (Ok(json!({})), None)),
            }
            assert_eq!(app.state().0, outcome);
        }
        let fault = app.refused("not_actionable", "ui.type", json!({ "text": "a" }));
        assert_has(&fault.message, "it is full");
    }
}

#[test]
fn a_field_that_only_reformats_its_text_has_taken_it() {
    let mut app = app(String::new(), |ui, text| {
        transom::mark("field").add(ui, egui::TextEdit::singleline(text));
        *text = text.parse().map_or_else(|_| text.trim().to_uppercase(), |it: f64| it.to_string());
    });
    for (given, shown) in [("1.50", "1.5"), ("OK  ", "OK"), ("fine", "FINE")] {
        app.fill("id=field", given);
        assert_eq!(*app.state(), shown);
    }
}

#[test]
fn a_caller_that_may_not_read_a_field_is_not_told_that_it_is_full() {
    let mut app = short_field(true);
    app.fill("id=code", "12345");
    let mut app = app.granted(Grant::OPERATOR.with(transom::Capability::ActPrivate));
    app.ok("ui.type", json!({ "id": "code", "text": "6" }));
    assert_eq!(app.state().0, "12345");
}

#[test]
fn setting_a_fields_value_takes_a_base_version() {
    let mut app = notes();
    let base = app.ok("ui.get", json!({ "id": "notes.title" }))["version"].take();
    let set = |text| json!({ "id": "notes.title", "value": text, "base_version": base });
    app.ok("ui.set_value", set("First"));
    app.refused("version_conflict", "ui.set_value", set("Second"));
    assert_eq!(app.text("id=notes.title"), "First");
}
