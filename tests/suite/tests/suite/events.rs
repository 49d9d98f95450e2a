//! Semantic events.

use std::{collections::BTreeSet, time::Duration};

use egui::{Event, Key, Modifiers, ScrollArea};
use futures_util::StreamExt;
use serde_json::{Value, json};
use transom::{
    AgentExt, Grant, Host,
    session::{Act, Filter, Target, Verb},
    testing::{Caller, Harness},
};

use crate::fixture::{App, app, notes, terms};

fn subscribe<S>(app: &mut App<S>, filter: Value) -> Value {
    app.ok("events.subscribe", filter)["subscription"].take()
}

fn poll<S>(app: &mut App<S>, subscription: &Value) -> Value {
    app.ok("events.poll", json!({ "subscription": subscription, "timeout_ms": 0, "max": 4096 }))
}

/// Each as `verb id-or-name by`.
fn told<S>(app: &mut App<S>, subscription: &Value) -> Vec<String> {
    let line = |event: &Value| {
        let subject = event["id"].as_str().or(event["name"].as_str()).unwrap_or("-");
        format!("{} {subject} {}", event["verb"].as_str().unwrap(), event["by"].as_str().unwrap())
    };
    poll(app, subscription)["events"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn all_sixteen_verbs_are_told() {
    let mut app = notes();
    let all = subscribe(&mut app, json!({ "capacity": 4096 }));
    for id in ["notes.add", "notes.pinned", "notes.delete", "notes.delete.confirm", "notes.sync"] {
        app.click(&format!("id={id}"));
    }
    app.ok("ui.wait", json!({ "for": "idle" }));
    app.ok("ui.fill", json!({ "id": "notes.title", "text": "New", "submit": true }));
    app.ok("ui.menu.invoke", json!({ "id": "view.preview" }));
    app.click("id=preview.close");
    let mut events = told(&mut app, &all);

    let mut long = self::app((), |ui, ()| {
        ScrollArea::vertical()
            .auto_shrink(false)
            .show(ui, |ui| (0..99).for_each(|n| drop(ui.label(n.to_string()))));
    });
    let all = subscribe(&mut long, json!({}));
    long.ok("ui.scroll", json!({ "dy": 100 }));
    events.extend(told(&mut long, &all));

    let verbs: BTreeSet<_> = events.iter().filter_map(|event| event.split(' ').next()).collect();
    let expected = "added appeared changed clicked closed disabled disappeared enabled opened removed selected \
                    submitted toggled ui_changed window_closed window_opened";
    assert_eq!(verbs, expected.split(' ').collect());
}

#[test]
fn an_event_says_who_caused_it() {
    let (mut app, watcher) = (notes(), Caller::new(Grant::OPERATOR));
    app.act_as(&watcher);
    let subscription =
        subscribe(&mut app, json!({ "id": "notes.pinned", "verb": ["clicked", "toggled"] }));
    let at = app.center("id=notes.pinned");
    app.person_clicks(at);
    assert_eq!(
        told(&mut app, &subscription),
        ["clicked notes.pinned person", "toggled notes.pinned person"]
    );

    app.click("id=notes.pinned");
    app.act_as(&Caller::new(Grant::OPERATOR));
    app.click("id=notes.pinned");
    app.act_as(&watcher);
    let events = poll(&mut app, &subscription)["events"].take();
    let toggles = [&events[1], &events[3]]
        .map(|it| (it["by"].clone(), it["value"].clone(), it["own"].clone()));
    assert_eq!(
        toggles,
        [
            (json!("agent"), json!("false"), json!(true)),
            (json!("agent"), json!("true"), json!(null))
        ]
    );
}

#[test]
fn what_changes_during_a_screenshot_is_not_the_agents_doing() {
    let mut app = app(0, |ui, passes| {
        *passes += 1;
        ui.label(passes.to_string()).agent_id("passes");
    });
    app.ok("ui.wait", json!({ "for": "idle" }));
    let subscription = subscribe(&mut app, json!({ "verb": "changed" }));
    app.screenshot(json!({}));
    let causes = BTreeSet::from_iter(told(&mut app, &subscription));
    assert_eq!(causes, ["changed passes app".to_owned()].into());
}

#[test]
fn the_persons_typing_and_enter_are_told() {
    let mut app = notes();
    let at = app.center("id=notes.title");
    app.person_clicks(at);
    let subscription =
        subscribe(&mut app, json!({ "role": "textbox", "verb": "changed,submitted" }));
    app.person([Event::Text("!".into())]);
    app.person_presses(Modifiers::NONE, Key::Enter);
    assert_eq!(
        told(&mut app, &subscription),
        ["changed notes.title person", "submitted notes.title person"]
    );
}

#[test]
fn nothing_is_told_of_what_happens_in_withheld_content() {
    let (mut app, reader) = (notes(), Caller::new(Grant::READER));
    let [card, autofill] = ["id=billing.card", "id=billing.autofill"].map(|it| app.center(it));
    app.act_as(&reader);
    let subscription = subscribe(&mut app, json!({}));
    app.person_clicks(card);
    app.person([Event::Text("9".into())]);
    app.person_presses(Modifiers::NONE, Key::Enter);
    assert_eq!(poll(&mut app, &subscription), json!({ "events": [], "dropped": 0 }));
    app.person_clicks(autofill);
    assert!(!told(&mut app, &subscription).iter().any(|event| event.starts_with("clicked")));
}

/// A hundred labels, all of which change with the state.
fn ticker() -> App<u32> {
    app(0, |ui, tick| {
        (0..100).for_each(|n| drop(ui.label(format!("{tick}")).agent_id(format!("n{n}"))));
    })
}

#[test]
fn a_subscriber_that_never_polls_keeps_only_the_latest_of_100_000_changes() {
    let mut app = ticker();
    let subscription = subscribe(&mut app, json!({ "capacity": 10 }));
    for tick in 1..=1000 {
        *app.state() = tick;
        app.context().request_repaint_after(Duration::from_millis(1));
        app.pass(Duration::from_millis(20));
    }
    let polled = poll(&mut app, &subscription);
    let events = polled["events"].as_array().unwrap();
    assert_eq!((events.len(), &polled["dropped"]), (11, &json!(99_990)));
    assert_eq!(
        [&events[9]["id"], &events[9]["name"], &events[10]["verb"]],
        ["n99", "1000", "ui_changed"]
    );
}

#[test]
fn a_poll_that_is_abandoned_or_whose_reply_is_lost_loses_nothing() {
    let mut app = ticker();
    let subscription = subscribe(&mut app, json!({ "id": "n0", "verb": "changed" }));
    let driver = app.driver();
    let abandoned = driver.ask::<Value>("events.poll", json!({ "subscription": subscription }));
    app.block_on(async {
        tokio::time::timeout(Duration::from_secs(1), abandoned).await.unwrap_err()
    });
    app.change(|tick| *tick = 1);

    let lost = poll(&mut app, &subscription);
    assert_eq!(lost["events"][0]["name"], "1");
    assert_eq!(app.ok("events.poll", json!({ "subscription": subscription, "after": 0 })), lost);
    assert_eq!(poll(&mut app, &subscription)["events"], json!([]));
}

#[test]
fn a_subscription_is_its_callers_alone_and_expires_when_abandoned() {
    let (mut app, owner) = (ticker(), Caller::new(Grant::READER));
    app.act_as(&owner);
    let params = json!({ "subscription": subscribe(&mut app, json!({})), "timeout_ms": 400_000 });
    app.act_as(&Caller::new(Grant::EVERYTHING));
    app.refused("bad_params", "events.poll", params.clone());
    app.act_as(&owner);
    app.ok("events.poll", params.clone());
    app.pass(Duration::from_secs(290));
    app.ok("events.poll", params.clone());
    app.pass(Duration::from_secs(310));
    app.refused("bad_params", "events.poll", params);
}

#[test]
fn a_session_gets_events_as_a_stream_until_the_person_stops_it() {
    let shared = std::rc::Rc::new(std::cell::OnceCell::new());
    let kept = shared.clone();
    let mut app = Harness::new(Host::new([200.0, 100.0], move |ctx| {
        let agents = terms().start(ctx)?;
        kept.get_or_init(|| agents);
        Ok(|ui: &mut egui::Ui| drop(ui.button("Go").agent_id("go")))
    }))
    .unwrap();
    let agents = shared.get().unwrap();
    let session = agents.session("watcher", Grant::OPERATOR);
    app.block_on(async {
        let mut events = std::pin::pin!(session.events(Filter::default()).await.unwrap());
        session.act(Act::click(Target::id("go"))).await.unwrap();
        assert_eq!(events.next().await.unwrap().unwrap().events[0].verb, Verb::Clicked);
        agents.oversight().stop_all();
        assert_eq!(events.next().await, Some(Err(transom::Error::Revoked)));
        assert_eq!(events.next().await, None);
    });
}
