//! One busy caller keeps neither another caller nor the person waiting for long.

use std::time::Duration;

use futures_util::{
    FutureExt,
    future::{LocalBoxFuture, join_all},
};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use transom::{
    AgentExt, Command, Commands, Grant, Needs, NoParams, Tier,
    testing::{Caller, Fault},
};

use crate::fixture::{App, app, app_with, assert_has, terms};

type Sent = LocalBoxFuture<'static, Result<Value, Fault>>;

#[derive(Deserialize, JsonSchema)]
struct Note {
    who: char,
}

/// Each command takes 5 ms, and adds its caller's letter to a text that is shown.
fn guest_book() -> App<String> {
    let needs = Needs::to_act(Tier::Open);
    let sign = |book: &mut String, Note { who }| {
        tokio::time::advance(Duration::from_millis(5)).now_or_never();
        book.push(who);
        Ok(())
    };
    let export = |book: &mut String, NoParams {}| {
        book.push('x');
        Ok("x".repeat(12 << 20))
    };
    let commands = Commands::new()
        .command(Command::new("sign", "Sign", needs, sign))
        .command(Command::new("export", "Export", needs, export));
    app_with(terms().commands(commands), String::new(), |ui, book| {
        ui.label(&*book).agent_id("book");
    })
}

fn sign(who: char) -> Value {
    json!({ "command": "sign", "params": { "who": who } })
}

/// The calls of a new caller, all sent at once.
fn sent<S>(app: &mut App<S>, calls: Vec<(&'static str, Value)>) -> Vec<Sent> {
    let driver = app.act_as(&Caller::new(Grant::OPERATOR)).driver();
    let send = |(method, params)| {
        let driver = driver.clone();
        async move { driver.ask(method, params).await }.boxed_local()
    };
    calls.into_iter().map(send).collect()
}

fn signings(app: &mut App<String>, who: char, count: usize) -> Vec<Sent> {
    sent(app, vec![("engine.execute", sign(who)); count])
}

/// Starts every call, in order, before the app gets to run.
fn replies<S>(
    app: &mut App<S>,
    calls: impl IntoIterator<Item = Vec<Sent>>,
) -> Vec<Result<Value, Fault>> {
    app.outline();
    let mut calls: Vec<_> =
        calls.into_iter().flatten().map(futures_util::future::maybe_done).collect();
    app.block_on(async {
        for call in &mut calls {
            tokio::task::unconstrained(call).now_or_never();
        }
        join_all(&mut calls).await;
    });
    calls.iter_mut().map(|call| std::pin::Pin::new(call).take_output().unwrap()).collect()
}

fn count_busy(replies: &[Result<Value, Fault>]) -> usize {
    let faults = replies.iter().filter_map(|reply| reply.as_ref().err());
    faults.inspect(|fault| assert_eq!(fault.kind(), Some("busy"))).count()
}

#[test]
fn a_caller_that_fills_its_line_is_refused_and_another_is_served_next() {
    let mut app = guest_book();
    let calls = [signings(&mut app, 'a', 70), signings(&mut app, 'b', 2)];
    assert_eq!(count_busy(&replies(&mut app, calls)), 6);
    assert_eq!(*app.state(), format!("abab{}", "a".repeat(62)));
}

#[test]
fn no_more_than_256_acts_wait_in_all() {
    let mut app = guest_book();
    let calls = ['a', 'b', 'c', 'd', 'e'].map(|who| signings(&mut app, who, 52));
    assert_eq!(count_busy(&replies(&mut app, calls)), 4);
    assert_eq!(app.state().len(), 256);
}

#[test]
fn a_read_comes_after_all_its_callers_acts_and_not_after_all_of_anothers() {
    let mut app = guest_book();
    let read = ("ui.get", json!({ "target": "id=book" }));
    let mut own = vec![("engine.execute", sign('a')); 10];
    own.push(read.clone());
    let calls = [sent(&mut app, own), sent(&mut app, vec![read])];
    let replies = replies(&mut app, calls);
    let length = |at: usize| replies[at].as_ref().unwrap()["value"].as_str().unwrap().len();
    assert_eq!((length(10), length(11)), (10, 1));
}

#[test]
fn a_long_batch_lets_another_caller_act_between_its_steps() {
    let step = json!({ "method": "engine.execute", "params": sign('a') });
    for batch in [
        ("engine.batch", json!({ "commands": vec![sign('a'); 50] })),
        ("ui.batch", json!({ "steps": vec![step; 50] })),
    ] {
        let mut app = guest_book();
        let calls = [sent(&mut app, vec![batch]), signings(&mut app, 'b', 1)];
        assert_eq!(count_busy(&replies(&mut app, calls)), 0);
        let book = app.state().clone();
        assert!(book.len() == 51 && book.find('b') <= Some(3), "{book}");
    }
}

#[test]
fn a_batch_of_commands_ends_once_its_results_are_too_large() {
    let mut app = guest_book();
    let batch = json!({ "commands": vec![json!({ "command": "export" }); 100], "keepGoing": true });
    assert_has(&app.refused("limit", "engine.batch", batch).message, "step 4 of 100");
    assert_eq!(*app.state(), "xxx");
}

#[test]
fn a_batch_ends_once_its_errors_are_too_large() {
    // A quote takes two bytes in JSON.
    let mut app = app("\"".repeat(50_000), |ui, text| {
        ui.text_edit_singleline(text).agent_id("text");
    });
    let fill = json!({ "target": "id=text", "text": "", "base_version": 99 });
    let steps = vec![json!({ "method": "ui.fill", "params": fill }); 10_000];
    let batch = json!({ "steps": steps, "keepGoing": true });
    let steps = app.refused("version_conflict", "ui.batch", batch).detail.unwrap()["steps"].take();
    let steps = steps.as_array().unwrap();
    assert!(steps.len() < 400 && steps.last().unwrap()["detail"]["kind"] == "limit");
}

#[test]
fn a_long_batch_lets_frames_through() {
    let mut app = app(Vec::new(), |ui, frames| {
        if ui.button("Slow").agent_id("slow").clicked() {
            std::thread::sleep(Duration::from_millis(30));
            frames.push(ui.ctx().cumulative_frame_nr());
        }
    });
    let steps = vec![json!({ "method": "ui.click", "params": { "id": "slow" } }); 12];
    app.ok("ui.batch", json!({ "steps": steps }));
    let frames = app.state();
    assert_eq!(frames.len(), 12);
    assert!(frames.chunk_by(PartialEq::eq).all(|clicks| clicks.len() <= 4), "{frames:?}");
}
