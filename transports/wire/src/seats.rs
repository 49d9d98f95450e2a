//! The connection cap, and who gives way when it is reached.

use std::{
    cmp::Reverse,
    sync::{Arc, Weak},
    time::Duration,
};

use tokio::{sync::watch, time::Instant};
use transom_core::{Error, Peer};
use transom_protocol::{Fault, Reply};

use crate::{service::takes_a_grant, shares::Share};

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

/// A call under way. While there is one, a process that has used a grant keeps its seat.
pub(crate) struct Busy(Seat);

/// Why a connection is closed without an answer to any request.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Refusal {
    OtherUser,
    Full,
    Late(Duration),
}

struct State {
    share: Arc<Share>,
    standing: Standing,
    busy: usize,
    evicted: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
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

    /// A free seat, or else that of a connection that gives way. So nobody can keep a caller out
    /// merely by holding connections or calls open.
    pub(crate) fn take(&mut self, share: Arc<Share>) -> Result<Seat, Refusal> {
        loop {
            self.taken.retain(|seat| seat.upgrade().is_some_and(|seat| !seat.borrow().evicted));
            if self.taken.len() < self.capacity {
                break;
            }
            let weakest = self.weakest().ok_or(Refusal::Full)?;
            // Its own task may have begun a call since.
            weakest.send_modify(|state| state.evicted = state.gives_way());
        }
        let state = State { share, standing: Standing::Unknown, busy: 0, evicted: false };
        let state = Arc::new(watch::Sender::new(state));
        self.taken.push(Arc::downgrade(&state));
        Ok(Seat { state, since: Instant::now(), first_request: self.first_request })
    }

    /// It is of the process that has the most to give up: idle if possible, and has shown the least.
    fn weakest(&self) -> Option<Arc<watch::Sender<State>>> {
        let seats = self.taken.iter().filter_map(Weak::upgrade);
        let seats: Vec<_> = seats.filter(|seat| seat.borrow().gives_way()).collect();
        let shares: Vec<_> = seats.iter().map(|seat| seat.borrow().share.clone()).collect();
        seats.into_iter().min_by_key(|seat| {
            let State { share, standing, busy, .. } = &*seat.borrow();
            let held = shares.iter().filter(|other| Arc::ptr_eq(other, share)).count();
            (Reverse(held), *busy > 0, *standing)
        })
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
            _ if !self.can_be_lost() => {}
            Ok(_) if takes_a_grant(method) => self.raise(Standing::Proven),
            Err(fault) if fault.is_unauthorized() => {}
            _ => self.raise(Standing::Greeted),
        }
    }

    pub(crate) fn can_be_lost(&self) -> bool {
        self.state.borrow().standing < Standing::Proven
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
        self.standing < Standing::Proven && (self.busy == 0 || !self.share.has_used_a_grant())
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
