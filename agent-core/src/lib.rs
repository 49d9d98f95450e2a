//! The part of Transom that decides what an agent may see and do.
//!
//! A [`Backend`] publishes an app's [`Tree`] to a [`Surface`]. A request gets an [`Access`], which
//! asks the app's [`Policy`] for a [`Grant`] at each use. From there on:
//!
//! - every read works on a [`View`], in which there is nothing that the grant may not read;
//! - every effect consumes a [`Permit`], which is made against the live tree at delivery.
//!
//! There are no sockets, toolkit or runtime here. The core is told the time by a [`Clock`], and
//! its futures run under any executor.
//!
//! An app gets what it needs of this crate through `transom`. Only a backend depends on it directly.
//!
//! The structs that a caller or a backend fills in, such as [`SnapshotQuery`] and [`NodeSpec`], can
//! gain fields in any release: end their literals with `..Default::default()`.

mod access;
mod act;
mod align;
mod backend;
mod catalog;
mod clearance;
mod clock;
mod desk;
pub mod edit;
mod error;
mod events;
mod floor;
mod geometry;
mod grant;
mod instruments;
mod keys;
mod ledger;
mod marks;
mod menus;
mod patience;
mod peer;
mod permit;
mod picture;
mod policy;
mod quoted;
mod read;
mod refs;
mod relay;
mod role;
mod sight;
mod stage;
mod surface;
mod target;
mod tree;
mod versions;
mod view;

pub use access::Access;
pub use act::{Act, Setting};
pub use backend::{Ability, Backend, Feed, Receipt, Report, Waiting};
pub use catalog::{Catalog, CommandRule};
pub use clearance::Clearance;
pub use clock::{BoxFuture, Clock};
pub use desk::{Desk, MAX_BATCH_BYTES, Order, Task};
pub use error::{CommandError, Error, Outcome};
pub use events::{Actor, Event, Filter, Invocation, Polled, Subscription, Verb};
pub use geometry::{Point, Rect};
pub use grant::{Capability, Grant, UnknownCapability};
pub use instruments::{AppTime, DevtoolsState, InspectorState, Instruments, Stats, Wakes};
pub use keys::{Chord, Key, Keys, MAX_CHORDS, Modifiers};
pub use marks::{Exposure, Guard, Marks, Tier};
pub use menus::{MenuLine, plain_label};
pub use peer::{Caller, Channel, Peer, Process};
pub use permit::{Button, Click, Effect, Permit, TimeChange};
pub use picture::{PAINT_MARGIN, Patch, Picture, Pixel};
pub use policy::{Admission, Deed, Policy, Request};
pub use quoted::{Quoted, is_invisible_control};
pub use read::{
    Cause, Condition, Description, Detail, ElementRights, Hit, MAX_WAIT, Moment, Obstacle,
    Property, Reading, Rights, Screenshot, ScreenshotQuery, Search, Snapshot, SnapshotQuery, Value,
    Waited,
};
pub use refs::Ref;
pub use role::Role;
pub use surface::{Job, Surface, Terms};
pub use target::Target;
pub use tree::{Gesture, Handle, Layer, NodeSpec, Toggles, Traits, Tree, TreeBuilder, Window};
pub use versions::Version;
pub use view::{Content, Element, View};
