//! Finding elements in a view.

use super::{Element, View};
use crate::{Point, Role};

impl<'t> View<'t> {
    /// The first element with this id, visible ones first.
    pub fn find_id(self, id: &str) -> Option<Element<'t>> {
        let mut matches = self.elements().filter(|element| element.id() == Some(id));
        let first = matches.next()?;
        Some(std::iter::once(first).chain(matches).find(|each| each.is_visible()).unwrap_or(first))
    }

    /// The elements whose names fit `text` best, in document order.
    ///
    /// An exact name beats one in another case, which beats one that contains the text. Among
    /// those, what no modal blocks comes first, then what repeats no other element, then what is
    /// on screen, then what is interactive.
    pub fn find_text(self, text: &str, role: Option<Role>) -> Vec<Element<'t>> {
        let matching = |fits: &dyn Fn(&str) -> bool| -> Vec<_> {
            let of_role =
                self.elements().filter(|element| role.is_none_or(|role| element.role() == role));
            of_role.filter(|element| element.name().is_some_and(fits)).collect()
        };
        let mut best = matching(&|name| name == text || without_colon(name) == text);
        if best.is_empty() {
            let lower = text.to_lowercase();
            best = matching(&|name| name.to_lowercase().contains(&lower));
            let whole = |element: &Element<'_>| {
                element.name().is_some_and(|name| {
                    [name, without_colon(name)].iter().any(|it| it.to_lowercase() == lower)
                })
            };
            if best.iter().any(whole) {
                best.retain(whole);
            }
        }

        let rank = |each: &Element<'_>| {
            let is_blocked = self.tree.is_behind_modal(each.index);
            (is_blocked, each.is_echo(), !each.is_visible(), !each.is_interactive())
        };
        let top = best.iter().map(rank).min();
        best.retain(|element| Some(rank(element)) == top);
        best
    }

    /// The innermost element at `point` of the main window, in the layer that takes the pointer there.
    pub(crate) fn find_point(self, point: Point) -> Option<Element<'t>> {
        let layer = self.tree.layer_at(0, point);
        let mut there = self.elements().filter(|element| {
            (element.node.window(), element.node.layer()) == (0, layer)
                && element.rect().contains(point)
                && (element.is_echo() || !element.is_structural())
        });
        let last = there.next_back()?;
        if last.withheld().is_none() {
            return Some(last);
        }
        // Everything in a withheld scope reports the scope's rect, so the scope is what is there.
        there.find(|each| each.withheld().is_some() && each.contains(last)).or(Some(last))
    }
}

/// The colon after a field's label is no part of what anybody calls it.
fn without_colon(name: &str) -> &str {
    name.trim_end().strip_suffix(':').unwrap_or(name)
}

impl Element<'_> {
    /// Whether its name or value contains `text`, in the same case.
    pub(crate) fn mentions(self, text: &str) -> bool {
        [self.name(), self.value().shown()].into_iter().flatten().any(|own| own.contains(text))
    }
}
