//! What a subscription with [`Filter::detail`](super::Filter::detail) is told besides: where the
//! keyboard goes, and which commands run.

use super::Event;
use crate::{Element, Grant, Keys, Tier, Tree};

/// The longest params that an event repeats.
const MAX_PARAMS_BYTES: usize = 4096;

const NO_PARAMS: &str = "{}";

/// A command that has run.
#[derive(Clone)]
#[expect(missing_debug_implementations, reason = "its params hold typed text")]
pub struct Invocation {
    /// The command's id.
    pub id: String,
    /// The tier that a subscriber has to read, to learn that it ran.
    pub tier: Tier,
    /// Its params, as JSON.
    pub params: String,
    /// The keys that run it, if the person pressed them.
    pub shortcut: Option<Keys>,
}

impl Invocation {
    /// Params can hold what their sender typed, so they go back only to that caller.
    pub(super) fn describe(&self, event: &Event) -> Event {
        let is_told = self.params == NO_PARAMS || event.own;
        Event {
            id: Some(self.id.clone()),
            name: self.shortcut.as_ref().map(Keys::to_string),
            value: (is_told && self.params.len() <= MAX_PARAMS_BYTES).then(|| self.params.clone()),
            ..*event
        }
    }
}

/// Whether the keyboard has moved, for a grant that sees everything.
pub(super) fn focus_has_moved(old: &Tree, new: &Tree) -> bool {
    let holder = |tree: &Tree| tree.focus.map(|index| tree.node(index).identity);
    holder(old) != holder(new)
}

/// The element that has just taken the keyboard, as two snapshots would show it.
pub(super) fn newly_focused<'t>(old: &Tree, new: &'t Tree, grant: Grant) -> Option<Element<'t>> {
    let before = old.view_for(grant).focused().map(Element::identity);
    new.view_for(grant).focused().filter(|now| Some(now.identity()) != before)
}
