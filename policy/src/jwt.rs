//! Grants that an issuer has signed, as JSON Web Tokens.
//!
//! ```
//! use std::time::Duration;
//!
//! use transom_core::{Channel, Grant, Peer, Policy, Request};
//! use transom_policy::jwt::{Algorithm, Jwt, mint};
//!
//! let secret: [u8; 32] = rand::random();
//! let policy = Jwt::new(Algorithm::Hs256, &secret, "notes")?;
//!
//! let mut peer = Peer::new(Channel::Http);
//! let hour = Duration::from_hours(1);
//! peer.token = Some(mint(Algorithm::Hs256, &secret, "notes", Grant::READER, hour)?);
//! assert_eq!(policy.decide(&Request::new(peer, "ui.snapshot"))?.grant, Grant::READER);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod keys;

use std::{
    collections::HashMap,
    fmt,
    path::Path,
    time::{Duration, SystemTime},
};

use jsonwebtoken::{Header, Validation, errors::ErrorKind};
use parking_lot::Mutex;
use serde::Deserialize;
use transom_core::{Admission, Error, Grant, Policy, Quoted, Request};

pub use keys::{Algorithm, KeyError, UnknownAlgorithm};

use self::keys::VerifyingKey;
use crate::{PairingToken, identity::TokenHash};

const MAX_TOKEN_BYTES: usize = 16 << 10;
const MAX_CACHED: usize = 256;
/// Keeps a far-off `exp` from overflowing somebody's timer.
const MAX_EXPIRES_IN: Duration = Duration::from_hours(365 * 24);

/// A policy that gives a token's holder the grant in its `scope`, until its `exp`.
///
/// It passes over callers with no token or a pairing token, and refuses any other token that does
/// not verify. So it belongs first in a [`FirstOf`](crate::FirstOf).
#[must_use]
pub struct Jwt {
    keys: Vec<VerifyingKey>,
    validation: Validation,
    time: Box<dyn Fn() -> SystemTime + Send + Sync>,
    verified: Mutex<HashMap<TokenHash, Verified>>,
}

impl Jwt {
    /// Accepts tokens for `audience` that are signed with `algorithm` and no other. For HS256,
    /// `key` is the secret, byte for byte; otherwise it is a public key in PEM.
    pub fn new(algorithm: Algorithm, key: &[u8], audience: &str) -> Result<Self, KeyError> {
        Ok(Self::with_keys(algorithm, vec![keys::verifying(algorithm, key)?], audience))
    }

    /// Like [`Self::new`], with each key for `algorithm` in a JWKS file. The file is read once.
    pub fn from_jwks_file(
        algorithm: Algorithm,
        path: impl AsRef<Path>,
        audience: &str,
    ) -> Result<Self, KeyError> {
        Ok(Self::with_keys(algorithm, keys::in_jwks_file(algorithm, path.as_ref())?, audience))
    }

    /// Also requires `iss` to be this.
    pub fn issuer(mut self, issuer: &str) -> Self {
        self.validation.set_issuer(&[issuer]);
        self.validation.required_spec_claims.insert("iss".to_owned());
        self.verified.get_mut().clear();
        self
    }

    /// Takes the date from `time`, in place of the system's clock.
    pub fn with_time(self, time: impl Fn() -> SystemTime + Send + Sync + 'static) -> Self {
        Self { time: Box::new(time), ..self }
    }

    fn with_keys(algorithm: Algorithm, keys: Vec<VerifyingKey>, audience: &str) -> Self {
        let mut validation = Validation::new(algorithm.in_library());
        validation.set_audience(&[audience]);
        validation.set_required_spec_claims(&["exp", "aud"]);
        // Times are checked at each decision instead, as the rest is cached.
        validation.validate_exp = false;
        Self { keys, validation, time: Box::new(SystemTime::now), verified: Mutex::default() }
    }

    fn admit(&self, token: &str) -> Result<Admission, jsonwebtoken::errors::Error> {
        if token.len() > MAX_TOKEN_BYTES {
            return Err(ErrorKind::InvalidToken.into());
        }
        let hash = TokenHash::of(token);
        let cached = self.verified.lock().get(&hash).copied();
        let verified = if let Some(verified) = cached {
            verified
        } else {
            let verified = self.verify(token)?;
            self.cache(hash, verified);
            verified
        };
        let now = since_epoch((self.time)());
        if now < verified.from {
            return Err(ErrorKind::ImmatureSignature.into());
        }
        match verified.until.saturating_sub(now) {
            Duration::ZERO => Err(ErrorKind::ExpiredSignature.into()),
            left => {
                Ok(Admission { grant: verified.grant, expires_in: Some(left.min(MAX_EXPIRES_IN)) })
            }
        }
    }

    fn verify(&self, token: &str) -> Result<Verified, jsonwebtoken::errors::Error> {
        let key_id = jsonwebtoken::decode_header(token)?.kid;
        for key in self.keys.iter().filter(|key| key.answers_to(key_id.as_deref())) {
            match jsonwebtoken::decode::<Claims>(token, &key.key, &self.validation) {
                Err(error) if *error.kind() == ErrorKind::InvalidSignature => {}
                decoded => return decoded.map(|token| token.claims.into()),
            }
        }
        Err(ErrorKind::InvalidSignature.into())
    }

    fn cache(&self, hash: TokenHash, verified: Verified) {
        let mut cache = self.verified.lock();
        if cache.len() >= MAX_CACHED
            && let Some((&first_to_expire, _)) = cache.iter().min_by_key(|(_, each)| each.until)
        {
            cache.remove(&first_to_expire);
        }
        cache.insert(hash, verified);
    }
}

impl Policy for Jwt {
    fn decide(&self, request: &Request) -> Result<Admission, Error> {
        match request.peer.token.as_deref() {
            Some(token) if !PairingToken::recognises(token) => self.admit(token).map_err(|cause| {
                // The cause is for the app's author. The caller learns nothing from a refusal.
                tracing::debug!(cause = %Quoted(&cause.to_string()), "token refused");
                Error::Unauthorized
            }),
            _ => Ok(Admission::default()),
        }
    }
}

impl fmt::Debug for Jwt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Jwt").field("validation", &self.validation).finish_non_exhaustive()
    }
}

/// Signs a token that gives `grant` in the app `audience`, for `lifetime` from now. For HS256,
/// `key` is the secret, byte for byte; otherwise it is a private key in PEM.
pub fn mint(
    algorithm: Algorithm,
    key: &[u8],
    audience: &str,
    grant: Grant,
    lifetime: Duration,
) -> Result<String, KeyError> {
    let now = since_epoch(SystemTime::now());
    let claims = serde_json::json!({
        "aud": audience,
        "scope": grant.to_string().replace(',', " "),
        "iat": now.as_secs(),
        "exp": now.saturating_add(lifetime).as_secs(),
        // Two tokens minted in the same second are still two callers.
        "jti": hex::encode(rand::random::<[u8; 8]>()),
    });
    let key = keys::signing(algorithm, key)?;
    jsonwebtoken::encode(&Header::new(algorithm.in_library()), &claims, &key)
        .map_err(|_| KeyError::NotAPrivateKey(algorithm))
}

#[derive(Deserialize)]
struct Claims {
    exp: f64,
    nbf: Option<f64>,
    scope: Option<Scope>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Scope {
    Text(String),
    List(Vec<String>),
}

/// What a token says. Its times count from the Unix epoch.
#[derive(Clone, Copy)]
struct Verified {
    grant: Grant,
    from: Duration,
    until: Duration,
}

impl From<Claims> for Verified {
    fn from(Claims { exp, nbf, scope }: Claims) -> Self {
        let scope = match scope {
            Some(Scope::Text(text)) => text,
            Some(Scope::List(words)) => words.join(" "),
            None => String::new(),
        };
        let known = scope.split([',', ' ']).filter_map(|word| word.parse().ok());
        let time =
            |seconds: f64| Duration::try_from_secs_f64(seconds.max(0.0)).unwrap_or(Duration::MAX);
        Self {
            grant: known.fold(Grant::NOTHING, Grant::union),
            from: nbf.map(time).unwrap_or_default(),
            until: time(exp),
        }
    }
}

fn since_epoch(time: SystemTime) -> Duration {
    time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default()
}
