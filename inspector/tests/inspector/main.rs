//! The inspector: its panel, driven as an app of its own, and its place inside an app.

#![expect(clippy::unwrap_used, clippy::indexing_slicing, clippy::panic, reason = "tests")]

mod closed;
mod fixture;
mod in_app;
mod panel;
