//! Callers as keys that are small and hold no secret.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use transom_core::{Channel, Peer};

use crate::PairingToken;

/// The SHA-256 of a token. Tokens are random, so it needs no salt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct TokenHash(#[serde(with = "hex")] [u8; 32]);

impl TokenHash {
    pub(crate) fn of(token: &str) -> Self {
        Self(Sha256::digest(token).into())
    }
}

/// What [`Peer::caller`] gives, with a token replaced by its hash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Identity {
    Pairing(TokenHash),
    Token(TokenHash),
    Key,
    Process { pid: u32, started: u64 },
    Channel(Channel),
}

impl Identity {
    pub(crate) fn of(peer: &Peer) -> Self {
        match &peer.token {
            Some(token) if PairingToken::recognises(token) => Self::Pairing(TokenHash::of(token)),
            Some(token) => Self::Token(TokenHash::of(token)),
            None => Self::without_token(peer),
        }
    }

    pub(crate) fn pairing_token(self) -> Option<TokenHash> {
        if let Self::Pairing(hash) = self { Some(hash) } else { None }
    }

    fn without_token(peer: &Peer) -> Self {
        match &peer.process {
            _ if peer.has_key => Self::Key,
            Some(process) => Self::Process { pid: process.pid, started: process.started },
            None => Self::Channel(peer.channel),
        }
    }
}

/// All that a caller has shown, so that it cannot shed a revocation by showing it another way.
#[derive(Clone, Copy)]
pub(crate) struct Credentials {
    pub(crate) identity: Identity,
    /// The key, the pipe and a JWT's claims: each would get it in again under another token.
    aliases: [Option<Identity>; 3],
    without_token: Identity,
}

impl Credentials {
    pub(crate) fn of(peer: &Peer) -> Self {
        let key = peer.has_key.then_some(Identity::Key);
        let pipe = (peer.channel == Channel::Stdio).then_some(Identity::Channel(Channel::Stdio));
        // Anyone can turn an ES256 signature into a second valid one for the same claims.
        let signed = peer.token.as_deref().and_then(signed_part_of_jwt);
        let claims = signed.map(|signed| Identity::Token(TokenHash::of(signed)));
        Self {
            identity: Identity::of(peer),
            aliases: [key, pipe, claims],
            without_token: Identity::without_token(peer),
        }
    }

    /// Takes in a later request of the same caller.
    pub(crate) fn update(&mut self, later: &Self) {
        for (known, shown) in self.aliases.iter_mut().zip(later.aliases) {
            *known = known.or(shown);
        }
        self.without_token = later.without_token;
    }

    /// What revoking this caller revokes. Its process is spared, as one may hold several tokens.
    pub(crate) fn own(self) -> impl Iterator<Item = Identity> {
        self.aliases.into_iter().flatten().chain([self.identity])
    }

    /// What bars this caller once it is revoked. Adding a token does not help a revoked process.
    pub(crate) fn shown(self) -> impl Iterator<Item = Identity> {
        self.own().chain([self.without_token])
    }
}

fn signed_part_of_jwt(token: &str) -> Option<&str> {
    let (signed, _signature) = token.rsplit_once('.')?;
    signed.contains('.').then_some(signed)
}
