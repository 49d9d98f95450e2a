//! The server as an app with no runtime of its own uses it.

#![expect(clippy::unwrap_used, reason = "test fixtures")]

mod app;
mod child;
mod clock;
mod lifetime;
mod mcp;
mod timeouts;
