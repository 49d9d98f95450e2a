//! Transom's backend for egui.
//!
//! [`attach`] adds a plugin to a context. Once a caller has been admitted, the plugin publishes a
//! tree after each frame, and carries out acts as extra, unpainted passes of one frame. Until then
//! it does no work. [`Headless`] runs an app's interface with no window, display or GPU.

mod capture;
mod choreography;
#[cfg(feature = "editing")]
mod editing;
mod haste;
mod headless;
mod link;
mod meter;
mod pane;
mod person;
mod plugin;
mod raster;
mod timeline;
mod tree;
mod viewports;

pub use choreography::chord_of;
pub use headless::{Hands, Headless};
pub use link::{AT_ONCE, EguiBackend, attach};
pub use plugin::{is_agent_pass, is_inspector_open, is_pictured, show_inspector};
