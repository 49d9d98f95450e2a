//! Accepting, seating and closing connections, whatever they speak.

use std::{io, sync::Arc, time::Duration};

use tokio::{
    io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt},
    sync::Semaphore,
    task::JoinSet,
};
use transom_core::{Channel, Peer};
use transom_os::owner::Owner;

use crate::{
    Service,
    seats::{Refusal, Seat, Seats},
};

/// The most closing connections to drain at once. They hold no seat, but they hold a descriptor.
const MAX_DRAINING: usize = 16;

/// The pause after a failed accept. One for want of descriptors would fail again at once.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

/// The last bytes to send before closing a connection, if it is to be closed gently.
pub(crate) type Farewell = Option<Vec<u8>>;

/// Where connections come from.
pub(crate) trait Listener {
    type Stream: AsyncRead + AsyncWrite + Unpin + Send + 'static;

    fn accept_with_owner(&self) -> impl Future<Output = io::Result<(Self::Stream, Owner)>> + Send;
}

/// What is spoken on them.
pub(crate) trait Dialect<S>: Send + Sync + 'static {
    fn converse(
        &self,
        stream: &mut S,
        peer: Peer,
        seat: Seat,
        service: &Service,
    ) -> impl Future<Output = Farewell> + Send;

    fn refuse(&self, refusal: Refusal) -> Vec<u8>;
}

/// Serves until the service stops and its connections have ended.
pub(crate) async fn serve<L: Listener>(
    listener: L,
    channel: Channel,
    dialect: impl Dialect<L::Stream>,
    service: Service,
) {
    let limits = service.limits;
    let capacity = match channel {
        Channel::ControlPort => limits.max_connections,
        _ => limits.max_other_connections,
    };
    let mut seats = Seats::new(capacity, limits.first_request);
    let (dialect, draining) = (Arc::new(dialect), Arc::new(Semaphore::new(MAX_DRAINING)));
    let mut connections = JoinSet::new();

    loop {
        // One at a time, so that a flood waits in the system's backlog and not in the app.
        let accepted = tokio::select! {
            biased;
            () = service.stopped() => break,
            accepted = listener.accept_with_owner() => accepted,
        };
        while connections.try_join_next().is_some() {}
        let (mut stream, owner) = match accepted {
            Ok(accepted) => accepted,
            Err(error) => {
                tracing::warn!(?channel, %error, "cannot accept a connection");
                tokio::time::sleep(ACCEPT_PAUSE).await;
                continue;
            }
        };
        let admitted = match owner {
            Owner::ThisUser(process) => {
                let mut peer = Peer::new(channel);
                peer.process = process.map(Arc::new);
                seats.take(service.shares.of(&peer)).map(|seat| (peer, seat))
            }
            Owner::Stranger => Err(Refusal::OtherUser),
        };
        let (dialect, draining, service) = (dialect.clone(), draining.clone(), service.clone());
        connections.spawn(async move {
            let farewell = match admitted {
                Ok((peer, seat)) => dialect.converse(&mut stream, peer, seat, &service).await,
                Err(refusal) => {
                    tracing::debug!(?channel, ?refusal, "connection refused");
                    Some(dialect.refuse(refusal))
                }
            };
            if let Some(farewell) = farewell {
                let closing = close(stream, &farewell, &draining, &service);
                _ = tokio::time::timeout(limits.drain_time, closing).await;
            }
        });
    }
    drop(listener);
    while connections.join_next().await.is_some() {}
}

/// Closing with input unread resets the connection, and the peer might never see the farewell.
async fn close(
    mut stream: impl AsyncRead + AsyncWrite + Unpin,
    farewell: &[u8],
    draining: &Semaphore,
    service: &Service,
) -> io::Result<()> {
    stream.write_all(farewell).await?;
    // HTTP has done this already, and some systems refuse to do it twice.
    _ = stream.shutdown().await;
    let Ok(_permit) = draining.try_acquire() else { return Ok(()) };
    let (mut rest, mut nowhere) = (stream.take(service.limits.drain_bytes), tokio::io::sink());
    tokio::select! {
        drained = tokio::io::copy(&mut rest, &mut nowhere) => drained.map(drop),
        () = service.stopped() => Ok(()),
    }
}
