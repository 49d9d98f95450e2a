//! The raw tree that a backend publishes. It holds withheld content, so nothing outside the core
//! can read it: reads go through a [`View`](crate::View).

mod builder;
mod echoes;
mod edited;
mod join;
mod layers;
mod node;

use std::{fmt, ops::Range, sync::LazyLock};

pub use builder::{NodeSpec, TreeBuilder};
pub(crate) use layers::Region;
pub(crate) use node::{Node, Particulars, Span};

use crate::{Rect, edit::Sites};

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
#[expect(clippy::struct_excessive_bools, reason = "independent facts")]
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
    /// It follows from input that an earlier tree has begun to show, as a drag or a late result does.
    pub input_goes_on: bool,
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

    /// The node at `index`, then its parent, and so on.
    pub(crate) fn ancestry(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |&index| self.node(index).parent(index))
    }

    /// Whether the two pieces of text are the same.
    pub(crate) fn says(&self, own: Option<Span>, other: &Self, theirs: Option<Span>) -> bool {
        let [own, theirs] = [(self, own), (other, theirs)]
            .map(|(tree, span)| tree.text.as_bytes().get(span?.range()));
        own == theirs
    }

    pub(crate) fn text(&self, span: Option<Span>) -> Option<&str> {
        self.text.get(span?.range())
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
        self.window(self.node(index).window())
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
