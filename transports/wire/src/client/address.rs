//! Where a client connects, and its check of who is listening there.

use std::{fmt, io, path::PathBuf};

use tokio::net::TcpStream;
use transom_core::Outcome;
use transom_os::{owner, unix_socket};
use transom_protocol::Fault;

use super::Connection;
use crate::{Endpoints, Limits, message::fault, port::loopback};

/// A socket on this machine that speaks JSON lines.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Address {
    /// A control port, on 127.0.0.1.
    Port(u16),
    /// A Unix socket. Windows has none.
    Unix(PathBuf),
}

impl Endpoints {
    /// Where a [`Client`](crate::Client) best connects: the Unix socket, or else the control port.
    pub fn address(&self) -> Option<Address> {
        if let Some(path) = &self.unix {
            return Some(Address::Unix(path.clone()));
        }
        self.tcp.map(|address| Address::Port(address.port()))
    }
}

impl Address {
    /// How many connections one client opens at most. The rest of the app's cap is for others.
    pub(super) fn share_of_connections(&self) -> usize {
        let cap = match self {
            Self::Port(_) => Limits::default().max_connections,
            Self::Unix(_) => Limits::default().max_other_connections,
        };
        cap * 3 / 4
    }

    pub(super) async fn connect(&self) -> Result<Connection, Fault> {
        let (kind, cause) = match self.connect_if_ours().await {
            Ok(Some(connection)) => return Ok(connection),
            Ok(None) => (
                "forbidden",
                format!(
                    "{self} belongs to another user, so nothing was sent; \
                     check where your own app listens"
                ),
            ),
            Err(cause) => ("app_gone", format!("cannot reach {self} ({cause}); start the app")),
        };
        Err(fault(kind, cause, Outcome::NotRun))
    }

    async fn connect_if_ours(&self) -> io::Result<Option<Connection>> {
        match self {
            Self::Port(port) => {
                let stream = TcpStream::connect(loopback(*port)).await?;
                stream.set_nodelay(true)?;
                // Closing then resets, which the app cannot mistake for a half-close.
                stream.set_zero_linger()?;
                let ours = owner::listens_as_this_user(loopback(*port)).await.map_err(|cause| {
                    io::Error::other(format!("the system does not say whose port it is: {cause}"))
                })?;
                Ok(ours.then(|| Connection::new(stream)))
            }
            Self::Unix(path) => Ok(unix_socket::connect_if_ours(path).await?.map(Connection::new)),
        }
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Port(port) => loopback(*port).fmt(f),
            Self::Unix(path) => path.to_string_lossy().escape_debug().fmt(f),
        }
    }
}
