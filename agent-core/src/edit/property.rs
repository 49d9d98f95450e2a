//! What can be set, and to what.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize, Serializer};

use crate::{Error, Quoted, Setting};

/// The longest text of an inserted element, in characters.
pub const MAX_TEXT_CHARS: usize = 1000;

const LENGTH: Type = Type::Number { min: 0.0, max: 4096.0 };

/// Something that can be set on an edit point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "`help` says what each is")]
pub enum Property {
    Visible,
    Enabled,
    Width,
    Height,
    Spacing,
    Opacity,
    TextColor,
    FillColor,
    BackgroundColor,
    Text,
}

/// The values that a property takes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[expect(missing_docs, reason = "each variant's text names its fields")]
pub enum Type {
    /// `true` or `false`.
    Boolean,
    /// From `min` to `max`.
    Number { min: f32, max: f32 },
    /// `#rrggbb` or `#rrggbbaa`.
    Color,
    /// At most [`MAX_TEXT_CHARS`] characters.
    Text,
}

/// A value that has been found to fit its property.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// For [`Type::Boolean`].
    Boolean(bool),
    /// For [`Type::Number`].
    Number(f32),
    /// For [`Type::Color`]: red, green, blue, and an alpha that they are not multiplied by.
    Color([u8; 4]),
    /// For [`Type::Text`].
    Text(String),
}

impl Property {
    /// All of them.
    pub const ALL: [Self; 10] = [
        Self::Visible,
        Self::Enabled,
        Self::Width,
        Self::Height,
        Self::Spacing,
        Self::Opacity,
        Self::TextColor,
        Self::FillColor,
        Self::BackgroundColor,
        Self::Text,
    ];

    /// Its name on the wire.
    pub const fn name(self) -> &'static str {
        self.facts().0
    }

    /// The values that it takes.
    pub const fn takes(self) -> Type {
        self.facts().1
    }

    /// One line on what it does.
    pub const fn help(self) -> &'static str {
        self.facts().2
    }

    #[rustfmt::skip]
    const fn facts(self) -> (&'static str, Type, &'static str) {
        match self {
            Self::Visible => ("visible", Type::Boolean, "Hidden, it keeps its space."),
            Self::Enabled => ("enabled", Type::Boolean, "Disabled, it is greyed out and takes no input."),
            Self::Width => ("width", LENGTH, "Its room, in points. What does not fit is cut off."),
            Self::Height => ("height", LENGTH, "Its room, in points. What does not fit is cut off."),
            Self::Spacing => ("spacing", Type::Number { min: 0.0, max: 256.0 }, "The gap between its widgets, in points."),
            Self::Opacity => ("opacity", Type::Number { min: 0.0, max: 1.0 }, "0 is see-through."),
            Self::TextColor => ("text_color", Type::Color, "Of text that has no colour of its own."),
            Self::FillColor => ("fill_color", Type::Color, "Of buttons, boxes and fields at rest."),
            Self::BackgroundColor => ("background_color", Type::Color, "Painted behind it."),
            Self::Text => ("text", Type::Text, "The words of an inserted label or button."),
        }
    }

    pub(super) fn moves_layout(self) -> bool {
        matches!(self, Self::Width | Self::Height | Self::Spacing | Self::Text)
    }

    /// Many clients send every value as text, so that is read by the property's type.
    #[expect(clippy::cast_possible_truncation, reason = "the range is checked afterwards")]
    pub(super) fn read(self, given: &Setting) -> Result<Value, Error> {
        let text = given.text();
        let word = text.trim();
        let (value, wanted) = match self.takes() {
            Type::Text => return short(text).map(Value::Text),
            Type::Boolean => {
                let flag = word.to_ascii_lowercase().parse().ok();
                (flag.map(Value::Boolean), "true or false".to_owned())
            }
            Type::Number { min, max } => {
                let number = word.parse::<f64>().ok().map(|number| number as f32);
                let number = number.filter(|number| (min..=max).contains(number));
                (number.map(Value::Number), format!("a number from {min} to {max}"))
            }
            Type::Color => (color(word).map(Value::Color), "#rrggbb or #rrggbbaa".to_owned()),
        };
        value.ok_or_else(|| Error::bad_params(format!("{self} is {wanted}, not {}", Quoted(word))))
    }
}

pub(super) fn short(text: String) -> Result<String, Error> {
    if text.chars().nth(MAX_TEXT_CHARS).is_some() {
        let cause = format!("an element's text has at most {MAX_TEXT_CHARS} characters; cut it");
        return Err(Error::limit(cause));
    }
    Ok(text)
}

fn color(word: &str) -> Option<[u8; 4]> {
    let digits = word.strip_prefix('#').unwrap_or(word);
    let number = u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))?;
    match digits.len() {
        6 => Some((number << 8 | 0xff).to_be_bytes()),
        8 => Some(number.to_be_bytes()),
        _ => None,
    }
}

impl FromStr for Property {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let name = text.trim().to_ascii_lowercase().replace('-', "_").replace("colour", "color");
        Self::ALL.into_iter().find(|it| it.name() == name).ok_or_else(|| {
            let all = Self::ALL.map(Self::name).join(", ");
            Error::bad_params(format!("{} is not a property; use {all}", Quoted(text)))
        })
    }
}

impl fmt::Display for Property {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Boolean(flag) => flag.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Color([r, g, b, u8::MAX]) => write!(f, "#{r:02x}{g:02x}{b:02x}"),
            Self::Color(rgba) => write!(f, "#{:08x}", u32::from_be_bytes(*rgba)),
            Self::Text(text) => Quoted(text).fmt(f),
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Boolean(flag) => flag.serialize(serializer),
            Self::Number(number) => number.serialize(serializer),
            Self::Color(_) => serializer.collect_str(self),
            Self::Text(text) => text.serialize(serializer),
        }
    }
}
