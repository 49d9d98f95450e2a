//! The transports on real sockets, pipes and files.

#![expect(clippy::unwrap_used, clippy::indexing_slicing, clippy::panic, reason = "test fixtures")]

mod app;
mod client;
mod files;
mod framing;
mod hardening;
mod http;
#[cfg(target_os = "linux")]
mod other_users;
mod pipe;
mod shares;
mod talker;
#[cfg(unix)]
mod unix_socket;
