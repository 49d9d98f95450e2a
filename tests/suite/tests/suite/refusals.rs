//! What each method refuses, and that a refusal changes nothing.

use serde_json::{Value, json};
use transom::{Capability, Commands, Grant, Library, Logs, Tier, testing::Caller};
use transom_notes::Data;
use transom_protocol::{Kind, METHODS};

use crate::fixture::{app_with, assert_has, notes, notes_from, terms};

const BLIND: Grant = Grant::of(Capability::Act);
const READER: Grant = Grant::READER;
const OPERATOR: Grant = Grant::OPERATOR;

/// A caller, a call that is fine in itself, and the kind of its refusal.
fn cases() -> Vec<(Grant, &'static str, Value, &'static str)> {
    let title = || json!({ "id": "notes.title" });
    let list = || json!({ "id": "notes.list" });
    vec![
        (OPERATOR, "agent.grant", json!({ "request": ["read_protected"] }), "unsupported"),
        (BLIND, "ui.snapshot", json!({}), "needs_grant"),
        (BLIND, "ui.find", json!({}), "needs_grant"),
        (OPERATOR, "ui.get", json!({ "id": "billing.card" }), "needs_grant"),
        (Grant::PROTECTED_OPERATOR, "ui.get", json!({ "id": "billing.cvc" }), "forbidden"),
        (Grant::EVERYTHING, "ui.get", json!({ "id": "staff.note" }), "not_found"),
        (OPERATOR, "ui.wait", json!({ "text": "4242" }), "timeout"),
        (BLIND, "ui.hit_test", title(), "needs_grant"),
        (BLIND, "ui.inspect", json!({}), "needs_grant"),
        (BLIND, "ui.access", json!({}), "needs_grant"),
        (BLIND, "ui.screenshot", json!({}), "needs_grant"),
        (BLIND, "ui.highlight", title(), "needs_grant"),
        (READER, "ui.click", json!({ "id": "notes.add" }), "needs_grant"),
        (OPERATOR, "ui.click", json!({ "id": "billing.pay" }), "needs_grant"),
        (Grant::EVERYTHING, "ui.click", json!({ "id": "staff.reset" }), "not_found"),
        (OPERATOR, "ui.fill", json!({ "id": "billing.card", "text": "1" }), "needs_grant"),
        (
            Grant::PROTECTED_OPERATOR,
            "ui.type",
            json!({ "id": "account.password", "text": "1" }),
            "forbidden",
        ),
        (OPERATOR, "ui.press", json!({ "keys": "Mod+Enter" }), "needs_grant"),
        (OPERATOR, "ui.key", json!({ "key": "F5" }), "forbidden"),
        (READER, "ui.set_value", json!({ "id": "notes.pinned", "value": true }), "needs_grant"),
        (OPERATOR, "ui.set_caret", json!({ "id": "billing.card", "at": 0 }), "needs_grant"),
        (OPERATOR, "ui.focus", json!({ "id": "billing.cvc" }), "forbidden"),
        (OPERATOR, "ui.hover", json!({ "id": "billing.pay" }), "needs_grant"),
        (READER, "ui.move", json!({ "x": 400, "y": 300 }), "needs_grant"),
        (OPERATOR, "ui.drag", json!({ "from": title(), "to": "id=billing.card" }), "needs_grant"),
        (BLIND, "ui.scroll", json!({ "dy": 50 }), "needs_grant"),
        (BLIND, "ui.scroll_into_view", title(), "needs_grant"),
        (
            READER,
            "ui.batch",
            json!({ "steps": [{ "method": "ui.click", "params": { "id": "notes.add" } }] }),
            "needs_grant",
        ),
        (BLIND, "events.subscribe", json!({}), "needs_grant"),
        (BLIND, "events.poll", json!({ "subscription": 1 }), "needs_grant"),
        (READER, "events.unsubscribe", json!({ "subscription": 1 }), "bad_params"),
        (BLIND, "engine.commands", json!({}), "needs_grant"),
        (OPERATOR, "engine.execute", json!({ "command": "billing.pay" }), "needs_grant"),
        (
            READER,
            "engine.batch",
            json!({ "commands": [{ "command": "notes.add" }] }),
            "needs_grant",
        ),
        (BLIND, "ui.menu.list", json!({}), "needs_grant"),
        (OPERATOR, "ui.menu.invoke", json!({ "id": "billing.pay" }), "needs_grant"),
        (READER, "ui.set", json!({ "theme": "dark" }), "needs_grant"),
        (READER, "app.quit", json!({}), "needs_grant"),
        (OPERATOR, "app.quit", json!({ "discard": true }), "forbidden"),
        (OPERATOR, "app.stats", json!({}), "forbidden"),
        (OPERATOR, "app.logs", json!({}), "forbidden"),
        (OPERATOR, "app.clock", json!({ "pause": true }), "forbidden"),
        (OPERATOR, "ui.scene", json!({ "name": "empty" }), "forbidden"),
        (OPERATOR, "devtools.toggle", json!({}), "forbidden"),
        (OPERATOR, "devtools.state", json!({}), "forbidden"),
        (OPERATOR, "devtools.panel", json!({ "title": "Undo history" }), "forbidden"),
        (OPERATOR, "tree.describe", json!({}), "forbidden"),
        (OPERATOR, "tree.inspect", list(), "forbidden"),
        (
            OPERATOR,
            "tree.set",
            json!({ "id": "notes.list", "property": "width", "value": 9 }),
            "forbidden",
        ),
        (OPERATOR, "tree.reset", list(), "forbidden"),
        (OPERATOR, "tree.insert", json!({ "id": "notes.list", "element": "group" }), "forbidden"),
        (OPERATOR, "tree.remove", list(), "forbidden"),
        (OPERATOR, "tree.move", json!({ "id": "notes.status", "parent": list() }), "forbidden"),
        (OPERATOR, "tree.undo", json!({}), "forbidden"),
        (OPERATOR, "tree.journal", json!({}), "forbidden"),
        (OPERATOR, "tree.vocabulary", json!({}), "forbidden"),
        (BLIND, "docs.categories", json!({}), "needs_grant"),
        (BLIND, "docs.list", json!({}), "needs_grant"),
        (BLIND, "docs.read", json!({ "path": "guides/agents.md" }), "needs_grant"),
    ]
}

const WRITING_DOCS: [&str; 3] = ["docs.save", "docs.append", "docs.delete"];

#[test]
fn a_refused_call_names_its_kind_and_changes_nothing() {
    let mut app = notes_from(Data::default(), terms().logs(Logs::of("transom_notes", Tier::Open)));
    let before = app.outline();
    for (grant, method, params, kind) in cases() {
        app.act_as(&Caller::new(grant));
        let fault = app.refused(kind, method, params);
        assert!(fault.message.starts_with(&format!("{kind}: ")), "{method}: {fault}");
    }
    assert_eq!(app.granted(Grant::EVERYTHING).outline(), before);
}

#[test]
fn writing_a_page_needs_act() {
    let folder = tempfile::tempdir().unwrap();
    let terms = terms().docs(Library::new().user_folder(folder.path()));
    let mut app = app_with(terms, (), |_, ()| ()).granted(READER);
    for method in WRITING_DOCS {
        app.refused("needs_grant", method, json!({ "path": "page.md" }));
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn an_empty_grant_is_unauthorized_for_every_method() {
    let mut app = notes().granted(Grant::NOTHING);
    for method in METHODS.iter().map(|it| it.name).chain(["no.such"]) {
        assert!(app.call(method, json!({})).unwrap_err().is_unauthorized(), "{method}");
    }
}

#[test]
fn every_method_that_a_grant_can_fall_short_of_has_a_case() {
    let has_case = |name| cases().iter().any(|case| case.1 == name) || WRITING_DOCS.contains(&name);
    let open_to_all =
        |it: &&transom_protocol::Method| it.kind == Kind::Greeting || it.name == "agent.activity";
    let missing: Vec<_> =
        METHODS.iter().filter(|it| !open_to_all(it) && !has_case(it.name)).collect();
    assert!(missing.is_empty(), "{missing:?}");
}

#[test]
fn bad_input_names_the_cause_and_runs_no_frame() {
    let mut app = notes();
    app.ok("ui.wait", json!({ "for": "idle" }));
    app.ok("app.stats", json!({ "reset": true }));
    for (method, params, cause) in [
        ("ui.clik", json!({}), r#"unknown method "ui.clik"; did you mean ui.click"#),
        ("ui.click", json!({}), "missing field `target`; ui.click takes target, button?"),
        ("ui.click", json!({ "id": "notes.add", "cuont": 2 }), "unknown field `cuont`"),
        ("ui.click", json!({ "id": "notes.add", "count": "two" }), "count: invalid type"),
        ("ui.click", json!({ "id": "notes.add", "count": 4 }), "count is 1, 2 or 3"),
        ("ui.click", json!({ "target": "Save" }), "text=Save"),
        ("ui.click", json!({ "x": 1 }), "give one of ref, id"),
        ("ui.click", json!({ "ref": "e99999" }), "stale_ref: @e99999 is gone; take a new snapshot"),
        ("ui.fill", json!({ "id": "notes.title", "text": "a\nb" }), "holds one line"),
        ("ui.press", json!({ "keys": "Hyper+X" }), r#""Hyper" is not a modifier"#),
        ("ui.set_value", json!({ "id": "notes.text_size", "value": 99 }), "from 12 to 24"),
        ("ui.wait", json!({ "for": "gone" }), "with a target"),
        ("ui.wait", json!({ "text": "x", "timeout_ms": 600_001 }), "limit: "),
        ("ui.get", json!({ "id": "notes.add", "\u{1b}[2J": 1 }), r"\u{1b}[2J"),
        ("engine.execute", json!({ "command": "notes.ad" }), "did you mean notes.add"),
        (
            "engine.execute",
            json!({ "command": "notes.add", "params": { "title": 3 } }),
            "title: invalid type",
        ),
        (
            "engine.execute",
            json!({ "command": "notes.add", "params": { "name": "x" } }),
            r#"no param "name""#,
        ),
    ] {
        assert_has(&app.call(method, params).unwrap_err().message, cause);
    }
    assert_eq!(app.ok("app.stats", json!({}))["passes"], 0);
}

#[test]
fn an_app_with_only_commands_refuses_ui_methods_with_a_hint() {
    let mut app = app_with(terms().commands(Commands::new()).commands_only(), (), |_, ()| ());
    assert_has(
        &app.refused("unsupported", "ui.snapshot", json!({})).message,
        "use engine.commands",
    );
    assert!(!app.ok("app.version", json!({}))["methods"].to_string().contains("ui."));
}
