//! Loopback HTTP and its guards.

use std::time::Duration;

use serde_json::{Value, json};
use tokio::io::AsyncReadExt;
use transom_core::{Channel, Peer};

use crate::{
    app::{App, GRANTED, PENDING, limits, soon},
    talker::{Talker, unauthorized},
};

const PING: &str = r#"{"id":1,"method":"ping"}"#;
const PATHS: [&str; 2] = ["/rpc", "/mcp"];

struct Response {
    status: u16,
    head: String,
    body: Value,
}

/// A valid POST, but for `changes`: each replaces the header of its name, or drops it if empty.
fn post(app: &App, path: &str, changes: &[(&str, &str)], body: &str) -> String {
    let (host, length) = (format!("127.0.0.1:{}", app.http), body.len().to_string());
    let usual =
        [("Host", &*host), ("Content-Type", "application/json"), ("Content-Length", &length)];
    let kept = usual.iter().filter(|(name, _)| changes.iter().all(|(changed, _)| changed != name));
    let headers = kept.chain(changes).filter(|(_, value)| !value.is_empty());
    let lines: Vec<_> = headers.map(|(name, value)| format!("{name}: {value}\r\n")).collect();
    format!("POST {path} HTTP/1.1\r\n{}\r\n{body}", lines.concat())
}

async fn head(talker: &mut Talker) -> String {
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") {
        let line = talker.line().await;
        assert!(!line.is_empty(), "closed after {head:?}");
        head += &line;
    }
    head
}

async fn response(talker: &mut Talker) -> Response {
    let head = head(talker).await;
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: "));
    let mut body = vec![0; length.unwrap().parse().unwrap()];
    soon(talker.0.read_exact(&mut body)).await.unwrap();
    let status = head.split(' ').nth(1).unwrap().parse().unwrap();
    Response { status, head, body: serde_json::from_slice(&body).unwrap_or_default() }
}

async fn sent(app: &App, request: &str) -> Talker {
    let mut talker = Talker::to_port(app.http).await;
    talker.send(request).await;
    talker
}

async fn fetch(app: &App, request: &str) -> Response {
    response(&mut sent(app, request).await).await
}

async fn assert_rejected(app: &App, changes: &[(&str, &str)], body: &str, status: u16) {
    for path in PATHS {
        let response = fetch(app, &post(app, path, changes, body)).await;
        assert_eq!(response.status, status, "{path} {changes:?}");
        assert_eq!(response.body["ok"], false);
    }
    assert!(app.probe.methods().is_empty() && app.mcp.lock().is_empty());
}

#[tokio::test]
async fn rpc_answers_one_request_and_knows_the_callers_process() {
    let app = App::start();
    let response =
        fetch(&app, &post(&app, "/rpc", &[], "{\n \"id\": 1,\n \"method\": \"ping\"\n}")).await;
    assert_eq!(response.body, json!({ "id": 1, "ok": true, "result": "pong" }));
    assert!(response.head.contains("content-type: application/json"));
    let peer = app.probe.last_peer();
    assert_eq!((peer.channel, peer.process.unwrap().pid), (Channel::Http, std::process::id()));

    let failed = fetch(&app, &post(&app, "/rpc", &[], r#"{"method":"fail"}"#)).await;
    assert_eq!((failed.status, &failed.body["detail"]["kind"]), (200, &json!("busy")));
    assert_eq!(fetch(&app, &post(&app, "/rpc", &[], "[]")).await.status, 400);
}

#[tokio::test]
async fn a_bearer_is_the_key_or_a_token_for_that_request_alone() {
    let app = App::start();
    let mut talker = Talker::to_port(app.http).await;
    let cases = [
        (format!("Bearer {}", app.key.as_str()), true, None),
        (format!("bearer {GRANTED}"), false, Some(GRANTED)),
        (String::new(), false, None),
    ];
    for (authorization, has_key, token) in cases {
        let changes = [("Authorization", &*authorization)];
        talker.send(post(&app, "/rpc", &changes, r#"{"method":"auth"}"#)).await;
        assert_eq!(response(&mut talker).await.status, 200);
        let peer = app.probe.last_peer();
        assert_eq!((peer.has_key, peer.token.as_deref()), (has_key, token));
    }
}

#[tokio::test]
async fn a_bad_credential_gets_401_and_never_reaches_the_mcp_handler() {
    let app = App::start();
    assert_rejected(&app, &[("Authorization", "Basic eDp5")], PING, 401).await;
    for path in PATHS {
        let forged = [("Authorization", "Bearer forged")];
        let response = fetch(&app, &post(&app, path, &forged, r#"{"method":"ping"}"#)).await;
        assert_eq!((response.status, response.body), (401, unauthorized()));
        assert!(response.head.contains("www-authenticate: Bearer"));
    }
    assert!(app.mcp.lock().is_empty());
}

#[tokio::test]
async fn a_foreign_host_is_refused() {
    let app = App::start();
    let port = app.http;
    let hosts = [format!("evil.example:{port}"), format!("localhost.evil.example:{port}")];
    for host in hosts.iter().map(String::as_str).chain(["127.0.0.1:1", "127.0.0.1", ""]) {
        assert_rejected(&app, &[("Host", host)], PING, 403).await;
    }
    let ours = format!("localhost:{port}");
    assert_rejected(&app, &[("Host", &ours), ("Host", &hosts[0])], PING, 403).await;
    assert_eq!(fetch(&app, &post(&app, "http://evil.example/rpc", &[], PING)).await.status, 403);
    assert_eq!(fetch(&app, &post(&app, "/rpc", &[("Host", &ours)], PING)).await.status, 200);
}

#[tokio::test]
async fn a_page_of_another_origin_is_refused_even_with_the_key() {
    let app = App::start();
    let key = format!("Bearer {}", app.key.as_str());
    let other_port = format!("http://127.0.0.1:{}", app.port);
    for origin in ["https://evil.example", "null", "http://localhost", &other_port] {
        assert_rejected(&app, &[("Origin", origin), ("Authorization", &key)], PING, 403).await;
    }
    assert_rejected(&app, &[("Sec-Fetch-Site", "cross-site")], PING, 403).await;

    let own = format!("http://127.0.0.1:{}", app.http);
    assert_eq!(fetch(&app, &post(&app, "/mcp", &[("Origin", &own)], PING)).await.status, 200);
}

#[tokio::test]
async fn only_json_is_taken() {
    let app = App::start();
    for content_type in ["text/plain", "text/plain; application/json", "application/jsonp", ""] {
        assert_rejected(&app, &[("Content-Type", content_type)], PING, 415).await;
    }
    let with_charset = [("Content-Type", "Application/JSON ; charset=utf-8")];
    assert_eq!(fetch(&app, &post(&app, "/rpc", &with_charset, PING)).await.status, 200);
}

#[tokio::test]
async fn a_large_body_is_refused_whether_announced_chunked_or_sent() {
    let limits = limits(|it| (it.max_line, it.drain_time) = (100, Duration::from_mins(1)));
    let app = App::with(limits);
    assert_rejected(&app, &[("Content-Length", "101")], "", 413).await;
    let chunked = [("Content-Length", ""), ("Transfer-Encoding", "chunked")];
    assert_rejected(&app, &chunked, &"1\r\nx\r\n".repeat(101), 413).await;
    assert_rejected(&app, &[], &"x".repeat(16 << 20), 413).await;

    let padding = "x".repeat(40_000);
    assert_eq!(fetch(&app, &post(&app, "/rpc", &[("Padding", &padding)], PING)).await.status, 431);
    assert_eq!(fetch(&app, &post(&app, "/rpc", &[], &format!("{PING:100}"))).await.status, 200);
}

#[tokio::test]
async fn other_paths_and_methods_are_refused() {
    let app = App::start();
    assert_eq!(fetch(&app, &post(&app, "/", &[], PING)).await.status, 404);
    let preflight = fetch(&app, &post(&app, "/rpc", &[], "").replacen("POST", "OPTIONS", 1)).await;
    assert_eq!(preflight.status, 405);
    assert!(preflight.head.contains("allow: POST") && !preflight.head.contains("access-control"));
}

#[tokio::test]
async fn the_mcp_handler_gets_the_body_and_the_peer_but_no_secret_header() {
    let app = App::start();
    let bearer = format!("Bearer {PENDING}");
    let response = fetch(&app, &post(&app, "/mcp", &[("Authorization", &bearer)], PING)).await;
    assert_eq!(response.body["method"], "ping");

    let request = app.mcp.lock().pop().unwrap();
    assert_eq!(request.extensions().get::<Peer>().unwrap().token.as_deref(), Some(PENDING));
    assert!(!request.headers().contains_key("authorization"));
}

#[tokio::test]
async fn a_streamed_response_arrives_in_parts_and_keeps_its_seat() {
    let app = App::with(limits(|it| it.max_other_connections = 1));
    let get = format!("GET /mcp HTTP/1.1\r\nHost: localhost:{}\r\n\r\n", app.http);
    let mut stream = sent(&app, &get).await;
    head(&mut stream).await;
    assert_eq!([stream.line().await, stream.line().await], ["6\r\n", "first\n"]);

    assert_eq!(fetch(&app, &post(&app, "/rpc", &[], PING)).await.status, 503);
    app.probe.release(1);
    let rest = [stream.line().await, stream.line().await, stream.line().await];
    assert_eq!(rest, ["\r\n", "7\r\n", "second\n"]);
}

#[tokio::test]
async fn the_open_stream_of_a_caller_with_no_grant_gives_way() {
    let app = App::with(limits(|it| it.max_other_connections = 1));
    let (host, bearer) = (format!("localhost:{}", app.http), format!("Bearer {PENDING}"));
    let get = format!("GET /mcp HTTP/1.1\r\nHost: {host}\r\nAuthorization: {bearer}\r\n\r\n");
    let mut stream = sent(&app, &get).await;
    head(&mut stream).await;
    assert_eq!(fetch(&app, &post(&app, "/rpc", &[], PING)).await.status, 200);
    assert!(!stream.rest().await.contains("second"));
}

#[tokio::test]
async fn silent_connections_give_way() {
    let app = App::with(limits(|it| it.max_other_connections = 1));
    let mut silent = Talker::to_port(app.http).await;
    assert_eq!(fetch(&app, &post(&app, "/rpc", &[], PING)).await.status, 200);
    assert_eq!(response(&mut silent).await.status, 503);
}

#[tokio::test]
async fn slow_headers_and_bodies_run_out_of_time_also_on_later_requests() {
    let app = App::with(limits(|it| it.first_request = Duration::from_millis(500)));
    let (whole, half_head) = (post(&app, "/rpc", &[], PING), "POST /rpc HTTP/1.1\r\n");
    let half_body = post(&app, "/rpc", &[("Content-Length", "50")], "{");
    let mut first_head = sent(&app, half_head).await;
    let mut later_head = sent(&app, &format!("{whole}{half_head}")).await;
    let mut later_body = sent(&app, &format!("{whole}{half_body}")).await;

    assert_eq!(response(&mut first_head).await.status, 408);
    assert_eq!(response(&mut later_head).await.status, 200);
    assert_eq!(later_head.rest().await, "");
    assert_eq!(response(&mut later_body).await.status, 200);
    assert_eq!(response(&mut later_body).await.status, 408);
}

#[tokio::test]
async fn a_disconnect_cancels_a_call_and_stopping_still_sends_a_reply() {
    let mut app = App::start();
    let hold = post(&app, "/rpc", &[], r#"{"method":"hold"}"#);
    let (leaving, mut staying) = (sent(&app, &hold).await, sent(&app, &hold).await);
    app.probe.until_held(2).await;
    drop(leaving);
    app.probe.until_held(1).await;

    app.probe.release(1);
    app.stop().await;
    assert_eq!(response(&mut staying).await.body["result"], "released");
}
