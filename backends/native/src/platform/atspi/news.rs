//! What an app's signals say of where it has changed.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use rustc_hash::{FxHashMap, FxHashSet};
use transom_core::Handle;
use zbus::Message;

use crate::node::{MAX_NODES, handle_of};

/// With more objects than this named, reading the whole app costs little more.
const MAX_NAMED: usize = 128;

/// What has come unasked.
#[derive(Default)]
pub(super) struct News {
    pub(super) changes: Changes,
    pub(super) is_gone: bool,
    /// A hash of the place that each object last gave. An animation gives the same on every frame.
    places: FxHashMap<Handle, u64>,
    /// The object that the last signal gave a new name.
    renamed: Option<Handle>,
}

/// Where an app may differ from what was read of it.
pub(super) enum Changes {
    /// In what these objects say of themselves.
    In(FxHashSet<Handle>),
    Anywhere,
}

impl Default for Changes {
    fn default() -> Self {
        Self::In(FxHashSet::default())
    }
}

impl Changes {
    pub(super) fn is_empty(&self) -> bool {
        matches!(self, Self::In(named) if named.is_empty())
    }
}

impl News {
    /// Notes a signal, and says whether it is news. No text is taken from it: it can be a password.
    pub(super) fn hear(&mut self, signal: &Message) -> bool {
        let (header, body) = (signal.header(), signal.body());
        let source = handle_of(header.path().map_or("", |path| path.as_str()));
        let detail = || body.data().deserialize::<&str>().map_or("", |(detail, _)| detail);
        let member = header.member().map_or("", |member| member.as_str());
        let is_renaming = member == "PropertyChange" && detail() == "accessible-name";
        let renamed = std::mem::replace(&mut self.renamed, is_renaming.then_some(source));
        let is_local = match member {
            "BoundsChanged" if self.stays(source, body.data().bytes()) => return false,
            "BoundsChanged"
            | "TextChanged"
            | "TextCaretMoved"
            | "TextSelectionChanged"
            | "TextAttributesChanged" => true,
            "PropertyChange" => is_renaming || detail() == "accessible-value",
            // GTK 3 says this after a new name, but also of a table whose cells have changed.
            "VisibleDataChanged" => renamed == Some(source),
            // GTK 4 says which way a bar lies whenever its value changes.
            "StateChanged" => {
                matches!(detail(), "checked" | "indeterminate" | "horizontal" | "vertical")
            }
            _ => false,
        };
        match &mut self.changes {
            Changes::In(named) if is_local && named.len() < MAX_NAMED => _ = named.insert(source),
            changes => *changes = Changes::Anywhere,
        }
        true
    }

    fn stays(&mut self, object: Handle, place: &[u8]) -> bool {
        if self.places.len() > MAX_NODES {
            self.places.clear();
        }
        let place = BuildHasherDefault::<DefaultHasher>::default().hash_one(place);
        self.places.insert(object, place) == Some(place)
    }
}
