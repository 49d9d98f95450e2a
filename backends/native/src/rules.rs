//! Marks for an app whose source cannot be edited.

mod file;

use rustc_hash::FxHashMap;
use transom_core::{Catalog, Chord, Handle, Key, Marks, Modifiers, Role, plain_label};

pub use file::RulesError;

use crate::pane::{Item, Pane};

/// The ids and marks to give to an app's elements. It is parsed from the text of a rules file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rules(Vec<Rule>);

#[derive(Clone, Debug, PartialEq)]
struct Rule {
    line: usize,
    element: Selector,
    window: Option<Pattern>,
    ancestor: Option<Selector>,
    id: Option<String>,
    marks: Marks,
    opens: bool,
}

#[derive(Clone, Debug, PartialEq)]
struct Selector {
    role: Option<Role>,
    name: Option<Pattern>,
}

/// A name in lower case, in which `*` stands for any text.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Pattern(String);

/// The restricting rules that each element has ever matched, by index. Nothing is forgotten, as an
/// element that is gone cannot be told from one that is hidden.
#[derive(Default)]
pub(crate) struct Holds(FxHashMap<Handle, Vec<usize>>);

/// What the rules say of one element.
#[derive(Clone, Copy, Default)]
pub(crate) struct Ruling<'r> {
    pub(crate) id: Option<&'r str>,
    /// Inherited ones included.
    pub(crate) marks: Marks,
    /// It is known not to hide its text.
    pub(crate) opens: bool,
    /// A rule opens it by its name.
    pub(crate) is_vouched_for: bool,
}

impl Rules {
    /// The chords that agents may press besides editing and navigation keys: none if a rule gates
    /// anything, as a shortcut could get round it, and else all but those of the system's clipboard.
    pub fn catalog(&self) -> Catalog {
        use Key::{
            Backspace, Delete, Down, End, Enter, Escape, Home, Left, PageDown, PageUp, Right, Tab,
            Up,
        };
        if self.restricts() {
            return Catalog::default();
        }
        let named = [
            Up, Down, Left, Right, Home, End, PageUp, PageDown, Enter, Tab, Backspace, Delete,
            Escape,
        ];
        let keys = (' '..='~').map(Key::Char).chain((1..=24).map(Key::Function)).chain(named);
        let held = |bits: u8| {
            let [command, ctrl, alt, shift] = [1, 2, 4, 8].map(|bit| bits & bit != 0);
            Modifiers { command, ctrl, alt, shift }
        };
        let chords = keys.flat_map(|key| (0..16).map(move |bits| Chord::new(key, held(bits))));
        let is_clipboard = |chord: &Chord| {
            chord.modifiers().command && matches!(chord.key(), Key::Char('c' | 'v' | 'x'))
        };
        Catalog { chords: chords.filter(|it| !is_clipboard(it)).collect(), ..Catalog::default() }
    }

    pub(crate) fn restricts(&self) -> bool {
        self.0.iter().any(Rule::restricts)
    }

    /// Keeps each item under the restricting rules that it has matched, whatever is renamed later.
    pub(crate) fn hold(&self, pane: &mut Pane, holds: &mut Holds) {
        for (index, rule) in self.0.iter().enumerate().filter(|(_, rule)| rule.restricts()) {
            for item in pane.items.iter().filter(|item| rule.matches(pane, item)) {
                let held = holds.0.entry(item.node.handle).or_default();
                if !held.contains(&index) {
                    held.push(index);
                }
            }
        }
        for item in &mut pane.items {
            item.held_by = holds.0.get(&item.node.handle).cloned().unwrap_or_default();
        }
    }

    /// One ruling for each of the pane's items.
    pub(crate) fn apply(&self, pane: &Pane) -> Vec<Ruling<'_>> {
        let mut rulings: Vec<Ruling<'_>> = Vec::with_capacity(pane.items.len());
        for item in &pane.items {
            let mut ruling = Ruling::default();
            for (index, rule) in self.0.iter().enumerate() {
                let matches = rule.matches(pane, item);
                if matches || item.held_by.contains(&index) {
                    ruling.id = ruling.id.or(rule.id.as_deref());
                    ruling.marks = ruling.marks.strictest(rule.marks);
                }
                ruling.opens |= matches && rule.opens;
                ruling.is_vouched_for |= matches && rule.opens && rule.element.name.is_some();
            }
            // A combo box's list holds what its entry has held. One option can be closed alone.
            if ruling.marks != Marks::default()
                && let Some(combo) = pane.combo_around(item).and_then(|at| rulings.get_mut(at))
            {
                let tier = Marks { tier: ruling.marks.tier, ..Marks::default() };
                let shared = if item.node.role.is_text_field() { ruling.marks } else { tier };
                combo.marks = combo.marks.strictest(shared);
            }
            rulings.push(ruling);
        }
        for (index, item) in pane.items.iter().enumerate() {
            let above = item.parent.and_then(|parent| rulings.get(parent)).map(|it| it.marks);
            if let Some((ruling, above)) = rulings.get_mut(index).zip(above) {
                ruling.marks = ruling.marks.strictest(above);
            }
        }
        rulings
    }

    /// The line of each rule, and how many elements it matches.
    pub(crate) fn tally(&self, panes: &[Pane]) -> Vec<(usize, usize)> {
        let items =
            || panes.iter().flat_map(|pane| pane.items.iter().map(move |item| (pane, item)));
        let count = |rule: &Rule| items().filter(|(pane, item)| rule.matches(pane, item)).count();
        self.0.iter().map(|rule| (rule.line, count(rule))).collect()
    }
}

impl Ruling<'_> {
    /// Whether the item counts as a password.
    pub(crate) fn is_secret(&self, item: &Item) -> bool {
        item.node.traits.password || (item.node.may_be_secret && !self.opens)
    }
}

impl Rule {
    fn restricts(&self) -> bool {
        self.marks != Marks::default()
    }

    fn matches(&self, pane: &Pane, item: &Item) -> bool {
        let title = || pane.top_of(item).node.name.as_deref();
        self.element.matches(pane, item)
            && self.window.as_ref().is_none_or(|window| window.matches(title()))
            && (self.ancestor.as_ref())
                .is_none_or(|ancestor| pane.around(item).any(|it| ancestor.matches(pane, it)))
    }
}

impl Selector {
    fn matches(&self, pane: &Pane, item: &Item) -> bool {
        self.role.is_none_or(|role| role == item.node.role)
            && self.name.as_ref().is_none_or(|name| name.matches(pane.name_of(item)))
    }

    fn is_empty(&self) -> bool {
        self.role.is_none() && self.name.is_none()
    }
}

impl Pattern {
    pub(crate) fn new(text: &str) -> Self {
        Self(text.trim().to_lowercase())
    }

    /// As in a menu's path, a final ellipsis does not count, unless it is all that is asked for.
    pub(crate) fn matches(&self, name: Option<&str>) -> bool {
        let Self(name) = Self::new(name.unwrap_or_default());
        let stem = plain_label(&self.0);
        let has_stem = !stem.is_empty() && !stem.ends_with('*');
        fits(&self.0, &name) || (has_stem && fits(&stem, &plain_label(&name)))
    }
}

fn fits(pattern: &str, name: &str) -> bool {
    let mut pieces = pattern.split('*');
    let rest = name.strip_prefix(pieces.next().unwrap_or_default());
    let Some(last) = pieces.next_back() else { return rest == Some("") };
    let rest = pieces.fold(rest, |rest, piece| Some(rest?.split_once(piece)?.1));
    rest.is_some_and(|rest| rest.ends_with(last))
}
