//! Transom's debugger verbs and `.ui` scripts, over any client.
//!
//! A [`Driver`] calls one app as one peer. A [`Verb`] is one thing to do with it, and a [`Script`]
//! is a file of them, which a [`Recorder`] can write. An [`Exposure`] lists what a grant can reach.
//! No runtime is needed: the futures run under any executor, on the driver's clock.
//!
//! ```
//! use transom_script::{Driver, Failure, Script};
//!
//! async fn adds_a_note(driver: &Driver) -> Result<(), Failure> {
//!     let text = "click id=notes.add\nassert value id=notes.title Untitled";
//!     Script::parse("add.ui", text)?.run(driver).await
//! }
//! ```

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
mod target;
mod variables;
mod verb;

pub use driver::Driver;
pub use exposure::Exposure;
pub use failure::Failure;
pub use output::{Output, json_line, one_line, plain};
pub use record::{Recorder, Recording};
pub use script::{Passed, Script};
pub use target::{parse_target, target_param};
pub use verb::Verb;
