//! Fixed grants, and policies made of them.

use transom_core::{Channel, Error, Grant, Peer, Request};
use transom_policy::{
    Capped, ConsentOptions, FirstOf, Oversight, PairingToken, everybody, key_holders, stdio,
};

use crate::fixture::{App, key_holder, paired};

#[test]
fn an_empty_list_admits_and_greets_nobody() {
    let app = App::headless(FirstOf::new());
    assert_eq!(app.call(&key_holder()), Err(Error::Unauthorized));
    assert!(!app.greets(&key_holder()));
}

#[test]
fn the_first_policy_that_gives_something_decides() {
    let known = FirstOf::new().or(key_holders(Grant::PROTECTED_READER)).or(stdio(Grant::OPERATOR));
    let app = App::headless(known.or(everybody(Grant::READER)));
    assert_eq!(app.call(&key_holder()), Ok(Grant::PROTECTED_READER));
    assert_eq!(app.call(&Peer::new(Channel::Stdio)), Ok(Grant::OPERATOR));
    assert_eq!(app.call(&Peer::new(Channel::Http)), Ok(Grant::READER));
}

#[test]
fn a_closure_is_asked_about_each_request() {
    let app = App::headless(|request: &Request| match request.method.as_str() {
        "ui.get" => Grant::READER,
        _ => Grant::NOTHING,
    });
    assert_eq!(app.access(&key_holder(), "ui.get").grant(), Ok(Grant::READER));
    assert_eq!(app.access(&key_holder(), "ui.click").grant(), Err(Error::Unauthorized));
}

#[test]
fn a_cap_bounds_what_is_given_and_what_may_be_asked_for() {
    let app = App::headless(Capped::new(everybody(Grant::EVERYTHING), Grant::READER));
    assert_eq!(app.call(&key_holder()), Ok(Grant::READER));
    let asked = app.ask_for(&key_holder(), "act").outcome();
    assert!(matches!(asked, Some(Err(Error::Forbidden { .. }))), "{asked:?}");
}

#[test]
fn a_revocation_deep_inside_combinators_ends_a_wait() {
    let mut nested = None;
    let app = App::new(|clock| {
        let inner = Oversight::asking(stdio(Grant::OPERATOR), clock.clone(), ConsentOptions::new());
        nested = Some(inner.clone());
        Oversight::new(FirstOf::new().or(Capped::new(inner, Grant::READER)), clock)
    });
    let nested = nested.unwrap();
    assert!(app.greets(&paired("new")));
    assert_eq!(nested.consent().unwrap().prompts(), []);

    let mut wait = app.wait(&Peer::new(Channel::Stdio));
    nested.stop_all();
    assert_eq!(wait.outcome(), Some(Err(Error::Revoked)));
}

#[test]
fn a_pairing_token_is_read_back_as_an_editor_saves_it() {
    let token = PairingToken::generate();
    let saved: PairingToken = format!("\u{feff} {}\r\n", token.as_str()).parse().unwrap();
    assert_eq!(saved.as_str(), token.as_str());
    assert_ne!(PairingToken::generate().as_str(), token.as_str());
    assert!(!format!("{token:?}").contains(token.as_str()));
    assert!("transom_pair_short".parse::<PairingToken>().is_err());
}
