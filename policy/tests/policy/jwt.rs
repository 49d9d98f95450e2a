//! Which signed tokens are let in, with what, and for how long.

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD as BASE64};
use serde_json::json;
use transom_core::{Error, Grant, Policy, Request};
use transom_policy::{
    FirstOf, Standing, everybody,
    jwt::{Algorithm, mint},
};

use crate::{
    fixture::{ALLOW, App, MINUTE, SECOND, bearer, grant, paired, process, with_token},
    issuer::{ISSUERS, Issuer, START, app_with, claims, good_claims},
};

/// The token comes from a process that would raise a prompt if it came alone.
#[track_caller]
fn assert_refused(app: &App, token: &str) {
    let peer = with_token(process(7), token);
    assert_eq!(app.call(&peer), Err(Error::Unauthorized), "{token}");
    assert_eq!(app.ask_for(&peer, "read").outcome(), Some(Err(Error::Unauthorized)));
    assert!(!app.greets(&peer));
    assert_eq!(app.consent().prompts(), []);
}

#[test]
fn each_algorithm_admits_its_own_key_and_no_other_key_or_algorithm() {
    let tokens = ISSUERS.each_ref().map(|issuer| issuer.sign(&good_claims()));
    for (issuer, own) in ISSUERS.iter().zip(&tokens) {
        let app = app_with(issuer.policy());
        assert_eq!(app.call(&bearer(own)), Ok(Grant::OPERATOR), "{}", issuer.algorithm);
        assert_refused(&app, &Issuer::new(issuer.algorithm).sign(&good_claims()));
        for other in tokens.iter().filter(|&token| token != own) {
            assert_refused(&app, other);
        }
    }
}

#[test]
fn a_minted_token_gives_its_grant_for_its_lifetime() {
    for issuer in &*ISSUERS {
        let wanted = grant("protected_reader edit_tree");
        let token = mint(issuer.algorithm, &issuer.private, "notes", wanted, 60 * MINUTE).unwrap();
        let admission = issuer.policy().decide(&Request::new(bearer(&token), "ui.get")).unwrap();
        assert_eq!(admission.grant, wanted);
        assert!((30 * MINUTE..=60 * MINUTE).contains(&admission.expires_in.unwrap()));
    }
}

#[test]
fn the_header_cannot_choose_the_algorithm() {
    use jsonwebtoken::{Algorithm::*, EncodingKey, Header, encode};
    for issuer in &*ISSUERS {
        let app = app_with(issuer.policy());
        let other = if issuer.algorithm == Algorithm::Hs256 { HS512 } else { HS256 };
        let key = EncodingKey::from_secret(&issuer.public).unwrap();
        assert_refused(&app, &encode(&Header::new(other), &good_claims(), &key).unwrap());

        for name in ["none", "None", &issuer.algorithm.to_string()] {
            let [header, body] =
                [json!({"alg": name}), good_claims()].map(|part| BASE64.encode(part.to_string()));
            assert_refused(&app, &format!("{header}.{body}."));
        }
    }
}

#[test]
fn a_token_needs_an_expiry_in_the_future_and_this_audience() {
    let (issuer, app) = (&ISSUERS[0], app_with(ISSUERS[0].policy()));
    for changes in [
        json!({"exp": null}),
        json!({"exp": START}),
        json!({"exp": -1}),
        json!({"exp": "tomorrow"}),
        json!({"nbf": START + 1}),
        json!({"aud": null}),
        json!({"aud": []}),
        json!({"aud": "mail"}),
        json!({"aud": 7}),
    ] {
        assert_refused(&app, &issuer.sign(&claims(&changes)));
    }
    for changes in [
        json!({"aud": ["mail", "notes"]}),
        json!({"nbf": START}),
        json!({"exp": 2_000_000_000.5}),
        json!({"exp": u64::MAX}),
    ] {
        let peer = bearer(&issuer.sign(&claims(&changes)));
        assert_eq!(app.call(&peer), Ok(Grant::OPERATOR), "{changes}");
    }
}

#[test]
fn an_issuer_is_required_once_it_is_named() {
    let (issuer, app) = (&ISSUERS[0], app_with(ISSUERS[0].policy().issuer("desk")));
    assert_refused(&app, &issuer.sign(&good_claims()));
    assert_refused(&app, &issuer.sign(&claims(&json!({"iss": "other"}))));
    assert!(app.call(&bearer(&issuer.sign(&claims(&json!({"iss": "desk"}))))).is_ok());
}

#[test]
fn unknown_scopes_grant_nothing() {
    let app = app_with(ISSUERS[0].policy());
    let token = |scope| ISSUERS[0].sign(&claims(&json!({"scope": scope})));
    for scope in [json!("admin * everything read:all"), json!(""), json!(null), json!(127)] {
        assert_refused(&app, &token(scope));
    }
    for (scope, expected) in [
        (json!("openid read admin"), "read"),
        (json!("reader,act_protected"), "read act_protected"),
        (json!(["email", "operator"]), "read act"),
    ] {
        assert_eq!(app.call(&bearer(&token(scope))), Ok(grant(expected)));
    }
}

#[test]
fn an_altered_malformed_or_oversized_token_is_refused() {
    let (issuer, app) = (&ISSUERS[0], app_with(ISSUERS[0].policy()));
    let good = issuer.sign(&good_claims());
    assert!(app.call(&bearer(&good)).is_ok());
    let wider = BASE64.encode(claims(&json!({"scope": "edit_tree"})).to_string());
    assert_refused(&app, &good.replace(good.split('.').nth(1).unwrap(), &wider));
    assert_refused(&app, &issuer.sign(&claims(&json!({"pad": "x".repeat(16 << 10)}))));
    for end in 0..good.len() {
        assert_refused(&app, good.split_at(end).0);
    }
}

#[test]
fn a_bad_token_does_not_reach_a_later_policy() {
    let app = App::headless(FirstOf::new().or(ISSUERS[0].policy()).or(everybody(Grant::READER)));
    assert_eq!(app.call(&bearer("a.b.c")), Err(Error::Unauthorized));
    assert!(!app.greets(&bearer("a.b.c")));
    assert_eq!(app.call(&process(7)), Ok(Grant::READER));
}

#[test]
fn a_pairing_token_still_raises_a_prompt() {
    assert_eq!(app_with(ISSUERS[0].policy()).call(&paired("new")), Err(Error::ConsentPending));
}

#[test]
fn expiry_ends_a_wait_and_whatever_the_person_added() {
    let (app, token) = (app_with(ISSUERS[0].policy()), ISSUERS[0].sign(&good_claims()));
    let peer = with_token(process(7), &token);
    app.ask_for(&peer, "read_protected");
    app.answer(ALLOW);
    let mut wait = app.wait(&peer);
    app.clock.advance(59 * SECOND);
    assert_eq!(wait.outcome(), None);

    app.clock.advance(SECOND);
    assert_eq!(app.agent().standing, Standing::Stranger);
    assert_eq!(wait.outcome(), Some(Err(Error::Revoked)));
    assert_refused(&app, &token);
}

#[test]
fn a_revoked_token_is_not_let_in_with_its_twin_signature() {
    let token = ISSUERS[2].sign(&good_claims());
    let (app, twin) = (app_with(ISSUERS[2].policy()), with_negated_signature(&token));
    assert_eq!(app.call(&bearer(&token)), Ok(Grant::OPERATOR));
    app.oversight.revoke(app.agent().id);
    // `revoked`, not `unauthorized`: the twin does verify.
    assert_eq!(app.call(&bearer(&twin)), Err(Error::Revoked));
    let another = ISSUERS[2].sign(&claims(&json!({"jti": "another"})));
    assert_eq!(app.call(&bearer(&another)), Ok(Grant::OPERATOR));
}

/// If (r, s) is an ECDSA signature, so is (r, n − s).
fn with_negated_signature(token: &str) -> String {
    const ORDER_HIGH: u128 = 0xffff_ffff_0000_0000_ffff_ffff_ffff_ffff;
    const ORDER_LOW: u128 = 0xbce6_faad_a717_9e84_f3b9_cac2_fc63_2551;
    let (signed, signature) = token.rsplit_once('.').unwrap();
    let mut bytes = BASE64.decode(signature).unwrap();
    let ([_, _, high, low], []) = bytes.as_chunks_mut() else { panic!("not ES256") };
    let (difference, borrow) = ORDER_LOW.overflowing_sub(u128::from_be_bytes(*low));
    *low = difference.to_be_bytes();
    *high = (ORDER_HIGH - u128::from_be_bytes(*high) - u128::from(borrow)).to_be_bytes();
    format!("{signed}.{}", BASE64.encode(bytes))
}
