//! Transom's inspector: one [`Panel`], for inside an app and for the `transom-inspector` program.
//!
//! The panel is a caller like any other. All that it shows comes from the protocol's methods, under
//! its own grant, and it asks again only when an event says that something has changed.
//!
//! The library is a part of `transom`: an app gets it through that crate's `inspector` feature.

mod element;
mod follower;
mod link;
mod look;
mod outline;
mod panel;
mod pick;
mod picture;
mod pointer;
mod session;
mod tabs;
mod tree;

pub use link::Link;
pub use look::restyle;
pub use panel::{Panel, Place};
