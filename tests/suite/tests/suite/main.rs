//! Transom as a whole, on real egui contexts.

#![expect(clippy::unwrap_used, clippy::indexing_slicing, clippy::panic, reason = "tests")]

mod acts;
mod batches;
mod commands;
mod effects;
mod events;
mod fairness;
mod fixture;
mod manual;
mod marks;
mod panics;
mod person;
mod reads;
mod reference;
mod refs;
mod refusals;
mod text;
mod twin;
