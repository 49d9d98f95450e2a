//! What the diff of an act can do without.

use super::Changes;
use crate::{Element, read::outline};

/// How many removed elements are named. Nothing can be done with them.
const MAX_REMOVED: usize = 8;

impl Changes<'_, '_> {
    /// Drops what tells a caller little, and gives the line that counts it.
    pub(super) fn abridge(&mut self) -> Option<String> {
        let Self { present, removed } = self;
        // What was inside a removed element has gone with it.
        removed.dedup_by(|inner, outer| outer.contains(*inner));
        let gone = removed.split_off(MAX_REMOVED.min(removed.len())).len();

        let left = present.extract_if(.., |it| only(*it, Element::is_visible, false)).count();
        // Most acts take the keyboard from a field, and many scroll to their target. That is news
        // only if nothing else is.
        let has_come = |it| only(it, Element::is_visible, true);
        let is_incidental = |it| has_come(it) || only(it, Element::is_focused, false);
        let mut come = 0;
        if !removed.is_empty() || !present.iter().copied().all(is_incidental) {
            come =
                present.extract_if(.., |it| is_incidental(*it)).filter(|&it| has_come(it)).count();
        }

        let counts = [(gone, "more removed"), (come, "came on screen"), (left, "went off screen")]
            .into_iter();
        let counts: Vec<_> =
            counts.filter(|&(count, _)| count > 0).map(|(n, what)| format!("{n} {what}")).collect();
        (!counts.is_empty()).then(|| format!("… {}", counts.join(", ")))
    }
}

/// Whether the element says what it said before, and `fact` has become `now`.
fn only<'t>(
    (was, is): (Option<Element<'t>>, Element<'t>),
    fact: fn(Element<'t>) -> bool,
    now: bool,
) -> bool {
    was.is_some_and(|was| outline::say_the_same(was, is) && fact(was) != now && fact(is) == now)
}
