//! Whose socket is at the other end, as the operating system reports it.

#[cfg_attr(target_os = "linux", path = "owner/linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "owner/portable.rs")]
mod system;

use std::{io, net::SocketAddr};

use transom_core::Process;

pub(crate) enum Owner {
    /// A sandbox may hide which process it is.
    ThisUser(Option<Process>),
    /// Another user, or nobody that the system will name.
    Stranger,
}

/// The owner of the TCP socket that connects `from` one loopback address `to` another.
pub(crate) async fn of_connection(from: SocketAddr, to: SocketAddr) -> Owner {
    look_up(move || system::of_connection(from, to)).await.unwrap_or_else(|error| {
        tracing::debug!(%from, %error, "cannot tell whose connection this is");
        Owner::Stranger
    })
}

/// Whether this user holds the TCP socket that listens at `address`.
pub(crate) async fn listens_as_this_user(address: SocketAddr) -> io::Result<bool> {
    look_up(move || system::listens_as_this_user(address)).await
}

#[cfg(unix)]
pub(crate) async fn of_unix_peer(stream: &tokio::net::UnixStream) -> Owner {
    match stream.peer_cred() {
        Ok(peer) if is_this_user(peer.uid()) => {
            let pid = peer.pid().and_then(|pid| u32::try_from(pid).ok());
            let process = look_up(move || Ok(pid.and_then(system::process))).await;
            Owner::ThisUser(process.ok().flatten())
        }
        _ => Owner::Stranger,
    }
}

#[cfg(unix)]
pub(crate) fn is_this_user(uid: u32) -> bool {
    uid == rustix::process::geteuid().as_raw()
}

/// Going through the system's processes takes too long for the thread that answers calls.
async fn look_up<T: Send + 'static>(
    query: impl FnOnce() -> io::Result<T> + Send + 'static,
) -> io::Result<T> {
    tokio::task::spawn_blocking(query).await?
}
