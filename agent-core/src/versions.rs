//! Text versions, which keep an agent from overwriting text that it has not seen.

use std::{
    fmt,
    hash::{BuildHasher, RandomState},
};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use crate::tree::{Identity, Tree};

/// A text field's version. It grows with every agent's write, and whenever the text is found to
/// have changed in another way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Version(pub u64);

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Versions move when a field is looked at, not on every pass: the UI thread does no work for
/// them, and they do not count a person's keystrokes.
#[derive(Debug, Default)]
pub(crate) struct Versions {
    fields: FxHashMap<Identity, (Version, u64)>,
    digest: RandomState,
    /// Where a field's versions start: above those of all forgotten fields, as one may come back.
    floor: u64,
}

impl Versions {
    /// The version of the field at `index`.
    pub(crate) fn current(&mut self, tree: &Tree, index: usize) -> Version {
        self.update(tree, index, false)
    }

    /// The version after a write. It grows even if the text is the same, or a caller that may
    /// write but not read could test guesses.
    pub(crate) fn written(&mut self, tree: &Tree, index: usize) -> Version {
        self.update(tree, index, true)
    }

    pub(crate) fn retain(&mut self, live: &FxHashSet<Identity>) {
        for (_, (version, _)) in self.fields.extract_if(|identity, _| !live.contains(identity)) {
            self.floor = self.floor.max(version.0);
        }
    }

    fn update(&mut self, tree: &Tree, index: usize, written: bool) -> Version {
        let node = tree.node(index);
        let now = self.digest.hash_one(tree.text(node.value));
        let first = (Version(self.floor + 1), now);
        let (version, before) = self.fields.entry(node.identity).or_insert(first);
        if std::mem::replace(before, now) != now || written {
            version.0 += 1;
        }
        *version
    }
}
