//! The `transom` program, run as a process against the sample app.
#![cfg(test)]

mod choosing;
mod consent;
mod contract;
mod fixture;
#[cfg(unix)]
mod launch;
mod mcp;
mod scripts;
mod token;
mod verbs;
mod watch;
