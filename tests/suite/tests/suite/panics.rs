//! A callback of the app's that panics fails that one request, closed, and the app goes on.

use std::{
    fmt,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Value, json};
use tracing_subscriber::prelude::*;
use transom::{
    AgentExt, Builder, Command, Commands, Error, Failure, Grant, Logs, Needs, NoParams, Open,
    Policy, Request, Tier,
    policy::{Admission, Deed},
    session::{Act, Target},
};

use crate::fixture::{App, app_with, assert_has, terms};

const ACT: Needs = Needs::to_act(Tier::Open);

/// Everything that can be done with it panics.
#[derive(JsonSchema)]
struct Bomb;

impl fmt::Debug for Bomb {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        panic!("a bug")
    }
}

impl fmt::Display for Bomb {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        panic!("a bug")
    }
}

impl std::error::Error for Bomb {}

impl Serialize for Bomb {
    fn serialize<S: Serializer>(&self, _: S) -> Result<S::Ok, S::Error> {
        panic!("a bug")
    }
}

impl<'de> Deserialize<'de> for Bomb {
    fn deserialize<D: Deserializer<'de>>(_: D) -> Result<Self, D::Error> {
        panic!("a bug")
    }
}

#[derive(Deserialize, JsonSchema)]
struct Armed {
    bomb: Bomb,
}

fn crash(_: &mut u32, NoParams {}: NoParams) -> Result<(), Failure> {
    panic!("a bug")
}

#[expect(clippy::unnecessary_wraps, reason = "it is a command")]
fn count(clicks: &mut u32, NoParams {}: NoParams) -> Result<(), Failure> {
    *clicks += 1;
    Ok(())
}

fn counter(terms: Builder<(), Open>, commands: Commands<u32>) -> App<u32> {
    let app = app_with(terms.commands(commands), 0, |ui, clicks| {
        *clicks += u32::from(ui.button("More").agent_id("more").clicked());
    });
    app.granted(Grant::EVERYTHING)
}

fn click() -> Value {
    json!({ "target": "id=more" })
}

#[test]
fn the_apps_own_code_fails_its_request_also_between_the_steps_of_a_batch() {
    let commands = Commands::new()
        .command(Command::new("run", "Run", ACT, crash).shortcut("Mod+K").menu("File"))
        .command(Command::new("params", "", ACT, |_, Armed { bomb }| Ok(bomb)))
        .command(Command::new("result", "", ACT, |_, NoParams {}| Ok(Bomb)))
        .command(Command::new("error", "", ACT, |_, NoParams {}| Err::<(), _>(Bomb.into())))
        .method("own.run", ACT, crash)
        .view(|_| Bomb, crash)
        .scene("broken", |_| panic!("a bug"));
    let mut app = counter(terms(), commands);
    for (method, params) in [
        ("engine.execute", json!({ "command": "run" })),
        ("engine.execute", json!({ "command": "params", "params": { "bomb": 1 } })),
        ("engine.execute", json!({ "command": "result" })),
        ("engine.execute", json!({ "command": "error" })),
        ("engine.batch", json!({ "commands": [{ "command": "run" }] })),
        ("ui.menu.invoke", json!({ "id": "run" })),
        ("ui.press", json!({ "keys": "Mod+K" })),
        ("own.run", json!({})),
        ("ui.inspect", json!({})),
        ("ui.set", json!({})),
        ("ui.scene", json!({ "name": "broken" })),
    ] {
        app.refused("panicked", method, params.clone());
        // After a click, the UI thread is what goes on with the batch.
        let click = json!({ "method": "ui.click", "params": click() });
        let steps = json!([click, { "method": method, "params": params }, click]);
        app.refused("panicked", "ui.batch", json!({ "steps": steps }));
        assert_eq!(std::mem::take(&mut *app.state()), 1, "{method}");
    }
}

#[test]
fn a_command_whose_condition_panics_is_disabled_and_one_whose_tick_does_has_none() {
    let commands = Commands::new()
        .command(Command::new("a", "A", ACT, count).enabled_if(|_| panic!("a bug"), "it is off"))
        .command(Command::new("b", "B", ACT, count).checked_if(|_| panic!("a bug")));
    let mut app = counter(terms(), commands);
    assert_has(
        &app.refused("disabled", "engine.execute", json!({ "command": "a" })).message,
        "bug",
    );
    let listed = app.ok("engine.commands", json!({}));
    assert_eq!((&listed[0]["enabled"], &listed[1]["checked"]), (&json!(false), &Value::Null));
    app.ok("engine.execute", json!({ "command": "b" }));
    assert_eq!(*app.state(), 1);
}

/// It panics in `decide` once that has been called so many more times, and always in the rest.
struct Fragile(Arc<AtomicUsize>);

impl Policy for Fragile {
    fn decide(&self, _: &Request) -> Result<Admission, Error> {
        self.0.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1)).unwrap();
        Ok(Grant::OPERATOR.into())
    }

    fn greets(&self, request: &Request) -> bool {
        assert_ne!(request.method, "app.ping", "a bug");
        true
    }

    fn ask_for(&self, _: &Request, _: Grant) -> Result<(), Error> {
        panic!("a bug")
    }

    fn record(&self, _: &Request, _: Deed) {
        panic!("a bug")
    }
}

/// A caller that the harness gives nothing goes on to the app's own policy.
fn under_a_fragile_policy() -> (App<u32>, Arc<AtomicUsize>) {
    let left = Arc::new(AtomicUsize::new(usize::MAX));
    let app = counter(terms().policy(Fragile(left.clone())), Commands::new());
    (app.granted(Grant::NOTHING), left)
}

#[test]
fn a_policy_that_panics_at_any_point_of_an_act_lets_it_run_only_if_it_says_so() {
    let (mut app, left) = under_a_fragile_policy();
    app.click("id=more");
    for decisions in 0.. {
        *app.state() = 0;
        left.store(decisions, Relaxed);
        let Err(fault) = app.call("ui.click", click()) else {
            assert!(decisions > 3 && *app.state() == 1);
            break;
        };
        assert!(fault.is_unauthorized() || fault.kind() == Some("revoked"), "{fault}");
        left.store(usize::MAX, Relaxed);
        app.click("id=more");
        assert_eq!(*app.state(), 1, "after {decisions} decisions");
    }
}

#[test]
fn a_policy_that_panics_gives_no_greeting_no_more_access_and_no_events() {
    let (mut app, left) = under_a_fragile_policy();
    for (method, params) in
        [("app.ping", json!({})), ("agent.grant", json!({ "request": "read_protected" }))]
    {
        assert!(app.call(method, params).unwrap_err().is_unauthorized(), "{method}");
    }
    let subscription = app.ok("events.subscribe", json!({}));
    let at = app.center("id=more");
    left.store(0, Relaxed);
    app.person_clicks(at);
    left.store(usize::MAX, Relaxed);
    assert_has(&app.refused("bad_params", "events.poll", subscription).message, "has ended");
    assert_eq!(*app.state(), 1);
}

#[test]
fn a_logged_value_that_panics_is_left_out_of_its_line() {
    let logs = Logs::of("fragile", Tier::Open);
    let mut app = counter(terms().logs(logs.clone()), Commands::new());
    tracing::subscriber::with_default(tracing_subscriber::registry().with(logs), || {
        tracing::error!(target: "fragile", value = ?Bomb, "saved");
    });
    assert_eq!(app.ok("app.logs", json!({}))["lines"][0]["message"], "saved value=(panicked)");
}

#[test]
fn a_sessions_own_steps_that_panic_on_the_ui_thread_end_only_their_task() {
    let mut work = None;
    let host = transom::Host::new([200.0, 100.0], |ctx| {
        let agents = terms().start(ctx)?;
        work = Some(agents.session("Helper", Grant::OPERATOR).spawn(async |app| {
            app.in_one_frame(async |app| {
                app.act(Act::click(Target::text("More"))).await.unwrap();
                panic!("a bug")
            })
            .await;
        }));
        let mut clicks = 0;
        Ok(move |ui: &mut egui::Ui| {
            agents.serve(&mut ());
            clicks += u32::from(ui.button("More").clicked());
            ui.label(format!("Clicks: {clicks}"));
        })
    });
    let mut app = transom::testing::Harness::new(host).unwrap();
    app.run_text("wait --text 'Clicks: 1'\nclick button=More\nwait --text 'Clicks: 2'").unwrap();
}
