//! The whole interface, or a part of it, as an outline.

use std::ops::Range;

use serde::Serialize;

use super::{Description, diff, may_read, outline};
use crate::{Access, Element, Error, Ref, Role, Target, sight::Sight};

/// Room for the line that says what a budget left out.
const NOTE_CHARS: usize = 160;

/// Which elements a snapshot lists.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Detail {
    /// Controls that are on screen.
    Interactive,
    /// Controls and named elements that are on screen.
    Compact,
    /// Everything that says or does something.
    #[default]
    Normal,
    /// Structural nodes too, with class names. It bypasses no mark.
    Full,
}

/// What a snapshot is to hold.
#[derive(Clone, Debug, Default)]
pub struct SnapshotQuery {
    /// Which elements.
    pub detail: Detail,
    /// Only this element and what is inside it.
    pub scope: Option<Target>,
    /// Only so many levels below the top one.
    pub depth: Option<usize>,
    /// Only what has changed since the caller's snapshot of this generation.
    pub since: Option<u64>,
    /// The longest that the outline may be. What is on screen goes in first.
    pub max_chars: Option<usize>,
    /// Describe each listed element as well.
    pub elements: bool,
}

/// An app's interface, as one caller may see it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Snapshot {
    /// Its number.
    pub generation: u64,
    /// The generation that `tree` lists the changes since. Without it, `tree` is whole: the
    /// earlier snapshot is no longer known, or the caller's grant has changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub since: Option<u64>,
    /// The outline: one line for each element.
    pub tree: String,
    /// The same elements, described.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub elements: Option<Vec<Description>>,
    /// The element that has the keyboard.
    pub focused: Option<Ref>,
}

/// What to look for in an app.
#[derive(Clone, Debug, Default)]
pub struct Search {
    /// A part of the name, the value or the id, in any case.
    pub text: Option<String>,
    /// Only elements of this role.
    pub role: Option<Role>,
    /// Only inside this element.
    pub scope: Option<Target>,
    /// Only elements that have an id.
    pub with_id: bool,
    /// The most elements to give.
    pub limit: Option<usize>,
}

/// An element, and how far it is indented.
pub(super) type Entry<'a> = (usize, Element<'a>);

/// An entry that has been written.
struct Line<'a> {
    element: Element<'a>,
    reference: Ref,
    bytes: Range<usize>,
}

impl Access {
    /// Describes the app.
    pub async fn snapshot(&self, query: &SnapshotQuery) -> Result<Snapshot, Error> {
        let tree = self.readable_tree().await?;
        self.look(&tree, |sight| {
            may_read(sight.grant)?;
            let scope = query.scope.as_ref().map(|scope| sight.find(scope)).transpose()?;
            let entries = match scope {
                Some(scope) => list(scope.subtree(), query),
                None => list(sight.view.elements(), query),
            };

            let (caller, grant) = (sight.caller, sight.grant);
            let earlier = query.since.and_then(|since| sight.common.kept(caller, grant, since));
            let (outline, elements) = if let Some(earlier) = &earlier {
                let view = earlier.view_for(grant);
                let old = match scope.map(|scope| view.by_identity(scope.identity())) {
                    Some(scope) => list(scope.into_iter().flat_map(Element::subtree), query),
                    None => list(view.elements(), query),
                };
                let (outline, changed) =
                    diff::render(sight, diff::Changes::between(&old, &entries), query.max_chars);
                let described = changed.into_iter().map(|element| sight.describe(element));
                (outline, query.elements.then(|| described.collect()))
            } else {
                render(sight, &entries, query)
            };

            Ok(Snapshot {
                focused: sight.view.focused().map(|focused| sight.common.refs.of(focused)),
                generation: sight.number_snapshot(tree.clone()),
                since: earlier.and(query.since),
                tree: outline,
                elements,
            })
        })
    }

    /// The elements that fit, in document order, and how many there are beyond the limit.
    pub async fn find(&self, search: &Search) -> Result<(Vec<Description>, usize), Error> {
        let text = search.text.as_ref().map(|text| text.to_lowercase());
        let fits = |element: &Element<'_>| {
            let own = [element.name(), element.value().shown(), element.id()];
            let has = |text| own.iter().flatten().any(|own| own.to_lowercase().contains(text));
            !element.is_structural()
                && search.role.is_none_or(|role| element.role() == role)
                && (!search.with_id || element.id().is_some())
                && text.as_deref().is_none_or(has)
        };
        self.read(|sight| {
            let mut found: Vec<_> = match &search.scope {
                Some(scope) => sight.find(scope)?.subtree().filter(fits).collect(),
                None => sight.view.elements().filter(fits).collect(),
            };
            let more = found.split_off(search.limit.unwrap_or(usize::MAX).min(found.len())).len();
            Ok((found.into_iter().map(|element| sight.describe(element)).collect(), more))
        })
        .await
    }
}

/// The elements that a query lists, each indented by the listed ones around it.
pub(super) fn list<'a>(
    elements: impl Iterator<Item = Element<'a>>,
    query: &SnapshotQuery,
) -> Vec<Entry<'a>> {
    let mut around: Vec<Element<'a>> = Vec::new();
    elements
        .filter(|&element| is_listed(element, query.detail))
        .map(|element| {
            while around.pop_if(|outer| !outer.contains(element)).is_some() {}
            around.push(element);
            (around.len() - 1, element)
        })
        .filter(|&(level, _)| query.depth.is_none_or(|depth| level <= depth))
        .collect()
}

fn is_listed(element: Element<'_>, detail: Detail) -> bool {
    let is_named = || element.name().is_some() || element.id().is_some();
    let is_control = || element.is_interactive() && (element.role() != Role::Generic || is_named());
    match detail {
        Detail::Full => true,
        _ if element.is_echo() => false,
        Detail::Interactive => element.is_visible() && is_control(),
        Detail::Compact => element.is_visible() && (is_control() || is_named()),
        Detail::Normal => !element.is_structural(),
    }
}

fn render<'a>(
    sight: &mut Sight<'a>,
    entries: &[Entry<'a>],
    query: &SnapshotQuery,
) -> (String, Option<Vec<Description>>) {
    let is_full = query.detail == Detail::Full;
    let (text, lines) = write_lines(sight, entries, query.max_chars.unwrap_or(usize::MAX), is_full);

    let mut outline = String::with_capacity(text.len() + NOTE_CHARS);
    let mut described = Vec::new();
    let mut around: Vec<(Element<'a>, Ref)> = Vec::new();
    for &Line { element, reference, ref bytes } in &lines {
        sight.note_shown(element);
        outline.extend(text.get(bytes.clone()));
        if query.elements {
            while around.pop_if(|(outer, _)| !outer.contains(element)).is_some() {}
            let parent = around.last().map(|&(_, parent)| parent);
            let class = element.class().filter(|_| is_full).map(str::to_owned);
            described.push(Description { class, ..Description::new(element, reference, parent) });
            around.push((element, reference));
        }
    }

    if lines.len() < entries.len() {
        let left_out = entries.len() - lines.len();
        let visible = entries.iter().filter(|(_, it)| it.is_visible()).count()
            - lines.iter().filter(|line| line.element.is_visible()).count();
        let note = format!(
            "… {left_out} more elements left out, {visible} of them on screen; give a scope, \
             search with find, or raise max_chars\n"
        );
        outline.push_str(&note);
    }
    outline.pop();
    (outline, query.elements.then_some(described))
}

/// Writes as many entries as fit in the budget: those on screen first, then the others. Gives the
/// text, and its lines in document order.
fn write_lines<'a>(
    sight: &mut Sight<'a>,
    entries: &[Entry<'a>],
    budget: usize,
    is_full: bool,
) -> (String, Vec<Line<'a>>) {
    let of_kind = |visible| entries.iter().filter(move |(_, it)| it.is_visible() == visible);
    let mut text = String::with_capacity(budget.min(entries.len() * 48));
    let mut lines = Vec::with_capacity(budget.min(entries.len()));
    let (mut used, mut fit_with_note) = (0, 0);
    for &(level, element) in of_kind(true).chain(of_kind(false)) {
        let (start, reference) = (text.len(), sight.common.refs.of(element));
        text.extend(std::iter::repeat_n("  ", level));
        text.push_str("- ");
        outline::write_line(&mut text, element, reference, is_full);
        text.push('\n');
        used += text.get(start..).map_or(0, |line| line.chars().count());
        if used > budget {
            lines.truncate(fit_with_note);
            break;
        }
        lines.push(Line { element, reference, bytes: start..text.len() });
        fit_with_note += usize::from(used + NOTE_CHARS <= budget);
    }
    lines.sort_by_key(|line| line.element.index());
    (text, lines)
}
