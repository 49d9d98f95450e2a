//! The owner-only Unix socket.

use std::{io, os::fd::AsFd, path::Path};

use interprocess::{
    local_socket::{GenericFilePath, ListenerOptions, ToFsName},
    os::unix::uds_local_socket::tokio::Listener as LocalListener,
};
use tokio::{io::Interest, net::UnixStream};
use transom_core::Channel;

use crate::{
    Service,
    conversation::{JsonLines, Socket},
    listener::{self, Listener},
    owner::{self, Owner},
    private::FILE_MODE,
};

/// A bound Unix socket. Only this user's processes get in, and they need no credential to reach
/// the endpoint: it is told which process is calling.
#[derive(Debug)]
pub struct UnixSocket(LocalListener);

impl UnixSocket {
    /// Binds `path`, in place of whatever is there. Call it within a tokio runtime.
    ///
    /// The file outlives the socket; [`RuntimeFiles`](crate::RuntimeFiles) names and removes it.
    pub fn bind(path: &Path) -> io::Result<Self> {
        let options = ListenerOptions::new()
            .name(path.to_fs_name::<GenericFilePath>()?)
            .try_overwrite(true)
            .reclaim_name(false);
        // Only Linux can set the mode first. Elsewhere the check of each peer covers the gap.
        #[cfg(target_os = "linux")]
        let options =
            interprocess::os::unix::local_socket::ListenerOptionsExt::mode(options, FILE_MODE);
        let listener = options.create_tokio_as()?;
        #[cfg(not(target_os = "linux"))]
        std::fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(FILE_MODE))?;
        Ok(Self(listener))
    }

    /// Answers JSON lines until the service stops.
    pub async fn serve(self, service: Service) {
        listener::serve(self, Channel::UnixSocket, JsonLines, service).await;
    }
}

impl Listener for UnixSocket {
    type Stream = UnixStream;

    async fn accept_with_owner(&self) -> io::Result<(UnixStream, Owner)> {
        // Tokio's own stream can half-close, and knows its peer's pid on macOS too.
        let (stream, _) = self.0.inner().accept().await?;
        let owner = owner::of_unix_peer(&stream).await;
        Ok((stream, owner))
    }
}

impl Socket for UnixStream {
    async fn abandoned(&self) {
        // If we cannot tell, the peer may still be listening.
        if hang_up(self).await.is_err() {
            std::future::pending::<()>().await;
        }
    }
}

async fn hang_up(stream: &UnixStream) -> io::Result<()> {
    // A second descriptor has readiness of its own, which we can clear without stalling writes.
    let twin = UnixStream::from_std(stream.as_fd().try_clone_to_owned()?.into())?;
    while !twin.ready(Interest::WRITABLE).await?.is_write_closed() {
        _ = twin.try_io(Interest::WRITABLE, || Err::<(), _>(io::ErrorKind::WouldBlock.into()));
    }
    Ok(())
}
