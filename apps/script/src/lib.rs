//! Transom's debugger verbs and `.ui` scripts, over any client.
//!
//! A [`Driver`] calls one app as one peer. A [`Verb`] is one thing to do with it, and a [`Script`]
//! is a file of them, which a [`Recorder`] can write. An [`Exposure`] lists what a grant can reach.
//! No runtime is needed: the futures run under any executor, on the driver's clock.
//!
//! An app's own tests get what they need of this crate from `transom::testing`. Depend on it
//! directly to write a client, or to test a backend.
//!
//! ```
//! use transom_script::{Driver, Failure, Script};
//!
//! async fn adds_a_note(driver: &Driver) -> Result<(), Failure> {
//!     let text = "click id=notes.add\nassert value id=notes.title Untitled";
//!     Script::parse("add.ui", text)?.run(driver).await
//! }
//! ```

mod apps;
mod assertion;
mod driver;
mod element;
mod evidence;
mod exposure;
mod failure;
mod listing;
mod output;
mod record;
mod refined;
mod script;
mod source;
mod subscription;
mod target;
mod variables;
mod verb;

pub use apps::Apps;
pub use driver::Driver;
pub use exposure::Exposure;
pub use failure::Failure;
pub use output::{Output, one_line, plain, reply_line, usage_line, version};
pub use record::{Recorder, Recording};
pub use script::{Passed, Script};
pub use subscription::Subscription;
pub use target::parse_target;
pub use verb::Verb;
