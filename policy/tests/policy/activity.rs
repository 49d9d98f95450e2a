//! The log of what callers did, and the indicator.

use std::{fs, sync::Arc};

use tempfile::NamedTempFile;
use tracing::Level;
use transom_core::{Deed, Error, Grant, Peer, Policy, Request};
use transom_policy::{everybody, key_holders};

use crate::fixture::{ALLOW, App, MINUTE, SECOND, bearer, key_holder, only, paired, process};

fn act(subject: &str) -> Deed {
    let subject = Some(subject.to_owned());
    Deed { method: "ui.click".to_owned(), subject, read_only: false, refusal: None }
}

fn read() -> Deed {
    Deed { method: "ui.snapshot".to_owned(), subject: None, read_only: true, refusal: None }
}

fn refusal(subject: &str) -> Deed {
    Deed { refusal: Some("needs_grant".to_owned()), ..act(subject) }
}

/// Decides a request and records it, as the dispatcher does.
fn run(app: &App, peer: &Peer, deeds: impl IntoIterator<Item = Deed>) {
    for deed in deeds {
        let request = Request::new(peer.clone(), &deed.method);
        let _ = app.oversight.decide(&request);
        app.oversight.record(&request, deed);
    }
}

fn open_app() -> App {
    App::headless(everybody(Grant::OPERATOR))
}

#[test]
fn the_person_sees_what_a_caller_did_and_was_refused_in_order() {
    let app = open_app();
    run(&app, &process(7), [read(), act("add"), act("add"), refusal("pay")]);
    app.clock.advance(MINUTE);
    run(&app, &process(7), [act("add"), read()]);

    let log = app.oversight.log(app.agent().id);
    let lines: Vec<_> = log.into_iter().map(|it| (it.deed, it.times, it.age.as_secs())).collect();
    assert_eq!(
        lines,
        [(act("add"), 2, 60), (refusal("pay"), 1, 60), (act("add"), 1, 0), (read(), 2, 0)]
    );
}

#[test]
fn a_caller_is_given_only_its_own_acts_and_refusals() {
    let (app, one, other) = (open_app(), paired("twin"), paired("twin"));
    run(&app, &one, [act("add"), read(), act("add"), refusal("pay")]);
    run(&app, &other, [act("delete")]);
    let history = |peer| app.access(peer, "agent.activity").history();
    assert_eq!(history(&one), [act("add"), act("add"), refusal("pay")]);
    assert_eq!(history(&other), [act("delete")]);
    assert_eq!(history(&paired("twin")), []);
}

#[test]
fn reads_and_refusals_do_not_push_an_act_out_of_the_bounded_log() {
    let app = open_app();
    run(&app, &process(7), [act("delete")]);
    for number in 0..500 {
        let subject = number.to_string();
        run(&app, &process(7), [refusal(&subject), Deed { subject: Some(subject), ..read() }]);
    }
    let log = app.oversight.log(app.agent().id);
    assert_eq!((&log[0].deed, log.len()), (&act("delete"), 1 + 50 + 20));
}

#[test]
fn strangers_neither_push_out_an_admitted_caller_nor_keep_the_app_drawing() {
    let app = App::headless(key_holders(Grant::OPERATOR));
    run(&app, &key_holder(), [act("delete")]);
    let id = app.agent().id;
    app.frames();
    for number in 0..500 {
        run(&app, &bearer(&number.to_string()), [refusal("pay")]);
    }
    assert_eq!(app.oversight.agents().len(), 1 + 16);
    assert_eq!(only(app.oversight.log(id)).deed, act("delete"));
    assert_eq!(app.frames(), 1);
}

#[test]
fn text_in_the_log_is_one_short_line() {
    let app = open_app();
    let method = "no\nsuch\u{202e}".to_owned();
    run(&app, &process(7), [Deed { method, ..refusal(&"x".repeat(9000)) }]);
    let deed = only(app.oversight.log(app.agent().id)).deed;
    assert_eq!((deed.method.as_str(), deed.subject.unwrap().chars().count()), ("nosuch", 160));
}

#[test]
fn the_indicator_shows_for_half_a_minute_after_an_admitted_request() {
    let (app, peer) = (App::asking(), paired("new"));
    app.meet(&peer, ALLOW);
    assert_eq!(app.oversight.active_for(), None);
    app.frames();

    run(&app, &peer, [read()]);
    assert_eq!(app.frames(), 1);
    app.clock.advance(10 * SECOND);
    assert_eq!(app.oversight.active_for(), Some(20 * SECOND));
    app.clock.advance(20 * SECOND);
    assert_eq!(app.oversight.active_for(), None);
}

#[test]
fn further_reads_cost_no_frame_and_an_act_costs_one_only_while_the_log_is_shown() {
    let app = open_app();
    run(&app, &process(7), [read()]);
    app.frames();
    run(&app, &process(7), vec![read(); 100]);
    run(&app, &process(7), [act("add"), refusal("pay")]);
    assert_eq!(app.frames(), 0);

    app.oversight.log(app.agent().id);
    run(&app, &process(7), [read(), act("delete"), act("undo")]);
    assert_eq!(app.frames(), 1);
}

#[test]
fn events_reach_tracing_and_no_token_does() {
    // Global, as a subscriber for one thread can miss events that another thread meets first.
    let trace = NamedTempFile::new().unwrap();
    let writer = Arc::new(trace.reopen().unwrap());
    tracing_subscriber::fmt().with_max_level(Level::TRACE).with_writer(writer).init();

    let (app, peer) = (App::asking(), paired("traced"));
    app.meet(&peer, ALLOW);
    run(&app, &peer, [act("notes.add"), refusal("billing.pay")]);
    let (agent, log) = (app.agent(), app.oversight.log(app.agent().id));
    app.oversight.revoke(agent.id);
    assert_eq!(app.call(&peer), Err(Error::Revoked));

    let text = String::from_utf8_lossy(&fs::read(&trace).unwrap()).into_owned();
    let own: Vec<_> = text.lines().filter(|line| line.contains(r#"name="traced""#)).collect();
    let expected = [
        ("consent asked", "wanted=read,act"),
        ("consent answered", "given=read,act"),
        ("acted", r#"method="ui.click" subject="notes.add""#),
        ("refused", r#"subject="billing.pay" refusal="needs_grant""#),
    ];
    assert_eq!(own.len(), expected.len(), "{own:#?}");
    for (line, (event, fields)) in own.iter().zip(expected) {
        assert!(line.contains(event) && line.contains(fields), "{line}");
    }
    let random = peer.token.as_deref().unwrap().rsplit('_').next().unwrap();
    assert!(!format!("{text}{agent:?}{log:?}{:?}", app.oversight).contains(random));
}
