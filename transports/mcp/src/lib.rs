//! Transom's methods as MCP tools.
//!
//! A [`Server`] puts any [`Endpoint`](transom_protocol::Endpoint) on MCP, for revision 2026-07-28
//! and the older ones. Its tools come from the method table. It holds no policy: each tool call is
//! a call of the endpoint, by the [`Peer`](transom_core::Peer) that the transport found.
//!
//! | Feature | Adds |
//! |---|---|
//! | `http` | `Server::http_handler`, for `/mcp` on loopback HTTP |
//! | `bridge` | `bridge`: MCP on stdio, for an app that runs by itself |
//! | `client` | `client`: a small MCP client, for examples and tests |
//!
//! This crate is a part of `transom`, whose `mcp` feature is all that an egui app needs.
//! All futures here need a tokio runtime with I/O and time enabled.

mod answer;
mod arguments;
#[cfg(feature = "bridge")]
pub mod bridge;
#[cfg(feature = "client")]
pub mod client;
mod handler;
#[cfg(feature = "http")]
mod http;
mod link;
mod outline;
mod plan;
mod server;
mod streams;
mod tools;

pub use server::Server;
pub use tools::{ToolSet, UnknownToolSet};
