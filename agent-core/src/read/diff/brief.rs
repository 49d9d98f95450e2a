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

        let has_left = |was: Element<'_>, is: Element<'_>| was.is_visible() && !is.is_visible();
        let left = present.extract_if(.., only(has_left)).count();

        // The keyboard leaves a field at most acts. That is news only if nothing else is.
        let has_blurred = |was: Element<'_>, is: Element<'_>| {
            was.is_focused() && !is.is_focused() && was.is_visible() == is.is_visible()
        };
        if present.len() + removed.len() > 1 {
            present.extract_if(.., only(has_blurred)).for_each(drop);
        }

        let counts = [(gone, "more removed"), (left, "went off screen")].into_iter();
        let counts: Vec<_> =
            counts.filter(|&(count, _)| count > 0).map(|(n, what)| format!("{n} {what}")).collect();
        (!counts.is_empty()).then(|| format!("… {}", counts.join(", ")))
    }
}

/// Picks the elements that say what they said before, and that `test` holds for.
fn only<'o, 'n>(
    test: impl Fn(Element<'o>, Element<'n>) -> bool,
) -> impl FnMut(&mut (Option<Element<'o>>, Element<'n>)) -> bool {
    move |&mut (was, is)| was.is_some_and(|was| outline::say_the_same(was, is) && test(was, is))
}
