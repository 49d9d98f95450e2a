//! Somebody who signs tokens, with keys that are made afresh.

use std::{
    sync::{Arc, LazyLock},
    time::{Duration, SystemTime},
};

use ed25519_dalek::{SigningKey, pkcs8::KeypairBytes};
use jsonwebtoken::{EncodingKey, Header, jwk::Jwk};
use p256::{
    elliptic_curve::Generate,
    pkcs8::{EncodePrivateKey, EncodePublicKey, LineEnding},
};
use serde_json::{Value, json};
use transom_core::Clock;
use transom_policy::{
    ConsentOptions, Oversight,
    jwt::{Algorithm, Jwt},
};

use crate::fixture::App;

/// The date at which an app's clock starts, in Unix seconds.
pub(crate) const START: u64 = 2_000_000_000;

/// One for each algorithm.
pub(crate) static ISSUERS: LazyLock<[Issuer; 4]> = LazyLock::new(|| {
    [Algorithm::Hs256, Algorithm::EdDsa, Algorithm::Es256, Algorithm::Rs256].map(Issuer::new)
});

pub(crate) struct Issuer {
    pub(crate) algorithm: Algorithm,
    pub(crate) private: Vec<u8>,
    pub(crate) public: Vec<u8>,
}

impl Issuer {
    pub(crate) fn new(algorithm: Algorithm) -> Self {
        match algorithm {
            Algorithm::EdDsa => {
                // jsonwebtoken makes a JWK only of a private key that comes without its public half.
                let key = KeypairBytes { secret_key: rand::random(), public_key: None };
                Self::with_pair(algorithm, &key, &SigningKey::from(&key.secret_key).verifying_key())
            }
            Algorithm::Es256 => {
                let key = p256::SecretKey::generate();
                Self::with_pair(algorithm, &key, &key.public_key())
            }
            Algorithm::Rs256 => {
                let key = rsa::PrivateKey::new(&mut rand::rng(), 2048).unwrap();
                Self::with_pair(algorithm, &key, &key.to_public_key())
            }
            _ => {
                let secret = hex::encode(rand::random::<[u8; 32]>()).into_bytes();
                Self { algorithm, private: secret.clone(), public: secret }
            }
        }
    }

    fn with_pair(
        algorithm: Algorithm,
        private: &impl EncodePrivateKey,
        public: &impl EncodePublicKey,
    ) -> Self {
        let private = private.to_pkcs8_pem(LineEnding::LF).unwrap().as_bytes().to_vec();
        Self { algorithm, private, public: pem(public) }
    }

    pub(crate) fn policy(&self) -> Jwt {
        Jwt::new(self.algorithm, &self.public, "notes").unwrap()
    }

    pub(crate) fn sign(&self, claims: &Value) -> String {
        self.sign_as(None, claims)
    }

    pub(crate) fn sign_as(&self, key_id: Option<&str>, claims: &Value) -> String {
        let header = Header { kid: key_id.map(str::to_owned), ..self.header() };
        jsonwebtoken::encode(&header, claims, &self.key()).unwrap()
    }

    /// Its entry for a JWKS file.
    pub(crate) fn jwk(&self, key_id: &str) -> Value {
        let mut jwk = Jwk::from_encoding_key(&self.key(), self.header().alg).unwrap();
        jwk.common.key_id = Some(key_id.to_owned());
        json!(jwk)
    }

    fn header(&self) -> Header {
        Header::new(self.algorithm.to_string().parse().unwrap())
    }

    fn key(&self) -> EncodingKey {
        let parse = match self.algorithm {
            Algorithm::EdDsa => EncodingKey::from_ed_pem,
            Algorithm::Es256 => EncodingKey::from_ec_pem,
            Algorithm::Rs256 => EncodingKey::from_rsa_pem,
            _ => EncodingKey::from_secret,
        };
        parse(&self.private).unwrap()
    }
}

/// Good claims for an operator, for a minute, with `changes` made. A null removes a claim.
pub(crate) fn claims(changes: &Value) -> Value {
    let mut claims = json!({"aud": "notes", "exp": START + 60, "scope": "operator"});
    let members = claims.as_object_mut().unwrap();
    members.extend(changes.as_object().unwrap().clone());
    members.retain(|_, value| !value.is_null());
    claims
}

pub(crate) fn good_claims() -> Value {
    claims(&json!({}))
}

/// An app that takes tokens, and asks its user about everybody else.
pub(crate) fn app_with(jwt: Jwt) -> App {
    App::new(|clock| {
        let (start, hand) =
            (SystemTime::UNIX_EPOCH + Duration::from_secs(START), Arc::clone(&clock));
        Oversight::asking(jwt.with_time(move || start + hand.now()), clock, ConsentOptions::new())
    })
}

pub(crate) fn pem(key: &impl EncodePublicKey) -> Vec<u8> {
    key.to_public_key_pem(LineEnding::LF).unwrap().into_bytes()
}
