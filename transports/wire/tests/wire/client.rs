//! The client, against the real server and against ones that fail it.

use std::sync::Arc;

use serde_json::{Value, json};
use tokio::{net::TcpListener, task::JoinSet};
use transom_core::{Channel, Error, Peer};
use transom_protocol::{Call, Endpoint, Fault, Object, result_of};
use transom_wire::{Address, Client, ControlKey, Service};

use crate::{
    app::{App, GRANTED, Probe, limits, soon},
    talker::Talker,
};

pub(crate) async fn call(client: &Client, method: &str) -> Result<Value, Fault> {
    result_of(soon(client.call(Call::new(Peer::new(Channel::InApp), method, Object::new()))).await)
}

fn keyed(app: &App) -> Arc<Client> {
    Arc::new(Client::new(Address::Port(app.port)).with_key(app.key.clone()))
}

/// Starts calls that last until they are released, or the set is dropped.
fn hold(client: &Arc<Client>, count: usize) -> JoinSet<Result<Value, Fault>> {
    let hold = |client: Arc<Client>| async move { call(&client, "hold").await };
    std::iter::repeat_n(client.clone(), count).map(hold).collect()
}

fn assert_gone(result: Result<Value, Fault>, outcome: &str) {
    let fault = result.unwrap_err();
    assert!(fault.message.starts_with("app_gone: "), "{fault}");
    assert_eq!(fault.detail, Some(json!({ "kind": "app_gone", "outcome": outcome })));
}

/// A port on which the test plays the app, and a client for it.
async fn stand_in() -> (TcpListener, Client) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let client = Client::new(Address::Port(listener.local_addr().unwrap().port()));
    (listener, client)
}

/// Accepts a connection, reads one request, sends `answer` and hangs up. Gives the request's method.
async fn answer_once(listener: &TcpListener, answer: &str) -> Value {
    let mut talker = Talker::new(soon(listener.accept()).await.unwrap().0);
    let request = talker.reply().await;
    talker.send(answer).await;
    request["method"].clone()
}

const DONE: &str = "{\"id\":1,\"ok\":true,\"result\":\"done\"}\n";

#[tokio::test]
async fn results_and_faults_arrive_unchanged() {
    let app = App::start();
    let client = keyed(&app);
    assert_eq!(call(&client, "ping").await, Ok(json!("pong")));
    assert_eq!(call(&client, "null").await, Ok(Value::Null));
    assert_eq!(call(&client, "fail").await, Err(Error::Busy.into()));

    let wrong = Client::new(Address::Port(app.port)).with_key(ControlKey::generate());
    for _ in 0..2 {
        assert!(call(&wrong, "ping").await.unwrap_err().is_unauthorized());
    }
}

#[cfg(unix)]
#[tokio::test]
async fn a_client_sends_its_own_credential_and_only_the_peers_name() {
    let app = App::start();
    let client = Client::new(Address::Unix(app.socket_path())).with_token(GRANTED).with_name("CLI");
    call(&client, "ping").await.unwrap();
    assert_eq!(app.probe.last_peer().client.as_deref(), Some("CLI"));

    let mut peer = Peer::new(Channel::Stdio);
    (peer.client, peer.token, peer.has_key) = (Some("Editor".into()), Some("other".into()), true);
    let params = Object::from_iter([("text".into(), json!("a\nb"))]);
    client.call(Call::new(peer, "echo", params.clone())).await.unwrap();
    let seen = app.probe.last_peer();
    assert_eq!((seen.client.as_deref(), seen.token.as_deref()), (Some("Editor"), Some(GRANTED)));
    assert_eq!((seen.has_key, app.probe.last_call().params), (false, params));
}

#[tokio::test]
async fn a_long_wait_holds_up_no_other_call() {
    let app = App::start();
    let client = keyed(&app);
    let waits = hold(&client, 3);
    app.probe.until_held(3).await;
    assert_eq!(call(&client, "ping").await, Ok(json!("pong")));
    app.probe.release(3);
    assert_eq!(waits.join_all().await, vec![Ok(json!("released")); 3]);
}

#[tokio::test]
async fn calls_in_a_row_share_a_connection() {
    let (listener, client) = stand_in().await;
    let app = async {
        let mut talker = Talker::new(listener.accept().await.unwrap().0);
        for _ in 0..3 {
            talker.line().await;
            talker.send(DONE).await;
        }
    };
    let calls = async {
        for _ in 0..3 {
            assert_eq!(call(&client, "ping").await, Ok(json!("done")));
        }
    };
    tokio::join!(app, calls);
}

#[tokio::test]
async fn a_burst_of_calls_queues_and_leaves_room_for_others() {
    let app = App::start();
    let burst = hold(&keyed(&app), 50);
    app.probe.until_held(12).await;
    app.authenticated().await.assert_served().await;
    app.probe.release(50);
    assert_eq!(burst.join_all().await, vec![Ok(json!("released")); 50]);
}

#[tokio::test]
async fn dropping_a_call_cancels_it_in_the_app() {
    let app = App::start();
    let client = keyed(&app);
    let wait = hold(&client, 1);
    app.probe.until_held(1).await;
    drop(wait);
    app.probe.until_held(0).await;
    assert_eq!(call(&client, "ping").await, Ok(json!("pong")));
}

#[tokio::test]
async fn a_call_that_was_sent_and_not_answered_is_unknown_and_is_not_replayed() {
    let (listener, client) = stand_in().await;
    for answer in ["", "{\"id\":1,\"ok\":tr", "HTTP/1.1 400 Bad Request\r\n"] {
        let (result, _) = tokio::join!(call(&client, "pay"), answer_once(&listener, answer));
        assert_gone(result, "unknown");
        // A replay would be the next connection.
        let (_, method) = tokio::join!(call(&client, "next"), answer_once(&listener, DONE));
        assert_eq!(method, "next");
    }
}

#[tokio::test]
async fn a_call_to_an_app_that_has_closed_is_not_run() {
    let mut app = App::start();
    let client = keyed(&app);
    call(&client, "ping").await.unwrap();
    app.stop().await;
    assert_gone(call(&client, "pay").await, "not_run");
}

#[tokio::test]
async fn a_refusal_of_the_connection_is_passed_on_and_the_next_call_connects_anew() {
    let app = App::with(limits(|it| it.max_line = 200));
    let client = keyed(&app);
    assert_eq!(call(&client, &"x".repeat(200)).await.unwrap_err().kind(), Some("limit"));
    assert_eq!(call(&client, "ping").await, Ok(json!("pong")));
}

#[tokio::test]
async fn on_pipes_a_refusal_is_survived_and_a_dropped_call_is_the_last() {
    let probe = Probe::new();
    let limits = limits(|it| it.max_line = 200);
    let service = Service::new(probe.clone()).with_limits(limits);
    let ((from_app, output), (input, to_app)) = (tokio::io::duplex(64), tokio::io::duplex(4096));
    tokio::spawn(async move { service.serve_pipe(input, output).await });
    let client = Arc::new(Client::over_pipes(from_app, to_app).with_token(GRANTED));
    assert_eq!(call(&client, &"x".repeat(200)).await.unwrap_err().kind(), Some("limit"));
    assert_eq!(call(&client, "ping").await, Ok(json!("pong")));

    let mut wait = hold(&client, 1);
    probe.until_held(1).await;
    wait.shutdown().await;
    assert_gone(call(&client, "pay").await, "not_run");
}
