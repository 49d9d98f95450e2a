//! The edits in force, oldest first.

use std::{fmt, sync::Arc};

use super::{End, Key, Part, Property, Sheet, Value};
use crate::{Error, Handle};

/// The most edits that can be in force.
pub const MAX_EDITS: usize = 500;

/// The most levels of inserted elements in a marked scope.
pub const MAX_NESTING: usize = 8;

/// The edits of one app. It never changes: an edit makes a new one.
#[derive(Clone, Default, PartialEq)]
pub struct Edits {
    entries: Vec<Arc<Entry>>,
    sheet: Sheet,
    /// It outlasts undoing, as a ref follows an id and is never reused.
    last_inserted: Key,
}

#[derive(PartialEq)]
pub(super) struct Entry {
    /// The edit point, as it is with no edit.
    pub(super) subject: Part,
    /// Where the result shows.
    pub(super) window: Handle,
    pub(super) change: Change,
}

#[derive(PartialEq)]
pub(super) enum Change {
    Set(Property, Value),
    Reset(Option<Property>),
    Remove,
    Insert { parent: Part, at: End },
    Move { parent: Part, at: End },
}

impl Edits {
    /// What they come to.
    pub fn sheet(&self) -> &Sheet {
        &self.sheet
    }

    pub(super) fn count(&self) -> usize {
        self.entries.len()
    }

    pub(super) fn entries(&self) -> impl DoubleEndedIterator<Item = &Entry> {
        self.entries.iter().map(|entry| &**entry)
    }

    pub(super) fn last_inserted(&self) -> Key {
        self.last_inserted
    }

    pub(super) fn with(&self, entry: Entry) -> Result<Self, Error> {
        if self.count() >= MAX_EDITS {
            let cause = format!("at most {MAX_EDITS} edits are kept; take the journal, then undo");
            return Err(Error::limit(cause));
        }
        let mut next = self.clone();
        if let Change::Insert { parent, .. } | Change::Move { parent, .. } = &entry.change {
            self.may_hold(parent, &entry.subject)?;
        }
        if matches!(entry.change, Change::Insert { .. }) {
            next.last_inserted = entry.subject.key;
        }
        entry.apply(&mut next.sheet);
        next.entries.push(Arc::new(entry));
        Ok(next)
    }

    pub(super) fn without_last(&self) -> Self {
        let mut next = Self { sheet: Sheet::default(), ..self.clone() };
        next.entries.pop();
        for entry in &next.entries {
            entry.apply(&mut next.sheet);
        }
        next
    }

    fn may_hold(&self, parent: &Part, child: &Part) -> Result<(), Error> {
        let around: Vec<_> = self.sheet.lineage(parent.key).collect();
        if around.contains(&child.key) {
            let cause = format!("{child} cannot go inside itself; choose another parent");
            return Err(Error::bad_params(cause));
        }
        if around.len() + self.sheet.depth(child.key) > MAX_NESTING {
            let cause =
                format!("inserted elements nest {MAX_NESTING} deep at most; go further out");
            return Err(Error::limit(cause));
        }
        Ok(())
    }
}

impl Entry {
    fn apply(&self, sheet: &mut Sheet) {
        let subject = &self.subject;
        sheet.change(subject, |part| match &self.change {
            Change::Set(property, value) => _ = part.settings.insert(*property, value.clone()),
            Change::Reset(Some(property)) => _ = part.settings.remove(property),
            Change::Reset(None) => part.settings.clear(),
            Change::Remove => part.is_removed = true,
            Change::Insert { .. } | Change::Move { .. } => {}
        });
        match &self.change {
            Change::Remove => sheet.detach(subject.key),
            Change::Insert { parent, at } | Change::Move { parent, at } => {
                sheet.detach(subject.key);
                sheet.attach(subject.key, parent, *at);
            }
            Change::Set(..) | Change::Reset(_) => {}
        }
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let subject = &self.subject;
        match &self.change {
            Change::Set(property, value) => write!(f, "set {property} of {subject} to {value}"),
            Change::Reset(Some(property)) => write!(f, "reset {property} of {subject}"),
            Change::Reset(None) => write!(f, "reset {subject}"),
            Change::Remove => write!(f, "remove {subject}"),
            Change::Insert { parent, at } => {
                write!(f, "insert {} {subject} at the {at} of {parent}", subject.kind.name())
            }
            Change::Move { parent, at } => write!(f, "move {subject} to the {at} of {parent}"),
        }
    }
}

/// Leaves out the details, which hold text that was put into withheld scopes.
impl fmt::Debug for Edits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Edits").field("count", &self.count()).finish_non_exhaustive()
    }
}
