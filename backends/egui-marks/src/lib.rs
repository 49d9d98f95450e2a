//! Marks that tell Transom what in an egui app is Protected, Private or excluded, and what its
//! elements are called.
//!
//! This crate depends on egui alone, so marks can stay in a build that has no agent stack. They
//! lay out and paint the same either way.
//!
//! ```
//! use transom_marks::{AgentExt, mark};
//!
//! fn billing(ui: &mut egui::Ui, card: &mut String) {
//!     mark("billing").name("Billing").protected().show(ui, |ui| {
//!         ui.text_edit_singleline(card).agent_id("billing.card").agent_name("Card number");
//!     });
//! }
//! ```

#[cfg(feature = "editing")]
#[doc(hidden)]
pub mod edits;
mod ext;
mod mark;
mod reach;
#[doc(hidden)]
pub mod record;

pub use egui::accesskit::Role;
pub use ext::AgentExt;
pub use mark::{Mark, mark, row};
