//! Keys, chords and the text that names them, such as `Mod+Shift+S` or `G G`.

use std::{fmt, str::FromStr};

use crate::{Error, Quoted, is_invisible_control};

/// The most chords in one sequence.
pub const MAX_CHORDS: usize = 64;

/// The signs on a Mac's modifier keys. They need no plus, so none of them can be a key.
const GLYPHS: [char; 4] = ['⌘', '⌃', '⌥', '⇧'];

const MAC: bool = cfg!(target_os = "macos");

/// A key on the keyboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "the names are those on the keys")]
pub enum Key {
    /// The key of a character. Letters are in lower case.
    Char(char),
    /// `F1` to `F24`.
    Function(u8),
    Up,
    Down,
    Left,
    Right,
    Home,
    End,
    PageUp,
    PageDown,
    Enter,
    Tab,
    Backspace,
    Delete,
    Escape,
    Insert,
}

/// A key's first name here is the one that is displayed.
const KEY_NAMES: &[(&str, Key)] = &[
    ("Up", Key::Up),
    ("ArrowUp", Key::Up),
    ("Down", Key::Down),
    ("ArrowDown", Key::Down),
    ("Left", Key::Left),
    ("ArrowLeft", Key::Left),
    ("Right", Key::Right),
    ("ArrowRight", Key::Right),
    ("Home", Key::Home),
    ("End", Key::End),
    ("PageUp", Key::PageUp),
    ("PageDown", Key::PageDown),
    ("Enter", Key::Enter),
    ("Return", Key::Enter),
    ("Tab", Key::Tab),
    ("Backspace", Key::Backspace),
    ("Delete", Key::Delete),
    ("Del", Key::Delete),
    ("Escape", Key::Escape),
    ("Esc", Key::Escape),
    ("Insert", Key::Insert),
    ("Space", Key::Char(' ')),
    ("Plus", Key::Char('+')),
    ("Minus", Key::Char('-')),
];

impl FromStr for Key {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let function =
            || name.strip_prefix(['F', 'f'])?.parse().ok().filter(|n| (1..=24).contains(n));
        let named = || KEY_NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        (name.parse::<char>().ok().filter(|c| !is_invisible_control(*c) && !GLYPHS.contains(c)))
            .map(|c| Self::Char(c.to_ascii_lowercase()))
            .or_else(|| function().map(Self::Function))
            .or_else(|| named().map(|&(_, key)| key))
            .ok_or_else(|| {
                Error::bad_params(format!(
                    "{} is not a key; use one character, F1 to F24, or a name such as Enter, Tab, \
                     Escape, Space, Backspace, Delete, Left or PageDown",
                    Quoted(name)
                ))
            })
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (KEY_NAMES.iter().find(|(_, key)| key == self), self) {
            (Some((name, _)), _) => f.write_str(name),
            (None, Self::Char(c)) => write!(f, "{}", c.to_ascii_uppercase()),
            (None, Self::Function(n)) => write!(f, "F{n}"),
            (None, other) => write!(f, "{other:?}"),
        }
    }
}

/// The modifier keys that are held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[expect(clippy::struct_excessive_bools, reason = "one for each key")]
pub struct Modifiers {
    /// ⌘ on macOS, Ctrl elsewhere.
    pub command: bool,
    /// Ctrl.
    pub ctrl: bool,
    /// Alt, or Option.
    pub alt: bool,
    /// Shift.
    pub shift: bool,
}

impl Modifiers {
    /// None held.
    pub const NONE: Self = Self { command: false, ctrl: false, alt: false, shift: false };

    /// Off macOS, Ctrl and `Mod` are one key, and have to compare equal.
    fn normalised(self) -> Self {
        if MAC { self } else { Self { command: self.command || self.ctrl, ctrl: false, ..self } }
    }

    fn hold(&mut self, name: &str) -> Result<(), Error> {
        *match name.to_ascii_lowercase().as_str() {
            "mod" | "cmd" | "command" | "cmdorctrl" | "primary" | "meta" | "super" | "⌘" => {
                &mut self.command
            }
            "ctrl" | "control" | "⌃" => &mut self.ctrl,
            "alt" | "option" | "opt" | "⌥" => &mut self.alt,
            "shift" | "⇧" => &mut self.shift,
            _ => {
                let cause =
                    format!("{} is not a modifier; use Mod, Ctrl, Alt or Shift", Quoted(name));
                return Err(Error::bad_params(cause));
            }
        } = true;
        Ok(())
    }
}

impl FromStr for Modifiers {
    type Err = Error;

    /// Reads names joined by `+`, such as `Mod+Shift`.
    fn from_str(text: &str) -> Result<Self, Error> {
        let mut modifiers = Self::NONE;
        for name in text.split('+').map(str::trim).filter(|name| !name.is_empty()) {
            modifiers.hold(name)?;
        }
        Ok(modifiers)
    }
}

/// A key pressed with modifiers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Chord {
    key: Key,
    modifiers: Modifiers,
}

impl Chord {
    /// `key`, pressed while `modifiers` are held.
    pub fn new(key: Key, modifiers: Modifiers) -> Self {
        let key = if let Key::Char(c) = key { Key::Char(c.to_ascii_lowercase()) } else { key };
        Self { key, modifiers: modifiers.normalised() }
    }

    /// The key.
    pub fn key(self) -> Key {
        self.key
    }

    /// The modifiers. Off macOS, Ctrl is reported as `command`.
    pub fn modifiers(self) -> Modifiers {
        self.modifiers
    }
}

impl From<Key> for Chord {
    fn from(key: Key) -> Self {
        Self::new(key, Modifiers::NONE)
    }
}

impl FromStr for Chord {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let rest = text.trim_start_matches(GLYPHS);
        // The last character belongs to the key even if it is a plus, as in `Mod++`.
        let plus = rest.char_indices().rev().skip(1).find(|&(_, c)| c == '+');
        let (names, key) = plus.map_or(("", rest), |(at, _)| rest.split_at(at + 1));

        let mut modifiers: Modifiers = names.parse()?;
        for glyph in text.strip_suffix(rest).unwrap_or_default().matches(|_| true) {
            modifiers.hold(glyph)?;
        }
        Ok(Self::new(key.parse()?, modifiers))
    }
}

impl fmt::Display for Chord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Modifiers { command, ctrl, alt, shift } = self.modifiers;
        for (held, name) in [(command, "Mod+"), (ctrl, "Ctrl+"), (alt, "Alt+"), (shift, "Shift+")] {
            if held {
                f.write_str(name)?;
            }
        }
        self.key.fmt(f)
    }
}

/// Chords pressed one after another: at least one, and at most [`MAX_CHORDS`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Keys(Vec<Chord>);

impl Keys {
    /// The chords, in order.
    pub fn chords(&self) -> &[Chord] {
        &self.0
    }

    /// Reads shortcuts that are separated by ` / `.
    pub fn alternatives(text: &str) -> Result<Vec<Self>, Error> {
        text.split(" / ").map(str::parse).collect()
    }
}

impl From<Chord> for Keys {
    fn from(chord: Chord) -> Self {
        Self(vec![chord])
    }
}

impl FromStr for Keys {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let words = text.split_whitespace().take(MAX_CHORDS + 1);
        let chords: Vec<Chord> = words.map(str::parse).collect::<Result<_, _>>()?;
        match chords.len() {
            0 => Err(Error::bad_params("no keys were given; name some, such as Enter or Mod+A")),
            1..=MAX_CHORDS => Ok(Self(chords)),
            _ => Err(Error::bad_params(format!(
                "a sequence has at most {MAX_CHORDS} chords; split it"
            ))),
        }
    }
}

impl fmt::Display for Keys {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(Chord::to_string).collect::<Vec<_>>().join(" "))
    }
}
