//! Where Tab and the arrows take a caller's keyboard. A toolkit would go through every widget, and
//! so let a caller count and place the withheld ones. This goes through the caller's view.

use crate::{
    Chord, Element, Key, Modifiers, Rect,
    sight::{Sight, Use},
};

impl<'a> Sight<'a> {
    /// Where `chord` leads from `holder`, unless the holder keeps that key for itself.
    pub(super) fn onward(&self, holder: Option<Element<'a>>, chord: Chord) -> Option<Element<'a>> {
        match chord.key() {
            Key::Tab => self.in_order(holder, chord.modifiers().shift),
            Key::Up | Key::Down | Key::Left | Key::Right => {
                let moves = chord.modifiers() == Modifiers::NONE;
                let from = holder.filter(|it| moves && it.role().is_pressed());
                from.and_then(|from| self.towards(from, chord.key())).or(holder)
            }
            _ => None,
        }
    }

    pub(super) fn may_hold(&self, element: Element<'a>) -> bool {
        self.may_use(element, Use::Act).is_ok()
    }

    /// Gated controls are among them, so that text that is meant for one does not land in the next.
    fn stops(&self, window: usize) -> impl DoubleEndedIterator<Item = Element<'a>> {
        let tree = self.tree;
        let modal = tree.modal_layer(window).unwrap_or(0);
        self.view.elements().filter(move |it| {
            let is_in_reach = it.window() == window && tree.node(it.index()).layer() >= modal;
            is_in_reach && it.traits().focusable && it.is_enabled()
        })
    }

    fn in_order(&self, holder: Option<Element<'a>>, backwards: bool) -> Option<Element<'a>> {
        let stops = || self.stops(holder.map_or(0, Element::window));
        let at = holder.map(Element::index);
        if backwards {
            stops().rfind(|it| Some(it.index()) < at).or_else(|| stops().next_back())
        } else {
            stops().find(|it| Some(it.index()) > at).or_else(|| stops().next())
        }
    }

    fn towards(&self, from: Element<'a>, key: Key) -> Option<Element<'a>> {
        // A row that has scrolled out has no place, but is still the next in its list.
        let next = self.in_order(Some(from), key == Key::Up).filter(|next| {
            let is_wrapped = (next.index() < from.index()) != (key == Key::Up);
            matches!(key, Key::Up | Key::Down) && !is_wrapped && !next.is_visible()
        });
        let is_open = |it: &Element<'a>| it.withheld().is_none() && self.may_hold(*it);
        next.filter(is_open).or_else(|| {
            (self.stops(from.window()))
                .filter(|&it| it.is_visible() && self.layer_over(it).is_none())
                .filter_map(|it| Some((distance(from.rect(), it.rect(), key)?, it)))
                .filter(|(_, it)| is_open(it))
                .min_by(|one, other| one.0.total_cmp(&other.0))
                .map(|(_, nearest)| nearest)
        })
    }
}

/// How far `to` is in the key's direction, if it lies that way. Being off to the side counts double.
fn distance(from: Rect, to: Rect, key: Key) -> Option<f32> {
    let gap_x = (to.min.x - from.max.x).max(from.min.x - to.max.x);
    let gap_y = (to.min.y - from.max.y).max(from.min.y - to.max.y);
    let (start, end) = (from.center(), to.center());
    let (ahead, along, aside) = match key {
        Key::Up => (start.y - end.y, gap_y, gap_x),
        Key::Down => (end.y - start.y, gap_y, gap_x),
        Key::Left => (start.x - end.x, gap_x, gap_y),
        _ => (end.x - start.x, gap_x, gap_y),
    };
    (ahead > 0.0 && along > aside).then_some(along.max(0.0) + 2.0 * aside.max(0.0))
}
