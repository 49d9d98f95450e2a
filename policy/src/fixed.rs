//! Grants that depend only on how a caller comes in.

use transom_core::{Channel, Grant, Peer, Policy, Request};

/// Gives `grant` to whoever can reach the app, with or without a credential.
pub fn everybody(grant: Grant) -> impl Policy {
    only(|_| true, grant)
}

/// Gives `grant` to callers that have shown the control key, on any channel.
pub fn key_holders(grant: Grant) -> impl Policy {
    only(|peer| peer.has_key, grant)
}

/// Gives `grant` to the process at the other end of the app's standard input.
pub fn stdio(grant: Grant) -> impl Policy {
    only(|peer| peer.channel == Channel::Stdio, grant)
}

fn only(qualifies: fn(&Peer) -> bool, grant: Grant) -> impl Policy {
    move |request: &Request| if qualifies(&request.peer) { grant } else { Grant::NOTHING }
}
