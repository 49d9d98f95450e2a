//! AccessKit's nodes in document order, each joined with what egui's widgets say of it.
//!
//! The nodes come in no order and point all over the heap, so reading them is mostly waiting for
//! memory. In a short loop those waits overlap. So that is where they are first read.

use std::ops::Range;

use egui::{
    Rect, WidgetRect, WidgetRects,
    accesskit::{Node, NodeId, Role},
};
use rustc_hash::FxHashMap;

use super::{
    layout::{self, Layers},
    pieces::{Piece, Pieces},
};

/// How many nodes are fetched at a time.
const BATCH: usize = 32;

/// So many nodes are still in the cache when their pass ends.
const CACHED: usize = 2000;

/// The nodes that are yet to be visited. The table is gone through at random, so it is kept small.
pub(super) struct Parts<'a> {
    all: FxHashMap<NodeId, Entry<'a>>,
    children: Vec<NodeId>,
    pieces: FxHashMap<NodeId, NodeId>,
    /// The fullest row of each wrapped text.
    rows: FxHashMap<NodeId, Rect>,
    layers: &'a Layers,
}

pub(super) struct Part<'a> {
    pub(super) id: NodeId,
    pub(super) node: &'a Node,
    /// How many nodes are between it and the root.
    pub(super) depth: usize,
    pub(super) widget: Option<&'a WidgetRect>,
    /// The index of its widget's layer, or else of its parent's.
    pub(super) layer: usize,
    pub(super) shown: Option<Rect>,
    pub(super) piece_of: Option<NodeId>,
}

struct Entry<'a> {
    /// `None` once it has been visited, so that a cycle ends.
    node: Option<&'a Node>,
    widget: Option<&'a WidgetRect>,
    /// Where they are in [`Parts::children`].
    children: Range<usize>,
}

impl<'a> Parts<'a> {
    pub(super) fn new(
        nodes: &'a [(NodeId, Node)],
        widgets: &'a WidgetRects,
        layers: &'a Layers,
    ) -> Self {
        let (mut all, mut pieces, mut rows) =
            <(FxHashMap<_, _>, FxHashMap<_, _>, FxHashMap<_, _>)>::default();
        let count = widgets.layers().map(|(_, widgets)| widgets.len()).sum();
        all.reserve(count);
        let mut children = Vec::with_capacity(nodes.len());
        // Text runs only repeat their parent's text, or a password's length.
        in_batches(
            count,
            nodes.iter().filter(|(_, node)| node.role() != Role::TextRun),
            |(_, node)| node.children().first().copied(),
            |(id, node)| {
                let start = children.len();
                children.extend_from_slice(node.children());
                let children = start..children.len();
                all.insert(*id, Entry { node: Some(node), widget: None, children });
            },
        );
        for (&layer, widgets) in widgets.layers() {
            let mut in_layer = Pieces::of(layer);
            for widget in widgets {
                let id = widget.id.accesskit_id();
                let node = all.get_mut(&id).and_then(|own| {
                    own.widget = Some(widget);
                    own.node
                });
                let Some(piece) = in_layer.next(widget, node) else { continue };
                pieces.insert(id, piece.whole());
                if let Piece::Row { text } = piece {
                    let first = || Some(all.get(&text)?.widget?.interact_rect);
                    let so_far = rows.get(&text).copied().or_else(first);
                    let fullest = layout::largest(so_far.into_iter().chain([widget.interact_rect]));
                    rows.extend(fullest.map(|rect| (text, rect)));
                }
            }
        }
        Self { all, children, pieces, rows, layers }
    }

    pub(super) fn len(&self) -> usize {
        self.all.len()
    }

    pub(super) fn role(&self, id: NodeId) -> Option<Role> {
        Some(self.all.get(&id)?.node?.role())
    }

    /// Visits all that is inside `root`.
    pub(super) fn walk(self, root: NodeId, mut visit: impl FnMut(Part<'a>)) {
        let count = self.len();
        let Self { mut all, children, pieces, rows, layers } = self;
        let inside = |entry: &Entry<'_>| children.get(entry.children.clone()).unwrap_or(&[]).iter();
        let mut open: Vec<_> = all.remove(&root).iter().map(|root| (inside(root), 0)).collect();
        let next = || {
            loop {
                let depth = open.len().checked_sub(1)?;
                let (siblings, outer_layer) = open.last_mut()?;
                let Some(&id) = siblings.next() else {
                    open.pop();
                    continue;
                };
                let Some(entry) = all.get_mut(&id) else { continue };
                let (Some(node), widget) = (entry.node.take(), entry.widget) else { continue };
                let layer = widget.map_or(*outer_layer, |widget| layers.index_of(widget.layer_id));
                if !entry.children.is_empty() {
                    open.push((inside(entry), layer));
                }
                return Some((node, (id, depth, widget, layer)));
            }
        };
        let first_letter = |node: &Node| node.label().or(node.value())?.bytes().next();
        in_batches(
            count,
            std::iter::from_fn(next),
            |(node, _)| (first_letter(node), node.toggled()),
            |(node, (id, depth, widget, layer))| {
                let shown = rows.get(&id).copied().or(widget.map(|widget| widget.interact_rect));
                let piece_of = pieces.get(&id).copied();
                visit(Part { id, node, depth, widget, layer, shown, piece_of });
            },
        );
    }
}

/// Visits about `count` items in order, each soon after `fetch` has brought what it points to into the cache.
fn in_batches<T, F>(
    count: usize,
    mut items: impl Iterator<Item = T>,
    fetch: impl Fn(&T) -> F,
    mut visit: impl FnMut(T),
) {
    if count <= CACHED {
        return items.for_each(visit);
    }
    let mut batch = Vec::with_capacity(BATCH);
    loop {
        batch.extend(items.by_ref().take(BATCH));
        if batch.is_empty() {
            return;
        }
        for item in &batch {
            std::hint::black_box(fetch(item));
        }
        batch.drain(..).for_each(&mut visit);
    }
}
