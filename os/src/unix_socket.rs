//! Unix sockets between the processes of one user.

use std::{io, os::fd::AsFd, path::Path};

use interprocess::{
    local_socket::{GenericFilePath, ListenerOptions, ToFsName},
    os::unix::uds_local_socket::tokio::Listener as LocalListener,
};
use tokio::io::Interest;

use crate::{
    Socket,
    files::is_this_user,
    owner::{Owner, look_up, system::process},
    socket::would_block,
};

/// Whether this system has them.
pub const EXIST: bool = true;

const MODE: u32 = 0o600;

/// A connection. Tokio's own can half-close, and knows its peer's pid on macOS too.
pub type Stream = tokio::net::UnixStream;

/// A bound, owner-only socket. Its file outlives it.
#[derive(Debug)]
pub struct Listener(LocalListener);

impl Listener {
    /// Binds `path`, in place of whatever is there.
    pub fn bind(path: &Path) -> io::Result<Self> {
        let options = ListenerOptions::new()
            .name(path.to_fs_name::<GenericFilePath>()?)
            .try_overwrite(true)
            .reclaim_name(false);
        // Only Linux can set the mode first. Elsewhere the check of each peer covers the gap.
        #[cfg(target_os = "linux")]
        let options = interprocess::os::unix::local_socket::ListenerOptionsExt::mode(options, MODE);
        let listener = options.create_tokio_as()?;
        #[cfg(not(target_os = "linux"))]
        std::fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(MODE))?;
        Ok(Self(listener))
    }

    /// The next connection, and whose it is.
    pub async fn accept(&self) -> io::Result<(Stream, Owner)> {
        let (stream, _) = self.0.inner().accept().await?;
        let owner = match stream.peer_cred() {
            Ok(peer) if is_this_user(peer.uid()) => {
                let pid = peer.pid().and_then(|pid| u32::try_from(pid).ok());
                Owner::ThisUser(look_up(move || process(pid?)).await.ok().flatten())
            }
            _ => Owner::Stranger,
        };
        Ok((stream, owner))
    }
}

/// Connects, and gives `None` if another user listens there.
pub async fn connect_if_ours(path: &Path) -> io::Result<Option<Stream>> {
    let stream = Stream::connect(path).await?;
    Ok(is_this_user(stream.peer_cred()?.uid()).then_some(stream))
}

impl Socket for Stream {
    async fn abandoned(&self) {
        // If we cannot tell, the peer may still be listening.
        if hang_up(self).await.is_err() {
            std::future::pending::<()>().await;
        }
    }

    fn is_quiet(&self) -> bool {
        would_block(&self.into())
    }
}

async fn hang_up(stream: &Stream) -> io::Result<()> {
    // A second descriptor has readiness of its own, which we can clear without stalling writes.
    let twin = Stream::from_std(stream.as_fd().try_clone_to_owned()?.into())?;
    while !twin.ready(Interest::WRITABLE).await?.is_write_closed() {
        _ = twin.try_io(Interest::WRITABLE, || Err::<(), _>(io::ErrorKind::WouldBlock.into()));
    }
    Ok(())
}
