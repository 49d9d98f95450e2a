//! A callback of the app's that panics opens nothing, and stops nothing else.

use std::{
    sync::atomic::{AtomicBool, Ordering},
    time::SystemTime,
};

use transom_core::{Error, Grant};
use transom_policy::jwt::{Algorithm, Jwt, mint};

use crate::{
    approvals::place,
    fixture::{App, MINUTE, bearer},
};

#[test]
fn a_source_of_time_that_panics_refuses_that_token_once() {
    let (secret, is_broken) = ([7; 32], AtomicBool::new(true));
    let time = move || {
        assert!(!is_broken.swap(false, Ordering::Relaxed), "a bug");
        SystemTime::now()
    };
    let app = App::headless(Jwt::new(Algorithm::Hs256, &secret, "app").unwrap().with_time(time));
    let peer = bearer(&mint(Algorithm::Hs256, &secret, "app", Grant::READER, MINUTE).unwrap());
    assert_eq!(app.call(&peer), Err(Error::Unauthorized));
    assert_eq!(app.call(&peer), Ok(Grant::READER));
}

#[test]
fn a_view_that_panics_when_woken_stops_no_revocation_and_no_saving() {
    let (_folder, file) = place();
    let (app, other) = (App::remembering(&file), App::remembering(&file));
    app.oversight.on_change(|| panic!("a bug"));
    // The app's own thread for the file is the one that learns of this, and wakes the view.
    let peer = other.remember("friend");
    assert!(other.sync() && app.sync());
    let mut wait = app.wait(&peer);

    assert!(app.oversight.revoke(app.agent().id));
    assert_eq!(wait.outcome(), Some(Err(Error::Revoked)));
    assert!(app.sync());
    assert_eq!(App::remembering(&file).consent().approvals(), []);
}
