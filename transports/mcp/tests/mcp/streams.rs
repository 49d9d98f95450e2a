//! The conversation on a pair of streams: handshakes, cancellation, updates and the end.

use serde_json::{Value, json};
use tokio::io::AsyncWriteExt;
use transom_core::Grant;
use transom_mcp::ToolSet;

use crate::{
    app::App,
    clients::{
        OLDER, Raw, endless_wait, handshake, older_request, refusal, request, soon, text,
        tool_names,
    },
};

const UPDATED: &str = "notifications/resources/updated";

fn call(id: u8, tool: &str, arguments: &Value) -> Value {
    request(id, "tools/call", json!({ "name": tool, "arguments": arguments }))
}

fn cancel(id: u8) -> Value {
    json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": { "requestId": id } })
}

#[tokio::test]
async fn each_older_revision_shakes_hands_and_its_client_is_named() {
    for revision in ["2024-11-05", "2025-03-26", "2025-06-18", OLDER] {
        let app = App::granting(Grant::READER);
        let mut raw = Raw::new(&app.server(ToolSet::All));
        let hello = &raw.ask(handshake(revision)).await["result"];
        assert_eq!(
            (&hello["protocolVersion"], &hello["serverInfo"]["name"]),
            (&json!(revision), &json!("notes"))
        );
        assert!(hello["instructions"].as_str().unwrap().contains("stale_ref"));

        let get = json!({ "name": "ui_get", "arguments": { "target": "id=add" } });
        let result = &raw.ask(older_request(1, "tools/call", &get)).await["result"];
        assert_eq!(
            *result,
            json!({ "content": [{ "type": "text", "text": r#"{"value":"New Note"}"# }] })
        );
        assert_eq!(app.calls.lock().pop().unwrap().request.peer.client.unwrap(), "veteran");
    }
}

#[tokio::test]
async fn a_current_client_has_the_name_that_it_gives_or_none() {
    let app = App::granting(Grant::READER);
    let last_name = || app.calls.lock().pop().unwrap().request.peer.client;
    text(&app.client().await, "ui_find", Value::Null).await;
    assert_eq!(last_name().unwrap(), "tester");
    Raw::new(&app.server(ToolSet::All)).ask(call(1, "ui_find", &json!({}))).await;
    assert_eq!(last_name(), None);
}

#[tokio::test]
async fn a_caller_with_no_grant_gets_a_tool_list_and_nothing_else() {
    let client = App::granting(Grant::NOTHING).client().await;
    assert!(tool_names(&client).await.contains(&"ui_snapshot".to_owned()));
    refusal(&client, "ui_snapshot", Value::Null, "unauthorized").await;
}

#[tokio::test]
async fn a_wait_holds_up_no_other_call_and_ends_when_it_is_cancelled() {
    let app = App::granting(Grant::OPERATOR);
    let mut raw = Raw::new(&app.server(ToolSet::All));
    raw.send(call(1, "ui_wait", &endless_wait())).await;
    app.until_under_way(1).await;
    assert_eq!(raw.ask(call(2, "ui_click", &json!({ "id": "add" }))).await["id"], 2);
    assert_eq!(app.notes().len(), 1);

    raw.send(cancel(1)).await;
    app.until_under_way(0).await;
    assert_eq!(raw.ask(call(3, "ui_find", &json!({}))).await["id"], 3);
}

#[tokio::test]
async fn the_rest_of_a_cancelled_batch_never_runs() {
    let app = App::granting(Grant::OPERATOR);
    let mut raw = Raw::new(&app.server(ToolSet::All));
    let steps = json!([
        { "method": "ui_wait", "params": endless_wait() },
        { "method": "ui_click", "params": { "id": "add" } },
    ]);
    raw.send(call(1, "ui_batch", &json!({ "steps": steps }))).await;
    app.until_under_way(1).await;
    raw.send(cancel(1)).await;
    app.until_under_way(0).await;

    app.ui.edit(|state| state.title = "never".into());
    raw.ask(call(2, "ui_wait", &endless_wait())).await;
    raw.ask(call(3, "ui_click", &json!({ "id": "pinned" }))).await;
    assert!(app.notes().is_empty());
}

#[tokio::test]
async fn a_line_that_cannot_be_read_is_refused_under_its_id_and_the_conversation_goes_on() {
    let server = App::granting(Grant::READER).server(ToolSet::All).with_max_line(1000);
    let mut raw = Raw::new(&server);
    let with = |params: &str| {
        format!(r#"{{"jsonrpc":"2.0","method":"tools/call","params":{params},"id":7}}"#)
    };
    let text = |text: &str| with(&format!(r#"{{"name":"ui_find","arguments":{{"text":{text}}}}}"#));
    let lines = [
        ("\r\n{not json".to_owned(), None, -32700, "not a request"),
        (text(&("[".repeat(200) + &"]".repeat(200))), Some(7), -32700, "recursion limit"),
        (text(r#""\ud83d""#), Some(7), -32700, "hex escape"),
        (with("[1]"), Some(7), -32600, "params"),
        (r#"{"jsonrpc":"2.0","method":"ping","id":null}"#.to_owned(), None, -32600, "id"),
        (format!("[{},7]", with("{}")), None, -32600, "one JSON-RPC object"),
        (text(&format!("{:?}", "x".repeat(1000))), Some(7), -32600, "at most 1000 bytes"),
        (text(&format!("{:?}", "x".repeat(4000))), None, -32600, "at most 1000 bytes"),
    ];
    for (line, id, code, words) in lines {
        raw.send(line).await;
        let reply = raw.message().await;
        let error = &reply["error"];
        assert_eq!((reply["id"].as_u64(), &error["code"]), (id, &json!(code)), "{reply}");
        assert!(error["message"].as_str().unwrap().contains(words), "{reply}");

        raw.send(format!("\u{feff}{}\r", call(2, "ui_find", &json!({})))).await;
        let next = raw.message().await;
        assert!(next["id"] == 2 && next["result"].is_object(), "{next}");
    }
}

#[tokio::test]
async fn a_notification_that_cannot_be_read_gets_no_reply() {
    let mut raw = Raw::new(&App::granting(Grant::READER).server(ToolSet::All));
    raw.send(r#"{"jsonrpc":"2.0","method":"notifications/cancelled","params":"\ud83d"}"#).await;
    assert_eq!(raw.ask(call(2, "ui_find", &json!({}))).await["id"], 2);
}

#[tokio::test]
async fn a_call_is_answered_though_the_input_ends_right_after_it_with_no_line_ending() {
    let app = App::granting(Grant::OPERATOR);
    let mut raw = Raw::new(&app.server(ToolSet::All));
    let click = call(1, "ui_click", &json!({ "id": "add" })).to_string();
    raw.to_server.write_all(click.as_bytes()).await.unwrap();
    raw.to_server.shutdown().await.unwrap();
    assert!(raw.line().await.contains("Untitled"));
    soon(raw.serving).await.unwrap().unwrap();
}

#[tokio::test]
async fn a_stopped_server_ends_though_its_input_is_open() {
    let server = App::granting(Grant::READER).server(ToolSet::All);
    let (silent, mut greeted) = (Raw::new(&server), Raw::new(&server));
    greeted.ask(handshake(OLDER)).await;
    server.stop();
    soon(silent.serving).await.unwrap().unwrap();
    soon(greeted.serving).await.unwrap().unwrap();
}

#[tokio::test]
async fn a_listener_is_told_of_changes_to_the_outline_until_it_cancels() {
    let app = App::granting(Grant::READER);
    let mut raw = Raw::new(&app.server(ToolSet::All));
    let listed = raw.ask(request(1, "resources/list", json!({}))).await;
    let uri = &listed["result"]["resources"][0]["uri"];
    let filter = json!({ "notifications": { "resourceSubscriptions": [uri] } });
    let acknowledged = raw.ask(request(2, "subscriptions/listen", filter)).await;
    assert_eq!(acknowledged["method"], "notifications/subscriptions/acknowledged");
    assert_eq!(raw.message().await["method"], UPDATED);

    app.ui.edit(|state| state.title = "Milk".into());
    assert_eq!(raw.message().await["method"], UPDATED);
    let read = raw.ask(request(3, "resources/read", json!({ "uri": uri }))).await;
    let outline = read["result"]["contents"][0]["text"].as_str().unwrap();
    assert!(outline.contains("Milk") && !outline.contains("4242"));

    app.until_under_way(1).await;
    raw.send(cancel(2)).await;
    app.until_under_way(0).await;
}

#[tokio::test]
async fn an_older_client_subscribes_to_the_outline_and_unsubscribes() {
    let app = App::granting(Grant::READER);
    let mut raw = Raw::new(&app.server(ToolSet::All));
    raw.ask(handshake(OLDER)).await;
    let uri = json!({ "uri": "transom://ui" });
    assert_eq!(raw.ask(older_request(1, "resources/subscribe", &uri)).await["result"], json!({}));
    app.ui.edit(|state| state.pinned = true);
    assert_eq!(raw.message().await["method"], UPDATED);

    app.until_under_way(1).await;
    raw.ask(older_request(2, "resources/unsubscribe", &uri)).await;
    app.until_under_way(0).await;
    let other = older_request(3, "resources/read", &json!({ "uri": "transom://other" }));
    assert_eq!(raw.ask(other).await["error"]["code"], -32002);
    assert_eq!(app.methods_called().last().unwrap(), "events.unsubscribe");
}

#[tokio::test]
async fn the_outline_is_neither_read_nor_watched_without_a_grant() {
    let mut raw = Raw::new(&App::granting(Grant::NOTHING).server(ToolSet::All));
    raw.ask(handshake(OLDER)).await;
    for method in ["resources/read", "resources/subscribe"] {
        let refused = raw.ask(older_request(1, method, &json!({ "uri": "transom://ui" }))).await;
        assert_eq!(refused["error"], json!({ "code": 1, "message": "unauthorized" }));
    }
}

#[tokio::test]
async fn a_cursor_that_the_server_never_gave_is_refused() {
    let app = App::granting(Grant::READER);
    let mut raw = Raw::new(&app.server(ToolSet::All));
    for (id, list) in [(1, "tools/list"), (2, "resources/list")] {
        let reply = raw.ask(request(id, list, json!({ "cursor": "2" }))).await;
        assert_eq!(reply["error"]["code"], -32602, "{list}: {reply}");
    }
}
