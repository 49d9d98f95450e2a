//! Requests, replies and credentials on a connection that behaves.

use serde_json::json;
use transom_core::Channel;

use crate::{
    app::{App, GRANTED},
    talker::unauthorized,
};

#[tokio::test]
async fn any_id_is_echoed_and_a_missing_one_is_left_out() {
    let app = App::start();
    let mut talker = app.authenticated().await;
    for id in ["7", "null", r#""x""#, r#"{"b":[1.0],"a":2}"#, "123456789012345678901234567890"] {
        talker.send(format!("{{\"id\":{id},\"method\":\"ping\"}}\n")).await;
        assert_eq!(
            talker.line().await,
            format!("{{\"id\":{id},\"ok\":true,\"result\":\"pong\"}}\n")
        );
    }
    let reply = talker.ask(json!({ "method": "null" })).await;
    assert_eq!(reply, json!({ "ok": true, "result": null }));
}

#[tokio::test]
async fn a_result_is_passed_on_as_written_but_on_one_line() {
    let app = App::start();
    let mut talker = app.authenticated().await;
    talker.send("{\"method\":\"raw\"}\n").await;
    assert_eq!(talker.line().await, "{\"ok\":true,\"result\":{ \"z\": 1.50, \"a\": 1e400}}\n");
}

#[tokio::test]
async fn a_fault_carries_its_detail_and_the_connection_goes_on() {
    let app = App::start();
    let mut talker = app.authenticated().await;
    let reply = talker.ask(json!({ "id": 1, "method": "fail" })).await;
    assert_eq!((&reply["id"], &reply["ok"]), (&json!(1), &json!(false)));
    assert_eq!(reply["detail"], json!({ "kind": "busy" }));
    talker.assert_served().await;
}

#[tokio::test]
async fn params_may_be_null_but_not_a_list() {
    let app = App::start();
    let mut talker = app.authenticated().await;
    assert_eq!(talker.ask(json!({ "method": "echo", "params": null })).await["result"], json!({}));
    let reply = talker.ask(json!({ "method": "echo", "params": [1] })).await;
    assert_eq!(reply["detail"]["kind"], "bad_params");
    talker.assert_served().await;
}

#[tokio::test]
async fn replies_come_in_the_order_of_their_requests() {
    let app = App::start();
    let mut talker = app.authenticated().await;
    talker.send("{\"id\":1,\"method\":\"hold\"}\n{\"id\":2,\"method\":\"ping\"}\n").await;
    app.probe.until_held(1).await;
    assert_eq!(app.probe.methods(), ["auth", "hold"]);
    app.probe.release(1);
    assert_eq!(talker.reply().await["id"], 1);
    assert_eq!(talker.reply().await["id"], 2);
}

#[tokio::test]
async fn a_client_that_disconnects_cancels_its_call_and_what_it_sent_after() {
    let app = App::start();
    let mut talker = app.authenticated().await;
    talker.send("{\"method\":\"hold\"}\n{\"method\":\"later\"}\n").await;
    app.probe.until_held(1).await;
    drop(talker);
    app.probe.until_held(0).await;
    assert_eq!(app.probe.methods(), ["auth", "hold"]);
}

#[tokio::test]
async fn a_client_that_only_stops_sending_gets_its_replies() {
    let app = App::start();
    let mut talker = app.authenticated().await;
    talker.send("{\"method\":\"hold\"}\n{\"method\":\"ping\"}").await;
    talker.stop_sending().await;
    // A whole exchange on another connection, so that the app has seen the end of the input.
    app.authenticated().await;
    app.probe.release(1);
    assert_eq!(talker.reply().await["result"], "released");
    assert_eq!(talker.last_reply().await["result"], "pong");
}

#[tokio::test]
async fn auth_is_remembered_and_its_params_go_no_further() {
    let app = App::start();
    let mut talker = app.connect().await;
    talker.ask(json!({ "method": "auth", "params": { "token": GRANTED, "client": "Bot" } })).await;
    assert!(app.probe.last_call().params.is_empty());

    talker.assert_served().await;
    let peer = app.probe.last_peer();
    assert_eq!((peer.token.as_deref(), peer.client.as_deref()), (Some(GRANTED), Some("Bot")));
    assert_eq!((peer.channel, peer.has_key), (Channel::ControlPort, false));
    assert_eq!(peer.process.unwrap().pid, std::process::id());
}

#[tokio::test]
async fn a_requests_own_credential_replaces_the_remembered_one_for_that_request() {
    let app = App::start();
    let mut talker = app.authenticated().await;
    talker.ask(json!({ "method": "ping", "token": GRANTED })).await;
    assert!(!app.probe.last_peer().has_key);
    talker.assert_served().await;
    assert!(app.probe.last_peer().has_key && app.probe.last_peer().token.is_none());
}

#[tokio::test]
async fn a_token_that_the_endpoint_refuses_closes_the_connection() {
    let app = App::start();
    let mut talker = app.connect().await;
    talker.send("{\"method\":\"auth\",\"token\":\"forged\"}\n{\"method\":\"ping\"}\n").await;
    assert_eq!(talker.last_reply().await, unauthorized());
    assert_eq!(app.probe.methods(), ["auth"]);
}

#[tokio::test]
async fn a_huge_token_is_refused_and_a_huge_name_is_cut() {
    let app = App::start();
    let huge = "é".repeat(20_000);
    let reply = app.connect().await.ask(json!({ "method": "ping", "token": huge })).await;
    assert_eq!((reply, app.probe.methods().len()), (unauthorized(), 0));

    app.connect().await.ask(json!({ "method": "ping", "token": GRANTED, "client": huge })).await;
    assert_eq!(app.probe.last_peer().client, Some("é".repeat(256)));
}

#[tokio::test]
async fn stopping_sends_a_reply_that_is_made_and_ends_a_call_that_is_not() {
    let mut app = App::start();
    let (mut answered, mut waiting) = (app.authenticated().await, app.authenticated().await);
    let mut idle = app.authenticated().await;
    answered.send("{\"method\":\"hold\"}\n").await;
    app.probe.until_held(1).await;
    waiting.send("{\"method\":\"hold\"}\n").await;
    app.probe.until_held(2).await;

    app.probe.release(1);
    app.stop().await;
    assert_eq!(answered.last_reply().await["result"], "released");
    let gone = json!({ "kind": "app_gone", "outcome": "unknown" });
    assert_eq!(waiting.last_reply().await["detail"], gone);
    assert_eq!(idle.rest().await, "");
}
