//! Several windows in one tree.

use super::{Tree, Window};
use crate::edit::Sites;

impl Tree {
    /// One tree of several windows' trees, the main one first. `news` is the index of the one that
    /// has just been built: what was done in the others has been announced already.
    pub fn join(trees: &[&Self], news: usize) -> Self {
        let mut joined = Self::default();
        for (index, tree) in trees.iter().enumerate() {
            let (nodes, windows) = (joined.nodes.len(), joined.windows.len());
            let text = joined.text.len();
            joined.text.push_str(&tree.text);
            joined.nodes.extend(tree.nodes.iter().map(|node| node.moved(windows, text)));
            joined.windows.extend(tree.windows.iter().cloned().map(|window| match index {
                _ if index == news => window,
                _ => Window { person_acted: false, gestures: Vec::new(), ..window },
            }));
            joined.marked_only |= tree.marked_only;
            // Each window has a focus of its own. The one that the person types in counts first.
            let is_typed_in = tree.windows.iter().any(|window| window.person_is_typing);
            if let Some(focus) = tree.focus.filter(|_| joined.focus.is_none() || is_typed_in) {
                joined.focus = Some(focus + nodes);
            }
        }
        let newest_first = trees.get(news).into_iter().chain(trees);
        Self { sites: Sites::join(newest_first.filter_map(|tree| tree.sites.as_ref())), ..joined }
    }
}
