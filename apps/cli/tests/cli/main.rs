//! The `transom` program, run as a process against the sample app.
#![cfg(test)]

mod choosing;
mod consent;
mod contract;
mod exposure;
mod fixture;
#[cfg(unix)]
mod launch;
mod mcp;
#[cfg(unix)]
mod record;
mod scripts;
#[cfg(unix)]
mod sessions;
mod token;
mod variables;
mod verbs;
mod watch;
