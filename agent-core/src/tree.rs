//! The raw tree that a backend publishes. It holds withheld content, so nothing outside the core
//! can read it: reads go through a [`View`](crate::View).

mod builder;
mod echoes;
mod edited;
mod join;
mod layers;

use std::{fmt, ops::Range, sync::LazyLock};

pub use builder::{NodeSpec, TreeBuilder};
pub(crate) use layers::Region;

use crate::{Marks, Rect, Role, Tier, edit::Sites};

/// A backend's name for a node: stable while the node lives, and unique across windows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Handle(pub u64);

/// The state of a node's on/off value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Toggles {
    /// For checkboxes, switches and radio buttons; `None` also while indeterminate.
    pub checked: Option<bool>,
    /// For things that are picked from a set.
    pub selected: Option<bool>,
    /// For things that fold open.
    pub expanded: Option<bool>,
}

/// What a node lets a person do, whatever the grant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(clippy::struct_excessive_bools, reason = "independent facts")]
pub struct Traits {
    /// It is greyed out.
    pub disabled: bool,
    /// It can take the keyboard.
    pub focusable: bool,
    /// It shows a value that cannot be changed.
    pub read_only: bool,
    /// It is a text field that takes line breaks, and perhaps tabs.
    pub multiline: bool,
    /// It is a password field: Private with no mark.
    pub password: bool,
}

/// One of a window's stacked planes: the background, a floating window, a popup.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Layer {
    /// Where it takes the pointer from the layers below.
    pub rect: Rect,
    /// Where it paints, shadow aside.
    pub painted: Rect,
    /// Where nothing shows through it. Only the trees of captured frames need this.
    pub opaque: Rect,
    /// While it is open, nothing below it takes input.
    pub modal: bool,
    /// It is a menu or a list that a click elsewhere closes.
    pub popup: bool,
}

/// The facts about a window that belong to no one node.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Window {
    /// The backend's name for it.
    pub handle: Handle,
    /// The whole of its content area.
    pub rect: Rect,
    /// Its layers, from the bottom.
    pub layers: Vec<Layer>,
    /// How far from a widget the pointer can be and still reach it.
    pub pointer_reach: f32,
    /// The node that has the keyboard.
    pub focus: Option<Handle>,
    /// The selected characters of that node.
    pub selection: Range<usize>,
    /// The person is typing there.
    pub person_is_typing: bool,
    /// Nothing is about to be redrawn.
    pub at_rest: bool,
    /// What has changed since the last tree follows from the person's input.
    pub person_acted: bool,
    /// What was done since the last tree that no tree shows.
    pub gestures: Vec<(Handle, Gesture)>,
}

/// Something that is done to a node and may leave no trace in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gesture {
    /// It was clicked.
    Click,
    /// Enter was pressed in it.
    Submit,
}

/// An app's interface at one moment, with its marks already inherited.
#[derive(Default)]
pub struct Tree {
    /// In document order, so that a subtree is a range.
    nodes: Vec<Node>,
    /// All the nodes' text, in one allocation.
    text: String,
    /// The main one first.
    windows: Vec<Window>,
    pub(crate) focus: Option<usize>,
    /// Only marked elements are exposed.
    pub(crate) marked_only: bool,
    /// Where it can be edited.
    pub(crate) sites: Option<Sites>,
}

/// What makes an element the same one from tree to tree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Identity(u64);

/// A piece of [`Tree::text`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Span {
    start: u32,
    end: u32,
}

#[derive(Clone, Debug, Default)]
#[expect(clippy::struct_excessive_bools, reason = "independent facts")]
pub(crate) struct Node {
    pub(crate) handle: Handle,
    pub(crate) identity: Identity,
    pub(crate) parent: Option<usize>,
    /// One past its last descendant.
    pub(crate) end: usize,
    pub(crate) role: Role,
    pub(crate) class: Option<Span>,
    pub(crate) id: Option<Span>,
    pub(crate) given_name: Option<Span>,
    pub(crate) name: Option<Span>,
    /// The tier of the node that `name` was taken from.
    pub(crate) name_tier: Tier,
    /// It refers to a label for its name, so whether it has one can be withheld content.
    pub(crate) borrows_name: bool,
    pub(crate) value: Option<Span>,
    pub(crate) command: Option<Span>,
    pub(crate) limits: Option<(f64, f64)>,
    pub(crate) toggles: Toggles,
    pub(crate) traits: Traits,
    pub(crate) rect: Rect,
    /// The rect of the scope that its own marks come from, or else `rect`.
    pub(crate) scope: Rect,
    pub(crate) window: usize,
    pub(crate) layer: usize,
    /// Inherited marks included.
    pub(crate) marks: Marks,
    /// The rect of the outermost scope around it that is Protected or stricter.
    pub(crate) protected_scope: Rect,
    /// The rect of the outermost Private scope around it.
    pub(crate) private_scope: Rect,
    /// The tier that it takes to learn that it exists.
    pub(crate) listed_from: Tier,
    /// Neither excluded nor left out by the app's exposure.
    pub(crate) exposed: bool,
    /// Its author gave it an id, a name or a row key.
    pub(crate) marked: bool,
    /// It is a keyed row or inside one, so its handle does not follow its position.
    pub(crate) keyed: bool,
    /// It only repeats another node, or is a piece of one.
    pub(crate) echo: bool,
}

static NO_NODE: LazyLock<Node> = LazyLock::new(Node::default);
static NO_WINDOW: LazyLock<Window> = LazyLock::new(Window::default);

impl Tree {
    pub(crate) fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// Indices come from this tree; a foreign one gives a node that is not exposed.
    pub(crate) fn node(&self, index: usize) -> &Node {
        self.nodes.get(index).unwrap_or_else(|| &NO_NODE)
    }

    pub(crate) fn text(&self, span: Option<Span>) -> Option<&str> {
        span.and_then(|Span { start, end }| self.text.get(start as usize..end as usize))
    }

    pub(crate) fn find(&self, identity: Identity) -> Option<usize> {
        self.nodes.iter().position(|node| node.identity == identity)
    }

    pub(crate) fn windows(&self) -> &[Window] {
        &self.windows
    }

    pub(crate) fn window(&self, index: usize) -> &Window {
        self.windows.get(index).unwrap_or_else(|| &NO_WINDOW)
    }

    /// The window of the node at `index`.
    pub(crate) fn window_of(&self, index: usize) -> &Window {
        self.window(self.node(index).window)
    }

    pub(crate) fn window_index(&self, handle: Handle) -> Option<usize> {
        self.windows.iter().position(|window| window.handle == handle)
    }

    pub(crate) fn is_at_rest(&self) -> bool {
        self.windows.iter().all(|window| window.at_rest)
    }
}

impl fmt::Debug for Tree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tree").field("nodes", &self.nodes.len()).finish_non_exhaustive()
    }
}
