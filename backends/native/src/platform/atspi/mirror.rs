//! What has been read of an app, object by object, so that one can be read again without the rest.

use futures_util::future::try_join_all;
use rustc_hash::{FxHashMap, FxHashSet};
use transom_core::{Error, Handle, Role, Toggles};

use super::{
    Toolkit, tidy,
    walk::{Place, Walk},
};
use crate::node::Node;

#[derive(Default)]
pub(super) struct Mirror {
    pub(super) tops: Vec<Handle>,
    pub(super) entries: FxHashMap<Handle, Entry>,
}

/// One object that is showing.
pub(super) struct Entry {
    pub(super) path: String,
    pub(super) place: Place,
    /// As it describes itself, without its children.
    pub(super) node: Node,
    pub(super) children: Vec<Handle>,
}

/// What came of reading some objects again.
pub(super) enum Mended {
    Unchanged,
    Changed,
    /// Others may have changed with them, and not said so.
    InDoubt,
}

impl Mirror {
    pub(super) fn windows(&self, toolkit: Toolkit) -> Vec<Node> {
        self.assemble(&self.tops, toolkit, &mut FxHashSet::default())
    }

    /// Reads the `named` objects again, and those that follow from them.
    pub(super) async fn mend(
        &mut self,
        walk: &Walk<'_>,
        mut named: FxHashSet<Handle>,
    ) -> Result<Mended, Error> {
        let (mut mended, mut seen) = (Mended::Unchanged, FxHashSet::default());
        while !named.is_empty() {
            // What is not mirrored is hidden, or is a part that speaks for its widget.
            let entries: Option<Vec<_>> = named.iter().map(|it| self.entries.get(it)).collect();
            let Some(entries) = entries else { return Ok(Mended::InDoubt) };
            let nodes = try_join_all(entries.iter().map(|entry| walk.again(entry))).await?;
            seen.extend(named.drain());

            let mut changed = Vec::new();
            for (Entry { node: old, .. }, new) in entries.into_iter().zip(nodes) {
                match new {
                    Some(new) if new == *old => {}
                    Some(new) if is_contained(old, &new) => {
                        named.extend(self.followers(old, &new).filter(|it| !seen.contains(it)));
                        changed.push(new);
                    }
                    _ => return Ok(Mended::InDoubt),
                }
            }
            for new in changed {
                self.entries.entry(new.handle).and_modify(|entry| entry.node = new);
                mended = Mended::Changed;
            }
        }
        Ok(mended)
    }

    /// What changes with a node and sends no signal: copies of its name, and the range of a scroll bar.
    fn followers(&self, old: &Node, new: &Node) -> impl Iterator<Item = Handle> {
        let old_name = old.name.as_deref().filter(|_| old.name != new.name);
        let nodes = self.entries.values().map(|entry| &entry.node);
        let follows = move |other: &&Node| {
            other.name.as_deref().zip(old_name).is_some_and(|(name, old)| name.contains(old))
                || (other.role == Role::Scrollbar && new.traits.multiline)
        };
        nodes.filter(follows).map(|other| other.handle)
    }

    /// An object can be listed twice. `within` keeps one that lists itself from going on for ever.
    fn assemble(
        &self,
        handles: &[Handle],
        toolkit: Toolkit,
        within: &mut FxHashSet<Handle>,
    ) -> Vec<Node> {
        let node = |handle: &Handle| {
            let entry = self.entries.get(handle).filter(|_| within.insert(*handle))?;
            let children = self.assemble(&entry.children, toolkit, within);
            within.remove(handle);
            tidy::after(Node { children, ..entry.node.clone() }, toolkit)
        };
        handles.iter().filter_map(node).collect()
    }
}

/// Whether a change leaves all else where it was. Toolkits do not report what scrolls or is pushed
/// aside, and a node's parts are read only while it has no name.
fn is_contained(old: &Node, new: &Node) -> bool {
    let with_old_content = Node {
        name: old.name.clone(),
        value: old.value.clone(),
        limits: old.limits,
        selection: old.selection.clone(),
        toggles: Toggles { checked: old.toggles.checked, ..new.toggles },
        ..new.clone()
    };
    with_old_content == *old
        && old.name.is_some() == new.name.is_some()
        && !matches!(old.role, Role::Table | Role::Tree | Role::Combobox)
        && (old.role != Role::Scrollbar || old.value == new.value)
}
