//! The part of Transom that decides what an agent may see and do.

#![allow(dead_code, reason = "the surface comes next")]

mod clock;
mod error;
mod geometry;
mod grant;
mod keys;
mod marks;
mod peer;
mod policy;
mod quoted;
mod refs;
mod role;
mod target;
mod tree;
mod versions;
mod view;

pub use clock::{BoxFuture, Clock};
pub use error::{CommandError, Error, Outcome};
pub use geometry::{Point, Rect};
pub use grant::{Capability, Grant, UnknownCapability};
pub use keys::{Chord, Key, Keys, MAX_CHORDS, Modifiers};
pub use marks::{Exposure, Marks, Tier};
pub use peer::{Caller, Channel, Peer, Process};
pub use policy::{Admission, Deed, Policy, Request};
pub use quoted::{Quoted, is_invisible_control};
pub use refs::Ref;
pub use role::Role;
pub use target::Target;
pub use tree::{Handle, Layer, NodeSpec, Toggles, Traits, Tree, TreeBuilder, Window};
pub use versions::Version;
pub use view::{Content, Element, View};
