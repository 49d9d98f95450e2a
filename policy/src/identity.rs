//! Callers as keys that are small and hold no secret.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use transom_core::{Caller, Channel, Peer};

/// The SHA-256 of a token. Tokens are random, so it needs no salt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct TokenHash(#[serde(with = "hex")] [u8; 32]);

impl TokenHash {
    pub(crate) fn of(token: &str) -> Self {
        Self(Sha256::digest(token).into())
    }
}

/// A [`Caller`], with a token replaced by its hash.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Identity {
    Token(TokenHash),
    Tokenless(Caller),
}

impl Identity {
    pub(crate) fn of(peer: &Peer) -> Self {
        match &peer.token {
            Some(token) => Self::Token(TokenHash::of(token)),
            None => Self::Tokenless(peer.caller()),
        }
    }

    /// Who the peer would be if it left its token out.
    pub(crate) fn without_token(peer: &Peer) -> Self {
        let mut bare = Peer::new(peer.channel);
        bare.has_key = peer.has_key;
        bare.process.clone_from(&peer.process);
        Self::of(&bare)
    }

    /// What else the peer has shown that could get it in again under another token.
    pub(crate) fn aliases(peer: &Peer) -> impl Iterator<Item = Self> + use<> {
        let key = peer.has_key.then_some(Caller::Key);
        let pipe = (peer.channel == Channel::Stdio).then_some(Caller::Channel(Channel::Stdio));
        // Anyone can turn an ES256 signature into a second valid one for the same claims.
        let claims = peer.token.as_deref().and_then(signed_part_of_jwt).map(TokenHash::of);
        key.into_iter().chain(pipe).map(Self::Tokenless).chain(claims.map(Self::Token))
    }

    pub(crate) fn token(&self) -> Option<TokenHash> {
        match self {
            Self::Token(hash) => Some(*hash),
            Self::Tokenless(_) => None,
        }
    }
}

fn signed_part_of_jwt(token: &str) -> Option<&str> {
    // `{"`, in base64.
    const JSON_HEADER: &str = "eyJ";
    let (signed, _signature) = token.rsplit_once('.')?;
    (signed.starts_with(JSON_HEADER) && signed.contains('.')).then_some(signed)
}
