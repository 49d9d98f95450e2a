//! Names that come from labels, and the nodes that only repeat another.
//!
//! A node is paired only with one that has the same marks, so whether it is listed never follows
//! from what a grant withholds.

use rustc_hash::FxHashMap;

use super::{Handle, Node, Span, Tree};
use crate::Role;

/// How a node refers to another.
#[derive(Clone, Copy)]
pub(super) enum Link {
    LabelledBy(Handle),
    PieceOf(Handle),
}

impl Tree {
    /// `links` has each node's index.
    pub(super) fn resolve(&mut self, links: &[(usize, Link)]) {
        let handle = |(Link::LabelledBy(handle) | Link::PieceOf(handle)): Link| handle;
        let mut indices: FxHashMap<Handle, Option<usize>> =
            links.iter().map(|&(_, link)| (handle(link), None)).collect();
        for (index, node) in self.nodes.iter().enumerate().filter(|(_, node)| node.exposed) {
            if let Some(found) = indices.get_mut(&node.handle) {
                *found = Some(index);
            }
        }
        for &(index, link) in links {
            match (link, indices.get(&handle(link))) {
                (Link::LabelledBy(_), Some(&Some(label))) => self.name_after(index, label),
                (Link::PieceOf(_), Some(&Some(whole))) => self.echo(index, whole),
                _ => {}
            }
        }
        for index in 0..self.nodes.len() {
            if let Some(label) = self.heading(index) {
                self.name_after(index, label);
            } else if self.is_value_box(index) {
                self.echo(index, index - 1);
            }
        }
    }

    /// A name keeps the tier of the label that it comes from.
    fn name_after(&mut self, index: usize, label: usize) {
        let &Node { name_tier, role, .. } = self.node(label);
        let name = own_name(self.node(label));
        let Some(node) = self.nodes.get_mut(index).filter(|_| name.is_some()) else { return };
        (node.name, node.name_tier) = (name, name_tier);
        if role == Role::Label && node.given_name().is_none() {
            self.echo(label, index);
        }
    }

    fn echo(&mut self, index: usize, original: usize) {
        let is_echo = index != original && are_alike(self.node(index), self.node(original));
        if let Some(node) = self.nodes.get_mut(index) {
            node.echo |= is_echo && !node.marked;
        }
    }

    /// The label that an unnamed dialog, tooltip or clickable area starts with.
    fn heading(&self, index: usize) -> Option<usize> {
        let node = self.node(index);
        let is_area = node.role == Role::Generic && node.traits.focusable;
        let takes_one = is_area || matches!(node.role, Role::Dialog | Role::Tooltip);
        if !takes_one || node.borrows_name || node.name.or(node.given_name()).is_some() {
            return None;
        }
        let mut inside = node.subtree(index).skip(1).map(|at| (at, self.node(at)));
        let (at, first) = inside.find(|(_, it)| {
            are_alike(it, node)
                && it.layer == node.layer
                && (own_name(it).is_some() || it.role.is_control())
        })?;
        (first.role == Role::Label && !first.marked && !first.echo).then_some(at)
    }

    /// Whether it is the number beside a slider.
    fn is_value_box(&self, index: usize) -> bool {
        let (node, before) = (self.node(index), self.node(index.wrapping_sub(1)));
        (node.role, before.role) == (Role::SpinButton, Role::Slider)
            && node.parent(index) == before.parent(index.wrapping_sub(1))
            && (node.name_tier, before.name_tier) == (node.marks.tier, node.marks.tier)
            && self.text(node.name).is_some_and(|name| self.text(before.name) == Some(name))
    }
}

fn own_name(node: &Node) -> Option<Span> {
    node.name.filter(|_| !node.borrows_name)
}

fn are_alike(one: &Node, other: &Node) -> bool {
    one.exposed && other.exposed && one.marks == other.marks
}
