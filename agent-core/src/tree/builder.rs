//! Building a tree: a backend says what is there, and the core works out what is inherited.

use std::{
    fmt,
    hash::{BuildHasher, Hash},
    num::NonZeroU32,
};

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{
    Handle, Identity, Node, Particulars, Span, Toggles, Traits, Tree, Window, echoes::Link,
    node::narrow,
};
use crate::{Exposure, Guard, Marks, Rect, Role, Tier};

/// One node, as its toolkit and its author describe it.
#[derive(Clone, Debug, Default)]
pub struct NodeSpec<'a> {
    /// What permits for this node will name.
    pub handle: Handle,
    /// What kind of thing it is.
    pub role: Role,
    /// The toolkit's own word for it.
    pub class: Option<&'a str>,
    /// The id that its author gave it. It is shown whatever the tier.
    pub id: Option<&'a str>,
    /// The name that its author gave it. It is shown whatever the tier.
    pub given_name: Option<&'a str>,
    /// The name that it displays, which counts as content.
    pub name: Option<&'a str>,
    /// The node that names it, if it has no name of its own.
    pub labelled_by: Option<Handle>,
    /// The node that it is only a piece of, as a title bar is of its window.
    pub piece_of: Option<Handle>,
    /// Its text, or its number as text.
    pub value: Option<&'a str>,
    /// The least and the greatest number that it takes.
    pub limits: Option<(f64, f64)>,
    /// The command that it runs, whose grant it then needs too.
    pub command: Option<&'a str>,
    /// What it could reach, if nothing says what it does.
    pub guard: Option<Guard<'a>>,
    /// It is a keyed row of a list: its handle follows the key, and ids need only be unique in it.
    pub row: bool,
    /// Another row has its key, so the handles in it can pass from one to the other.
    pub shares_key: bool,
    /// Its on/off values.
    pub toggles: Toggles,
    /// What can be done with it.
    pub traits: Traits,
    /// The part of it that is on screen.
    pub rect: Rect,
    /// Its index in [`Window::layers`].
    pub layer: usize,
    /// Its own marks. Those of its ancestors are added.
    pub marks: Marks,
    /// The rect of the scope that `marks` come from, if that is not its own.
    pub scope: Option<Rect>,
}

/// Takes nodes in document order: [`open`](Self::open) one, add its children, then
/// [`close`](Self::close) it.
pub struct TreeBuilder {
    tree: Tree,
    window: Handle,
    open: Vec<Ancestor>,
    identities_from_ids: FxHashSet<Identity>,
    links: Vec<(usize, Link)>,
}

#[derive(Clone, Copy, Default)]
struct Ancestor {
    index: Option<usize>,
    /// The nearest keyed row.
    row: Option<Handle>,
    /// The tier of the list around that row. Which rows a list has is content.
    list_tier: Tier,
    inside_mark: bool,
    shares_key: bool,
}

impl TreeBuilder {
    /// A builder for one window, with room for about `nodes` nodes.
    pub fn new(window: Handle, exposure: Exposure, nodes: usize) -> Self {
        let tree = Tree {
            nodes: Vec::with_capacity(nodes),
            text: String::with_capacity(nodes * 16),
            marked_only: exposure == Exposure::MarkedOnly,
            ..Tree::default()
        };
        Self {
            tree,
            window,
            open: Vec::new(),
            identities_from_ids: FxHashSet::default(),
            links: Vec::new(),
        }
    }

    /// Adds a node as the last child of the one that is open, and opens it.
    pub fn open(&mut self, spec: &NodeSpec<'_>) {
        let index = self.tree.nodes.len();
        let above = self.open.last().copied().unwrap_or_default();
        let parent = self.tree.node(above.index.unwrap_or(usize::MAX));
        let parent_tier = parent.marks.tier;

        let mut marks = spec.marks.strictest(parent.marks);
        if spec.traits.password {
            marks.tier = Tier::Private;
        }
        let protected_scope = (parent_tier > Tier::Open).then(|| parent.protected_scope());
        let private_scope = (parent_tier == Tier::Private).then(|| parent.private_scope());

        let marked = spec.id.is_some() || spec.given_name.is_some() || spec.row;
        let here = Ancestor {
            index: Some(index),
            row: if spec.row { Some(spec.handle) } else { above.row },
            list_tier: if spec.row { parent_tier } else { above.list_tier },
            inside_mark: marked || above.inside_mark,
            shares_key: spec.shares_key || above.shares_key,
        };
        // How many widgets a withheld scope holds can follow its content, so only those that the
        // author named are listed, and those without which a reader could not make sense of the app.
        let listed_from = if marked {
            here.list_tier
        } else if spec.traits.password || matches!(spec.role, Role::Window | Role::Dialog) {
            parent_tier
        } else {
            marks.tier
        };

        let identity = self.identify(spec, above, marks);
        let label = spec.labelled_by.filter(|_| spec.name.is_none()).map(Link::LabelledBy);
        for link in [label, spec.piece_of.map(Link::PieceOf)].into_iter().flatten() {
            self.links.push((index, link));
        }
        let particulars = Particulars {
            id: self.store(spec.id),
            given_name: self.store(spec.given_name),
            command: self.store(spec.command),
            reaches: spec.guard.map(|guard| guard.marks).unwrap_or_default(),
            remedy: self.store(spec.guard.map(|guard| guard.remedy)),
            limits: spec.limits,
            scope: spec.scope,
            protected_scope,
            private_scope,
        };
        let node = Node {
            handle: spec.handle,
            identity,
            up: above.index.and_then(|parent| NonZeroU32::new(count(index - parent))),
            descendants: 0,
            role: spec.role,
            class: self.store(spec.class),
            name: self.store(spec.name),
            name_tier: marks.tier,
            borrows_name: label.is_some(),
            value: self.store(spec.value),
            toggles: spec.toggles,
            traits: spec.traits,
            rect: spec.rect,
            window: 0,
            layer: narrow(spec.layer),
            marks,
            listed_from,
            exposed: !marks.excluded && (here.inside_mark || !self.tree.marked_only),
            marked,
            keyed: here.row.is_some() && !here.shares_key,
            echo: false,
            particulars: (particulars != Particulars::default()).then(|| Box::new(particulars)),
        };
        self.tree.nodes.push(node);
        self.open.push(here);
    }

    /// Closes the node that was opened last.
    pub fn close(&mut self) {
        let end = self.tree.nodes.len();
        if let Some(index) = self.open.pop().and_then(|open| open.index)
            && let Some(node) = self.tree.nodes.get_mut(index)
        {
            node.descendants = count(end - index - 1);
        }
    }

    /// Closes whatever is still open, and gives the tree.
    pub fn finish(mut self, window: Window) -> Tree {
        while !self.open.is_empty() {
            self.close();
        }
        self.tree.resolve(&self.links);
        self.tree.nodes.shrink_to_fit();
        self.tree.text.shrink_to_fit();
        let focus = window
            .focus
            .and_then(|focus| self.tree.nodes.iter().position(|node| node.handle == focus));
        Tree { windows: vec![window], focus, ..self.tree }
    }

    /// An id outlives a change of layout, which a handle may not. Of several nodes with one id,
    /// the first has it. Marks are part of it, so a hidden namesake cannot take it from a shown one.
    fn identify(&mut self, spec: &NodeSpec<'_>, above: Ancestor, marks: Marks) -> Identity {
        let by_id = spec
            .id
            .filter(|_| !spec.row)
            .map(|id| digest((self.window, above.row, id, marks.tier, marks.excluded)));
        by_id
            .filter(|&identity| self.identities_from_ids.insert(identity))
            .unwrap_or_else(|| digest((spec.handle, spec.role)))
    }

    #[inline]
    fn store(&mut self, text: Option<&str>) -> Option<Span> {
        let text = text?;
        let span = Span::new(self.tree.text.len(), text.len())?;
        self.tree.text.push_str(text);
        Some(span)
    }
}

fn count(nodes: usize) -> u32 {
    nodes.try_into().unwrap_or(u32::MAX)
}

fn digest(value: impl Hash) -> Identity {
    Identity(FxBuildHasher.hash_one(value))
}

impl fmt::Debug for TreeBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TreeBuilder").field("tree", &self.tree).finish_non_exhaustive()
    }
}
