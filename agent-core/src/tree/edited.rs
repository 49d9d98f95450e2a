//! What edits do to a tree.

use std::sync::Arc;

use super::Tree;
use crate::edit::{Edits, Presence, Site, Sites};

impl Tree {
    /// This tree, as one that shows `edits` and can be edited at `sites`. A site comes after those
    /// inside it.
    #[must_use]
    pub fn edited(mut self, edits: Arc<Edits>, sites: &[Site]) -> Self {
        for site in sites.iter().filter(|site| site.presence != Presence::Shown) {
            self.take_out(site);
        }
        Self { sites: Some(Sites::new(edits, sites)), ..self }
    }

    /// The nodes stay, with their marks: a popup of theirs is on another layer, and still shows.
    fn take_out(&mut self, site: &Site) {
        let Some(start) = self.nodes.iter().position(|node| node.handle == site.scope) else {
            return;
        };
        let (end, layer) = (self.node(start).subtree(start).end, self.node(start).layer);
        let inside = self.nodes.iter_mut().take(end).skip(start);
        for node in inside.filter(|node| node.layer == layer) {
            node.exposed &= site.presence == Presence::Hidden && node.handle == site.node;
            node.take_off_screen();
        }
    }
}
