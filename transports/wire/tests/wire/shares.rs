//! One busy process takes only its share. The control port and a pipe stand for two processes.

use std::time::Duration;

use serde_json::{Value, json};
use transom_core::{Channel, Peer};
use transom_protocol::{Call, Endpoint, Object};

use crate::{
    app::{App, limits, soon},
    talker::Talker,
};

fn over_a_pipe(app: &App) -> Talker {
    let ((near, far), service) = (tokio::io::duplex(1 << 16), app.service.clone());
    let (input, output) = tokio::io::split(far);
    tokio::spawn(async move { service.serve_pipe(input, output).await });
    Talker::new(near)
}

fn is_past_a_limit(reply: &Value) -> bool {
    reply["detail"]["kind"] == "limit"
}

#[tokio::test]
async fn calls_past_the_rate_are_refused_unrun_until_the_next_second_and_others_go_on() {
    let app = App::with(limits(|it| it.max_calls_a_second = 5));
    let mut hasty = app.authenticated().await;
    let mut served = 0;
    while !is_past_a_limit(&hasty.ask(json!({ "method": "echo" })).await) {
        served += 1;
        assert!(served < 1000, "nothing was refused");
    }
    assert!(served >= 4);
    assert_eq!(app.probe.methods().len(), 1 + served);
    over_a_pipe(&app).assert_served().await;

    tokio::time::sleep(Duration::from_secs(1)).await;
    hasty.assert_served().await;
}

#[tokio::test]
async fn a_call_beyond_those_under_way_is_refused_until_one_ends_and_others_go_on() {
    let app = App::with(limits(|it| it.max_calls = 2));
    let mut greedy = app.authenticated().await;
    let mut holding = vec![app.authenticated().await, app.authenticated().await];
    for talker in &mut holding {
        talker.send("{\"method\":\"hold\"}\n").await;
    }
    app.probe.until_held(2).await;
    assert!(is_past_a_limit(&greedy.ask(json!({ "method": "ping" })).await));
    over_a_pipe(&app).assert_served().await;

    holding.pop();
    app.probe.until_held(1).await;
    greedy.assert_served().await;
}

/// How many costly calls run between the sending of a cheap one and its turn.
async fn calls_ahead_of(quiet: &mut Talker, app: &App) -> usize {
    let count = |name| app.probe.methods().iter().filter(|it| *it == name).count();
    while count("toil") == 0 {
        tokio::task::yield_now().await;
    }
    let before = app.probe.methods().len();
    quiet.assert_served().await;
    assert!(count("toil") < 100, "the busy caller had finished");
    app.probe.methods().iter().skip(before).take_while(|it| *it != "ping").count()
}

#[tokio::test]
async fn a_pipeline_of_costly_calls_lets_another_process_in() {
    let app = App::start();
    let (mut busy, mut quiet) = (over_a_pipe(&app), app.authenticated().await);
    busy.send("{\"method\":\"toil\"}\n".repeat(100)).await;
    assert!(calls_ahead_of(&mut quiet, &app).await <= 3);
}

#[tokio::test]
async fn many_costly_calls_at_once_let_another_process_in_and_keep_their_order() {
    let app = App::start();
    let mut quiet = app.authenticated().await;
    let call = |number: usize| {
        let (service, peer) = (app.service.clone(), Peer::new(Channel::Stdio));
        let probe = app.probe.clone();
        tokio::spawn(async move {
            Endpoint::call(&service, Call::new(peer, "toil", Object::new())).await.unwrap();
            assert_eq!(probe.methods().iter().filter(|it| *it == "toil").count(), number + 1);
        })
    };
    let busy: Vec<_> = (0..100).map(call).collect();
    assert!(calls_ahead_of(&mut quiet, &app).await <= 3);
    for call in busy {
        soon(call).await.unwrap();
    }
}
