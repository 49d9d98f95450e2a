//! Lets agents describe, act on and observe a live egui app, on its author's and its user's terms.
//!
//! ```no_run
//! use transom::AgentExt;
//!
//! # fn run(ctx: &egui::Context, ui: &mut egui::Ui, card: &mut String) -> Result<(), transom::StartError> {
//! // Once, and keep `agents` for as long as the app runs:
//! let agents = transom::Builder::new("notes").ask_user().start(ctx)?;
//!
//! // In the interface:
//! ui.button("New Note").agent_id("notes.add");
//! transom::mark("billing").name("Billing").protected().show(ui, |ui| {
//!     ui.text_edit_singleline(card).agent_id("billing.card");
//! });
//! # Ok(())
//! # }
//! ```
//!
//! | Feature | Adds |
//! |---|---|
//! | `http` (default) | loopback HTTP |
//! | `mcp` (default) | MCP, on standard input and output and over HTTP |
//! | `jwt` | `policy::jwt` |
//! | `verbs` | `Verb`: the app's own `serve`, `mcp`, `exec` and so on |
//! | `testing` | `testing`: headless UI tests on virtual time, and trials of an app's marks |
//! | `inspector` | the inspector on F12, `devtools.*` and `tree.*` |
//! | `eframe` | `eframe_app`: an ordinary `eframe::App` with no window |
//! | `glow` | screenshots a frame sooner, in an app that paints with glow |

mod agents;
mod builder;
mod executor;
mod host;
mod in_app;
#[cfg(feature = "inspector")]
mod inspector;
mod menu_bar;
mod overlay;
pub mod policy;
pub mod session;
mod shortcuts;
mod start;
#[cfg(feature = "testing")]
pub mod testing;
#[cfg(feature = "verbs")]
mod verbs;

pub use agents::Agents;
pub use builder::{Builder, Closed, Open};
#[cfg(feature = "eframe")]
pub use host::eframe_app;
pub use host::{AppError, Host};
pub use session::{Pending, Session};
pub use start::StartError;
pub use transom_core::{Capability, Channel, Error, Grant, Job, Policy, Request, Tier};
pub use transom_marks::{AgentExt, Mark, Role, mark, row};
pub use transom_protocol::{Command, Commands, Failure, Library, Logs, Needs, NoParams};
#[cfg(feature = "mcp")]
pub use transom_server::ToolSet;
pub use transom_server::{Endpoints, Folders};
#[cfg(feature = "verbs")]
pub use verbs::Verb;
