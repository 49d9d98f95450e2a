//! From an app's top-level windows to the core's: a window, with its menus and dialogs as layers.

use rustc_hash::FxHashSet;
use transom_core::{Error, Handle, Layer, Marks, Point, Rect, Role};

use crate::node::{Node, Plane, moved, vanished};

/// How far in from its edge a dialog may be see-through, for its round corners.
const CORNER: f32 = 12.0;

/// One of the core's windows. Its rects are on the screen.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Pane {
    /// In document order.
    pub(crate) items: Vec<Item>,
    /// From the bottom: the index of each layer's outermost item.
    pub(crate) layers: Vec<usize>,
}

#[derive(Clone, PartialEq)]
pub(crate) struct Item {
    /// Without its children.
    pub(crate) node: Node,
    pub(crate) parent: Option<usize>,
    pub(crate) layer: usize,
    /// The part of it that is not clipped.
    pub(crate) shown: Rect,
    /// The restricting rules that it has matched, now or earlier, by index.
    pub(crate) held_by: Vec<usize>,
    /// If it is a command: the marks of what it could reach.
    pub(crate) reaches: Marks,
}

/// What a platform's listing does not keep from one reading to the next.
#[derive(Default)]
pub(crate) struct Layout {
    /// The top-level windows, oldest first.
    order: Vec<Handle>,
    /// A password stays one while the person has it shown.
    passwords: FxHashSet<Handle>,
    /// An entry that may be a secret stays so when its name or its label changes.
    suspects: FxHashSet<Handle>,
}

impl Layout {
    pub(crate) fn arrange(&mut self, mut tops: Vec<Node>) -> Vec<Pane> {
        let age = |top: &Node| self.order.iter().position(|&it| it == top.handle);
        tops.sort_by_key(|top| age(top).unwrap_or(usize::MAX));
        self.order = tops.iter().map(|top| top.handle).collect();
        // Popups belong to whatever is open below them, so they come last.
        tops.sort_by_key(|top| match top.plane {
            Plane::Same => 0,
            Plane::Modal => 1,
            Plane::Floating | Plane::Menu => 2,
        });
        let has_modal = tops.iter().any(|top| top.plane == Plane::Modal);

        let (mut panes, mut seen) = (Vec::<Pane>::new(), FxHashSet::default());
        for mut top in tops {
            if top.plane == Plane::Same || panes.is_empty() {
                // The modal is a layer of the first pane, and the others take no input meanwhile.
                top.traits.disabled |= has_modal && !panes.is_empty();
                panes.push(Pane::default());
            }
            let owner = match top.plane {
                Plane::Same => panes.len() - 1,
                _ if has_modal => 0,
                _ => panes.iter().position(|pane| pane.focus().is_some()).unwrap_or(0),
            };
            if let Some(pane) = panes.get_mut(owner) {
                let bounds = top.rect;
                pane.add(top, None, bounds, &mut seen);
            }
        }
        for pane in &panes {
            let is_suspect = |item: &&Item| {
                item.node.may_be_secret || (item.node.is_entry() && pane.is_labelled_secret(item))
            };
            self.suspects.extend(pane.items.iter().filter(is_suspect).map(|it| it.node.handle));
        }
        for Item { node, .. } in panes.iter_mut().flat_map(|pane| &mut pane.items) {
            node.may_be_secret = self.suspects.contains(&node.handle);
            if node.traits.password {
                self.passwords.insert(node.handle);
            }
            if self.passwords.contains(&node.handle) {
                (node.traits.password, node.value, node.selection) = (true, None, 0..0);
            }
        }
        panes.retain(|pane| !pane.items.is_empty());
        panes
    }
}

impl Pane {
    pub(crate) fn handle(&self) -> Handle {
        self.items.first().map(|item| item.node.handle).unwrap_or_default()
    }

    /// The outermost item of each layer, from the bottom.
    pub(crate) fn roots(&self) -> impl DoubleEndedIterator<Item = &Item> {
        self.layers.iter().filter_map(|&root| self.items.get(root))
    }

    /// The area of all its layers. The core's coordinates start at its corner.
    pub(crate) fn bounds(&self) -> Rect {
        self.roots().fold(Rect::default(), |all, root| all.union(root.node.rect))
    }

    pub(crate) fn local(&self, rect: Rect) -> Rect {
        let Point { x, y } = self.bounds().min;
        if rect.has_area() { moved(rect, -x, -y) } else { Rect::default() }
    }

    pub(crate) fn item(&self, handle: Handle) -> Option<&Item> {
        self.items.iter().find(|item| item.node.handle == handle)
    }

    /// The item that an effect is for.
    pub(crate) fn target(&self, handle: Handle) -> Result<&Item, Error> {
        self.item(handle).ok_or_else(vanished)
    }

    /// The item's own name, or else its label's.
    pub(crate) fn name_of<'p>(&'p self, item: &'p Item) -> Option<&'p str> {
        let label = || self.item(item.node.labelled_by?)?.node.name.as_deref();
        item.node.name.as_deref().or_else(label)
    }

    /// The items around `item`, from the inside.
    pub(crate) fn around<'p>(&'p self, item: &Item) -> impl Iterator<Item = &'p Item> + use<'p> {
        let parent = |item: &Item| self.items.get(item.parent?);
        std::iter::successors(parent(item), move |item| parent(item))
    }

    /// The window, dialog or popup that the platform lists `item` in.
    pub(crate) fn top_of<'p>(&'p self, item: &'p Item) -> &'p Item {
        self.around(item).last().unwrap_or(item)
    }

    /// The index of the combo box that `item` is a part of.
    pub(crate) fn combo_around(&self, item: &Item) -> Option<usize> {
        let mut outwards =
            std::iter::once(item).chain(self.around(item)).filter_map(|it| it.parent);
        outwards.find(|&at| self.items.get(at).is_some_and(|it| it.node.role == Role::Combobox))
    }

    /// What has the keyboard. An open menu takes it from whatever says that it has.
    pub(crate) fn focus(&self) -> Option<&Item> {
        let grab = self.roots().rfind(|root| matches!(root.node.plane, Plane::Menu | Plane::Modal));
        let floor = grab.map_or(0, |root| root.layer);
        let focused = self.items.iter().filter(|item| item.node.focused && item.layer >= floor);
        focused.max_by_key(|item| item.layer)
    }

    pub(crate) fn core_layers(&self) -> Vec<Layer> {
        let mut below = Plane::Same;
        let layer = |root: &Item| {
            let (plane, rect) = (root.node.plane, self.local(root.node.rect));
            // A submenu leaves its parent in reach.
            let opens_menu = std::mem::replace(&mut below, plane) != plane && plane == Plane::Menu;
            Layer {
                rect,
                painted: rect,
                opaque: match plane {
                    Plane::Modal => rect.expand(-CORNER),
                    // A picture has only the menu's own pixels there.
                    Plane::Menu => rect,
                    Plane::Same | Plane::Floating => Rect::default(),
                },
                modal: plane == Plane::Modal || opens_menu,
                popup: matches!(plane, Plane::Menu | Plane::Floating),
            }
        };
        self.roots().map(layer).collect()
    }

    fn add(
        &mut self,
        mut node: Node,
        parent: Option<usize>,
        clip: Rect,
        seen: &mut FxHashSet<Handle>,
    ) {
        // An open menu can be listed both under its item and as a window.
        let is_copy = |child: &Node| seen.contains(&child.handle);
        let only_wraps = node.plane != Plane::Same && node.plane != Plane::Modal;
        if (only_wraps && node.children.iter().all(is_copy)) || !seen.insert(node.handle) {
            return;
        }
        let index = self.items.len();
        let above = parent.and_then(|parent| self.items.get(parent));
        node.traits.disabled |= above.is_some_and(|above| above.node.traits.disabled);
        let inside = above.filter(|_| node.plane == Plane::Same).map(|above| above.layer);
        let layer = inside.unwrap_or(self.layers.len());
        let shown = if inside.is_some() { node.rect.within(clip) } else { node.rect };
        if inside.is_none() {
            self.layers.push(index);
        }
        let clip = if node.clips || inside.is_none() { shown } else { clip };
        if node.role == Role::Generic {
            // To the core, a focusable generic is a widget that takes typing.
            node.traits.focusable &= node.children.is_empty();
        }
        let children = std::mem::take(&mut node.children);
        let (held_by, reaches) = Default::default();
        self.items.push(Item { node, parent, layer, shown, held_by, reaches });
        for child in children {
            self.add(child, Some(index), clip, seen);
        }
    }
}
