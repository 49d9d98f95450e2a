//! What has changed between two views, as outline lines: `+` added, `~` changed, `-` removed.

mod brief;

use std::sync::Arc;

use super::{
    SnapshotQuery, outline,
    snapshot::{self, Entry},
};
use crate::{
    Access, Element, Error, Tree,
    align::{Pair, align},
    sight::Sight,
};

/// The longest that the diff of an act gets.
const MAX_DIFF_CHARS: usize = 2000;

/// Room for the line that says what was left out.
const NOTE_CHARS: usize = 60;

/// The app at one moment, to compare a later one with.
#[derive(Debug)]
pub struct Moment(Arc<Tree>);

/// How two lists of elements differ.
pub(super) struct Changes<'o, 'n> {
    /// Those that are new or different, each after what it was.
    present: Vec<(Option<Element<'o>>, Element<'n>)>,
    /// In document order.
    removed: Vec<Element<'o>>,
}

/// In the order of what matters most, for when not all of them fit.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    Changed,
    Added,
    Removed,
    /// It is off screen now.
    Unseen,
}

impl Access {
    /// The app as it is now.
    pub async fn moment(&self) -> Result<Moment, Error> {
        self.readable_tree().await.map(Moment)
    }

    /// Whether any element has come, gone or changed its place since `before`.
    pub async fn has_moved(&self, before: &Moment) -> Result<bool, Error> {
        self.read(|sight| {
            let place = |element: Element<'_>| (element.identity(), element.rect());
            let old = before.0.view_for(sight.grant).elements().map(place);
            Ok(old.ne(sight.view.elements().map(place)))
        })
        .await
    }

    /// What has changed since `before`, in at most 2,000 characters. What follows from other
    /// lines is left out, and what has only scrolled is counted.
    pub async fn diff(&self, before: &Moment) -> Result<String, Error> {
        self.read(|sight| {
            let all = SnapshotQuery::default();
            let old = snapshot::list(before.0.view_for(sight.grant).elements(), &all);
            let new = snapshot::list(sight.view.elements(), &all);
            let mut changes = Changes::between(&old, &new);
            let note = changes.abridge();
            let room = MAX_DIFF_CHARS - note.as_ref().map_or(0, |note| note.len() + 1);
            let lines = Some(render(sight, changes, Some(room)).0).filter(|it| !it.is_empty());
            Ok(lines.into_iter().chain(note).collect::<Vec<_>>().join("\n"))
        })
        .await
    }
}

/// The lines, and the elements in them that still exist.
pub(super) fn render<'a: 'o, 'o>(
    sight: &mut Sight<'a>,
    Changes { present, removed }: Changes<'o, 'a>,
    budget: Option<usize>,
) -> (String, Vec<Element<'a>>) {
    let change = |was: Option<_>| if was.is_some() { Change::Changed } else { Change::Added };
    let mut present: Vec<_> = present.into_iter().map(|(was, is)| (change(was), is)).collect();
    let total = present.len() + removed.len();
    let room = budget.map_or(usize::MAX, |budget| budget.saturating_sub(NOTE_CHARS));
    present.sort_by_key(
        |&(change, element)| if element.is_visible() { change } else { Change::Unseen },
    );
    let on_screen = present.iter().take_while(|(_, element)| element.is_visible()).count();

    let (mut lines, mut used, mut shown) = (Vec::new(), 0, Vec::new());
    let still_there = |&(change, element): &(Change, Element<'a>)| -> (_, Element<'o>, _) {
        (change, element, Some(element))
    };
    let in_order = (present.iter().take(on_screen).map(still_there))
        .chain(removed.into_iter().map(|element| (Change::Removed, element, None)))
        .chain(present.iter().skip(on_screen).map(still_there));
    for (change, element, present) in in_order {
        let mut line = String::from(match change {
            Change::Added => "+ ",
            Change::Removed => "- ",
            Change::Changed | Change::Unseen => "~ ",
        });
        outline::write_line(&mut line, element, sight.common.refs.of(element), false);
        used += line.chars().count() + 1;
        if used > room {
            break;
        }
        if let Some(element) = present {
            sight.show(element);
            shown.push(element);
        }
        lines.push((present.is_none(), element.index(), line));
    }

    lines.sort_unstable_by_key(|&(is_gone, index, _)| (is_gone, index));
    let note = (lines.len() < total)
        .then(|| format!("… {} more changes; take a snapshot", total - lines.len()));
    let lines: Vec<_> = lines.into_iter().map(|(.., line)| line).chain(note).collect();
    (lines.join("\n"), shown)
}

impl<'o, 'n> Changes<'o, 'n> {
    pub(super) fn between(old: &[Entry<'o>], new: &[Entry<'n>]) -> Self {
        let (mut present, mut removed) = (Vec::new(), Vec::new());
        align(
            old,
            new,
            |(_, was)| was.identity(),
            |(_, is)| is.identity(),
            |pair| match pair {
                Pair::Added((_, &(_, is))) => present.push((None, is)),
                Pair::Kept((_, &(_, was)), (_, &(_, is))) if !outline::look_the_same(was, is) => {
                    present.push((Some(was), is));
                }
                Pair::Kept(..) => {}
                Pair::Removed((_, &(_, was))) => removed.push(was),
            },
        );
        Self { present, removed }
    }
}
