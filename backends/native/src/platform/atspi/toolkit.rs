//! The toolkits that speak AT-SPI, each in its own way.

use super::object::{SCREEN, WINDOW};

/// Whose habits to expect.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Toolkit {
    Gtk3,
    Gtk4,
    Qt,
    Other,
}

impl Toolkit {
    /// Qt sends no word of new children, and its text events carry what is typed into passwords.
    pub(super) fn reports_changes(self) -> bool {
        matches!(self, Self::Gtk3 | Self::Gtk4)
    }

    /// GTK 4 does not know where its windows are, and warns when asked.
    pub(super) fn origin(self) -> u32 {
        if self == Self::Gtk4 { WINDOW } else { SCREEN }
    }

    /// Qt counts text in UTF-16 units.
    fn width_of(self, character: char) -> usize {
        if self == Self::Qt { character.len_utf16() } else { 1 }
    }

    /// The toolkit's offset after this many characters of `text`.
    pub(super) fn offset(self, text: &str, characters: usize) -> i32 {
        let units: usize = text.chars().take(characters).map(|it| self.width_of(it)).sum();
        units.try_into().unwrap_or(i32::MAX)
    }

    /// How many characters of `text` lie before the toolkit's offset.
    pub(super) fn characters(self, text: &str, offset: i32) -> usize {
        let mut left = usize::try_from(offset).unwrap_or(0);
        let fits =
            |&it: &char| left.checked_sub(self.width_of(it)).map(|rest| left = rest).is_some();
        text.chars().take_while(fits).count()
    }
}
