//! What a person takes for one thing, and egui makes of several widgets.

use egui::{
    LayerId, WidgetRect,
    accesskit::{Node, NodeId, Role},
};

use super::node::bounds;

/// A widget that is only a piece of an earlier one.
#[derive(Clone, Copy)]
pub(super) enum Piece {
    TitleBar {
        window: NodeId,
    },
    /// A later row of wrapped text, or the drag handle that lies over a label.
    Row {
        text: NodeId,
    },
}

impl Piece {
    pub(super) fn whole(self) -> NodeId {
        let (Self::TitleBar { window: whole } | Self::Row { text: whole }) = self;
        whole
    }
}

/// Goes through the widgets of a layer in order.
pub(super) struct Pieces<'a> {
    title_bar: egui::Id,
    window: Option<NodeId>,
    /// The label or link that came last. Its bounds are those of all its rows.
    text: Option<(NodeId, &'a Node)>,
}

impl<'a> Pieces<'a> {
    pub(super) fn of(layer: LayerId) -> Self {
        Self { title_bar: layer.id.with("__title_click"), window: None, text: None }
    }

    /// `node` is the widget's, if it has one.
    pub(super) fn next(&mut self, widget: &WidgetRect, node: Option<&'a Node>) -> Option<Piece> {
        let (id, role) = (widget.id.accesskit_id(), node.map_or(Role::Unknown, Node::role));
        let is_row = |&(_, text): &(NodeId, &Node)| {
            role == Role::Unknown
                && node.is_none_or(|node| node.label().is_none() && node.children().is_empty())
                && bounds(text).is_some_and(|all| {
                    all.expand(0.5).contains_rect(widget.rect)
                        && widget.rect.left() < all.left() + 0.5
                })
        };
        self.text = self.text.filter(is_row);
        if let Some((text, _)) = self.text {
            return Some(Piece::Row { text });
        }
        match role {
            Role::Label | Role::Link => self.text = node.map(|text| (id, text)),
            Role::Window => self.window = Some(id),
            _ => {}
        }
        self.window.filter(|_| widget.id == self.title_bar).map(|window| Piece::TitleBar { window })
    }
}
