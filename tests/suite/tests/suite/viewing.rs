//! Viewing the app as another grant, and what `ui.access` says of it.

use egui::TextEdit;
use serde_json::{Value, json};
use transom::{AgentExt, Capability, Commands, Grant, Needs, NoParams, Tier, mark};

use crate::fixture::{App, app, app_with, assert_has, assert_lacks, notes, terms};

fn element(access: &Value, id: &str) -> Value {
    access["elements"].as_array().unwrap().iter().find(|it| it["id"] == id).unwrap().clone()
}

fn named(access: &Value, list: &str, name: &str) -> Value {
    access[list].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap().clone()
}

#[test]
fn a_snapshot_and_a_screenshot_as_a_grant_are_exactly_that_grants_own() {
    for grant in [Grant::READER, Grant::OPERATOR, Grant::PROTECTED_READER, Grant::EVERYTHING] {
        for (method, flag) in [("ui.snapshot", "full"), ("ui.screenshot", "annotate")] {
            let own = notes().granted(grant).ok(method, json!({ flag: true }));
            let viewed = notes().ok(method, json!({ flag: true, "as": grant }));
            assert!(own == viewed, "{method} as {grant}");
        }
    }
}

#[test]
fn viewing_as_a_wider_grant_shows_no_more_than_ones_own() {
    for method in ["ui.snapshot", "ui.screenshot", "ui.access"] {
        let own = notes().granted(Grant::READER).ok(method, json!({}));
        let viewed = notes().granted(Grant::READER).ok(method, json!({ "as": Grant::EVERYTHING }));
        assert!(own == viewed, "{method}");
    }
}

#[test]
fn viewing_as_a_grant_that_cannot_read_gets_its_refusal() {
    let mut app = notes();
    for method in ["ui.snapshot", "ui.screenshot"] {
        app.refused("needs_grant", method, json!({ "as": "act" }));
        app.refused("needs_grant", method, json!({ "as": "nothing" }));
        assert_has(&app.refused("bad_params", method, json!({ "as": "root" })).message, "operator");
    }
}

#[test]
fn viewing_leaves_what_the_caller_last_saw_as_it_was() {
    let mut app = app(("first".to_owned(), "Alice"), |ui, (text, name)| {
        ui.text_edit_singleline(text).agent_id("field");
        _ = ui.button(*name);
    });
    let generation = app.ok("ui.snapshot", json!({}))["generation"].take();
    let button = app.reference("button=Alice");
    app.change(|state| *state = ("second".to_owned(), "Bob"));
    for _ in 0..30 {
        assert_has(&app.ok("ui.snapshot", json!({ "as": "operator" })).to_string(), "second");
    }
    app.ok("ui.screenshot", json!({ "as": "operator", "annotate": true }));
    app.ok("ui.access", json!({}));

    app.refused("stale_ref", "ui.click", json!({ "ref": button }));
    app.refused("version_conflict", "ui.fill", json!({ "id": "field", "text": "third" }));
    assert_eq!(app.ok("ui.snapshot", json!({ "since": generation }))["since"], generation);
}

#[test]
fn access_names_the_mark_that_stands_in_the_way() {
    let access = notes().ok("ui.access", json!({ "as": "operator" }));
    for (id, tier, read, cause, bearer) in [
        ("billing.card", "protected", false, "protected", "billing"),
        ("billing.cvc", "private", false, "private", "billing.cvc"),
        ("account.password", "private", false, "password", "account.password"),
        ("account.agents", "open", true, "observe_only", "account.agents"),
    ] {
        let it = element(&access, id);
        assert_eq!(
            (&it["tier"], &it["read"], &it["act"]),
            (&json!(tier), &json!(read), &json!(false))
        );
        assert_eq!(it["why_not_act"]["cause"], cause, "{id}");
        assert_eq!(it["why_not_act"]["mark"], element(&access, bearer)["ref"], "{id}");
    }
    let why = &element(&access, "billing.card")["why_not_read"];
    assert_eq!(
        why["text"],
        r#"group "Billing" is marked Protected; the grant lacks read_protected"#
    );

    let all = access["elements"].as_array().unwrap();
    assert_eq!(
        all.iter().find(|it| it["name"] == "Card number" && it["id"].is_null()).unwrap()["listed"],
        false
    );
    assert_lacks(&access.to_string(), "staff");
}

#[test]
fn access_agrees_with_what_each_grant_really_gets() {
    let is_let =
        |app: &mut App, method, target: &Value| app.call(method, json!({ "ref": target })).is_ok();
    let blind = Grant::to_act(Tier::Protected);
    for grant in
        [Grant::READER, Grant::OPERATOR, blind, Grant::PROTECTED_OPERATOR, Grant::EVERYTHING]
    {
        let mut app = notes();
        let access = app.ok("ui.access", json!({ "as": grant }));
        let mut app = app.granted(grant);
        for it in access["elements"].as_array().unwrap() {
            assert_eq!(it["read"], is_let(&mut app, "ui.get", &it["ref"]), "{grant}: {it}");
            if it["interactive"] == true {
                assert_eq!(it["act"], is_let(&mut app, "ui.hover", &it["ref"]), "{grant}: {it}");
            }
        }
    }
}

#[test]
fn access_does_not_tell_how_a_withheld_field_shows_its_text() {
    let [hidden, shown] = [true, false].map(|is_password| {
        let mut app = app(String::new(), move |ui, text| {
            mark("pin")
                .private()
                .width(80.0)
                .add(ui, TextEdit::singleline(text).password(is_password));
        });
        app.ok("ui.access", json!({ "as": "reader" }))
    });
    assert_eq!(hidden, shown);
}

#[test]
fn access_lists_the_commands_and_methods_that_a_grant_can_use() {
    let wipe = Needs::to_act(Tier::Open).with(Capability::EditTree);
    let commands = Commands::new()
        .command(transom::Command::new("wipe", "Wipe", wipe, |(): &mut (), NoParams {}| Ok(())))
        .method(
            "bank.total",
            Needs::to_act(Tier::Open).returning(Tier::Protected),
            |(), NoParams {}| Ok(1),
        );
    let app = app_with(terms().commands(commands), (), |ui, ()| {
        ui.button("Wipe").agent_id("wipe").agent_command("wipe");
    });
    let access = app.granted(Grant::EVERYTHING).ok("ui.access", json!({ "as": "operator" }));

    let command = named(&access, "commands", "wipe");
    assert_eq!((&command["run"], &command["missing"]), (&json!(false), &json!(["edit_tree"])));
    assert_eq!(element(&access, "wipe")["why_not_act"]["cause"], "command");
    let method = named(&access, "custom_methods", "bank.total");
    assert_eq!((&method["run"], &method["read"]), (&json!(true), &json!(false)));
    assert_eq!(named(&access, "methods", "ui.click")["run"], true);
    assert_eq!(named(&access, "methods", "app.stats")["run"], false);
}
