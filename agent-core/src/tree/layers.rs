//! What lies on top of what.

use super::{Node, Tree};
use crate::{Point, Rect, Role};

/// The area of a node and of all that is inside it in the same layer.
pub(crate) struct Region {
    pub(crate) node: usize,
    pub(crate) layer: usize,
    pub(crate) rect: Rect,
}

impl Tree {
    /// The topmost modal layer of a window.
    pub(crate) fn modal_layer(&self, window: usize) -> Option<usize> {
        self.window(window).layers.iter().rposition(|layer| layer.modal)
    }

    pub(crate) fn is_behind_modal(&self, index: usize) -> bool {
        let node = self.node(index);
        self.modal_layer(node.window()).is_some_and(|modal| modal > node.layer())
    }

    /// The layer that takes the pointer at `point`.
    pub(crate) fn layer_at(&self, window: usize, point: Point) -> usize {
        let layers = &self.window(window).layers;
        layers.iter().rposition(|layer| layer.modal || layer.rect.contains(point)).unwrap_or(0)
    }

    /// The outermost node of a layer.
    pub(crate) fn layer_root(&self, window: usize, layer: usize) -> Option<usize> {
        self.nodes.iter().position(|node| node.window() == window && node.layer() == layer)
    }

    /// The first nodes of the menus, lists and tooltips that are open. Each is as large as its
    /// content makes it.
    pub(crate) fn popups(&self) -> impl Iterator<Item = &Node> {
        self.nodes.iter().enumerate().filter_map(|(index, node)| {
            let is_first = || node.parent(index).is_none_or(|up| self.node(up).layer != node.layer);
            let pops_up = node.layer > 0 && (node.role == Role::Tooltip || self.is_in_menu(node));
            (pops_up && is_first()).then_some(node)
        })
    }

    /// Whether the node is in a menu or a list that a click elsewhere closes.
    pub(crate) fn is_in_menu(&self, node: &Node) -> bool {
        self.window(node.window()).layers.get(node.layer()).is_some_and(|layer| layer.popup)
    }

    /// The outermost nodes that `test` picks, in each layer of a window.
    pub(crate) fn regions(
        &self,
        window: usize,
        test: impl Fn(&Node) -> bool,
    ) -> impl Iterator<Item = Region> {
        self.nodes.iter().enumerate().filter_map(move |(index, node)| {
            if node.window() != window || !test(node) {
                return None;
            }
            let parent = node.parent(index).map(|parent| self.node(parent));
            let parent = parent.filter(|it| it.window() == window && it.layer == node.layer);
            let rect = match parent {
                Some(parent) if test(parent) => return None,
                Some(_) => node.scope(),
                // A popup paints its frame outside its first node.
                None => {
                    let layer = self.window(window).layers.get(node.layer());
                    node.scope().union(layer.map(|layer| layer.painted).unwrap_or_default())
                }
            };
            Some(Region { node: index, layer: node.layer(), rect })
        })
    }
}
