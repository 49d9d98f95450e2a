//! Algorithms, and the keys that are fit for them.

use std::{
    fmt, fs,
    path::{Path, PathBuf},
    str::FromStr,
};

use jsonwebtoken::{
    DecodingKey, EncodingKey,
    crypto::{CryptoProvider, rust_crypto},
    jwk::{AlgorithmParameters, EllipticCurve, Jwk, KeyAlgorithm, KeyOperations, PublicKeyUse},
};
use serde::Deserialize;
use transom_core::Quoted;

/// RFC 7518 requires a secret as long as the hash, and an RSA modulus of 2,048 bits.
const MIN_SECRET_BYTES: usize = 32;
const MIN_MODULUS_BYTES: usize = 256;
const COORDINATE_BYTES: usize = 32;

/// How tokens are signed. In text it is the name that JWT headers use, in either case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Algorithm {
    /// HMAC with SHA-256, and a shared secret.
    Hs256,
    /// Ed25519.
    EdDsa,
    /// ECDSA on P-256.
    Es256,
    /// RSA PKCS #1 v1.5 with SHA-256.
    Rs256,
}

impl Algorithm {
    pub(super) fn in_library(self) -> jsonwebtoken::Algorithm {
        match self {
            Self::Hs256 => jsonwebtoken::Algorithm::HS256,
            Self::EdDsa => jsonwebtoken::Algorithm::EdDSA,
            Self::Es256 => jsonwebtoken::Algorithm::ES256,
            Self::Rs256 => jsonwebtoken::Algorithm::RS256,
        }
    }

    fn key_kind(self) -> &'static str {
        match self {
            Self::Hs256 => "a secret of at least 32 bytes",
            Self::EdDsa => "an Ed25519 key",
            Self::Es256 => "a P-256 key",
            Self::Rs256 => "an RSA key of at least 2048 bits",
        }
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.in_library())
    }
}

impl FromStr for Algorithm {
    type Err = UnknownAlgorithm;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        [Self::Hs256, Self::EdDsa, Self::Es256, Self::Rs256]
            .into_iter()
            .find(|algorithm| algorithm.to_string().eq_ignore_ascii_case(text))
            .ok_or_else(|| UnknownAlgorithm(text.to_owned()))
    }
}

/// Text that names no [`Algorithm`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{} is not a supported algorithm; use HS256, EdDSA, ES256 or RS256", Quoted(.0))]
pub struct UnknownAlgorithm(String);

/// Why a key cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum KeyError {
    /// An HS256 secret of this many bytes could be guessed.
    #[error(
        "the secret is {0} bytes long and HS256 needs {MIN_SECRET_BYTES}; make one with `openssl rand -hex 32`"
    )]
    ShortSecret(usize),

    /// Whoever has a public key could sign with it, if it were taken for an HS256 secret.
    #[error("this is a PEM key and HS256 needs a secret; name the key's own algorithm")]
    PemAsSecret,

    /// The bytes are no public key for this algorithm.
    #[error("this is not a public key for {0}; give the public half of {kind}, in PEM", kind = .0.key_kind())]
    NotAPublicKey(Algorithm),

    /// The bytes are no private key for this algorithm.
    #[error("this is not a private key for {0}; give {kind}, in unencrypted PKCS #8 PEM", kind = .0.key_kind())]
    NotAPrivateKey(Algorithm),

    /// The JWKS file cannot be read, or has no key to use.
    #[error("cannot use the JWKS file {}: {cause}", path.display())]
    Jwks {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
}

pub(super) struct VerifyingKey {
    id: Option<String>,
    pub(super) key: DecodingKey,
}

impl VerifyingKey {
    pub(super) fn answers_to(&self, id: Option<&str>) -> bool {
        self.id.as_deref().zip(id).is_none_or(|(own, wanted)| own == wanted)
    }

    /// The library takes keys of any size, and panics on a short Ed25519 one.
    fn if_fit(algorithm: Algorithm, jwk: &Jwk) -> Option<Self> {
        use AlgorithmParameters as Kind;
        let bytes = |base64: &str| base64.len() * 3 / 4;
        let is_fit = match (algorithm, &jwk.algorithm) {
            (Algorithm::Hs256, Kind::OctetKey(key)) => bytes(&key.value) >= MIN_SECRET_BYTES,
            (Algorithm::EdDsa, Kind::OctetKeyPair(key)) => {
                key.curve == EllipticCurve::Ed25519 && bytes(&key.x) == COORDINATE_BYTES
            }
            (Algorithm::Es256, Kind::EllipticCurve(key)) => key.curve == EllipticCurve::P256,
            (Algorithm::Rs256, Kind::RSA(key)) => bytes(&key.n) >= MIN_MODULUS_BYTES,
            _ => false,
        };
        let about = &jwk.common;
        // RFC 9864 names the algorithm of such a key `Ed25519`, which the library does not know.
        let is_named = |own: KeyAlgorithm| {
            own == algorithm.in_library().into()
                || (own == KeyAlgorithm::UNKNOWN_ALGORITHM && algorithm == Algorithm::EdDsa)
        };
        let is_meant = about.key_algorithm.is_none_or(is_named)
            && about.key_operations.as_ref().is_none_or(|all| all.contains(&KeyOperations::Verify))
            && matches!(about.public_key_use, None | Some(PublicKeyUse::Signature));
        let key = DecodingKey::from_jwk(jwk).ok().filter(|_| is_fit && is_meant)?;
        // A trial finds a point that is not on its curve, which would fail the keys after it too.
        jsonwebtoken::crypto::verify("", &[], &key, algorithm.in_library()).ok()?;
        Some(Self { id: about.key_id.clone(), key })
    }
}

pub(super) fn verifying(algorithm: Algorithm, key: &[u8]) -> Result<VerifyingKey, KeyError> {
    ensure_provider();
    let parsed = match algorithm {
        Algorithm::Hs256 => DecodingKey::from_secret(secret(key)?),
        Algorithm::EdDsa => DecodingKey::from_ed_pem(key),
        Algorithm::Es256 => DecodingKey::from_ec_pem(key),
        Algorithm::Rs256 => DecodingKey::from_rsa_pem(key),
    };
    let jwk = parsed.and_then(|key| Jwk::from_decoding_key(&key, None)).ok();
    jwk.and_then(|jwk| VerifyingKey::if_fit(algorithm, &jwk))
        .ok_or(KeyError::NotAPublicKey(algorithm))
}

pub(super) fn in_jwks_file(
    algorithm: Algorithm,
    path: &Path,
) -> Result<Vec<VerifyingKey>, KeyError> {
    /// Keys of kinds that we do not know must not spoil the others.
    #[derive(Deserialize)]
    struct KeySet {
        keys: Vec<serde_json::Value>,
    }

    ensure_provider();
    let unusable = |cause: String| KeyError::Jwks { path: path.to_owned(), cause };
    let text = fs::read_to_string(path).map_err(|error| unusable(error.to_string()))?;
    let set: KeySet = serde_json::from_str(text.trim_start_matches('\u{feff}'))
        .map_err(|error| unusable(format!(r#"{error}; it should be {{"keys": […]}}"#)))?;
    let jwks = set.keys.into_iter().filter_map(|key| serde_json::from_value(key).ok());
    let keys: Vec<_> = jwks.filter_map(|jwk| VerifyingKey::if_fit(algorithm, &jwk)).collect();
    if keys.is_empty() {
        let kind = algorithm.key_kind();
        return Err(unusable(format!("it has no signature key for {algorithm}; add {kind}")));
    }
    Ok(keys)
}

pub(super) fn signing(algorithm: Algorithm, key: &[u8]) -> Result<EncodingKey, KeyError> {
    ensure_provider();
    match algorithm {
        Algorithm::Hs256 => EncodingKey::from_secret(secret(key)?),
        Algorithm::EdDsa => EncodingKey::from_ed_pem(key),
        Algorithm::Es256 => EncodingKey::from_ec_pem(key),
        Algorithm::Rs256 => EncodingKey::from_rsa_pem(key),
    }
    .map_err(|_| KeyError::NotAPrivateKey(algorithm))
}

fn secret(key: &[u8]) -> Result<&[u8], KeyError> {
    if key.len() < MIN_SECRET_BYTES {
        Err(KeyError::ShortSecret(key.len()))
    } else if String::from_utf8_lossy(key).contains("-----BEGIN ") {
        Err(KeyError::PemAsSecret)
    } else {
        Ok(key)
    }
}

/// If the app turns on the library's other backend too, it picks neither and panics at first use.
fn ensure_provider() {
    if CryptoProvider::try_get_default().is_none() {
        // Losing a race to install one is as good as winning it.
        let _ = rust_crypto::DEFAULT_PROVIDER.install_default();
    }
}
