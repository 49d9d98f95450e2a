//! How sessions, verbs and tests get their grants.

use std::sync::atomic::{AtomicU64, Ordering};

use transom_core::{Channel, Grant, Peer, Request};

/// A new caller. Its token carries its grant, and counts only on the channel that no socket has.
pub(crate) fn peer(name: &str, grant: Grant) -> Peer {
    static CALLERS: AtomicU64 = AtomicU64::new(0);
    let mut peer = Peer::new(Channel::InApp);
    peer.client = Some(name.to_owned());
    peer.token = Some(format!("{}:{grant}", CALLERS.fetch_add(1, Ordering::Relaxed)));
    peer
}

pub(crate) fn policy(Request { peer, .. }: &Request) -> Grant {
    let token = peer.token.as_deref().filter(|_| peer.channel == Channel::InApp);
    token.and_then(|token| token.split_once(':')?.1.parse().ok()).unwrap_or_default()
}
