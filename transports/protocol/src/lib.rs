//! Transom's method table, its dispatcher and the command registry.
//!
//! Each method is declared once, in [`METHODS`]. A [`Dispatcher`] answers calls from that table
//! for one app, and is the [`Endpoint`] that transports serve. JSON stops here: the core sees only
//! typed requests.
//!
//! This crate is a part of `transom`, which exports what an app needs of it. Only a backend or a
//! transport depends on it directly.

mod app;
mod commands;
mod dispatcher;
mod docs;
mod drawing;
mod endpoint;
mod logs;
mod methods;
mod params;
mod schema;
mod table;

pub use app::{App, VersionInfo};
pub use commands::{
    Command, CommandInfo, Commands, Failure, Manifest, MenuEntry, Needs, NoParams, RegistryError,
    Status,
};
pub use dispatcher::Dispatcher;
pub use docs::Library;
pub use endpoint::{Call, Endpoint, Fault, Object, PROTOCOL, Reply, reply, result_of};
pub use logs::{LogLine, Logs};
pub use table::{Kind, METHODS, Method, Part};
