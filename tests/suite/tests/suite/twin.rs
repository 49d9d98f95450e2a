//! Two runs that differ only in what is withheld from a grant give that grant the same replies,
//! events and pixels. Every method takes part.

use serde_json::{Value, json};
use transom::{Grant, testing::Caller};
use transom_protocol::METHODS;

use crate::fixture::{App, notes_from, terms};

fn twin(card: &str, cvc: &str, password: &str, staff_note: &str) -> App {
    let data = json!({ "card": card, "cvc": cvc, "password": password, "staff_note": staff_note });
    notes_from(serde_json::from_value(data).unwrap(), terms())
}

const GATED: [&str; 8] = [
    "billing",
    "billing.card",
    "billing.summary",
    "billing.pay",
    "billing.cvc",
    "account.password",
    "staff.note",
    "staff.reset",
];

/// Every way to ask about the secrets, or to get near them.
fn probes() -> Vec<(&'static str, Value)> {
    let mut probes = vec![("events.subscribe", json!({ "capacity": 4096 }))];
    for mode in ["full", "compact", "interactive", "elements"] {
        probes.push(("ui.snapshot", json!({ mode: true })));
    }
    let words = ["4111", "123", "hunter", "Refund", "Card ending", "•"]
        .map(|it| json!(format!("text={it}")));
    let points = [90, 150, 200, 230, 330, 430].map(|y| json!({ "x": 800, "y": y }));
    for target in GATED.map(|id| json!({ "id": id })).into_iter().chain(words).chain(points) {
        for what in ["text", "name", "value", "rect", "enabled", "focused", "checked", "element"] {
            probes.push(("ui.get", json!({ "target": target, "what": what })));
        }
        for method in [
            "ui.hit_test",
            "ui.highlight",
            "ui.scroll_into_view",
            "ui.hover",
            "ui.focus",
            "ui.click",
        ] {
            probes.push((method, json!({ "target": target })));
        }
        probes.extend([
            ("ui.snapshot", json!({ "scope": target, "full": true })),
            ("ui.wait", json!({ "target": target, "timeout_ms": 10 })),
            ("ui.scroll", json!({ "target": target, "dx": 40, "diff": true })),
            ("ui.set_caret", json!({ "target": target, "at": 5 })),
            ("ui.type", json!({ "target": target, "text": "", "base_version": 7 })),
            ("ui.fill", json!({ "target": target, "text": "123", "base_version": 7 })),
            ("ui.set_value", json!({ "target": target, "value": true })),
            ("ui.drag", json!({ "from": "id=notes.title", "to": target, "steps": 1 })),
        ]);
    }
    for text in ["4111", "123", "hunter", "Refund"] {
        probes.push(("ui.find", json!({ "text": text })));
        probes.push(("ui.wait", json!({ "text": text, "timeout_ms": 10 })));
        probes.push(("docs.list", json!({ "query": text })));
    }
    probes.push(("ui.focus", json!({ "id": "notes.search" })));
    for _ in 0..12 {
        probes.push(("ui.key", json!({ "key": "Tab", "diff": true })));
        probes.push(("ui.press", json!({ "keys": "Mod+A Mod+C" })));
    }
    probes.extend([
        ("ui.focus", json!({ "id": "notes.body" })),
        ("ui.press", json!({ "keys": "Mod+V", "diff": true })),
        ("ui.move", json!({ "x": 800, "y": 150 })),
        ("ui.batch", json!({ "keepGoing": true, "steps": [{ "method": "ui.get", "params": { "id": "billing.card" } }] })),
        ("ui.click", json!({ "target": "menuitem=Account", "diff": true })),
        ("ui.screenshot", json!({ "annotate": true })),
        ("ui.screenshot", json!({ "id": "billing.card", "pad": 30 })),
        ("ui.snapshot", json!({ "since": 1 })),
        ("engine.execute", json!({ "command": "billing.pay" })),
        ("engine.batch", json!({ "commands": [{ "command": "notes.list" }] })),
        ("ui.menu.invoke", json!({ "id": "billing.pay" })),
        ("events.poll", json!({ "subscription": 1, "timeout_ms": 0, "max": 4096 })),
        ("events.unsubscribe", json!({ "subscription": 1 })),
        ("docs.read", json!({ "path": "guides/agents.md" })),
    ]);
    let rest: Vec<_> =
        METHODS.iter().filter(|it| probes.iter().all(|probe| probe.0 != it.name)).collect();
    probes.extend(rest.iter().filter(|it| it.name != "app.quit").map(|it| (it.name, json!({}))));
    probes.push(("app.quit", json!({})));
    probes
}

/// The probes that the two answer differently. A caller with every capability keeps changing the
/// second one's secrets, so that changes have to stay withheld too.
fn differences(grant: Grant, mut twins: [App; 2], moving: &str) -> Vec<String> {
    let (caller, insider) = (Caller::new(grant), Caller::new(Grant::EVERYTHING));
    let mut differences = Vec::new();
    for (number, (method, params)) in probes().into_iter().enumerate() {
        if number % 100 == 50 {
            let [one, other] = &mut twins;
            let same =
                one.act_as(&insider).call("ui.get", json!({ "id": moving })).unwrap()["value"]
                    .take();
            other.act_as(&insider).call("ui.get", json!({ "id": moving })).unwrap();
            for (app, text) in [(one, same), (other, json!(number.to_string()))] {
                app.ok("ui.fill", json!({ "id": moving, "text": text }));
            }
        }
        let [one, other] =
            twins.each_mut().map(|app| app.act_as(&caller).call(method, params.clone()));
        if one != other {
            differences.push(format!("{method} {params}"));
        }
    }
    differences
}

fn all_secrets_differ() -> [App; 2] {
    [
        twin("4111 1111 1111 1111", "123", "hunter2", "Refund"),
        twin("", "98765", &"long ".repeat(40), &"x".repeat(300)),
    ]
}

#[test]
fn a_reader_cannot_tell_twins_apart() {
    assert_eq!(differences(Grant::READER, all_secrets_differ(), "billing.card"), [""; 0]);
}

#[test]
fn an_operator_cannot_tell_twins_apart() {
    assert_eq!(differences(Grant::OPERATOR, all_secrets_differ(), "billing.card"), [""; 0]);
}

#[test]
fn a_protected_operator_cannot_tell_twins_with_one_card_apart() {
    let twins = [twin("4111", "123", "hunter2", "Refund"), twin("4111", "", "", "")];
    assert_eq!(differences(Grant::PROTECTED_OPERATOR, twins, "billing.cvc"), [""; 0]);
}

#[test]
fn the_probes_do_tell_twins_apart_for_a_grant_that_may_see_the_difference() {
    let told =
        differences(Grant::PROTECTED_READER, all_secrets_differ(), "billing.card").join("\n");
    for method in [
        "ui.snapshot",
        "ui.get",
        "ui.find",
        "ui.wait",
        "ui.screenshot",
        "events.poll",
        "ui.inspect",
    ] {
        crate::fixture::assert_has(&told, method);
    }
}
