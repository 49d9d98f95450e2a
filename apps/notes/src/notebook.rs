//! The notes, and how to take back a change to them.

use crate::data::Page;

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Note {
    pub(crate) key: u64,
    pub(crate) title: String,
    pub(crate) body: String,
    pub(crate) pinned: bool,
    pub(crate) folder: Folder,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Folder {
    #[default]
    Personal,
    Work,
    Ideas,
}

impl Folder {
    pub(crate) const ALL: [Self; 3] = [Self::Personal, Self::Work, Self::Ideas];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Personal => "Personal",
            Self::Work => "Work",
            Self::Ideas => "Ideas",
        }
    }
}

#[derive(Default)]
pub(crate) struct Notebook {
    notes: Vec<Note>,
    pub(crate) selected: Option<u64>,
    history: Vec<Change>,
    keys: u64,
}

enum Change {
    Added(u64),
    Deleted(usize, Note),
    /// The note as it was before a run of edits.
    Edited(Note),
}

impl Notebook {
    pub(crate) fn new(pages: Vec<Page>) -> Self {
        let note = |(Page { title, body }, key)| Note { key, title, body, ..Note::default() };
        let notes: Vec<_> = pages.into_iter().zip(0..).map(note).collect();
        Self {
            selected: notes.first().map(|it| it.key),
            keys: notes.len() as u64,
            notes,
            history: Vec::new(),
        }
    }

    pub(crate) fn notes(&self) -> &[Note] {
        &self.notes
    }

    pub(crate) fn current(&self) -> Option<&Note> {
        self.notes.iter().find(|note| Some(note.key) == self.selected)
    }

    /// Adds a note at the top, and selects it.
    pub(crate) fn add(&mut self, title: String) {
        let key = self.keys;
        self.keys += 1;
        self.notes.insert(0, Note { key, title, ..Note::default() });
        self.selected = Some(key);
        self.history.push(Change::Added(key));
    }

    pub(crate) fn replace(&mut self, edited: Note) {
        let goes_on =
            matches!(self.history.last(), Some(Change::Edited(it)) if it.key == edited.key);
        if let Some(before) = self.put(edited).filter(|_| !goes_on) {
            self.history.push(Change::Edited(before));
        }
    }

    /// Deletes the selected note, and gives its title.
    pub(crate) fn delete(&mut self) -> Option<String> {
        let (index, note) = self.remove(self.selected?)?;
        let title = note.title.clone();
        self.history.push(Change::Deleted(index, note));
        Some(title)
    }

    /// Deletes every note, for good: undo must not reach what an excluded control did.
    pub(crate) fn reset(&mut self) {
        *self = Self { keys: self.keys, ..Self::default() };
    }

    pub(crate) fn can_undo(&self) -> bool {
        !self.history.is_empty()
    }

    /// What undo would take back, the latest first.
    pub(crate) fn history(&self) -> Vec<String> {
        let line = |change: &Change| match change {
            Change::Added(_) => "Added a note".to_owned(),
            Change::Deleted(_, note) => format!("Deleted “{}”", note.title),
            Change::Edited(note) => format!("Edited “{}”", note.title),
        };
        self.history.iter().rev().map(line).collect()
    }

    pub(crate) fn undo(&mut self) {
        match self.history.pop() {
            Some(Change::Added(key)) => _ = self.remove(key),
            Some(Change::Deleted(index, note)) => {
                self.selected = Some(note.key);
                self.notes.insert(index, note);
            }
            Some(Change::Edited(note)) => {
                self.selected = Some(note.key);
                self.put(note);
            }
            None => {}
        }
    }

    fn put(&mut self, note: Note) -> Option<Note> {
        let place = self.notes.iter_mut().find(|it| it.key == note.key)?;
        Some(std::mem::replace(place, note))
    }

    fn remove(&mut self, key: u64) -> Option<(usize, Note)> {
        let index = self.notes.iter().position(|note| note.key == key)?;
        let note = self.notes.remove(index);
        self.selected = self.notes.get(index).or(self.notes.last()).map(|next| next.key);
        Some((index, note))
    }
}
