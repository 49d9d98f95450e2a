//! The person revokes a caller, or stops them all.

use transom_core::{Channel, Error, Grant, Peer};
use transom_policy::{
    Answer, ConsentOptions, FirstOf, PairingToken, Standing, everybody, key_holders, stdio,
};

use crate::fixture::{ALLOW, App, bearer, key_holder, paired, process, with_token};

#[test]
fn revoking_ends_that_callers_wait_and_no_other() {
    let (app, peer, other) = (App::asking(), paired("one"), paired("other"));
    app.meet(&peer, ALLOW);
    let id = app.agent().id;
    app.meet(&other, ALLOW);
    let (mut wait, mut other_wait) = (app.wait(&peer), app.wait(&other));

    assert!(app.oversight.revoke(id));
    assert_eq!(wait.outcome(), Some(Err(Error::Revoked)));
    assert_eq!(other_wait.outcome(), None);
    assert_eq!(app.call(&peer), Err(Error::Revoked));
    assert_eq!(app.consent().prompts(), []);
    assert!(app.greets(&peer));
}

#[test]
fn a_restored_caller_starts_from_nothing() {
    let (app, peer) = (App::asking(), paired("one"));
    app.meet(&peer, ALLOW);
    app.ask_for(&peer, "read_protected");
    app.answer(ALLOW);
    let mut asking = app.ask_for(&peer, "act_protected");

    app.oversight.revoke(app.agent().id);
    assert_eq!(asking.outcome(), Some(Err(Error::Revoked)));
    assert_eq!(app.consent().prompts(), []);
    app.oversight.restore(app.agent().id);
    app.meet(&peer, ALLOW);
    assert_eq!(app.call(&peer), Ok(Grant::OPERATOR));
}

#[test]
fn a_revoked_key_or_pipe_is_not_let_in_by_adding_or_dropping_a_token() {
    for bare in [key_holder(), Peer::new(Channel::Stdio)] {
        let guises = [bare.clone(), with_token(bare.clone(), "one"), with_token(bare, "two")];
        for revoked in &guises {
            let app = App::headless(
                FirstOf::new().or(key_holders(Grant::OPERATOR)).or(stdio(Grant::OPERATOR)),
            );
            assert_eq!(app.call(revoked), Ok(Grant::OPERATOR));
            app.oversight.revoke(app.agent().id);
            for guise in &guises {
                assert_eq!(app.call(guise), Err(Error::Revoked), "{revoked:?} as {guise:?}");
            }
        }
    }
}

#[test]
fn a_revoked_process_raises_no_prompt_with_a_new_token() {
    let app = App::asking();
    app.meet(&process(7), ALLOW);
    app.oversight.revoke(app.agent().id);
    let disguised = with_token(process(7), PairingToken::generate().as_str());
    assert_eq!(app.call(&disguised), Err(Error::Revoked));
}

#[test]
fn stop_all_ends_every_wait_and_prompt_until_the_person_resumes() {
    let app = App::with(key_holders(Grant::READER), ConsentOptions::new());
    let (approved, stranger) = (paired("approved"), paired("stranger"));
    app.meet(&approved, ALLOW);
    let waits = [app.wait(&approved), app.wait(&key_holder())];
    assert_eq!(app.call(&stranger), Err(Error::ConsentPending));

    app.oversight.stop_all();
    for mut wait in waits {
        assert_eq!(wait.outcome(), Some(Err(Error::Revoked)));
    }
    assert_eq!(app.call(&stranger), Err(Error::Revoked));
    assert_eq!(app.call(&bearer("junk")), Err(Error::Unauthorized));
    assert_eq!(app.consent().prompts(), []);
    assert!(app.oversight.is_stopped());
    assert_eq!(app.oversight.active_for(), None);

    app.oversight.resume();
    assert_eq!(app.call(&approved), Ok(Grant::OPERATOR));
    assert_eq!(app.call(&key_holder()), Ok(Grant::READER));
}

#[test]
fn the_panel_shows_where_a_caller_stands_before_it_calls_again() {
    let (app, peer) = (App::asking(), paired("one"));
    assert_eq!(app.call(&peer), Err(Error::ConsentPending));
    let id = app.agent().id;
    assert_eq!(app.agent().standing, Standing::Asking);
    let steps: [(&dyn Fn(), Standing); 7] = [
        (&|| app.answer(Answer::Deny), Standing::Denied),
        (&|| assert!(app.oversight.restore(id)), Standing::Stranger),
        (&|| app.meet(&peer, ALLOW), Standing::Admitted(Grant::OPERATOR)),
        (&|| app.oversight.stop_all(), Standing::Stopped),
        (&|| assert!(app.oversight.revoke(id)), Standing::Revoked),
        (&|| app.oversight.resume(), Standing::Revoked),
        (&|| assert!(app.oversight.restore(id)), Standing::Stranger),
    ];
    for (step, standing) in steps {
        app.frames();
        step();
        assert_eq!(app.agent().standing, standing);
        assert!(app.frames() > 0, "{standing:?} was not drawn");
    }
}

#[test]
fn a_crowd_of_callers_does_not_push_out_a_revocation() {
    let app = App::headless(everybody(Grant::READER));
    assert!(app.call(&process(0)).is_ok());
    let id = app.agent().id;
    app.oversight.revoke(id);
    for pid in 1..500 {
        assert!(app.call(&process(pid)).is_ok());
    }
    assert_eq!(app.oversight.agents().len(), 65);
    assert_eq!(app.call(&process(0)), Err(Error::Revoked));
    assert!(app.oversight.restore(id));
}

#[test]
fn the_views_callback_may_read_the_new_state() {
    let (app, (seen, log)) = (App::asking(), std::sync::mpsc::channel());
    let view = app.oversight.clone();
    app.oversight.on_change(move || {
        seen.send((view.agents().len(), view.consent().unwrap().prompts().len())).unwrap();
    });
    assert_eq!(app.call(&paired("new")), Err(Error::ConsentPending));
    assert_eq!(log.try_iter().last(), Some((1, 1)));
    app.answer(ALLOW);
    assert_eq!(log.try_iter().last(), Some((1, 0)));
}
