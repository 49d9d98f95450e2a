//! The verbs that hold a conversation: `serve` and `mcp`.

use serde_json::{Value, json};

use crate::{
    clients::{Carrier, mcp_request, tool_call},
    user::{Running, User, assert_has},
};

const AN_EXAMPLE: &str = r#"send one JSON object, such as {"method":"app.ping"}"#;

/// A bad line, the cause that its error names, and the next step.
const BAD_LINES: &[(&[u8], &str, &str)] = &[
    (br#"{"method": "app.ping""#, "EOF while parsing", AN_EXAMPLE),
    (b"ping", "does not start with {", AN_EXAMPLE),
    (b"[]", "does not start with {", AN_EXAMPLE),
    (b"{\"method\": \"\xff\"}", "invalid utf-8", AN_EXAMPLE),
    (b"{}", "missing field `method`", AN_EXAMPLE),
    (br#"{"method": 7}"#, "expected a string", AN_EXAMPLE),
    (br#"{"method": "ui.clik"}"#, r#"unknown method "ui.clik""#, "did you mean ui.click"),
    (br#"{"method": "zzz"}"#, r#"unknown method "zzz""#, "app.version lists the methods"),
    (br#"{"method": "ui.click", "params": [1]}"#, "params must be", "an object"),
    (br#"{"method": "ui.click"}"#, "missing field `target`", "ui.click takes target"),
    (br#"{"method": "ui.click", "params": {"targt": 1}}"#, "`targt`", "ui.click takes target"),
    (br#"{"method": "ui.click", "params": {"target": "Save"}}"#, "not a target", "text=Save"),
    (br#"{"method": "ui.click", "params": {"ref": "e999"}}"#, "@e999 is gone", "new snapshot"),
    (br#"{"method": "ui.type", "params": {"text": 3}}"#, "text: invalid type", "takes text"),
    (br#"{"method": "ui.press", "params": {"keys": "Entr"}}"#, "not a key", "such as Enter"),
    (br#"{"method": "ui.wait", "params": {"timeout_ms": -1}}"#, "timeout_ms: ", "ui.wait takes"),
    (br#"{"method": "ui.get", "params": {"ref": 1, "what": "hue"}}"#, "not a property", "checked"),
    (br#"{"method": "engine.execute", "params": {}}"#, "missing field `command`", "takes command"),
];

fn replies(user: &User, input: &[u8]) -> Vec<Value> {
    let ran = user.pipe("serve", input);
    assert!(ran.status.success() && ran.stderr.is_empty(), "{ran:?}");
    ran.stdout.iter().map(|line| line.parse().unwrap()).collect()
}

fn tool_names(app: &mut Running) -> Vec<String> {
    let reply = app.exchange(mcp_request("tools/list", json!({})));
    let tools = reply["result"]["tools"].as_array().unwrap();
    tools.iter().map(|tool| tool["name"].as_str().unwrap().to_owned()).collect()
}

fn answer(app: &mut Running, tool: &str, arguments: &Value) -> String {
    let reply = app.exchange(tool_call(tool, arguments));
    reply["result"]["content"][0]["text"].as_str().unwrap().to_owned()
}

#[test]
fn a_bad_line_gets_the_cause_and_the_next_step_and_the_stream_goes_on() {
    let ping = br#"{"method": "app.ping"}"#;
    let lines: Vec<_> = BAD_LINES.iter().flat_map(|&(line, ..)| [line, ping]).collect();
    let replies = replies(&User::new(), &lines.join(&b'\n'));
    assert_eq!(replies.len(), lines.len());
    for ([refusal, pong], (_, cause, next_step)) in replies.as_chunks().0.iter().zip(BAD_LINES) {
        assert!(refusal["ok"] == false && refusal["detail"]["kind"].is_string(), "{refusal}");
        assert_has(refusal["error"].as_str().unwrap(), cause);
        assert_has(refusal["error"].as_str().unwrap(), next_step);
        assert_eq!(pong, &json!({ "ok": true, "result": "pong" }));
    }
}

#[test]
fn a_line_past_the_limit_is_refused_and_the_stream_goes_on() {
    let long = json!({ "method": "ui.type", "params": { "text": "x".repeat(5 << 20) } });
    let input = format!("{long}\n{}\n", json!({ "method": "app.ping" }));
    let [refusal, pong] = &replies(&User::new(), input.as_bytes())[..] else { panic!() };
    assert_eq!((&refusal["detail"]["kind"], &pong["result"]), (&json!("limit"), &json!("pong")));
}

#[test]
fn all_that_was_sent_before_the_input_ended_is_answered_in_order() {
    let requests = [
        json!({ "id": "a", "method": "ui.click", "params": { "id": "notes.add" } }),
        json!({ "id": [2], "method": "ui.get", "params": { "id": "notes.status" } }),
        json!({ "method": "app.ping", "params": null }),
    ];
    let input = format!("\u{feff}{}", requests.map(|it| it.to_string()).join("\r\n\r\n"));
    let wanted = [
        json!({ "id": "a", "ok": true, "result": {} }),
        json!({ "id": [2], "ok": true, "result": { "value": "Added: Untitled" } }),
        json!({ "ok": true, "result": "pong" }),
    ];
    assert_eq!(replies(&User::new(), input.as_bytes()), wanted);
}

#[test]
fn mcp_lists_a_tool_for_each_command_on_request_and_exits_when_its_input_ends() {
    let user = User::new();
    let usual = tool_names(&mut user.start("mcp"));
    assert!(usual.contains(&"ui_click".to_owned()) && !usual.contains(&"notes_add".to_owned()));

    let mut app = user.start("mcp --per-command");
    assert!(tool_names(&mut app).contains(&"notes_add".to_owned()));
    assert_eq!(answer(&mut app, "notes_add", &json!({ "title": "Tool" })), r#"{"title":"Tool"}"#);
    let ran = app.end();
    assert!(ran.status.success() && ran.stdout.is_empty(), "{ran:?}");
}

#[test]
fn mcp_attach_drives_the_running_copy_and_shows_its_key_only_with_dev() {
    let (user, status) = (User::new(), json!({ "target": "id=notes.status" }));
    let mut bridge = user.start("mcp --attach --dev");
    assert_has(&answer(&mut bridge, "ui_get", &status), "app_gone");

    let app = user.headless("--control 0");
    answer(&mut bridge, "ui_click", &json!({ "target": "id=notes.add" }));
    assert_eq!(
        app.call("tcp", app.own_key(), "ui.get", &status)["result"]["value"],
        "Added: Untitled"
    );
    assert_has(&answer(&mut user.start("mcp --attach"), "ui_get", &status), "unauthorized");
}
