//! Whose socket is at the other end, as the operating system reports it.

#[cfg_attr(target_os = "linux", path = "owner/linux.rs")]
#[cfg_attr(not(target_os = "linux"), path = "owner/portable.rs")]
pub(crate) mod system;

use std::{io, net::SocketAddr};

use transom_core::Process;

/// Who holds a socket.
#[derive(Debug)]
pub enum Owner {
    /// This user. A sandbox may hide which process it is.
    ThisUser(Option<Process>),
    /// Another user, or nobody that the system will name.
    Stranger,
}

/// The owner of the TCP socket that connects `from` one loopback address `to` another.
pub async fn of_connection(from: SocketAddr, to: SocketAddr) -> io::Result<Owner> {
    look_up(move || system::of_connection(from, to)).await?
}

/// Whether this user holds the TCP socket that listens at `address`.
pub async fn listens_as_this_user(address: SocketAddr) -> io::Result<bool> {
    look_up(move || system::listens_as_this_user(address)).await?
}

/// Going through the system's processes takes too long for the thread that answers calls.
pub(crate) async fn look_up<T: Send + 'static>(
    query: impl FnOnce() -> T + Send + 'static,
) -> io::Result<T> {
    Ok(tokio::task::spawn_blocking(query).await?)
}
