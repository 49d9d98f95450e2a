//! A stranger's first call, and the person's answer.

use std::{
    sync::{Arc, Barrier},
    thread,
};

use transom_core::{Channel, Error, Grant, Peer};
use transom_policy::{
    Answer, ConsentOptions, Credential, FirstOf, PairingToken, Term, key_holders,
};

use crate::fixture::{ALLOW, App, MINUTE, SECOND, bearer, key_holder, paired, process, with_token};

#[test]
fn the_handshake_succeeds_and_raises_no_prompt() {
    let app = App::asking();
    assert!(app.greets(&paired("new")));
    assert!(app.greets(&process(7)));
    assert_eq!(app.consent().prompts(), []);
    assert_eq!(app.frames(), 0);
}

#[test]
fn the_first_call_is_pending_and_the_retry_gets_what_the_person_chose() {
    for (answer, expected) in [
        (ALLOW, Ok(Grant::OPERATOR)),
        (Answer::ReadOnly(Term::ThisRun), Ok(Grant::READER)),
        (Answer::Deny, Err(Error::ConsentDenied)),
    ] {
        let (app, peer) = (App::asking(), paired("new"));
        app.meet(&peer, answer);
        assert_eq!(app.call(&peer), expected);
        assert_eq!(app.consent().prompts(), []);
    }
}

#[test]
fn a_prompt_wakes_the_view_and_shows_the_program_and_the_name() {
    let app = App::asking();
    let peer = with_token(process(7), PairingToken::generate().as_str());
    assert_eq!(app.call(&peer), Err(Error::ConsentPending));
    assert!(app.frames() > 0);

    let prompt = app.prompt();
    assert_eq!(prompt.who.name.as_deref(), Some("assistant"));
    assert_eq!(prompt.who.program.as_deref(), Some("/usr/bin/transom"));
    assert_eq!(prompt.who.parent_program.as_deref(), Some("/opt/editor"));
    assert_eq!(prompt.who.credential, Credential::PairingToken);
    assert_eq!((prompt.wanted, prompt.is_first, prompt.lasts), (Grant::OPERATOR, true, None));
    let all = [Answer::Deny, Answer::ReadOnly(Term::ThisRun), ALLOW];
    assert_eq!(prompt.answers(Term::ThisRun), all);
}

#[test]
fn fifty_first_calls_at_once_raise_one_prompt() {
    let (app, peer, start) = (App::asking(), paired("eager"), Barrier::new(50));
    thread::scope(|scope| {
        for _ in 0..50 {
            scope.spawn(|| {
                start.wait();
                assert_eq!(app.call(&peer), Err(Error::ConsentPending));
            });
        }
    });
    assert_eq!(app.consent().prompts().len(), 1);
    assert_eq!(app.oversight.agents().len(), 1);
}

#[test]
fn the_same_name_gets_nothing_from_an_approval() {
    for (first, second) in [(paired("twin"), paired("twin")), (process(7), process(8))] {
        let app = App::asking();
        app.meet(&first, ALLOW);
        assert_eq!(app.call(&second), Err(Error::ConsentPending));
        assert_eq!(app.call(&first), Ok(Grant::OPERATOR));
    }
}

#[test]
fn an_approval_follows_its_token_to_another_name_and_channel() {
    let (app, peer) = (App::asking(), paired("before"));
    app.meet(&peer, ALLOW);
    let moved = with_token(process(9), peer.token.as_deref().unwrap());
    assert_eq!(app.call(&moved), Ok(Grant::OPERATOR));
    assert_eq!(app.call(&process(9)), Err(Error::ConsentPending));
}

#[test]
fn a_later_owner_of_a_process_id_gets_nothing() {
    let (app, mut peer) = (App::asking(), process(7));
    app.meet(&peer, ALLOW);
    Arc::make_mut(peer.process.as_mut().unwrap()).started += 1;
    assert_eq!(app.call(&peer), Err(Error::ConsentPending));
}

#[test]
fn only_a_pairing_token_or_a_known_process_raises_a_prompt() {
    let app = App::asking();
    let mut keyless = process(7);
    keyless.channel = Channel::ControlPort;
    for peer in [
        Peer::new(Channel::Http),
        keyless,
        bearer(""),
        bearer("transom_pair_short"),
        bearer(&format!("transom_pair_{}", "a".repeat(129))),
        bearer(&format!("transom_pair_{0}.{0}.{0}", "a".repeat(20))),
        with_token(process(7), &"a".repeat(64)),
    ] {
        assert!(!app.greets(&peer), "{peer:?}");
        assert_eq!(app.call(&peer), Err(Error::Unauthorized), "{peer:?}");
    }
    assert_eq!(app.consent().prompts(), []);
}

#[test]
fn a_caller_that_the_app_admits_is_not_asked_about() {
    let app = App::with(key_holders(Grant::READER), ConsentOptions::new());
    assert_eq!(app.call(&key_holder()), Ok(Grant::READER));
    assert_eq!(app.consent().prompts(), []);
}

#[test]
fn with_nobody_to_ask_a_stranger_is_refused() {
    let app = App::headless(key_holders(Grant::OPERATOR));
    assert!(!app.greets(&paired("new")));
    assert_eq!(app.call(&paired("new")), Err(Error::Unauthorized));
}

#[test]
fn a_prompt_offers_nothing_above_the_ceiling() {
    let app = App::with(FirstOf::new(), ConsentOptions::new().ceiling(Grant::READER));
    let peer = paired("new");
    assert_eq!(app.call(&peer), Err(Error::ConsentPending));
    let offered = app.prompt().answers(Term::ThisRun);
    assert_eq!(offered, [Answer::Deny, Answer::ReadOnly(Term::ThisRun)]);
    app.answer(ALLOW);
    assert_eq!(app.call(&peer), Ok(Grant::READER));
}

#[test]
fn a_prompt_expires_and_a_late_answer_grants_nothing() {
    let (app, peer) = (App::asking(), paired("new"));
    assert_eq!(app.call(&peer), Err(Error::ConsentPending));
    let prompt = app.prompt();
    assert_eq!(prompt.expires_in, 2 * MINUTE);

    app.clock.advance(119 * SECOND);
    assert_eq!(app.call(&peer), Err(Error::ConsentPending));
    assert_eq!(app.prompt().expires_in, SECOND);
    app.clock.advance(SECOND);
    assert!(!app.consent().answer(prompt.id, ALLOW));
    assert_eq!(app.consent().prompts(), []);

    assert_eq!(app.call(&peer), Err(Error::ConsentPending));
    assert_ne!(app.prompt().id, prompt.id);
}

#[test]
fn a_prompt_is_answered_once() {
    let (app, peer) = (App::asking(), paired("new"));
    assert_eq!(app.call(&peer), Err(Error::ConsentPending));
    let id = app.prompt().id;
    assert!(app.consent().answer(id, Answer::Deny));
    assert!(!app.consent().answer(id, ALLOW));
    assert_eq!(app.call(&peer), Err(Error::ConsentDenied));
}

#[test]
fn each_denial_lasts_longer() {
    let (app, peer) = (App::asking(), paired("pest"));
    for seconds in [60, 240, 960] {
        app.meet(&peer, Answer::Deny);
        app.clock.advance((seconds - 1) * SECOND);
        assert_eq!(app.call(&peer), Err(Error::ConsentDenied));
        app.clock.advance(SECOND);
    }
}

#[test]
fn a_process_that_makes_up_tokens_leaves_room_for_others() {
    let app = App::asking();
    for _ in 0..100 {
        assert!(app.call(&with_token(process(7), PairingToken::generate().as_str())).is_err());
    }
    assert_eq!(app.consent().prompts().len(), 3);
    assert_eq!(app.call(&process(8)), Err(Error::ConsentPending));
}

#[test]
fn at_most_eight_prompts_are_open() {
    let app = App::asking();
    for pid in 0..8 {
        assert_eq!(app.call(&process(pid)), Err(Error::ConsentPending));
    }
    assert!(matches!(app.call(&process(8)), Err(Error::Limit { .. })));
    assert_eq!(app.call(&process(0)), Err(Error::ConsentPending));
}

#[test]
fn at_most_twelve_prompts_are_raised_in_a_minute() {
    let app = App::asking();
    for pid in 0..12 {
        app.meet(&process(pid), Answer::Deny);
    }
    assert!(matches!(app.call(&process(12)), Err(Error::Limit { .. })));
    app.clock.advance(MINUTE);
    assert_eq!(app.call(&process(12)), Err(Error::ConsentPending));
}

#[test]
fn a_name_is_short_and_has_no_control_or_direction_characters() {
    let long = format!("{}…", "é".repeat(39));
    for (claimed, shown) in [
        ("  Café 助手\r\n", Some("Café 助手")),
        ("a\nb\u{1b}[2J\0\u{85}\u{2028}", Some("ab[2J")),
        ("\u{202e}exe\u{202c}\u{2066}.\u{2069}\u{200f}\u{61c}txt", Some("exe.txt")),
        (&"é".repeat(100_000), Some(&long)),
        ("\u{202e} \u{7}", None),
    ] {
        let app = App::asking();
        assert_eq!(app.call(&paired(claimed)), Err(Error::ConsentPending));
        assert_eq!(app.prompt().who.name.as_deref(), shown);
        assert_eq!(app.agent().who.name.as_deref(), shown);
    }
}

#[test]
fn a_long_path_keeps_the_name_of_its_program() {
    let (app, mut peer) = (App::asking(), process(7));
    Arc::make_mut(peer.process.as_mut().unwrap()).program = "/folder".repeat(99) + "/re\u{202e}al";
    assert_eq!(app.call(&peer), Err(Error::ConsentPending));
    let shown = app.prompt().who.program.unwrap();
    assert!(shown.starts_with('…') && shown.ends_with("/folder/real"), "{shown}");
}
