//! What a peer can make the server hold or wait for.

use std::time::Duration;

/// The bounds on every transport. Start from the default, which is the protocol's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The longest request, in bytes: a line without its ending, or an HTTP body.
    pub max_line: usize,
    /// The most connections to the control port at once.
    pub max_connections: usize,
    /// The most connections to the Unix socket at once, and again to HTTP.
    pub max_other_connections: usize,
    /// The most calls that one process has under way on one transport.
    pub max_calls: usize,
    /// The most calls that one process makes on one transport in a second.
    pub max_calls_a_second: usize,
    /// How long a connection has, in all, to send an authorised request. Over HTTP, each later
    /// request has as long again for its headers, and for its body.
    pub first_request: Duration,
    /// The most input to discard before closing a connection, so that it can read the last reply.
    pub drain_bytes: u64,
    /// The longest to spend on that.
    pub drain_time: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            max_line: 4 << 20,
            max_connections: 16,
            max_other_connections: 64,
            max_calls: 128,
            max_calls_a_second: 200_000,
            first_request: Duration::from_secs(30),
            drain_bytes: 64 << 20,
            drain_time: Duration::from_secs(2),
        }
    }
}
