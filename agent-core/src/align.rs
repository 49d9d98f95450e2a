//! Pairing the elements of one tree with those of the next.

use rustc_hash::FxHashMap;

use crate::tree::Identity;

/// An item of either list or of both, with its position there.
pub(crate) enum Pair<O, N> {
    Kept((usize, O), (usize, N)),
    Added((usize, N)),
    Removed((usize, O)),
}

/// Visits the items of `new` in order, and then those that only `old` has.
pub(crate) fn align<'a, O, N>(
    old: &'a [O],
    new: &'a [N],
    old_key: impl Fn(&O) -> Identity,
    new_key: impl Fn(&N) -> Identity,
    mut visit: impl FnMut(Pair<&'a O, &'a N>),
) {
    // Most of two trees lines up, and needs no table.
    let lines_up = |(was, is): &(&O, &N)| old_key(was) == new_key(is);
    let head = old.iter().zip(new).take_while(lines_up).count();
    let from_the_end = old.iter().skip(head).rev().zip(new.iter().skip(head).rev());
    let tail = from_the_end.take_while(lines_up).count();
    let middle = || old.iter().enumerate().take(old.len() - tail).skip(head);
    let mut unmatched: FxHashMap<_, _> = middle().map(|(at, was)| (old_key(was), at)).collect();

    for (position, is) in new.iter().enumerate() {
        let from_end = new.len() - position;
        let at = match position {
            _ if position < head => Some(position),
            _ if from_end <= tail => Some(old.len() - from_end),
            _ => unmatched.remove(&new_key(is)),
        };
        visit(match at.and_then(|at| Some((at, old.get(at)?))) {
            Some(was) => Pair::Kept(was, (position, is)),
            None => Pair::Added((position, is)),
        });
    }
    let gone = middle().filter(|(_, was)| unmatched.contains_key(&old_key(was)));
    gone.for_each(|was| visit(Pair::Removed(was)));
}
