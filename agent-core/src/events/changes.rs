//! From two trees to verbs.

use super::{Verb, details};
use crate::{
    Element, Gesture, Grant, Rect, Role, Tree,
    align::{Pair, align},
    tree::Node,
};

/// Where two trees differ. It is found once, and then looked at through each subscriber's views.
pub(super) struct Changes<'t> {
    old: &'t Tree,
    new: &'t Tree,
    /// A node's index in the old tree and in the new one.
    nodes: Vec<(Option<usize>, Option<usize>)>,
}

impl<'t> Changes<'t> {
    pub(super) fn between(old: &'t Tree, new: &'t Tree) -> Self {
        let mut nodes = Vec::new();
        let identity = |node: &Node| node.identity;
        align(old.nodes(), new.nodes(), identity, identity, |pair| match pair {
            Pair::Kept((_, was), (_, is)) if are_alike((old, was), (new, is)) => {}
            Pair::Kept((was, _), (is, _)) => nodes.push((Some(was), Some(is))),
            Pair::Added((is, _)) => nodes.push((None, Some(is))),
            Pair::Removed((was, _)) => nodes.push((Some(was), None)),
        });
        Self { old, new, nodes }
    }

    /// Whether nothing has happened, for any grant.
    pub(super) fn is_empty(&self) -> bool {
        self.nodes.is_empty()
            && self.new.windows().iter().all(|window| window.gestures.is_empty())
            && !details::focus_has_moved(self.old, self.new)
    }

    pub(super) fn newly_focused(&self, grant: Grant) -> Option<Element<'t>> {
        details::newly_focused(self.old, self.new, grant).filter(|&element| is_told(element))
    }

    /// Tells what `grant` sees of it: the gestures, then what they led to.
    pub(super) fn as_seen_by(&self, grant: Grant, mut tell: impl FnMut(Verb, Element<'t>)) {
        let (old, new) = (self.old.view_for(grant), self.new.view_for(grant));
        for &(handle, gesture) in self.new.windows().iter().flat_map(|window| &window.gestures) {
            // As it was, since a click can rename its button or close its menu.
            let element = old.elements().chain(new.elements()).find(|it| it.handle() == handle);
            if let Some(element) = element.filter(|it| is_told(*it) && it.withheld().is_none()) {
                let verb = if gesture == Gesture::Click { Verb::Clicked } else { Verb::Submitted };
                tell(verb, element);
            }
        }
        for &(was, is) in &self.nodes {
            let was = was.and_then(|was| old.element(was)).filter(|&was| is_told(was));
            let is = is.and_then(|is| new.element(is)).filter(|&is| is_told(is));
            match (was, is) {
                (Some(was), Some(is)) => differences(was, is).for_each(|verb| tell(verb, is)),
                (None, Some(is)) => tell(coming_and_going(is.role()).0, is),
                (Some(was), None) => tell(coming_and_going(was.role()).1, was),
                (None, None) => {}
            }
        }
    }
}

/// Whether they agree in all that any view's verbs can follow from.
fn are_alike((old, was): (&Tree, &Node), (new, is): (&Tree, &Node)) -> bool {
    let facts = |tree: &Tree, node: &Node| {
        let on_screen = [node.rect, node.protected_scope(), node.private_scope()];
        let is_echo = node.echo && tree.focus.is_none_or(|at| tree.node(at).handle != node.handle);
        let listing = (node.exposed, node.listed_from, node.name_tier, node.marked, is_echo);
        (on_screen.map(Rect::has_area), node.toggles, node.traits, node.marks, listing)
    };
    facts(old, was) == facts(new, is)
        && old.says(was.name, new, is.name)
        && old.says(was.value, new, is.value)
        && old.says(was.given_name(), new, is.given_name())
}

fn is_told(element: Element<'_>) -> bool {
    !element.is_structural()
}

fn coming_and_going(role: Role) -> (Verb, Verb) {
    match role {
        Role::Window => (Verb::WindowOpened, Verb::WindowClosed),
        Role::Dialog | Role::Menu => (Verb::Opened, Verb::Closed),
        _ => (Verb::Added, Verb::Removed),
    }
}

fn differences(was: Element<'_>, is: Element<'_>) -> impl Iterator<Item = Verb> {
    let [before, after] = [was, is].map(|it| it.toggles().shown().unwrap_or_default());
    let turned = |was: bool, is: bool, on, off| (was != is).then_some(if is { on } else { off });
    let [was_open, is_open] = [before, after].map(|it| it.expanded == Some(true));
    [
        (was.name() != is.name() || was.value() != is.value()).then_some(Verb::Changed),
        (before.checked != after.checked).then_some(Verb::Toggled),
        (before.selected != after.selected && after.selected == Some(true))
            .then_some(Verb::Selected),
        turned(was_open, is_open, Verb::Opened, Verb::Closed),
        turned(was.is_enabled(), is.is_enabled(), Verb::Enabled, Verb::Disabled),
        turned(was.is_visible(), is.is_visible(), Verb::Appeared, Verb::Disappeared),
    ]
    .into_iter()
    .flatten()
}
