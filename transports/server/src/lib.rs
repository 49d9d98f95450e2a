//! Starts the chosen Transom transports for any surface, on a thread of their own.
//!
//! This crate is a part of `transom`. Name it only to serve a backend of your own.
//!
//! It takes two steps, because a surface needs a clock before there is an endpoint to serve.
//!
//! ```no_run
//! # use std::sync::Arc;
//! # fn dispatcher(_: Arc<dyn transom_core::Clock>) -> Arc<dyn transom_protocol::Endpoint> { todo!() }
//! use transom_server::{Options, Runtime};
//!
//! let runtime = Runtime::new()?;
//! let endpoint = dispatcher(runtime.clock());
//! let server = runtime.serve("notes", endpoint, Options::new().unix_socket().control_port(0))?;
//! eprintln!("notes listens on {server}");
//! # Ok::<(), transom_server::StartError>(())
//! ```

mod clock;
mod error;
#[cfg(feature = "mcp")]
mod mcp;
mod options;
mod runtime;
mod server;
mod signals;
mod start;

pub use clock::TokioClock;
pub use error::StartError;
pub use options::Options;
pub use runtime::Runtime;
pub use server::Server;
#[cfg(feature = "mcp")]
pub use transom_mcp::ToolSet;
pub use transom_wire::{AppId, Endpoints, Folders, Limits};
