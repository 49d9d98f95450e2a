//! The tree as one grant may see it. All redaction happens here: what a grant may not read is not
//! in its view, so no search, wait or message can give it away.

mod search;

use std::{fmt, ops::Range};

use crate::{
    Grant, Handle, Quoted, Rect, Role, Tier, Toggles, Traits,
    edit::Sites,
    tree::{Identity, Node, Tree},
};

/// A value, as a grant sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content<T> {
    /// The element has none.
    Absent,
    /// The value.
    Shown(T),
    /// The grant may not know it, nor whether there is one.
    Withheld(Tier),
}

impl<T> Content<T> {
    /// The value, if there is one to see.
    pub fn shown(self) -> Option<T> {
        match self {
            Self::Shown(value) => Some(value),
            Self::Absent | Self::Withheld(_) => None,
        }
    }
}

/// A tree, narrowed to a grant.
#[derive(Clone, Copy, Debug)]
pub struct View<'t> {
    tree: &'t Tree,
    grant: Grant,
}

impl Tree {
    /// This tree as `grant` may see it.
    pub fn view_for(&self, grant: Grant) -> View<'_> {
        View { tree: self, grant }
    }
}

impl<'t> View<'t> {
    /// Every element, structural ones included, in document order.
    pub fn elements(self) -> impl DoubleEndedIterator<Item = Element<'t>> {
        self.within(0..self.tree.nodes().len())
    }

    /// The element that has the keyboard.
    pub fn focused(self) -> Option<Element<'t>> {
        self.element(self.tree.focus?)
    }

    pub(crate) fn element(self, index: usize) -> Option<Element<'t>> {
        let node = self.tree.nodes().get(index)?;
        (node.exposed && self.knows_of(node)).then_some(Element { view: self, index, node })
    }

    pub(crate) fn by_identity(self, identity: Identity) -> Option<Element<'t>> {
        self.element(self.tree.find(identity)?)
    }

    /// The outermost withheld element around `element`, or else itself.
    pub(crate) fn outermost_withheld(self, element: Element<'t>) -> Element<'t> {
        (self.tree.ancestry(element.index))
            .filter_map(|index| self.element(index))
            .take_while(|outer| outer.withheld().is_some())
            .last()
            .unwrap_or(element)
    }

    pub(crate) fn node_count(self) -> usize {
        self.tree.nodes().len()
    }

    fn within(self, range: Range<usize>) -> impl DoubleEndedIterator<Item = Element<'t>> {
        range.filter_map(move |index| self.element(index))
    }

    /// A caller that may only act still has to name its target, so open structure needs no `read`
    /// here. The methods that return it do.
    fn knows_of(self, node: &Node) -> bool {
        node.listed_from == Tier::Open || self.reads(node.listed_from)
    }

    fn reads(self, tier: Tier) -> bool {
        self.grant.covers(Grant::to_read(tier))
    }
}

/// One element of a [`View`].
#[derive(Clone, Copy)]
pub struct Element<'t> {
    view: View<'t>,
    index: usize,
    node: &'t Node,
}

impl<'t> Element<'t> {
    /// What kind of thing it is.
    pub fn role(self) -> Role {
        self.node.role
    }

    /// The toolkit's own word for it.
    pub fn class(self) -> Option<&'t str> {
        self.content(self.view.tree.text(self.node.class)).shown()
    }

    /// The id that its author gave it.
    pub fn id(self) -> Option<&'t str> {
        self.view.tree.text(self.node.id())
    }

    /// The name that its author gave it, or else the one that it displays, unless that is withheld.
    pub fn name(self) -> Option<&'t str> {
        self.given_name().or_else(|| self.displayed_name())
    }

    /// Its text or number. A label that its author named has its words here.
    pub fn value(self) -> Content<&'t str> {
        let renamed = self.node.given_name().is_some() && self.role() == Role::Label;
        let words = self.displayed_name().filter(|_| renamed);
        self.content(self.view.tree.text(self.node.value).or(words))
    }

    /// Its on/off values.
    pub fn toggles(self) -> Content<Toggles> {
        self.content(Some(self.node.toggles))
    }

    /// The tier of its content, if the grant may not read that.
    pub fn withheld(self) -> Option<Tier> {
        let tier = self.node.marks.tier;
        (!self.view.reads(tier)).then_some(tier)
    }

    /// The part of it that is on screen; while it is withheld, that of the withheld scope.
    pub fn rect(self) -> Rect {
        match self.withheld() {
            None | Some(Tier::Open) => self.node.rect,
            Some(Tier::Private) if self.view.reads(Tier::Protected) => self.node.private_scope(),
            Some(_) => self.node.protected_scope(),
        }
    }

    /// Whether any of [`Self::rect`] is on screen.
    pub fn is_visible(self) -> bool {
        self.rect().has_area()
    }

    /// Whether it takes input. A withheld element counts as enabled, as being greyed out can
    /// follow content.
    pub fn is_enabled(self) -> bool {
        !self.node.traits.disabled || self.withheld().is_some()
    }

    /// Whether it is a control that shows a value but that no agent can change.
    pub fn is_read_only(self) -> bool {
        let by_app = self.node.traits.read_only && self.withheld().is_none();
        self.is_interactive() && (by_app || self.node.marks.observe_only)
    }

    /// Whether it has the keyboard.
    pub fn is_focused(self) -> bool {
        self.view.tree.focus == Some(self.index)
    }

    /// Whether a person operates it.
    pub fn is_interactive(self) -> bool {
        self.node.role.is_control() || self.node.traits.focusable
    }

    /// Whether it only holds the layout together or repeats another element, and so is left out
    /// of ordinary snapshots.
    pub fn is_structural(self) -> bool {
        let node = self.node;
        let says_something = self.name().is_some() || self.value().shown().is_some();
        self.is_echo()
            || (node.role.is_layout() && !node.marked && !node.traits.focusable && !says_something)
    }

    /// Itself and all inside it, in document order.
    pub fn subtree(self) -> impl DoubleEndedIterator<Item = Element<'t>> {
        self.view.within(self.node.subtree(self.index))
    }

    /// Whether `other` is this element or inside it.
    pub fn contains(self, other: Self) -> bool {
        self.node.subtree(self.index).contains(&other.index)
    }

    /// The nearest element around it that is not structural.
    pub fn parent(self) -> Option<Self> {
        (self.view.tree.ancestry(self.index).skip(1))
            .filter_map(|index| self.view.element(index))
            .find(|outer| !outer.is_structural())
    }

    /// Whether it only repeats another element, as a field's label does. What has the keyboard
    /// stands for itself, and what repeats what is content.
    pub(crate) fn is_echo(self) -> bool {
        self.node.echo && !self.is_focused() && self.withheld().is_none()
    }

    /// The nearest window, dialog or menu around it.
    pub(crate) fn frame(self) -> Option<Self> {
        std::iter::successors(self.parent(), |outer| outer.parent())
            .find(|outer| matches!(outer.role(), Role::Window | Role::Dialog | Role::Menu))
    }

    /// The words of the nearest label before it in its frame, which often say which row it is in.
    pub(crate) fn label_before(self) -> Option<&'t str> {
        let start = self.frame().map_or(0, |frame| frame.index);
        let mut before = self.view.within(start..self.index).rev();
        before.find(|element| element.role() == Role::Label)?.name()
    }

    /// Whether it is a control that could be taken for another if rows move.
    pub(crate) fn goes_by_position(self) -> bool {
        self.is_interactive() && !self.node.keyed
    }

    /// Whether characters are text to it: it is a field, or a widget of the app's own making.
    pub(crate) fn takes_typing(self) -> bool {
        let is_custom = self.role() == Role::Generic && self.node.traits.focusable;
        self.role().is_text_field() || self.role() == Role::SpinButton || is_custom
    }

    /// Whether the grant may learn its text version: it is a field that it may read or write.
    pub(crate) fn is_versioned(self) -> bool {
        let writes = self.view.grant.covers(Grant::to_act(self.node.marks.tier));
        self.role().is_text_field() && (writes || self.withheld().is_none())
    }

    /// Its selected characters, if it has the keyboard.
    pub(crate) fn selection(self) -> Option<Range<usize>> {
        let selection = self.view.tree.window_of(self.index).selection.clone();
        self.content(self.is_focused().then_some(selection)).shown()
    }

    pub(crate) fn selected_text(self) -> Option<String> {
        let (text, selection) = (self.value().shown()?, self.selection()?);
        Some(text.chars().skip(selection.start).take(selection.len()).collect())
    }

    pub(crate) fn limits(self) -> Option<(f64, f64)> {
        self.content(self.node.limits()).shown()
    }

    /// Its tree's edit points. Whether and how it has been edited is withheld with its content.
    pub(crate) fn sites(self) -> Option<&'t Sites> {
        self.view.tree.sites.as_ref().filter(|_| self.withheld().is_none())
    }

    pub(crate) fn index(self) -> usize {
        self.index
    }

    pub(crate) fn window(self) -> usize {
        self.node.window()
    }

    pub(crate) fn handle(self) -> Handle {
        self.node.handle
    }

    /// For a caller that has been found to have the right to act on it.
    pub(crate) fn traits(self) -> Traits {
        self.node.traits
    }

    pub(crate) fn identity(self) -> Identity {
        self.node.identity
    }

    pub(crate) fn listed_from(self) -> Tier {
        self.node.listed_from
    }

    /// What an ordinary snapshot lists from the same tier on, for the least grant that knows of
    /// this element. It is nothing if this one is not among them.
    pub(crate) fn listed_alike(self) -> impl Iterator<Item = Self> {
        let view = self.view.tree.view_for(Grant::to_read(self.listed_from()));
        let is_alike =
            move |it: &Self| it.listed_from() == self.listed_from() && !it.is_structural();
        view.element(self.index)
            .filter(is_alike)
            .into_iter()
            .flat_map(move |_| view.elements().filter(is_alike))
    }

    /// The strictest tier of anything that it shows to this grant.
    pub(crate) fn shown_tier(self) -> Tier {
        let content = [self.node.marks.tier, self.node.name_tier];
        content.into_iter().filter(|&tier| self.view.reads(tier)).fold(self.listed_from(), Ord::max)
    }

    /// Whether it is the element with this identity, or inside it.
    pub(crate) fn is_within(self, outer: Identity) -> bool {
        let tree = self.view.tree;
        tree.ancestry(self.index).any(|index| tree.node(index).identity == outer)
    }

    pub(crate) fn given_name(self) -> Option<&'t str> {
        self.view.tree.text(self.node.given_name())
    }

    fn displayed_name(self) -> Option<&'t str> {
        let name =
            self.view.tree.text(self.node.name).filter(|_| self.view.reads(self.node.name_tier));
        self.content(name).shown()
    }

    fn content<T>(self, value: Option<T>) -> Content<T> {
        match (self.withheld(), value) {
            (Some(tier), _) => Content::Withheld(tier),
            (None, Some(value)) => Content::Shown(value),
            (None, None) => Content::Absent,
        }
    }
}

/// Names the element for a message: `button "Save"`.
impl fmt::Display for Element<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name().or(self.id()) {
            Some(name) => write!(f, "{} {}", self.role(), Quoted(name)),
            None => write!(f, "an unnamed {}", self.role()),
        }
    }
}

impl fmt::Debug for Element<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Element({self})")
    }
}
