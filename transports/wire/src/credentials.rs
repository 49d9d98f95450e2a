//! From what a request claims to the [`Peer`] that the endpoint sees.

use serde_json::value::RawValue;
use transom_core::{Channel, Error, Peer};

use crate::{ControlKey, message::Claims};

const MAX_TOKEN_BYTES: usize = 16 << 10;
const MAX_NAME_CHARS: usize = 256;

/// The peer of one request, on a connection that is so far known as `known`.
///
/// A request that brings a credential is judged by that alone.
pub(crate) fn identify(
    known: &Peer,
    claims: &Claims<'_>,
    key: Option<&ControlKey>,
) -> Result<Peer, Error> {
    let mut peer = known.clone();
    // A private pipe has no key to get wrong.
    let claimed_key = claims.key.filter(|_| peer.channel != Channel::Stdio);
    if claimed_key.is_some() || claims.token.is_some() {
        let token = claims.token.map(|token| text(token).ok_or(Error::Unauthorized));
        peer.token = token.map(|token| bounded_token(token?)).transpose()?;
        peer.has_key = claimed_key.is_some();
    }
    if let Some(claimed) = claimed_key
        && !key.zip(text(claimed)).is_some_and(|(key, claimed)| key.matches(&claimed))
    {
        return Err(Error::Unauthorized);
    }
    if peer.channel == Channel::ControlPort && !peer.has_key && peer.token.is_none() {
        return Err(Error::Unauthorized);
    }
    if let Some(name) = claims.client.and_then(text) {
        peer.client = Some(name.chars().take(MAX_NAME_CHARS).collect());
    }
    Ok(peer)
}

/// Callers are remembered by their tokens, so a token must stay small.
pub(crate) fn bounded_token(token: String) -> Result<String, Error> {
    (1..=MAX_TOKEN_BYTES).contains(&token.len()).then_some(token).ok_or(Error::Unauthorized)
}

fn text(value: &RawValue) -> Option<String> {
    serde_json::from_str(value.get()).ok()
}
