//! Transom's line protocol on sockets and pipes, its discovery files and its client.
//!
//! A [`Service`] puts an [`Endpoint`](transom_protocol::Endpoint) on a pipe, the [`ControlPort`],
//! a Unix socket or loopback HTTP. It finds out who is calling, and leaves what they may do to the
//! endpoint. [`RuntimeFiles`] tell launchers where the app listens, [`Folders`] finds it again,
//! and a [`Client`] calls it.
//!
//! This crate is a part of `transom`. Name it only to write a client, or a transport of your own.
//! All futures here need a tokio runtime with I/O and time enabled.

mod client;
mod conversation;
mod credentials;
mod discovery;
mod files;
mod folders;
mod held;
#[cfg(feature = "http")]
mod http;
mod key;
mod limits;
pub mod lines;
mod listener;
mod message;
mod pipe;
mod port;
mod presence;
mod seats;
mod service;
mod shares;
mod unix_socket;
#[cfg(feature = "watch")]
mod watch;

pub use client::{Address, Client};
pub use discovery::{App, AppId, Endpoints, FindError, InvalidAppId, Selector};
pub use files::RuntimeFiles;
pub use folders::{FileError, Folders};
#[cfg(feature = "http")]
pub use http::{HttpPort, HttpResponse, McpHandler};
pub use key::{ControlKey, NotAKey};
pub use limits::Limits;
pub use port::ControlPort;
pub use presence::Presence;
pub use service::Service;
pub use unix_socket::UnixSocket;
#[cfg(feature = "watch")]
pub use watch::Watch;
