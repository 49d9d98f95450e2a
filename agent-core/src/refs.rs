//! Short names for elements, handed out when they are first needed.

use std::{fmt, str::FromStr};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::{Error, Quoted, Tier, tree::Identity, view::Element};

/// An element's short name, such as `e12`. It is the same for every caller and is never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Ref(pub u64);

impl fmt::Display for Ref {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "e{}", self.0)
    }
}

impl FromStr for Ref {
    type Err = Error;

    /// Reads `@e12`, `e12` or `12`.
    fn from_str(text: &str) -> Result<Self, Error> {
        let bare = text.trim().strip_prefix('@').unwrap_or(text.trim());
        bare.strip_prefix(['e', 'E']).unwrap_or(bare).parse().map(Self).map_err(|_| {
            Error::bad_params(format!(
                "{} is not a ref; use one from a snapshot, such as e3",
                Quoted(text)
            ))
        })
    }
}

impl Serialize for Ref {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Ref {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Refs {
    by_identity: FxHashMap<Identity, Ref>,
    by_ref: FxHashMap<Ref, Identity>,
    issued_open: u64,
    issued_protected: u64,
    issued_private: u64,
}

impl Refs {
    pub(crate) fn of(&mut self, element: Element<'_>) -> Ref {
        if let Some(&known) = self.by_identity.get(&element.identity()) {
            return known;
        }
        // Which of them a caller is shown first can follow from what is withheld from another, who
        // would see it in the numbers. So they all get theirs at once.
        for equal in element.listed_alike() {
            self.of_identity(equal.identity(), equal.listed_from());
        }
        self.of_identity(element.identity(), element.listed_from())
    }

    pub(crate) fn of_identity(&mut self, identity: Identity, listed_from: Tier) -> Ref {
        if let Some(&known) = self.by_identity.get(&identity) {
            return known;
        }
        let fresh = self.issue(listed_from);
        self.by_identity.insert(identity, fresh);
        self.by_ref.insert(fresh, identity);
        fresh
    }

    pub(crate) fn identity(&self, reference: Ref) -> Option<Identity> {
        self.by_ref.get(&reference).copied()
    }

    pub(crate) fn len(&self) -> usize {
        self.by_ref.len()
    }

    pub(crate) fn retain(&mut self, live: &FxHashSet<Identity>) {
        self.by_identity.retain(|identity, _| live.contains(identity));
        self.by_ref.retain(|_, identity| live.contains(identity));
    }

    /// Each tier counts on its own, or the gaps in a reader's refs would tell how many withheld
    /// elements another caller was shown. Open refs end in 1 to 8, Protected in 9, Private in 0.
    fn issue(&mut self, tier: Tier) -> Ref {
        let next = |issued: &mut u64| std::mem::replace(issued, *issued + 1);
        Ref(match tier {
            Tier::Open => {
                let n = next(&mut self.issued_open);
                n / 8 * 10 + n % 8 + 1
            }
            Tier::Protected => next(&mut self.issued_protected) * 10 + 9,
            Tier::Private => next(&mut self.issued_private) * 10 + 10,
        })
    }
}
