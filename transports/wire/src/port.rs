//! The keyed TCP port.

use std::{
    io,
    net::{Ipv4Addr, SocketAddr},
};

use tokio::net::{TcpListener, TcpStream};
use transom_core::Channel;
use transom_os::owner::{self, Owner};

use crate::{
    Service,
    conversation::JsonLines,
    listener::{self, Listener},
};

/// A bound control port. Every request on it needs the service's key, or a token.
#[derive(Debug)]
pub struct ControlPort(Loopback);

impl ControlPort {
    /// Binds `port` on 127.0.0.1, or any free port for 0. Call it within a tokio runtime.
    pub fn bind(port: u16) -> io::Result<Self> {
        Loopback::bind(port).map(Self)
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.0.address
    }

    /// Answers JSON lines until the service stops.
    pub async fn serve(self, service: Service) {
        listener::serve(self.0, Channel::ControlPort, JsonLines, service).await;
    }
}

/// A TCP listener that only this machine can reach.
#[derive(Debug)]
pub(crate) struct Loopback {
    listener: TcpListener,
    pub(crate) address: SocketAddr,
}

impl Loopback {
    pub(crate) fn bind(port: u16) -> io::Result<Self> {
        let listener = std::net::TcpListener::bind(loopback(port))?;
        listener.set_nonblocking(true)?;
        Ok(Self { address: listener.local_addr()?, listener: TcpListener::from_std(listener)? })
    }
}

impl Listener for Loopback {
    type Stream = TcpStream;

    async fn accept_with_owner(&self) -> io::Result<(TcpStream, Owner)> {
        let (stream, remote) = self.listener.accept().await?;
        // This fails only on a connection that is broken already, which the first read reports.
        _ = stream.set_nodelay(true);
        let owner = owner::of_connection(remote, self.address).await.unwrap_or_else(|error| {
            tracing::debug!(%remote, %error, "cannot tell whose connection this is");
            Owner::Stranger
        });
        Ok((stream, owner))
    }
}

pub(crate) fn loopback(port: u16) -> SocketAddr {
    (Ipv4Addr::LOCALHOST, port).into()
}
