//! What the control port does with peers that misbehave.

use std::time::Duration;

use serde_json::{Value, json};
use tokio::io::AsyncWriteExt;
use transom_wire::{ControlKey, ControlPort, Limits};

use crate::{
    app::{App, GRANTED, PENDING, limits, soon},
    talker::{Talker, unauthorized},
};

fn too_many() -> Value {
    json!({ "ok": false, "error": "too many control connections" })
}

fn with_seats(max_connections: usize) -> App {
    App::with(limits(|it| it.max_connections = max_connections))
}

/// A request for `ping` that is exactly `length` bytes long.
fn padded(length: usize) -> String {
    format!("{{\"method\":\"ping\"{}}}", " ".repeat(length - 17))
}

/// Writes `chunk` again and again, and tells how many bytes went before the app hung up.
async fn write_until_closed(talker: &mut Talker, chunk: &[u8], pause: Duration) -> usize {
    let mut written = 0;
    while talker.0.write_all(chunk).await.is_ok() {
        written += chunk.len();
        tokio::time::sleep(pause).await;
    }
    written
}

#[test]
fn the_default_limits_are_the_protocols() {
    let limits = Limits::default();
    assert_eq!((limits.max_line, limits.max_connections), (4 * 1024 * 1024, 16));
    assert_eq!((limits.drain_bytes, limits.drain_time.as_secs()), (64 * 1024 * 1024, 2));
    assert_eq!(limits.first_request.as_secs(), 30);
    assert_eq!((limits.max_calls, limits.max_calls_a_second), (128, 200_000));
}

#[tokio::test]
async fn the_port_is_bound_to_loopback_only() {
    assert_eq!(ControlPort::bind(0).unwrap().address().ip().to_string(), "127.0.0.1");
}

#[tokio::test]
async fn a_missing_or_wrong_key_is_refused_and_nothing_after_it_runs() {
    let app = App::start();
    let (key, other) = (app.key.as_str(), ControlKey::generate());
    let requests = [
        json!({ "method": "ping" }),
        json!({ "method": "auth" }),
        json!({ "method": "ping", "key": other.as_str() }),
        json!({ "method": "ping", "key": key.split_at(63).0 }),
        json!({ "method": "ping", "key": format!("{key}0") }),
        json!({ "method": "ping", "key": "" }),
        json!({ "method": "ping", "key": 7 }),
        json!({ "method": "ping", "key": other.as_str(), "token": GRANTED }),
        json!({ "method": "ping", "params": { "key": key } }),
        json!({ "method": "auth", "params": { "key": other.as_str() } }),
        json!({ "method": "auth", "params": [key, null, null] }),
    ];
    for request in requests {
        let mut talker = app.connect().await;
        talker.send(format!("{request}\n{}\n", json!({ "method": "ping", "key": key }))).await;
        assert_eq!(talker.last_reply().await, unauthorized(), "{request}");
    }
    assert!(app.probe.methods().is_empty());
}

#[tokio::test]
async fn without_auth_every_request_must_carry_the_key() {
    let app = App::start();
    let mut talker = app.connect().await;
    let press = json!({ "method": "echo", "key": app.key.as_str(), "params": { "key": "Enter" } });
    assert_eq!(talker.ask(press).await["result"], json!({ "key": "Enter" }));
    assert!(app.probe.last_peer().has_key);
    assert_eq!(talker.ask(json!({ "method": "ping" })).await, unauthorized());
}

#[tokio::test]
async fn a_line_that_is_no_request_gets_one_error_and_nothing_after_it_runs() {
    let app = App::start();
    let junk: [&[u8]; 8] = [
        b"{\"method\":\"ping\",\"x\":\"\xff\"}",
        b"{\"method\":",
        b"[null,\"ping\",null,null,null,null]",
        b"42",
        b"{\"method\":7}",
        b"{}",
        b"{\"method\":\"ping\"} {\"method\":\"ping\"}",
        b"POST / HTTP/1.1\r\nContent-Type: text/plain\r\n\r",
    ];
    for line in junk {
        let mut talker = app.authenticated().await;
        talker.send([line, b"\n{\"method\":\"ping\"}\n"].concat()).await;
        assert_eq!(talker.last_reply().await["detail"]["kind"], "bad_params");
    }
    assert_eq!(app.probe.methods(), ["auth"; 8]);
}

#[tokio::test]
async fn a_line_may_be_as_long_as_the_limit_and_no_longer() {
    let app = App::with(limits(|it| it.max_line = 1000));
    for ending in ["\n", "\r\n"] {
        let mut talker = app.authenticated().await;
        talker.send(padded(1000) + ending + &padded(1001) + ending + &padded(20) + ending).await;
        assert_eq!(talker.reply().await["result"], "pong");
        assert_eq!(talker.last_reply().await["detail"]["kind"], "limit");
    }
}

#[tokio::test]
async fn a_long_line_is_refused_before_it_ends_and_its_rest_is_drained() {
    let limits = limits(|it| (it.max_line, it.drain_time) = (1000, Duration::from_mins(1)));
    let app = App::with(limits);
    let mut talker = app.connect().await;
    // More than the system buffers: the write succeeds only if the app reads it.
    talker.send(vec![b'x'; 32 << 20]).await;
    assert_eq!(talker.last_reply().await["detail"]["kind"], "limit");
}

#[tokio::test]
async fn draining_ends_after_so_many_bytes_or_so_much_time() {
    let mut by_bytes = limits(|it| it.max_line = 10);
    let mut by_time = by_bytes;
    (by_bytes.drain_bytes, by_bytes.drain_time) = (100, Duration::from_hours(1));
    by_time.drain_time = Duration::from_millis(50);
    for limits in [by_bytes, by_time] {
        let app = App::with(limits);
        let mut talker = app.connect().await;
        let pause = Duration::from_millis(1);
        assert!(soon(write_until_closed(&mut talker, &[b'x'; 20], pause)).await > 10);
    }
}

#[tokio::test]
async fn a_connection_past_the_cap_is_refused_until_another_closes() {
    let app = App::start();
    let mut seated = Vec::new();
    for _ in 0..16 {
        seated.push(app.authenticated().await);
    }
    assert_eq!(app.connect().await.last_reply().await, too_many());

    let mut leaving = seated.pop().unwrap();
    leaving.stop_sending().await;
    leaving.rest().await;
    app.authenticated().await;
    for talker in &mut seated {
        talker.assert_served().await;
    }
}

#[tokio::test]
async fn silent_connections_cannot_lock_out_a_key_holder() {
    let app = with_seats(3);
    let mut earlier = app.authenticated().await;
    let mut silent = Vec::new();
    for _ in 0..20 {
        silent.push(app.connect().await);
    }
    app.authenticated().await.assert_served().await;
    earlier.assert_served().await;
    for evicted in &mut silent[..19] {
        assert_eq!(evicted.last_reply().await, too_many());
    }
}

#[tokio::test]
async fn callers_without_consent_give_way_and_those_with_a_grant_do_not() {
    let app = with_seats(2);
    let (mut granted, mut pending) = (app.connect().await, app.connect().await);
    granted.ask(json!({ "method": "ping", "token": GRANTED })).await;
    pending.ask(json!({ "method": "auth", "token": PENDING })).await;
    pending.ask(json!({ "method": "ping" })).await;

    let _holder = app.authenticated().await;
    assert_eq!(pending.last_reply().await, too_many());
    assert_eq!(app.connect().await.last_reply().await, too_many());
}

#[tokio::test]
async fn calls_that_wait_for_consent_cannot_lock_out_a_key_holder() {
    let app = with_seats(2);
    let mut waiting = [app.connect().await, app.connect().await];
    for talker in &mut waiting {
        talker.send(format!("{}\n", json!({ "method": "agent.grant", "token": PENDING }))).await;
    }
    app.probe.until_held(2).await;

    let _holder = app.authenticated().await;
    let [oldest, other] = &mut waiting;
    assert_eq!(oldest.last_reply().await, too_many());
    app.probe.until_held(1).await;
    app.probe.release(1);
    assert_eq!(other.reply().await["result"], "released");
}

#[tokio::test]
async fn a_first_call_under_way_outlasts_newcomers_and_the_deadline() {
    let first_request = Duration::from_millis(500);
    let app = App::with(limits(|it| (it.max_connections, it.first_request) = (1, first_request)));
    let mut talker = app.connect().await;
    talker.send(format!("{}\n", json!({ "method": "hold", "token": GRANTED }))).await;
    app.probe.until_held(1).await;
    assert_eq!(app.connect().await.last_reply().await, too_many());

    tokio::time::sleep(first_request).await;
    app.probe.release(1);
    assert_eq!(talker.reply().await["result"], "released");
}

#[tokio::test]
async fn blank_lines_or_a_drip_of_bytes_do_not_extend_the_deadline() {
    let (first_request, drain_time) = (Duration::from_millis(100), Duration::from_millis(10));
    let app =
        App::with(limits(|it| (it.first_request, it.drain_time) = (first_request, drain_time)));
    let unproven = b"{\"method\":\"ping\",\"token\":\"forged\",\"params\":1}\n";
    for drip in [&b"\r\n"[..], b"{", unproven] {
        let mut talker = app.connect().await;
        soon(write_until_closed(&mut talker, drip, Duration::from_millis(5))).await;
    }
    assert!(app.probe.methods().is_empty());
}

#[tokio::test]
async fn only_a_connection_with_no_authorised_request_times_out() {
    let app = App::with(limits(|it| it.first_request = Duration::from_millis(500)));
    let mut idle = app.authenticated().await;
    assert_eq!(app.connect().await.last_reply().await["detail"]["kind"], "timeout");
    idle.assert_served().await;
}

#[tokio::test]
async fn a_panic_in_the_endpoint_is_an_error_reply() {
    let app = App::start();
    let mut talker = app.authenticated().await;
    assert_eq!(talker.ask(json!({ "method": "panic" })).await["detail"]["kind"], "panicked");
    talker.assert_served().await;
}

#[tokio::test]
async fn deep_nesting_does_not_overflow_the_stack() {
    let app = App::start();
    let mut talker = app.authenticated().await;
    let nest = "[".repeat(100_000) + &"]".repeat(100_000);
    talker
        .send(format!("{{\"method\":\"echo\",\"x\":{nest},\"params\":{{\"x\":{nest}}}}}\n"))
        .await;
    assert_eq!(talker.reply().await["detail"]["kind"], "bad_params");
}
