//! MCP as its clients see it, in front of a real dispatcher and surface.

#![expect(clippy::unwrap_used, clippy::indexing_slicing, reason = "test fixtures")]

mod app;
mod arguments;
mod backend;
mod bridge;
mod calls;
mod clients;
mod http;
mod listing;
mod pairing;
mod streams;
