//! Unix sockets, on a system where tokio has none: each attempt fails.

#![expect(clippy::unused_async, reason = "the signatures are those of Unix")]

use std::{convert::Infallible, io, path::Path};

use crate::{Socket, owner::Owner};

/// Whether this system has them.
pub const EXIST: bool = false;

/// A connection. None is ever made.
pub type Stream = tokio::io::Empty;

/// A bound socket. None is ever made.
#[derive(Debug)]
pub struct Listener(Infallible);

impl Listener {
    /// Fails.
    pub fn bind(_: &Path) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// Cannot be called.
    pub async fn accept(&self) -> io::Result<(Stream, Owner)> {
        match self.0 {}
    }
}

/// Fails.
pub async fn connect_if_ours(_: &Path) -> io::Result<Option<Stream>> {
    Err(io::ErrorKind::Unsupported.into())
}

impl Socket for Stream {
    async fn abandoned(&self) {}

    fn is_quiet(&self) -> bool {
        false
    }
}
