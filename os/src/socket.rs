//! Telling whether the other end of a socket is still there.

use std::io::{self, Read};

use socket2::SockRef;
use tokio::{
    io::{AsyncRead, AsyncWrite, Interest},
    net::TcpStream,
};

/// A stream whose peer can stop sending and still wait for its replies.
pub trait Socket: AsyncRead + AsyncWrite + Unpin + Send + Sync {
    /// Call it after the input has ended, between lines. It completes if nobody is listening either.
    fn abandoned(&self) -> impl Future<Output = ()> + Send;

    /// Whether the peer has neither closed it nor sent anything. If it has, a byte may be lost.
    fn is_quiet(&self) -> bool;
}

impl Socket for TcpStream {
    /// TCP shows a close and a half-close alike, until a write draws a reset. A space is harmless
    /// at the start of a line of JSON.
    async fn abandoned(&self) {
        let probe = self.async_io(Interest::WRITABLE, || self.try_write(b" "));
        if probe.await.is_ok() {
            _ = self.ready(Interest::ERROR).await;
        }
    }

    fn is_quiet(&self) -> bool {
        would_block(&self.into())
    }
}

/// Asks the system itself: tokio knows only what it saw when it last ran.
pub(crate) fn would_block(socket: &SockRef<'_>) -> bool {
    (&**socket).read(&mut [0]).is_err_and(|error| error.kind() == io::ErrorKind::WouldBlock)
}
