//! The app's elements at one moment, with what a grant may do with each.

use std::collections::{HashMap, HashSet};

use egui::Pos2;
use serde::Deserialize;
use serde_json::json;
use transom_core::{Grant, Ref, Role, Tier};
use transom_protocol::Fault;
use transom_script::one_line;

use crate::{
    Link,
    element::{Element, Rights, Shown, tier_name},
};

/// Whose eyes the app is seen through.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Lens {
    /// By default the viewer's own.
    pub(crate) grant: Option<Grant>,
    /// List what the viewer sees, and not only what that grant does.
    pub(crate) shows_unlisted: bool,
}

#[derive(Default)]
pub(crate) struct Outline {
    /// In document order.
    pub(crate) nodes: Vec<Node>,
    /// As an agent gets it.
    pub(crate) lines: Vec<String>,
    by_ref: HashMap<Ref, usize>,
}

pub(crate) struct Node {
    pub(crate) element: Element,
    pub(crate) rights: Option<Rights>,
    pub(crate) parent: Option<usize>,
    pub(crate) depth: u16,
    /// The index after its last descendant.
    pub(crate) end: usize,
    /// All that a search looks at, in lower case.
    words: String,
}

#[derive(Deserialize)]
struct Snapshot {
    tree: String,
    elements: Vec<Element>,
}

#[derive(Deserialize)]
struct Survey {
    elements: Vec<Rights>,
}

impl Outline {
    pub(crate) async fn fetch(link: Link, lens: Lens) -> Result<Self, Fault> {
        // Always as some grant: a plain read would count as having been seen by all who share the
        // inspector's key, and let their stale refs and writes through.
        let outlined_as = lens.grant.filter(|_| !lens.shows_unlisted).unwrap_or(Grant::EVERYTHING);
        let Snapshot { tree, elements } =
            link.ask("ui.snapshot", json!({ "as": outlined_as })).await?;
        let survey: Survey = link.ask("ui.access", json!({ "as": lens.grant })).await?;

        let mut outline = Self { lines: tree.lines().map(one_line).collect(), ..Self::default() };
        for element in elements {
            outline.push(element);
        }
        for rights in survey.elements {
            let index = outline.index_of(rights.reference);
            if let Some(node) = index.and_then(|index| outline.nodes.get_mut(index)) {
                node.words += &tier_name(rights.tier).to_lowercase();
                node.rights = Some(rights);
            }
        }
        Ok(outline)
    }

    pub(crate) fn index_of(&self, reference: Ref) -> Option<usize> {
        self.by_ref.get(&reference).copied()
    }

    pub(crate) fn node(&self, reference: Ref) -> Option<&Node> {
        self.nodes.get(self.index_of(reference)?)
    }

    /// The row that stands for an element. An outline leaves out a label that repeats another.
    pub(crate) fn row_of(&self, element: &Element) -> Option<usize> {
        self.index_of(element.reference).or_else(|| self.index_of(element.parent?))
    }

    /// A node's index, and those of the nodes around it, going outwards.
    pub(crate) fn outwards(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |&inner| self.nodes.get(inner)?.parent)
    }

    /// The window that an element is in. The main window of an egui app is no element.
    pub(crate) fn window_of(&self, element: &Element) -> Option<&Element> {
        let top = self.nodes.get(self.outwards(self.row_of(element)?).last()?)?;
        top.is_window().then_some(&top.element)
    }

    pub(crate) fn window_named(&self, title: &str) -> Option<&Element> {
        let mut windows = self.nodes.iter().filter(|node| node.is_window());
        windows.find(|node| node.element.name == title).map(|node| &node.element)
    }

    /// The innermost element at a point of a window.
    pub(crate) fn at(&self, window: Ref, point: Pos2) -> Option<&Element> {
        let first = self.index_of(window)?;
        let inside = self.nodes.get(first..self.nodes.get(first)?.end)?;
        let elements = inside.iter().rev().map(|node| &node.element);
        let there = elements.filter(|it| it.visible && it.area().contains(point));
        // All that is in a withheld scope has the scope's rect, so the outermost of equals wins.
        there.reduce(|best, it| if it.area().area() <= best.area().area() { it } else { best })
    }

    /// The nodes that hold every word of `search`, in any case, and the nodes around those.
    pub(crate) fn matching(&self, search: &str) -> Vec<(usize, bool)> {
        let search = search.to_lowercase();
        let mut rows = Vec::new();
        for (index, node) in self.nodes.iter().enumerate() {
            if search.split_whitespace().all(|word| node.words.contains(word)) {
                let (start, last) = (rows.len(), rows.last().map(|&(last, _)| last));
                let new = self.outwards(index).take_while(|&outer| Some(outer) > last);
                rows.extend(new.map(|outer| (outer, outer == index)));
                rows.get_mut(start..).unwrap_or_default().reverse();
            }
        }
        rows
    }

    /// The nodes that are inside none of the `folded`.
    pub(crate) fn unfolded(&self, folded: &HashSet<Ref>) -> Vec<(usize, bool)> {
        let next = |&index: &usize| {
            let node = self.nodes.get(index)?;
            Some(if folded.contains(&node.element.reference) { node.end } else { index + 1 })
        };
        let indices = std::iter::successors(Some(0), next);
        indices.filter(|&index| index < self.nodes.len()).map(|index| (index, true)).collect()
    }

    fn push(&mut self, element: Element) {
        let index = self.nodes.len();
        let parent = element.parent.and_then(|parent| self.index_of(parent));
        let (mut depth, mut outer) = (0_u16, parent);
        while let Some(node) = outer.and_then(|outer| self.nodes.get_mut(outer)) {
            (depth, node.end, outer) = (depth.saturating_add(1), index + 1, node.parent);
        }

        let Element { reference, id, role, name, value, .. } = &element;
        let [id, value] = [id, value].map(|text| text.as_deref().unwrap_or_default());
        let states = element.flags().collect::<Vec<_>>().join(" ");
        let words = format!("{role} {name} id={id} {value} @{reference} {states} ").to_lowercase();
        self.by_ref.insert(*reference, index);
        self.nodes.push(Node { element, rights: None, parent, depth, end: index + 1, words });
    }
}

impl Node {
    pub(crate) fn tier(&self) -> Tier {
        self.rights.as_ref().map(|it| it.tier).or(self.element.withheld).unwrap_or_default()
    }

    /// Whether the grant in question cannot learn that it exists.
    pub(crate) fn is_unlisted(&self) -> bool {
        self.rights.as_ref().is_some_and(|rights| !rights.listed)
    }

    fn is_window(&self) -> bool {
        self.parent.is_none() && self.element.role == Role::Window
    }
}
