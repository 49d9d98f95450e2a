//! Transom for desktop apps that know nothing of it, through the system's accessibility API.
//!
//! ```no_run
//! # use transom_core::{Grant, Request, Surface, Terms};
//! # fn serve(clock: std::sync::Arc<dyn transom_core::Clock>) -> Result<(), transom_native::AttachError> {
//! use transom_native::{Adapter, Attachment, Rules};
//!
//! let rules = Rules::default();
//! let terms = Terms { catalog: rules.catalog(), ..Terms::new(|_: &Request| Grant::READER) };
//! let app = Attachment::to("mousepad", Adapter::default(), rules)?;
//! let surface = Surface::new(clock, terms, |feed| app.into_backend(feed));
//! # Ok(()) }
//! ```
//!
//! A platform reads the app's windows as nodes. They are laid out as panes, the [`Rules`] give
//! them marks, and the result is published as a tree. All of that runs on one thread of its own.
//!
//! This crate is a part of the `transom` program, where it is `transom attach`.

mod attachment;
mod commands;
mod error;
mod node;
mod pane;
mod platform;
mod process;
mod publish;
mod rules;
mod scroller;
mod secrets;
mod survey;
mod worker;

pub use attachment::Attachment;
pub use error::AttachError;
pub use platform::{Adapter, Profile};
pub use rules::{Rules, RulesError};
pub use survey::Survey;
