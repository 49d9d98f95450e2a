//! AccessKit's nodes, each joined with what egui's widgets say of it.

use egui::{
    Rect, WidgetRect, WidgetRects,
    accesskit::{Node, NodeId, Role},
};
use rustc_hash::FxHashMap;

use super::{
    layout::{self, Layers},
    pieces::{Piece, Pieces},
};

/// The nodes that are yet to be visited. The table is gone through at random, so it is kept small.
pub(super) struct Parts<'a> {
    all: FxHashMap<NodeId, Entry<'a>>,
    pieces: FxHashMap<NodeId, NodeId>,
    /// The fullest row of each wrapped text.
    rows: FxHashMap<NodeId, Rect>,
    layers: &'a Layers,
}

pub(super) struct Part<'a> {
    pub(super) node: &'a Node,
    /// With the index of its layer.
    pub(super) widget: Option<(&'a WidgetRect, usize)>,
    pub(super) shown: Option<Rect>,
    pub(super) piece_of: Option<NodeId>,
}

struct Entry<'a> {
    /// `None` once it has been visited.
    node: Option<&'a Node>,
    widget: Option<&'a WidgetRect>,
}

impl<'a> Parts<'a> {
    pub(super) fn new(
        nodes: &'a [(NodeId, Node)],
        widgets: &'a WidgetRects,
        layers: &'a Layers,
    ) -> Self {
        let (mut all, mut pieces, mut rows) =
            <(FxHashMap<_, _>, FxHashMap<_, _>, FxHashMap<_, _>)>::default();
        all.reserve(widgets.layers().map(|(_, widgets)| widgets.len()).sum());
        // Text runs only repeat their parent's text, or a password's length.
        for (id, node) in nodes.iter().filter(|(_, node)| node.role() != Role::TextRun) {
            all.insert(*id, Entry { node: Some(node), widget: None });
        }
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
        Self { all, pieces, rows, layers }
    }

    pub(super) fn len(&self) -> usize {
        self.all.len()
    }

    pub(super) fn role(&self, id: NodeId) -> Option<Role> {
        Some(self.all.get(&id)?.node?.role())
    }

    #[inline]
    pub(super) fn take(&mut self, id: NodeId) -> Option<Part<'a>> {
        let entry = self.all.get_mut(&id)?;
        let (node, widget) = (entry.node.take()?, entry.widget);
        Some(Part {
            node,
            widget: widget.map(|widget| (widget, self.layers.index_of(widget.layer_id))),
            shown: self.rows.get(&id).copied().or(widget.map(|widget| widget.interact_rect)),
            piece_of: self.pieces.get(&id).copied(),
        })
    }
}
