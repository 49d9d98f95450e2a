//! The command registry.

use egui::{Key, Modifiers};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use transom::{AgentExt, Command, Commands, Failure, Grant, Needs, NoParams, Tier};

use crate::fixture::{App, app_with, assert_has, assert_lacks, notes, terms};

const ACT: Needs = Needs::to_act(Tier::Open);

#[derive(Deserialize, JsonSchema)]
struct By {
    by: i64,
}

fn counter() -> App<i64> {
    let add = |count: &mut i64, By { by }| {
        *count += by;
        Ok(*count)
    };
    let secret = Needs::to_act(Tier::Open).returning(Tier::Protected);
    let fail = |_: &mut i64, NoParams {}| Err::<(), Failure>("the pin 1234 is wrong".into());
    let commands = Commands::new()
        .command(Command::new("add", "Add", ACT, add))
        .command(
            Command::new("top", "Top", ACT, |count: &mut i64, NoParams {}| {
                Ok(std::mem::replace(count, 99))
            })
            .shortcut("G G / Mod+Home"),
        )
        .command(Command::new("fail", "Fail", ACT, fail))
        .command(Command::new("fail.secretly", "Fail secretly", secret, fail))
        .command(
            Command::new("peek", "Peek", secret, |count: &mut i64, NoParams {}| Ok(*count))
                .enabled_if(|count| *count >= 0, "it is overdrawn"),
        )
        .command(Command::new(
            "crash",
            "Crash",
            ACT,
            |_: &mut i64, NoParams {}| -> Result<(), Failure> { panic!("a bug") },
        ))
        .method("count.add", ACT, add);
    app_with(terms().commands(commands), 0, |ui, _| {
        drop(ui.text_edit_singleline(&mut String::new()));
    })
}

#[test]
fn execute_batch_menu_item_button_and_shortcut_all_pass_one_check() {
    for (grant, status) in [(Grant::OPERATOR, "Ready"), (Grant::PROTECTED_OPERATOR, "Paid")] {
        for (method, params) in [
            ("engine.execute", json!({ "command": "billing.pay" })),
            ("engine.batch", json!({ "commands": [{ "command": "billing.pay" }] })),
            ("ui.menu.invoke", json!({ "id": "billing.pay" })),
            ("ui.press", json!({ "keys": "Mod+Enter" })),
            ("ui.click", json!({ "id": "menu.billing.pay" })),
            ("ui.click", json!({ "id": "billing.pay" })),
        ] {
            let mut app = notes().granted(grant);
            if params["id"] == "menu.billing.pay" {
                app.click("menuitem=Account");
            }
            let kind = app.call(method, params).err().map(|fault| fault.kind().unwrap().to_owned());
            assert_eq!(kind.as_deref(), (status == "Ready").then_some("needs_grant"), "{method}");
            assert_eq!(app.text("id=notes.status"), status, "{method}");
        }
    }
}

#[test]
fn errors_have_the_protocols_details() {
    let mut app = counter().granted(Grant::EVERYTHING);
    app.change(|count| *count = -1);
    for (command, detail) in [
        ("ad", json!({ "kind": "unknown", "id": "ad", "suggestions": ["add"] })),
        ("peek", json!({ "kind": "disabled", "id": "peek", "reason": "it is overdrawn" })),
        (
            "add",
            json!({ "kind": "bad_params", "id": "add", "msg": "missing field `by`; it takes by" }),
        ),
        ("fail", json!({ "kind": "failed", "id": "fail", "msg": "the pin 1234 is wrong" })),
        ("crash", json!({ "kind": "panicked", "id": "crash" })),
    ] {
        assert_eq!(
            app.call("engine.execute", json!({ "command": command })).unwrap_err().detail,
            Some(detail)
        );
    }
    assert_eq!(
        app.ok(
            "engine.execute",
            json!({ "command": "add", "params": { "by": 3.0, "other": null } })
        ),
        2
    );
}

#[test]
fn what_a_command_returns_is_withheld_by_its_tier() {
    let mut app = counter();
    assert_eq!(
        app.ok("engine.execute", json!({ "command": "peek" })),
        json!({ "withheld": "protected" })
    );
    assert_lacks(
        &format!(
            "{:?}",
            app.refused("failed", "engine.execute", json!({ "command": "fail.secretly" }))
        ),
        "1234",
    );
    app.change(|count| *count = -1);
    assert_eq!(app.ok("engine.commands", json!({ "query": "peek" }))[0]["enabled"], true);
}

#[test]
fn a_failed_batch_lists_its_steps() {
    let mut app = counter();
    let add = json!({ "command": "add", "params": { "by": 1 } });
    let commands = json!([add, { "command": "fail" }, add]);
    let steps = app
        .refused("failed", "engine.batch", json!({ "commands": commands }))
        .detail
        .unwrap()["steps"]
        .take();
    assert_eq!(steps[0], json!({ "command": "add", "ok": true, "result": 1 }));
    assert_eq!(
        (&steps[1]["ok"], &steps[1]["detail"]["kind"], &steps[2]),
        (&json!(false), &json!("failed"), &json!(null))
    );
    app.refused("failed", "engine.batch", json!({ "commands": commands, "keepGoing": true }));
    assert_eq!(*app.state(), 3);
}

#[test]
fn an_apps_own_method_is_listed_checked_and_run() {
    let mut app = counter();
    assert_has(&app.ok("app.version", json!({}))["methods"].to_string(), "count.add");
    assert_eq!(app.ok("count.add", json!({ "by": 5 })), 5);
    app.granted(Grant::READER).refused("needs_grant", "count.add", json!({ "by": 5 }));
}

#[test]
fn a_sequence_runs_its_command_for_the_person_and_for_an_agent_but_not_inside_text() {
    let mut app = counter();
    app.person_presses(Modifiers::NONE, Key::G);
    app.person_presses(Modifiers::NONE, Key::G);
    assert_eq!(std::mem::take(&mut *app.state()), 99);
    app.press("G G");
    assert_eq!(std::mem::take(&mut *app.state()), 99);
    app.press("Tab G G");
    app.person_presses(Modifiers::NONE, Key::G);
    app.person_presses(Modifiers::NONE, Key::G);
    assert_eq!(*app.state(), 0);
    app.person_presses(Modifiers::COMMAND, Key::Home);
    assert_eq!(*app.state(), 99);
}

#[test]
fn a_wrong_declaration_is_an_error_at_the_start() {
    let bare = |id| Command::new(id, "", ACT, |(): &mut (), NoParams {}| Ok(()));
    for (commands, cause) in [
        (Commands::new().command(bare("a")).command(bare("a")), "taken"),
        (Commands::new().command(bare("a b")), "letters"),
        (Commands::new().command(bare("a").shortcut("Mod+Nope")), "not a key"),
        (
            Commands::new()
                .command(bare("a").shortcut("Mod+K"))
                .command(bare("b").shortcut("cmd+k")),
            "another command",
        ),
        (
            Commands::new()
                .command(Command::new("a", "", ACT, |(): &mut (), By { by }| Ok(by)).menu("File")),
            "optional",
        ),
        (Commands::new().method("ui.click", ACT, |(): &mut (), NoParams {}| Ok(())), "protocol"),
        (Commands::new().scene("a", |()| ()).scene("a", |()| ()), "another scene"),
    ] {
        assert_has(
            &terms().commands(commands).start(&egui::Context::default()).unwrap_err().to_string(),
            cause,
        );
    }
}

#[test]
fn a_button_whose_command_is_misspelt_is_refused() {
    let mut app = crate::fixture::app(0, |ui, clicks| {
        *clicks += i32::from(ui.button("Pay").agent_command("biling.pay").clicked());
    });
    let at = app.center("text=Pay");
    for target in [json!("text=Pay"), json!({ "x": at.x, "y": at.y })] {
        let fault = app.refused("not_actionable", "ui.click", json!({ "target": target }));
        assert_has(&fault.message, r#""biling.pay", which the app has not declared"#);
    }
    app.refused("not_actionable", "ui.press", json!({ "keys": "Tab Enter" }));
    assert_eq!(*app.state(), 0);
}
