//! `transom record`.

use std::fs;

use rustix::process::{Pid, Signal, kill_process};
use transom::Grant;

use crate::fixture::{Ran, User, assert_has};

#[test]
fn a_recording_ends_on_an_interrupt_and_replays_in_another_app() {
    let user = User::with_notes(Grant::PROTECTED_OPERATOR);
    let recorder = user.run_until("record a.ui", "Recording");
    user.ok("click id=notes.add");
    user.ok("fill id=billing.card 5500");
    kill_process(Pid::from_child(&recorder), Signal::INT).unwrap();
    let ran = Ran::of(recorder);
    assert_eq!(ran.text(), "2 steps in a.ui");
    assert_has(&ran.stderr, "set TRANSOM_VAR_BILLING_CARD");

    let other = User::with_notes(Grant::PROTECTED_OPERATOR);
    other
        .pipe("run - --var billing_card=77", &fs::read_to_string(user.path("a.ui")).unwrap())
        .text();
    assert_eq!(other.ok("get text id=billing.summary"), "Card ending 77");
    assert_eq!(other.ok("get text id=notes.title"), "Untitled");
}

#[test]
fn a_file_is_replaced_only_when_asked_and_never_by_nothing() {
    let user = User::with_notes(Grant::OPERATOR);
    user.write("a.ui", "kept");
    user.run("record a.ui").fails(2, "--force");
    user.run("record absent/a.ui").fails(1, "cannot write to absent/a.ui");
    user.run("record a.ui --force --timeout 1").fails(1, "no step was recorded");
    assert_eq!(fs::read_to_string(user.path("a.ui")).unwrap(), "kept");
}
