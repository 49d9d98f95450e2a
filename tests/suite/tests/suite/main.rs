//! Transom as a whole, on real egui contexts.

#![expect(clippy::unwrap_used, clippy::indexing_slicing, clippy::panic, reason = "tests")]

mod acts;
mod advice;
mod batches;
mod commands;
mod editing;
mod effects;
mod events;
mod exposure;
mod fairness;
mod fixture;
mod manual;
mod marks;
mod panics;
mod person;
mod reads;
mod recording;
mod reference;
mod refs;
mod refusals;
mod sessions;
mod text;
mod toolkit;
mod twin;
mod viewing;
