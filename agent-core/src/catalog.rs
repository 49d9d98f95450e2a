//! What an app declares about its commands and keys.

use crate::{Chord, Grant, Keys};

/// The app's commands, as far as the core has to know them, and the chords that it lets agents
/// press besides editing and navigation keys.
#[derive(Clone, Debug, Default)]
pub struct Catalog {
    /// The commands.
    pub commands: Vec<CommandRule>,
    /// Chords for the app's own key handlers that are safe for any caller with `act`.
    pub chords: Vec<Chord>,
}

/// What it takes to run a command, by whatever route.
#[derive(Clone, Debug)]
pub struct CommandRule {
    /// Its id, such as `notes.add`.
    pub id: String,
    /// The grant that it needs.
    pub needs: Grant,
    /// It can change the app.
    pub mutates: bool,
    /// The keys that run it.
    pub shortcuts: Vec<Keys>,
}

impl Catalog {
    pub(crate) fn command(&self, id: &str) -> Option<&CommandRule> {
        self.commands.iter().find(|rule| rule.id == id)
    }

    /// The command with the longest shortcut that `chords` start with, and that shortcut's length.
    pub(crate) fn shortcut(&self, chords: &[Chord]) -> Option<(&CommandRule, usize)> {
        (self.commands.iter())
            .flat_map(|rule| rule.shortcuts.iter().map(move |keys| (rule, keys.chords())))
            .filter(|(_, shortcut)| chords.starts_with(shortcut))
            .map(|(rule, shortcut)| (rule, shortcut.len()))
            .rev()
            .max_by_key(|&(_, length)| length)
    }
}
