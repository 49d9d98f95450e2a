//! Pairing with an app that has no key. The test answers as its user would.
#![cfg(unix)]

use eframe::egui::Context;
use transom::{
    Agents, Builder, Commands,
    policy::{Answer, Term},
};

use crate::fixture::{Ran, User};

const ASKING: &str = "asking its user";

/// It runs no frames, so the tests use verbs that need none.
fn asking_app(user: &User) -> Agents {
    let terms = Builder::new("asking").ask_user().commands(Commands::new());
    terms.folders(user.folders()).start(&Context::default()).unwrap()
}

fn answer(app: &Agents, answer: Answer) {
    let consent = app.oversight().consent().unwrap();
    let [prompt] = consent.prompts().try_into().unwrap();
    assert!(consent.answer(prompt.id, answer));
}

#[test]
fn the_first_call_waits_for_the_answer_and_later_calls_ask_nothing() {
    let user = User::new();
    let app = asking_app(&user);
    let first = user.run_until("--json commands", ASKING);
    answer(&app, Answer::ReadOnly(Term::ThisRun));
    assert_eq!(Ran::of(first).text(), r#"{"ok":true,"result":[]}"#);

    let later = user.run("grant");
    assert_eq!((later.text(), later.stderr), ("read".to_owned(), String::new()));
}

#[test]
fn a_remembered_approval_outlasts_the_app() {
    let user = User::new();
    let app = asking_app(&user);
    let first = user.run_until("grant", ASKING);
    answer(&app, Answer::ReadAndAct(Term::Remembered));
    assert_eq!(Ran::of(first).text(), "read act");

    drop(app);
    let _again = asking_app(&user);
    assert_eq!(user.ok("grant --consent-timeout 0"), "read act");
}

#[test]
fn grant_asks_for_more_and_waits_for_that_answer() {
    let user = User::new();
    let app = asking_app(&user);
    user.run("grant --consent-timeout 0").fails(1, "consent_pending");
    answer(&app, Answer::ReadOnly(Term::ThisRun));

    let more = user.run_until("grant read_protected", ASKING);
    answer(&app, Answer::ReadOnly(Term::ThisRun));
    assert_eq!(Ran::of(more).text(), "read read_protected");
}

#[test]
fn a_refusal_or_no_answer_ends_the_wait() {
    let user = User::new();
    let app = asking_app(&user);
    user.run("commands --consent-timeout 1").fails(1, "consent_pending");

    let waiting = user.run_until("commands", ASKING);
    answer(&app, Answer::Deny);
    Ran::of(waiting).fails(1, "consent_denied");
}

#[test]
fn a_headless_app_refuses_a_stranger_and_the_error_gives_a_way_in() {
    let user = User::new();
    user.start(Builder::new("notes").ask_user());
    user.run("snapshot").fails(1, "unauthorized").fails(1, "control port");
}
