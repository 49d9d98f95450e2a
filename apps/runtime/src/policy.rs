//! Who gets which grant: ready policies, the parts of one of your own, and the user's controls.

pub use transom_core::{Admission, Caller, Deed, Peer, Process};
pub use transom_policy::*;
