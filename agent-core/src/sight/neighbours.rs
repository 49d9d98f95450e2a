//! Telling look-alikes apart. In a list without row keys, a toolkit names each row's Delete button
//! by its position, so after a re-sort a ref would lead to the same role and name in another row.
//! The text beside the button gives that away.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::{Element, View};

/// What stands around a control.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Neighbours {
    /// A digest of the nearest run of text on either side.
    text: u64,
    /// Another control has the same role, name and id.
    has_double: bool,
}

impl Neighbours {
    /// Those of each control in the view, by node index.
    pub(crate) fn in_view(view: View<'_>) -> Vec<Self> {
        let mut all = vec![Self::default(); view.node_count()];
        let mut first_of_kind = FxHashMap::default();
        let mut mark_double = |all: &mut [Self], control: Element<'_>| {
            let kind = FxBuildHasher.hash_one((control.role(), control.name(), control.id()));
            let first = *first_of_kind.entry(kind).or_insert(control.index());
            for index in [first, control.index()].into_iter().filter(|_| first != control.index()) {
                if let Some(double) = all.get_mut(index) {
                    double.has_double = true;
                }
            }
        };
        add_text_before(&mut all, view.elements());
        add_text_before(&mut all, view.elements().rev());
        for control in view.elements().filter(|element| element.goes_by_position()) {
            mark_double(&mut all, control);
        }
        all
    }

    /// Whether a control that had these neighbours and now has `other` may be another one.
    pub(crate) fn tell_apart(self, other: Self) -> bool {
        (self.has_double || other.has_double) && self.text != other.text
    }
}

fn add_text_before<'t>(all: &mut [Neighbours], elements: impl Iterator<Item = Element<'t>>) {
    let (mut run, mut run_is_over) = (0, false);
    for element in elements {
        if element.is_interactive() {
            run_is_over = true;
            if let Some(neighbours) = all.get_mut(element.index()) {
                neighbours.text = FxBuildHasher.hash_one((neighbours.text, run));
            }
        } else if let Some(text) = element.name() {
            let so_far = if std::mem::take(&mut run_is_over) { 0 } else { run };
            run = FxBuildHasher.hash_one((so_far, text));
        }
    }
}
