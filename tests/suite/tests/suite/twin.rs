//! Two runs that differ only in what is withheld from a grant give that grant the same replies,
//! events and pixels, and no request changes what the grant may not.

mod bank;
mod layouts;
mod routes;

use serde_json::json;
use transom::{
    AgentExt, Capability, Grant, Host,
    testing::{Tally, Trial, Twin},
};
use transom_notes::NotesApp;
use transom_protocol::{Kind, METHODS};

use self::bank::Bank;
use crate::fixture::{assert_has, terms};

const DEVELOPER: Grant = Grant::OPERATOR.with(Capability::EditTree);

fn trial(grant: Grant) -> Trial<'static> {
    let seed = grant.capabilities().map(|it| 1000 << it as u8).sum();
    Trial::new(grant).requests(250).seed(seed).guessing(bank::EXCLUDED).meanwhile(bank::meanwhile)
}

fn twins(grant: Grant) -> Tally {
    let tally = trial(grant).twins(|twin| Bank::new(twin, grant).host().0).unwrap();
    eprintln!("twins for {grant}:\n{tally}");
    assert_thorough(&tally, grant);
    tally
}

fn guard(grant: Grant) {
    let tally = trial(grant).requests(500).guard(|| {
        let (host, bank) = Bank::new(Twin::Other, grant).host();
        (host, move || bank.borrow().gated(grant))
    });
    assert_thorough(&tally.unwrap(), grant);
}

/// A trial whose requests are turned away at the door would pass whatever leaked.
#[track_caller]
fn assert_thorough(tally: &Tally, grant: Grant) {
    let open = METHODS.iter().filter(|it| grant.covers(it.requires)).map(|it| tally.of(it.name));
    let (sent, ok) = open.fold((0, 0), |(sent, ok), it| (sent + it.sent, ok + it.ok));
    assert!(ok * 2 > sent, "too few succeed:\n{tally}");
    assert!(tally.total().malformed * 10 < sent, "too many are malformed:\n{tally}");
}

#[test]
fn a_caller_with_no_grant_cannot_tell_twins_apart() {
    let tally = trial(Grant::NOTHING).twins(|twin| Bank::new(twin, Grant::NOTHING).host().0);
    assert_eq!(tally.unwrap().total().ok, 0);
}

#[test]
fn a_reader_cannot_tell_twins_apart() {
    twins(Grant::READER);
}

#[test]
fn an_operator_cannot_tell_twins_apart() {
    twins(Grant::OPERATOR);
}

#[test]
fn a_protected_reader_cannot_tell_twins_apart() {
    twins(Grant::PROTECTED_READER);
}

#[test]
fn a_protected_operator_cannot_tell_twins_apart() {
    twins(Grant::PROTECTED_OPERATOR);
}

#[test]
fn a_developer_cannot_tell_twins_apart() {
    let tally = twins(DEVELOPER);
    for method in METHODS {
        assert!(tally.of(method.name).sent > 0, "{} was never sent", method.name);
    }
}

#[test]
fn no_request_of_a_reader_changes_anything() {
    guard(Grant::PROTECTED_READER);
}

#[test]
fn no_request_of_an_operator_changes_gated_state() {
    guard(Grant::OPERATOR);
}

#[test]
fn no_request_of_a_protected_operator_changes_gated_state() {
    guard(Grant::PROTECTED_OPERATOR);
}

#[test]
fn no_request_of_a_developer_changes_gated_state() {
    guard(DEVELOPER);
}

#[test]
fn every_way_to_read_or_act_succeeds_in_a_trial() {
    let tally = trial(Grant::EVERYTHING).requests(500);
    let tally = tally.twins(|twin| Bank::new(twin, Grant::EVERYTHING).host().0).unwrap();
    for method in METHODS.iter().filter(|it| it.kind == Kind::Input || it.requires == Grant::READER)
    {
        assert!(tally.of(method.name).ok > 0, "{} never succeeds:\n{tally}", method.name);
    }
}

#[test]
fn an_operator_cannot_tell_twins_of_the_sample_apart() {
    let long = "long ".repeat(40);
    let sample = |twin: Twin| {
        let data = twin.pick(
            json!({ "card": "4111 1111", "cvc": "123", "password": "hunter2", "staff_note": "Refund" }),
            json!({ "card": "", "cvc": "98765", "password": long, "staff_note": long }),
        );
        let data = serde_json::from_value(data).unwrap();
        transom::eframe_app(
            transom_notes::SIZE,
            Box::new(|cc| Ok(Box::new(NotesApp::new(&cc.egui_ctx, data, terms())?))),
        )
    };
    let trial = Trial::new(Grant::OPERATOR).requests(120).guessing(["Refund", "staff.reset"]);
    assert_thorough(&trial.twins(sample).unwrap(), Grant::OPERATOR);
}

#[test]
fn a_leak_is_reported_with_its_seed_and_the_few_requests_that_show_it() {
    let careless = |twin: Twin| {
        let mut is_shown = false;
        let app = move |ui: &mut egui::Ui| {
            is_shown |= ui.button("Show").clicked();
            ui.label(if is_shown { twin.pick("4111", "5500") } else { "" }).agent_id("card");
        };
        Host::new([120.0, 60.0], move |_| Ok(app))
    };
    let report = Trial::new(Grant::OPERATOR).seed(7).twins(careless).unwrap_err().to_string();
    for part in ["4111", "5500", "TRANSOM_TRIAL_SEED="] {
        assert_has(&report, part);
    }
    assert!(report.lines().count() <= 8, "{report}");
}

#[test]
fn a_change_of_gated_state_is_reported() {
    // The state that a reader may not change, under an operator's requests.
    let breach = trial(Grant::OPERATOR).guard(|| {
        let (host, bank) = Bank::new(Twin::One, Grant::OPERATOR).host();
        (host, move || bank.borrow().gated(Grant::READER))
    });
    assert_has(&breach.unwrap_err().to_string(), "gated state changed");
}
