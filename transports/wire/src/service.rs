//! What every transport of one app shares.

use std::{
    fmt,
    future::poll_fn,
    panic::{AssertUnwindSafe, catch_unwind},
    pin::pin,
    sync::Arc,
    task::Poll,
    time::Duration,
};

use tokio_util::sync::CancellationToken;
use transom_core::{BoxFuture, Outcome, Peer};
use transom_protocol::{Call, Endpoint, Fault, Kind, Method, Reply};

use crate::{
    ControlKey, Limits, credentials,
    message::{Message, app_gone, fault},
    seats::Seat,
    shares::Shares,
};

/// How long a call that is under way when the service stops still has to finish.
pub(crate) const GRACE: Duration = Duration::from_millis(100);

/// An endpoint, with the key and the limits under which transports serve it. Clones stop together.
#[derive(Clone)]
pub struct Service {
    endpoint: Arc<dyn Endpoint>,
    pub(crate) key: Option<ControlKey>,
    pub(crate) limits: Limits,
    pub(crate) shares: Arc<Shares>,
    stop: CancellationToken,
}

impl Service {
    /// Serves `endpoint` under the default limits. It has no key, so every key is wrong.
    pub fn new(endpoint: Arc<dyn Endpoint>) -> Self {
        let (limits, shares, stop) = Default::default();
        Self { endpoint, key: None, limits, shares, stop }
    }

    /// Accepts `key`, on every socket.
    #[must_use]
    pub fn with_key(self, key: ControlKey) -> Self {
        Self { key: Some(key), ..self }
    }

    /// Replaces the limits.
    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Takes no more requests. A call under way has 100 ms to finish, and then gets `app_gone`.
    /// Each transport's future completes once its replies are written.
    pub fn stop(&self) {
        self.stop.cancel();
    }

    /// Completes once [`Self::stop`] has been called.
    pub async fn stopped(&self) {
        self.stop.cancelled().await;
    }

    /// Answers a request on a connection that is known as `known`. A successful `auth` moves that on.
    pub(crate) async fn answer(
        &self,
        message: &Message<'_>,
        known: &mut Peer,
        seat: Option<&Seat>,
    ) -> Reply {
        let peer = credentials::identify(known, &message.claims(), self.key.as_ref())?;
        if let Some(seat) = seat {
            seat.note_peer(&peer);
        }
        let remembered = message.is_auth().then(|| peer.clone());
        let reply = self.call(Call::new(peer, &*message.method, message.params()?)).await;
        if let Some(seat) = seat {
            seat.note_reply(&message.method, &reply);
        }
        if let (Some(peer), Ok(_)) = (remembered, &reply) {
            *known = peer;
        }
        reply
    }

    /// Always ends in a reply, also if the endpoint panics or the service stops.
    pub(crate) async fn call(&self, call: Call) -> Reply {
        let share = self.shares.of(&call.request.peer);
        let admitted = share.admit(&self.limits)?;
        let may_prove = !share.has_used_a_grant() && takes_a_grant(&call.request.method);
        let mut pending = pin!(async { self.endpoint.call(call).await });
        let guarded = poll_fn(|cx| {
            let polled = catch_unwind(AssertUnwindSafe(|| pending.as_mut().poll(cx)))
                .unwrap_or_else(|_| Poll::Ready(Err(panicked())));
            // A caller with no grant is refused at once.
            if may_prove && !matches!(polled, Poll::Ready(Err(_))) {
                share.note_grant();
            }
            polled
        });
        tokio::select! {
            biased;
            reply = admitted.run(guarded) => reply,
            () = self.stopped_for(GRACE) => Err(app_gone(Outcome::Unknown)),
        }
    }

    pub(crate) async fn stopped_for(&self, grace: Duration) {
        self.stopped().await;
        tokio::time::sleep(grace).await;
    }
}

/// For other transports. Each call ends in a reply, also on a panic or once the service stops.
impl Endpoint for Service {
    fn call(&self, call: Call) -> BoxFuture<'_, Reply> {
        Box::pin(Self::call(self, call))
    }
}

impl fmt::Debug for Service {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Service").field("limits", &self.limits).finish_non_exhaustive()
    }
}

/// Whether a method is closed to a caller whom the user has not approved yet.
pub(crate) fn takes_a_grant(method: &str) -> bool {
    Method::named(method).is_none_or(|it| !matches!(it.kind, Kind::Greeting | Kind::Petition))
}

fn panicked() -> Fault {
    let cause = "the call hit a bug in the app; check its state before going on";
    fault("panicked", cause, Outcome::Unknown)
}
