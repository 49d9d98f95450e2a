//! Transom's method table, its dispatcher and the command registry.

mod endpoint;

pub use endpoint::{Call, Endpoint, Fault, Object, PROTOCOL, Reply, reply, result_of};
