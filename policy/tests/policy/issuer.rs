//! Somebody who signs tokens, with keys that are made afresh by the `openssl` program.

use std::{
    io::Write,
    process::{Command, Stdio},
    sync::{Arc, LazyLock},
    time::{Duration, SystemTime},
};

use jsonwebtoken::{EncodingKey, Header, jwk::Jwk};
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
            Algorithm::EdDsa => Self::generated(algorithm, "ed25519"),
            Algorithm::Es256 => Self::generated(algorithm, "EC -pkeyopt ec_paramgen_curve:P-256"),
            Algorithm::Rs256 => Self::generated(algorithm, "RSA -pkeyopt rsa_keygen_bits:2048"),
            _ => {
                let secret = openssl("rand -hex 32", &[]);
                Self { algorithm, private: secret.clone(), public: secret }
            }
        }
    }

    pub(crate) fn generated(algorithm: Algorithm, kind: &str) -> Self {
        let private = openssl(&format!("genpkey -algorithm {kind}"), &[]);
        Self { algorithm, public: openssl("pkey -pubout", &private), private }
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

fn openssl(args: &str, input: &[u8]) -> Vec<u8> {
    let mut command = Command::new("openssl");
    command.args(args.split(' ')).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.stderr(Stdio::piped()).spawn().expect("these tests need `openssl`");
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}
