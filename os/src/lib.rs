//! What Transom does differently on Linux, macOS and Windows, behind one interface for all three.
//!
//! This crate is a part of `transom`. Apps have no need to name it.
//!
//! | Feature | Adds |
//! |---|---|
//! | none | [`files`] that only this user can reach |
//! | `streams` | Sockets and their owners, and standard input and output, on tokio |
//! | `children` | Process groups, and Ctrl-C, on tokio |
//! | `termination` | Last work before a signal ends the process |

#[cfg(feature = "children")]
mod children;
pub mod files;
#[cfg(feature = "streams")]
pub mod owner;
#[cfg(feature = "streams")]
mod socket;
#[cfg(feature = "streams")]
mod stdio;
#[cfg(feature = "termination")]
mod termination;
#[cfg(feature = "streams")]
#[cfg_attr(not(unix), path = "unix_socket/absent.rs")]
pub mod unix_socket;

#[cfg(feature = "children")]
pub use children::{Family, interruption};
#[cfg(feature = "streams")]
pub use socket::Socket;
#[cfg(feature = "streams")]
pub use stdio::Stdio;
#[cfg(feature = "termination")]
pub use termination::before_termination;
