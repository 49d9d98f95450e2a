//! Where a tree can be edited, and how it has been.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Edits, Key, Kind, Part, Property};
use crate::{Element, Handle};

/// An edit point, as one pass has shown it.
#[derive(Clone, Copy, Debug)]
pub struct Site {
    /// Its name in a [`Sheet`](super::Sheet).
    pub key: Key,
    /// The node that stands for it: `scope`, or the one widget in that.
    pub node: Handle,
    /// The node around all that it has made.
    pub scope: Handle,
    /// Whether it was painted.
    pub presence: Presence,
}

/// How much there is of an edit point. Unless it is shown, the backend has seen to it that nothing
/// of it is painted on its layer, so that there is nothing to mask.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    /// All of it.
    Shown,
    /// It is listed, so that it can be shown again. What it holds is not.
    Hidden,
    /// None of it.
    Removed,
}

/// A tree's edit points by their nodes, and the edits that it shows.
#[derive(Clone)]
pub(crate) struct Sites {
    pub(super) edits: Arc<Edits>,
    by_node: FxHashMap<Handle, Site>,
}

impl Sites {
    pub(crate) fn new(edits: Arc<Edits>, sites: &[Site]) -> Self {
        Self { edits, by_node: sites.iter().map(|site| (site.node, *site)).collect() }
    }

    /// Those of several windows. The edits are those of the first.
    pub(crate) fn join<'a>(mut all: impl Iterator<Item = &'a Self>) -> Option<Self> {
        let mut joined = all.next()?.clone();
        joined.by_node.extend(all.flat_map(|sites| &sites.by_node));
        Some(joined)
    }
}

impl<'t> Element<'t> {
    /// What has been set on it, but for its text, which is its name.
    pub(crate) fn edited(self) -> impl Iterator<Item = (&'t Property, &'t super::Value)> {
        let settings = self.edited_part().into_iter().flat_map(|part| &part.settings);
        settings.filter(|(property, _)| **property != Property::Text)
    }

    pub(super) fn edited_part(self) -> Option<&'t Part> {
        let sheet = self.sites()?.edits.sheet();
        sheet.parts().first()?;
        sheet.part(self.site()?.key)
    }

    /// Its key and kind, if it is an edit point that the grant may read.
    pub(super) fn edit_point(self) -> Option<(Key, Kind)> {
        let site = self.site()?;
        let own = if site.node == site.scope { Kind::Scope } else { Kind::Widget };
        Some((site.key, self.edited_part().map_or(own, |part| part.kind)))
    }

    fn site(self) -> Option<&'t Site> {
        self.sites()?.by_node.get(&self.handle())
    }
}
