//! What the edits in force come to.

use std::{collections::BTreeMap, fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use super::{Property, Value};
use crate::{Error, Quoted, Tier};

/// The name of an edit point. A backend makes those of marked scopes, and keeps them from pass to
/// pass; that of an inserted element is its number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key(pub u64);

/// What an edit point is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// A mark of the app's around any widgets.
    Scope,
    /// A mark of the app's on one widget.
    Widget,
    /// An inserted label.
    Label,
    /// An inserted button. It does nothing.
    Button,
    /// An inserted line.
    Separator,
    /// An inserted frame for other inserted elements.
    Group,
}

/// One end of a scope's contents.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum End {
    /// Before all else.
    Start,
    /// After all else.
    #[default]
    End,
}

/// How one edit point is to be shown.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Part {
    /// Its name.
    pub key: Key,
    /// What it is.
    pub kind: Kind,
    /// Its id, or else the name that its author gave it.
    pub name: Option<String>,
    /// For one with no name, where to find it: `the listitem "Trip" in "notes.list"`, on one line.
    pub whereabouts: Option<String>,
    /// What has been set on it.
    pub settings: BTreeMap<Property, Value>,
    /// It is not shown, and takes no space.
    pub is_removed: bool,
    /// The elements that are inserted before its own contents.
    pub start: Vec<Key>,
    /// Those after them.
    pub end: Vec<Key>,
    /// What it was inserted with.
    pub(super) text: String,
    pub(super) tier: Tier,
}

/// Every edit point that has been edited or inserted.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sheet {
    /// In the order of their first edits.
    pub(super) parts: Vec<Part>,
}

impl Key {
    pub(super) fn inserted_id(self) -> String {
        format!("inserted.{}", self.0)
    }
}

impl Kind {
    /// Those that can be inserted.
    pub const INSERTABLE: [Self; 4] = [Self::Label, Self::Button, Self::Separator, Self::Group];

    /// Its name on the wire.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Scope => "scope",
            Self::Widget => "widget",
            Self::Label => "label",
            Self::Button => "button",
            Self::Separator => "separator",
            Self::Group => "group",
        }
    }

    /// Whether an edit made it, and not the app.
    pub const fn is_inserted(self) -> bool {
        !matches!(self, Self::Scope | Self::Widget)
    }

    /// Whether elements can be put into it.
    pub(super) const fn holds_elements(self) -> bool {
        matches!(self, Self::Scope | Self::Group)
    }

    /// Whether the property can be set on it.
    pub fn has(self, property: Property) -> bool {
        property != Property::Text || matches!(self, Self::Label | Self::Button)
    }
}

impl Part {
    pub(super) fn new(key: Key, kind: Kind, name: Option<String>, tier: Tier) -> Self {
        let (whereabouts, settings, start, end, text) = Default::default();
        Self { key, kind, name, whereabouts, settings, is_removed: false, start, end, text, tier }
    }

    /// The words of an inserted label or button.
    pub fn text(&self) -> &str {
        match self.settings.get(&Property::Text) {
            Some(Value::Text(text)) => text,
            _ => &self.text,
        }
    }

    /// Whether `visible` or `enabled` has been set to false.
    pub fn is_off(&self, property: Property) -> bool {
        self.settings.get(&property) == Some(&Value::Boolean(false))
    }

    /// The number that the property has been set to.
    pub fn number(&self, property: Property) -> Option<f32> {
        match self.settings.get(&property)? {
            Value::Number(number) => Some(*number),
            _ => None,
        }
    }

    /// The colour that the property has been set to.
    pub fn color(&self, property: Property) -> Option<[u8; 4]> {
        match self.settings.get(&property)? {
            Value::Color(color) => Some(*color),
            _ => None,
        }
    }

    fn children(&self) -> impl Iterator<Item = Key> {
        self.start.iter().chain(&self.end).copied()
    }
}

impl Sheet {
    /// In the order of their first edits.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// The part with this key.
    pub fn part(&self, key: Key) -> Option<&Part> {
        self.parts.iter().find(|part| part.key == key)
    }

    /// Whether anything may have another size or place than the app gives it.
    pub fn moves_layout(&self) -> bool {
        self.parts.iter().filter(|part| !part.kind.is_inserted()).any(|part| {
            part.is_removed
                || part.children().next().is_some()
                || part.settings.keys().any(|property| property.moves_layout())
        })
    }

    /// The part that is `like` this one, which is added if there is none yet.
    pub(super) fn change(&mut self, like: &Part, change: impl FnOnce(&mut Part)) {
        if let Some(part) = self.parts.iter_mut().find(|part| part.key == like.key) {
            return change(part);
        }
        let mut part = like.clone();
        change(&mut part);
        self.parts.push(part);
    }

    /// Takes an inserted element out of wherever it is.
    pub(super) fn detach(&mut self, key: Key) {
        for part in &mut self.parts {
            part.start.retain(|&it| it != key);
            part.end.retain(|&it| it != key);
        }
    }

    pub(super) fn attach(&mut self, key: Key, parent: &Part, at: End) {
        self.change(parent, |parent| match at {
            End::Start => parent.start.insert(0, key),
            End::End => parent.end.push(key),
        });
    }

    /// The key, and those of the parts around it, from the inside.
    pub(super) fn lineage(&self, key: Key) -> impl Iterator<Item = Key> {
        std::iter::successors(Some(key), |&inner| {
            self.parts.iter().find(|part| part.children().any(|it| it == inner)).map(|it| it.key)
        })
    }

    /// How many levels of inserted elements there are inside it.
    pub(super) fn depth(&self, key: Key) -> usize {
        let children = self.part(key).into_iter().flat_map(Part::children);
        children.map(|child| 1 + self.depth(child)).max().unwrap_or(0)
    }
}

impl FromStr for Kind {
    type Err = Error;

    /// Reads one of [`Self::INSERTABLE`].
    fn from_str(text: &str) -> Result<Self, Error> {
        let found =
            Self::INSERTABLE.into_iter().find(|it| it.name().eq_ignore_ascii_case(text.trim()));
        found.ok_or_else(|| not_insertable(text))
    }
}

pub(super) fn not_insertable(name: &str) -> Error {
    let all = Kind::INSERTABLE.map(Kind::name).join(", ");
    Error::bad_params(format!("{} cannot be inserted; use {all}", Quoted(name)))
}

impl FromStr for End {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        match text.trim().to_ascii_lowercase().as_str() {
            "start" => Ok(Self::Start),
            "end" => Ok(Self::End),
            _ => Err(Error::bad_params(format!("{} is no place; use start or end", Quoted(text)))),
        }
    }
}

impl fmt::Display for End {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::Start { "start" } else { "end" })
    }
}

/// Names it for a message.
impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.name, &self.whereabouts) {
            (Some(name), _) => Quoted(name).fmt(f),
            (None, Some(whereabouts)) => f.write_str(whereabouts),
            (None, None) => write!(f, "a {} with no id", self.kind.name()),
        }
    }
}
