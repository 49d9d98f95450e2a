//! What each verb sends, and what it makes of the answer.

use serde_json::{Value, json};
use transom_core::{Grant, is_invisible_control};
use transom_protocol::Fault;
use transom_script::{Script, reply_line};

use crate::fixture::Bench;

#[tokio::test(start_paused = true)]
async fn arguments_become_the_params_that_the_protocol_names() {
    let e1 = json!({ "ref": "e1" });
    for (line, method, params) in [
        (
            "click 'button=New Note' --button RIGHT --count 3 --mods Shift+Mod --diff",
            "ui.click",
            json!({
                "target": { "text": "New Note", "role": "button" },
                "button": "secondary", "count": 3, "modifiers": "Shift+Mod", "diff": true,
            }),
        ),
        ("dblclick @e1", "ui.click", json!({ "target": e1, "count": 2 })),
        ("hover 120,40", "ui.hover", json!({ "target": { "x": 120.0, "y": 40.0 } })),
        (
            "fill e1 '- milk' --submit --base-version 4",
            "ui.fill",
            json!({ "target": e1, "text": "- milk", "submit": true, "base_version": 4 }),
        ),
        ("type -- --diff", "ui.type", json!({ "text": "--diff" })),
        ("press 'Tab Tab' Mod++", "ui.press", json!({ "keys": "Tab Tab Mod++" })),
        ("set-value e1 -3", "ui.set_value", json!({ "target": e1, "value": "-3" })),
        (
            "set-caret e1 2 --length 3",
            "ui.set_caret",
            json!({ "target": e1, "at": 2, "length": 3 }),
        ),
        ("scroll", "ui.scroll", json!({ "dx": 0.0, "dy": 100.0 })),
        ("scroll up 20", "ui.scroll", json!({ "dx": 0.0, "dy": -20.0 })),
        ("scroll e1 left", "ui.scroll", json!({ "target": e1, "dx": -100.0, "dy": 0.0 })),
        ("scroll e1 --dy -3", "ui.scroll", json!({ "target": e1, "dx": 0.0, "dy": -3.0 })),
        ("drag e1 e1 --steps 2", "ui.drag", json!({ "from": e1, "to": e1, "steps": 2 })),
        (
            "wait e1 --timeout 9",
            "ui.wait",
            json!({ "for": "element", "target": e1, "timeout_ms": 9 }),
        ),
        // The other spellings that `ashlar-debug` takes.
        (
            "wait --ref e1 -t 9",
            "ui.wait",
            json!({ "for": "element", "target": e1, "timeout_ms": 9 }),
        ),
        ("key Tab", "ui.press", json!({ "keys": "Tab" })),
        (
            "click '#save' --modifiers Shift",
            "ui.click",
            json!({ "target": { "id": "save" }, "modifiers": "Shift" }),
        ),
        ("hover role:row=Milk", "ui.hover", json!({ "target": { "text": "Milk", "role": "row" } })),
        ("wait --gone e1", "ui.wait", json!({ "for": "gone", "target": e1 })),
        ("wait --enabled e1", "ui.wait", json!({ "for": "enabled", "target": e1 })),
        ("wait --text Saved", "ui.wait", json!({ "for": "text", "text": "Saved" })),
        ("wait --idle", "ui.wait", json!({ "for": "idle" })),
        (
            "exec add '{\"n\": 1}'",
            "engine.execute",
            json!({ "command": "add", "params": { "n": 1 } }),
        ),
        ("call own.method '{\"n\": null}'", "own.method", json!({ "n": null })),
        ("menu edit.undo", "ui.menu.invoke", json!({ "id": "edit.undo" })),
        ("logs -n 3 --level WARN", "app.logs", json!({ "limit": 3, "level": "warn" })),
        ("clock step 16", "app.clock", json!({ "step_ms": 16.0 })),
        ("scene empty", "ui.scene", json!({ "name": "empty" })),
        ("grant reader act", "agent.grant", json!({ "request": ["read", "act"] })),
        ("devtools close", "devtools.toggle", json!({ "open": false })),
        ("quit --discard", "app.quit", json!({ "discard": true })),
    ] {
        let bench = Bench::answering(Err(Fault::new("recorded")));
        bench.run(line).await.unwrap_err();
        assert_eq!(bench.take_calls().first(), Some(&json!([method, params])), "{line}");
    }
}

#[tokio::test(start_paused = true)]
async fn pauses_pass_on_the_drivers_clock() {
    let bench = Bench::granting(Grant::READER);
    let failure = bench.run("sleep 60000\nwait 30000\nwait id=never --timeout 10000").await;
    assert_eq!(failure.unwrap_err().fault().kind(), Some("timeout"));
    assert_eq!(bench.clock.now().as_secs(), 100);
}

#[tokio::test(start_paused = true)]
async fn a_snapshot_gives_the_generation_that_since_takes() {
    let texts =
        Bench::granting(Grant::READER).run("snapshot -d 0\nsnapshot --since 1").await.unwrap();
    assert!(texts[0].starts_with("# generation 1\n- group \"Form\""), "{}", texts[0]);
    assert!(texts[1].starts_with("# generation 2, changes since 1"), "{}", texts[1]);
}

#[tokio::test(start_paused = true)]
async fn find_says_what_is_withheld_and_what_it_left_out() {
    let texts = Bench::granting(Grant::READER).run("find card\nfind row --limit 1").await.unwrap();
    assert!(texts[0].ends_with("[id=card] [withheld]"), "{}", texts[0]);
    assert!(texts[1].ends_with("\n… 600 more; raise --limit"), "{}", texts[1]);
}

#[tokio::test(start_paused = true)]
async fn text_from_the_app_is_escaped_for_people_and_exact_for_programs() {
    let bench = Bench::granting(Grant::READER);
    let script = Script::parse("test.ui", "get text id=hostile").unwrap();
    let mut outputs = Vec::new();
    script.run_with(&bench.driver, |step| outputs.push(step.output)).await.unwrap();

    assert_eq!(outputs[0].text(), "a\\u{1b}[2J\\u{202e}\\r\nb");
    let line = reply_line(Ok(outputs[0].json()));
    assert!(!line.contains(is_invisible_control), "{line:?}");
    let exact: Value = serde_json::from_str(&line).unwrap();
    assert_eq!(exact["result"]["value"], "a\u{1b}[2J\u{202e}\r\nb");
}

#[tokio::test(start_paused = true)]
async fn a_log_message_cannot_forge_a_line() {
    let line =
        json!({ "unix": 0, "level": "info", "target": "app", "message": "hi\nERROR app: forged" });
    let texts = Bench::answering(Ok(json!({ "lines": [line] }))).run("logs").await.unwrap();
    assert_eq!(texts, [r"INFO  app: hi\nERROR app: forged"]);
}

#[tokio::test(start_paused = true)]
async fn quit_fails_if_the_app_stays_open() {
    let failure = Bench::answering(Ok(json!({ "closing": false }))).run("quit").await.unwrap_err();
    assert!(failure.fault().message.contains("--discard"), "{failure}");
}

#[tokio::test(start_paused = true)]
async fn with_one_app_a_script_that_would_open_another_runs_no_step() {
    let bench = Bench::granting(Grant::READER);
    let failure = bench.run("status\nopen ./app --no-raise -- --headless").await.unwrap_err();
    assert_eq!((failure.line(), failure.fault().kind()), (Some(2), Some("unsupported")));
    assert!(bench.take_calls().is_empty());
}

#[tokio::test(start_paused = true)]
async fn version_is_transoms_own_and_asks_no_app() {
    let bench = Bench::granting(Grant::READER);
    assert_eq!(
        bench.run("version").await.unwrap(),
        [concat!("transom ", env!("CARGO_PKG_VERSION"))]
    );
    assert!(bench.take_calls().is_empty());
}

#[tokio::test(start_paused = true)]
async fn params_that_are_no_object_are_refused_and_not_dropped() {
    let bench = Bench::granting(Grant::READER);
    let fault = bench.driver.ask::<Value>("ui.snapshot", json!(["id=save"])).await.unwrap_err();
    assert_eq!(fault.kind(), Some("bad_params"));
}

#[tokio::test(start_paused = true)]
async fn a_run_can_move_to_another_thread() {
    let bench = Bench::granting(Grant::READER);
    let (script, driver) = (Script::parse("test.ui", "status").unwrap(), bench.driver.clone());
    tokio::spawn(async move { script.run(&driver).await }).await.unwrap().unwrap();
    assert_eq!(bench.take_calls().len(), 1);
}

#[test]
fn an_assertion_and_a_screenshot_can_be_spelt_as_for_ashlar_debug() {
    Script::parse("a.ui", "expect visible e1\nscreenshot a.png -a --ref e1").unwrap();
}
