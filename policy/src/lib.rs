//! Policies for Transom: fixed grants, JWT, consent and the activity log.
//!
//! This crate is a part of `transom`, which offers it as `transom::policy`.
//!
//! The parts nest. [`FirstOf`] lists who is admitted outright, and [`Oversight`] puts the consent
//! prompt, the activity log and the person's controls around that:
//!
//! ```
//! use std::sync::Arc;
//!
//! use transom_core::{Clock, Grant};
//! use transom_policy::{ConsentOptions, FirstOf, Oversight, key_holders, stdio};
//!
//! fn policy(clock: Arc<dyn Clock>) -> Oversight {
//!     let known = FirstOf::new().or(key_holders(Grant::OPERATOR)).or(stdio(Grant::READER));
//!     Oversight::asking(known, clock, ConsentOptions::new().remember_in("approvals.json"))
//! }
//! ```

mod approvals;
mod combinators;
mod consent;
mod fixed;
mod identity;
#[cfg(feature = "jwt")]
pub mod jwt;
mod oversight;
mod pairing;
mod signals;
mod who;

pub use approvals::{Approval, ApprovalId, FileProblem};
pub use combinators::{Capped, FirstOf};
pub use consent::{Answer, Consent, ConsentOptions, Prompt, PromptId, Term};
pub use fixed::{everybody, key_holders, stdio};
pub use oversight::{Agent, AgentId, LogEntry, Oversight, Standing};
pub use pairing::{NotAPairingToken, PairingToken};
pub use who::{Credential, Who};
