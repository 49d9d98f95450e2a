//! The connection cap, and who gives way when it is reached.

use std::{
    sync::{Arc, Weak},
    time::Duration,
};

use tokio::{sync::watch, time::Instant};
use transom_core::{Error, Peer};
use transom_protocol::{Fault, Reply};

use crate::message::AUTH;

/// Methods that succeed for a caller whom the user has not approved yet.
const HANDSHAKE: [&str; 3] = [AUTH, "app.ping", "app.version"];

/// The connections of one listener, oldest first.
pub(crate) struct Seats {
    capacity: usize,
    first_request: Duration,
    taken: Vec<Weak<watch::Sender<State>>>,
}

/// One connection's place under the cap. It is free again when the last clone is dropped.
#[derive(Clone)]
pub(crate) struct Seat {
    state: Arc<watch::Sender<State>>,
    since: Instant,
    first_request: Duration,
}

/// A call under way. While there is one, its connection keeps its seat.
pub(crate) struct Busy(Seat);

/// Why a connection is closed without an answer to any request.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Refusal {
    OtherUser,
    Full,
    Late(Duration),
}

#[derive(Clone, Copy, Default)]
struct State {
    standing: Standing,
    busy: usize,
    evicted: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    #[default]
    Unknown,
    /// The endpoint did not refuse it outright, though it may hold no grant.
    Greeted,
    /// It has shown the key, or used a grant.
    Proven,
}

impl Seats {
    pub(crate) fn new(capacity: usize, first_request: Duration) -> Self {
        Self { capacity, first_request, taken: Vec::new() }
    }

    /// A free seat, or else that of the idle connection that has shown the least. So nobody can
    /// keep a caller out merely by holding connections open.
    pub(crate) fn take(&mut self) -> Result<Seat, Refusal> {
        loop {
            self.taken.retain(|seat| seat.upgrade().is_some_and(|seat| !seat.borrow().evicted));
            if self.taken.len() < self.capacity {
                break;
            }
            let seats = self.taken.iter().filter_map(Weak::upgrade);
            let weakest = seats
                .filter(|seat| seat.borrow().gives_way())
                .min_by_key(|seat| seat.borrow().standing)
                .ok_or(Refusal::Full)?;
            // Its own task may have begun a call since.
            weakest.send_modify(|state| state.evicted = state.gives_way());
        }
        let state = Arc::default();
        self.taken.push(Arc::downgrade(&state));
        Ok(Seat { state, since: Instant::now(), first_request: self.first_request })
    }
}

impl Seat {
    /// Holds the seat for a call, unless it is lost already.
    pub(crate) fn occupy(&self) -> Result<Busy, Refusal> {
        self.state.send_modify(|state| state.busy += 1);
        let busy = Busy(self.clone());
        if self.state.borrow().evicted { Err(Refusal::Full) } else { Ok(busy) }
    }

    pub(crate) fn note_peer(&self, peer: &Peer) {
        if peer.has_key {
            self.raise(Standing::Proven);
        }
    }

    pub(crate) fn note_reply(&self, method: &str, reply: &Reply) {
        match reply {
            Ok(_) if !HANDSHAKE.contains(&method) => self.raise(Standing::Proven),
            Err(fault) if fault.is_unauthorized() => {}
            _ => self.raise(Standing::Greeted),
        }
    }

    /// Whether any request on this connection has been authorised.
    pub(crate) fn is_authorised(&self) -> bool {
        self.state.borrow().standing > Standing::Unknown
    }

    /// Completes when a newcomer takes the seat, or the first request is overdue.
    pub(crate) async fn lost(&self) -> Refusal {
        let overdue = async {
            if !self.is_authorised() {
                tokio::time::sleep(self.first_request.saturating_sub(self.since.elapsed())).await;
                self.until(|state| state.busy == 0).await;
            }
            if self.is_authorised() {
                std::future::pending::<()>().await;
            }
        };
        tokio::select! {
            () = self.until(|state| state.evicted) => Refusal::Full,
            () = overdue => Refusal::Late(self.first_request),
        }
    }

    async fn until(&self, condition: fn(&State) -> bool) {
        // The sender is ours, so the wait cannot fail.
        _ = self.state.subscribe().wait_for(condition).await;
    }

    fn raise(&self, standing: Standing) {
        self.state.send_if_modified(|state| {
            state.standing = state.standing.max(standing);
            false
        });
    }
}

impl Drop for Busy {
    fn drop(&mut self) {
        self.0.state.send_modify(|state| state.busy -= 1);
    }
}

impl State {
    fn gives_way(&self) -> bool {
        self.busy == 0 && self.standing < Standing::Proven
    }
}

impl From<Refusal> for Fault {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::OtherUser => Error::Unauthorized.into(),
            Refusal::Full => Self::new("too many control connections"),
            Refusal::Late(limit) => Error::Timeout {
                cause: "no authorised request has come; connect again and send one".into(),
                elapsed_ms: limit.as_millis().try_into().unwrap_or(u64::MAX),
                outcome: None,
            }
            .into(),
        }
    }
}
