//! The owner-only Unix socket.

use std::{io, path::Path};

use transom_core::Channel;
use transom_os::{owner::Owner, unix_socket};

use crate::{
    Service,
    conversation::JsonLines,
    listener::{self, Listener},
};

/// A bound Unix socket. Only this user's processes get in, and they need no credential to reach
/// the endpoint: it is told which process is calling.
#[derive(Debug)]
pub struct UnixSocket(unix_socket::Listener);

impl UnixSocket {
    /// Binds `path`, in place of whatever is there. Call it within a tokio runtime. It fails on
    /// Windows.
    ///
    /// The file outlives the socket; [`RuntimeFiles`](crate::RuntimeFiles) names and removes it.
    pub fn bind(path: &Path) -> io::Result<Self> {
        unix_socket::Listener::bind(path).map(Self)
    }

    /// Answers JSON lines until the service stops.
    pub async fn serve(self, service: Service) {
        listener::serve(self, Channel::UnixSocket, JsonLines, service).await;
    }
}

impl Listener for UnixSocket {
    type Stream = unix_socket::Stream;

    async fn accept_with_owner(&self) -> io::Result<(Self::Stream, Owner)> {
        self.0.accept().await
    }
}
