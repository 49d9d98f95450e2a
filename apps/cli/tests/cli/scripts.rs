//! `transom run`.

use std::fs;

use transom::Grant;

use crate::fixture::{User, assert_has};

const SAVE: &str = "\u{feff}echo Adding\r\n\r\nclick\tid=notes.add\r\n\
    fill id=notes.title \"Buy milk\" --submit # Enter saves\r\n\
    assert text id=notes.status 'Saved: Buy milk'";

#[test]
fn a_script_saved_on_windows_passes_and_prints_only_its_echoes() {
    let user = User::with_notes(Grant::OPERATOR);
    user.write("save.ui", SAVE);
    assert_eq!(user.ok("run save.ui"), "Adding\n4 steps passed");
    assert_has(&user.ok("batch save.ui --verbose"), "   3  click id=notes.add\n");

    let report = user.result("run save.ui");
    assert_eq!((&report["passed"], &report["steps"][3]["line"]), (&4.into(), &5.into()));
}

#[test]
fn a_failure_names_its_line_and_leaves_a_masked_outline_and_a_picture() {
    let user = User::with_notes(Grant::OPERATOR);
    user.write("bad.ui", "wait --idle\nassert text id=notes.status Paid\nclick id=notes.add\n");
    user.run("run bad.ui").fails(1, "error: bad.ui:2: assertion_failed: expected");

    let detail = &user.run("run bad.ui --json --save-in evidence").json()["detail"];
    let [outline, picture] = [0, 1].map(|index| detail["saved"][index].as_str().unwrap());
    assert_has(outline, "evidence");
    let outline = fs::read_to_string(user.path(outline)).unwrap();
    assert!(outline.contains("[withheld]") && !outline.contains("4242"), "{outline}");
    assert!(fs::read(user.path(picture)).unwrap().starts_with(b"\x89PNG"));
    assert_eq!(user.ok("get text id=notes.status"), "Ready");
}

#[test]
fn a_malformed_script_runs_no_step() {
    let user = User::with_notes(Grant::OPERATOR);
    user.pipe("run -", "click id=notes.add\nclick New\n").fails(2, "<stdin>:2: ");
    assert_eq!(user.ok("get text id=notes.status"), "Ready");
}

#[test]
fn an_assertion_about_the_card_is_true_or_false_only_for_who_may_read_it() {
    let (operator, trusted) =
        (User::with_notes(Grant::OPERATOR), User::with_notes(Grant::EVERYTHING));
    for assertion in ["missing value~=4242", "missing name~=4242", "hidden 'text=Card ending'"] {
        operator.run(&format!("assert {assertion}")).fails(1, "withheld: ");
        trusted.run(&format!("assert {assertion}")).fails(1, "assertion_failed: ");
    }
    trusted.ok("assert missing value~=9999");
    operator.ok("assert visible id=account.password");
}
