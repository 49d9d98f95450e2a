//! An admitted caller asks the person for more.

use transom_core::{Channel, Error, Grant, Peer};
use transom_policy::{Answer, ConsentOptions, Standing, Term, everybody, key_holders};

use crate::fixture::{ALLOW, App, MINUTE, REMEMBER, SECOND, grant, key_holder, paired};

fn with_operator() -> (App, Peer) {
    let (app, peer) = (App::asking(), paired("operator"));
    app.meet(&peer, ALLOW);
    (app, peer)
}

#[test]
fn protected_access_lasts_for_a_limited_time() {
    let (app, peer) = with_operator();
    let mut asking = app.ask_for(&peer, "protected_operator");
    assert_eq!(asking.outcome(), None);
    assert_eq!(app.call(&peer), Ok(Grant::OPERATOR));
    let prompt = app.prompt();
    assert_eq!(prompt.wanted, grant("read_protected act_protected"));
    assert_eq!((prompt.is_first, prompt.lasts), (false, Some(10 * MINUTE)));

    app.answer(ALLOW);
    assert_eq!(asking.outcome(), Some(Ok(Grant::PROTECTED_OPERATOR)));
    app.clock.advance(599 * SECOND);
    assert_eq!(app.call(&peer), Ok(Grant::PROTECTED_OPERATOR));
    app.clock.advance(SECOND);
    assert_eq!(app.agent().standing, Standing::Admitted(Grant::OPERATOR));
    assert_eq!(app.call(&peer), Ok(Grant::OPERATOR));
}

#[test]
fn a_wait_loses_what_it_was_lent_when_the_time_is_up() {
    let options = ConsentOptions::new().protected_for(MINUTE);
    let (app, peer) = (App::with(key_holders(grant("act")), options), key_holder());
    app.ask_for(&peer, "read_protected");
    app.answer(ALLOW);
    let mut wait = app.wait(&peer);
    app.clock.advance(MINUTE);
    assert!(matches!(wait.outcome(), Some(Err(Error::NeedsGrant { .. }))));
}

#[test]
fn protected_access_is_the_askers_alone() {
    let ((app, peer), other) = (with_operator(), paired("operator"));
    app.meet(&other, ALLOW);
    app.ask_for(&peer, "read_protected");
    app.answer(ALLOW);
    assert_eq!(app.call(&other), Ok(Grant::OPERATOR));
}

#[test]
fn protected_access_is_never_remembered() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("approvals.json");
    let app = App::remembering(&file);
    let peer = app.remember("operator");
    app.ask_for(&peer, "protected_operator");
    assert!(!app.prompt().can_remember);
    app.answer(REMEMBER);
    assert_eq!(app.call(&peer), Ok(Grant::PROTECTED_OPERATOR));
    assert!(app.sync());
    assert_eq!(App::remembering(&file).call(&peer), Ok(Grant::OPERATOR));
}

#[test]
fn read_only_gives_the_reading_part_and_refuses_the_rest() {
    let (app, peer) = with_operator();
    let mut asking = app.ask_for(&peer, "protected_operator");
    app.answer(Answer::ReadOnly(Term::ThisRun));
    assert_eq!(asking.outcome(), Some(Err(Error::ConsentDenied)));
    assert_eq!(app.call(&peer), Ok(grant("operator read_protected")));
    assert_eq!(app.consent().prompts(), []);
}

#[test]
fn a_denial_of_more_leaves_what_the_caller_had() {
    let (app, peer) = with_operator();
    let mut asking = app.ask_for(&peer, "act_protected");
    assert_eq!(app.prompt().answers(Term::ThisRun), [Answer::Deny, ALLOW]);
    app.answer(Answer::Deny);
    assert_eq!(asking.outcome(), Some(Err(Error::ConsentDenied)));
    assert_eq!(app.call(&peer), Ok(Grant::OPERATOR));
}

#[test]
fn a_second_request_does_not_widen_an_open_prompt() {
    let (app, peer) = with_operator();
    app.ask_for(&peer, "read_protected");
    let shown = app.prompt();
    app.ask_for(&peer, "protected_operator");
    assert_eq!(app.prompt(), shown);
    app.answer(ALLOW);
    assert_eq!(app.call(&peer), Ok(grant("operator read_protected")));
}

#[test]
fn an_unanswered_request_ends_as_pending_and_its_prompt_stays() {
    let (app, peer) = with_operator();
    let mut asking = app.ask_for(&peer, "read_protected");
    app.clock.advance(MINUTE);
    assert_eq!(asking.outcome(), Some(Err(Error::ConsentPending)));
    assert_eq!(app.prompt().wanted, grant("read_protected"));
}

#[test]
fn a_stranger_is_admitted_before_it_is_offered_more() {
    let (app, peer) = (App::asking(), paired("new"));
    let mut asking = app.ask_for(&peer, "read_protected");
    assert_eq!(app.prompt().wanted, Grant::OPERATOR);
    app.answer(Answer::ReadOnly(Term::ThisRun));
    assert_eq!(asking.outcome(), None);
    app.answer(ALLOW);
    assert_eq!(asking.outcome(), Some(Ok(Grant::PROTECTED_READER)));
}

#[test]
fn no_prompt_offers_private_access_or_edit_tree() {
    let options = ConsentOptions::new().ceiling(Grant::EVERYTHING);
    let app = App::with(key_holders(Grant::OPERATOR), options);
    for wanted in ["read_private", "act_private", "edit_tree", "read_protected read_private"] {
        let asked = app.ask_for(&key_holder(), wanted).outcome();
        assert!(matches!(asked, Some(Err(Error::Forbidden { .. }))), "{wanted}: {asked:?}");
    }
    assert_eq!(app.consent().prompts(), []);
}

#[test]
fn asking_is_unsupported_with_nobody_to_ask_or_nothing_to_bind_to() {
    for (app, peer) in [
        (App::headless(key_holders(Grant::READER)), key_holder()),
        (App::with(everybody(Grant::READER), ConsentOptions::new()), Peer::new(Channel::Http)),
    ] {
        let asked = app.ask_for(&peer, "act").outcome();
        assert!(matches!(asked, Some(Err(Error::Unsupported { .. }))), "{asked:?}");
    }
}
