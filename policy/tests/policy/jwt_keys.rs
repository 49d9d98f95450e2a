//! Keys and JWKS files, fit and unfit.

use std::fs;

use p256::{
    elliptic_curve::Generate,
    pkcs8::{
        LineEnding, ObjectIdentifier as Oid, SubjectPublicKeyInfo,
        der::{EncodePem, asn1::BitStringRef},
        spki::AlgorithmIdentifier,
    },
};
use rsa::{BoxedUint, PublicKey};
use serde_json::{Value, json};
use transom_core::{Error, Grant};
use transom_policy::jwt::{Algorithm, Jwt, KeyError, mint};

use crate::{
    fixture::{App, MINUTE, bearer},
    issuer::{ISSUERS, Issuer, app_with, good_claims, pem},
};

const EC_KEY: Oid = Oid::new_unwrap("1.2.840.10045.2.1");
const ED448: Oid = Oid::new_unwrap("1.3.101.113");
const SECP256K1: Oid = Oid::new_unwrap("1.3.132.0.10");
const SECP256K1_GENERATOR: &str = "04\
    79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798\
    483ada7726a3c4655da4fbfc0e1108a8fd17b448a68554199c47d08ffb10d4b8";

/// A public key on a curve that no crate here implements.
fn foreign_pem(oid: Oid, curve: Option<Oid>, point: &[u8]) -> Vec<u8> {
    let info = SubjectPublicKeyInfo {
        algorithm: AlgorithmIdentifier { oid, parameters: curve },
        subject_public_key: BitStringRef::from_bytes(point).unwrap(),
    };
    info.to_pem(LineEnding::LF).unwrap().into_bytes()
}

fn from_jwks(algorithm: Algorithm, text: &str) -> Result<Jwt, KeyError> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("keys.json");
    fs::write(&file, text).unwrap();
    Jwt::from_jwks_file(algorithm, file, "notes")
}

fn key_set(keys: &[Value]) -> String {
    format!("{:#}", json!({"keys": keys}))
}

fn as_saved_on_windows(text: &str) -> String {
    format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"))
}

#[test]
fn a_jwks_file_serves_only_the_pinned_algorithm() {
    let keys = key_set(&ISSUERS.each_ref().map(|issuer| issuer.jwk("main")));
    let tokens = ISSUERS.each_ref().map(|issuer| issuer.sign(&good_claims()));
    for (issuer, own) in ISSUERS.iter().zip(&tokens) {
        let app = app_with(from_jwks(issuer.algorithm, &as_saved_on_windows(&keys)).unwrap());
        for token in &tokens {
            assert_eq!(app.call(&bearer(token)).is_ok(), token == own, "{}", issuer.algorithm);
        }
    }
}

#[test]
fn a_key_id_picks_the_key_and_a_token_without_one_tries_them_all() {
    let (old, new) = (&ISSUERS[1], Issuer::new(Algorithm::EdDsa));
    let keys = key_set(&[old.jwk("old"), new.jwk("new")]);
    let app = app_with(from_jwks(Algorithm::EdDsa, &keys).unwrap());
    let call = |key_id| app.call(&bearer(&new.sign_as(key_id, &good_claims())));
    assert_eq!(call(Some("new")), Ok(Grant::OPERATOR));
    assert_eq!(call(None), Ok(Grant::OPERATOR));
    assert_eq!(call(Some("old")), Err(Error::Unauthorized));
    assert_eq!(call(Some("unknown")), Err(Error::Unauthorized));
}

#[test]
fn unusable_keys_in_a_jwks_file_do_not_spoil_the_others() {
    for issuer in [&ISSUERS[1], &ISSUERS[2]] {
        let mut keys = vec![json!({"kty": "future"}), json!(7)];
        for (member, value) in [("x", "AAAA"), ("use", "enc"), ("alg", "RS512")] {
            keys.push(issuer.jwk("unusable"));
            keys.last_mut().unwrap()[member] = json!(value);
        }
        let refusal = from_jwks(issuer.algorithm, &key_set(&keys)).unwrap_err().to_string();
        assert!(refusal.contains("no signature key"), "{refusal}");

        keys.push(issuer.jwk("good"));
        let app = app_with(from_jwks(issuer.algorithm, &key_set(&keys)).unwrap());
        assert_eq!(app.call(&bearer(&issuer.sign(&good_claims()))), Ok(Grant::OPERATOR));
    }
}

#[test]
fn a_file_that_is_no_key_set_is_named_with_the_cause() {
    let refusal = from_jwks(Algorithm::EdDsa, "{}").unwrap_err().to_string();
    assert!(refusal.contains("keys.json") && refusal.contains("missing field `keys`"), "{refusal}");
}

#[test]
fn a_pem_file_as_saved_on_windows_is_the_same_key() {
    for Issuer { algorithm, private, public } in &ISSUERS[1..] {
        let [private, public] =
            [private, public].map(|pem| as_saved_on_windows(str::from_utf8(pem).unwrap()));
        let token = mint(*algorithm, private.as_bytes(), "notes", Grant::READER, MINUTE).unwrap();
        let app = App::headless(Jwt::new(*algorithm, public.as_bytes(), "notes").unwrap());
        assert_eq!(app.call(&bearer(&token)), Ok(Grant::READER));
    }
}

#[test]
fn an_unfit_key_is_refused_at_set_up() {
    let verifying = |algorithm, key: &[u8]| Jwt::new(algorithm, key, "notes").err();
    let signing =
        |algorithm, key: &[u8]| mint(algorithm, key, "notes", Grant::READER, MINUTE).err();
    assert_eq!(verifying(Algorithm::Hs256, b"hunter2"), Some(KeyError::ShortSecret(7)));
    assert_eq!(signing(Algorithm::Hs256, b""), Some(KeyError::ShortSecret(0)));

    for Issuer { algorithm, private, public } in &ISSUERS[1..] {
        assert_eq!(verifying(Algorithm::Hs256, public), Some(KeyError::PemAsSecret));
        assert_eq!(verifying(*algorithm, private), Some(KeyError::NotAPublicKey(*algorithm)));
        assert_eq!(signing(*algorithm, public), Some(KeyError::NotAPrivateKey(*algorithm)));
    }
}

#[test]
fn a_public_key_of_another_size_curve_or_kind_is_refused_at_set_up() {
    let modulus = BoxedUint::max(1024);
    let rsa_1024 = PublicKey::new(modulus, BoxedUint::from(65_537_u32)).unwrap();
    let generator = hex::decode(SECP256K1_GENERATOR).unwrap();
    for (algorithm, kind, key) in [
        (Algorithm::Rs256, "RSA-1024", pem(&rsa_1024)),
        (Algorithm::Es256, "P-384", pem(&p384::SecretKey::generate().public_key())),
        (Algorithm::Es256, "secp256k1", foreign_pem(EC_KEY, Some(SECP256K1), &generator)),
        (Algorithm::EdDsa, "Ed448", foreign_pem(ED448, None, &[0; 57])),
        (Algorithm::Rs256, "Ed25519", ISSUERS[1].public.clone()),
    ] {
        let refusal = Jwt::new(algorithm, &key, "notes").err();
        assert_eq!(refusal, Some(KeyError::NotAPublicKey(algorithm)), "{kind}");
    }
}

#[test]
fn algorithms_are_named_as_in_a_header_in_either_case() {
    assert_eq!("eddsa".parse(), Ok(Algorithm::EdDsa));
    assert_eq!(Algorithm::Es256.to_string(), "ES256");
    assert!("none".parse::<Algorithm>().unwrap_err().to_string().contains("use HS256"));
}

#[test]
fn an_ed25519_key_may_be_named_by_its_curve_and_has_to_be_for_verifying() {
    let issuer = &ISSUERS[1];
    let with_operation = |operation: &str| {
        let mut key = issuer.jwk("main");
        (key["alg"], key["key_ops"]) = (json!("Ed25519"), json!([operation]));
        from_jwks(Algorithm::EdDsa, &key_set(&[key]))
    };
    let app = app_with(with_operation("verify").unwrap());
    assert_eq!(app.call(&bearer(&issuer.sign(&good_claims()))), Ok(Grant::OPERATOR));
    assert!(with_operation("encrypt").unwrap_err().to_string().contains("no signature key"));
}
