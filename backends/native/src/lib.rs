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

#[cfg(target_os = "linux")]
mod atspi;
mod attachment;
mod commands;
mod error;
mod node;
mod pane;
mod platform;
#[cfg(any(feature = "portable", not(target_os = "linux")))]
mod portable;
mod publish;
mod rules;
mod secrets;
mod survey;
mod worker;
#[cfg(target_os = "linux")]
mod x11;

pub use attachment::{Adapter, Attachment};
pub use error::AttachError;
pub use platform::Profile;
pub use rules::{Rules, RulesError};
pub use survey::Survey;
