//! Params that can be written in more than one way. Each schema offers the shortest of them.

use std::{borrow::Cow, fmt::Display, str::FromStr};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, de::Error as _};
use serde_json::Value;
use transom_core::{Grant, Modifiers, Point, Ref, Setting, Target};

/// The most words in a list. The UI thread goes through a subscription's for every event.
const MAX_WORDS: usize = 128;

/// A value that is sent as its text.
pub(crate) struct Parsed<T>(pub(crate) T);

/// An array, or a text split by commas or spaces.
pub(crate) struct List<T>(pub(crate) Vec<T>);

/// A target: its text, a ref's number, or an object.
pub(crate) struct TargetParam(pub(crate) Target);

/// `"Mod+Shift"`, `["Mod", "Shift"]` or `{"command": true, "shift": true}`.
#[derive(Default)]
pub(crate) struct ModifiersParam(pub(crate) Modifiers);

/// A number, a boolean or a text.
#[derive(Deserialize)]
#[serde(transparent)]
pub(crate) struct SettingParam(pub(crate) Setting);

impl<'de, T: FromStr<Err: Display>> Deserialize<'de> for Parsed<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        parse(&String::deserialize(deserializer)?).map(Self)
    }
}

impl<'de, T: FromStr<Err: Display>> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = match Value::deserialize(deserializer)? {
            Value::String(text) => text,
            words => Vec::<String>::deserialize(words).map_err(D::Error::custom)?.join(","),
        };
        let words = text.split([',', ' ']).filter(|word| !word.is_empty());
        if words.clone().nth(MAX_WORDS).is_some() {
            return Err(D::Error::custom(format!("a list has at most {MAX_WORDS} words")));
        }
        words.map(parse).collect::<Result<_, _>>().map(Self)
    }
}

impl List<Grant> {
    /// All that its words grant.
    pub(crate) fn joined(self) -> Grant {
        self.0.into_iter().fold(Grant::NOTHING, Grant::union)
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a target, such as \"@e3\" or {\"id\": \"notes.add\"}")]
struct TargetObject {
    r#ref: Option<Value>,
    id: Option<String>,
    text: Option<String>,
    role: Option<String>,
    x: Option<f32>,
    y: Option<f32>,
}

impl<'de> Deserialize<'de> for TargetParam {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let object = match Value::deserialize(deserializer)? {
            Value::String(text) => return parse(&text).map(Self),
            Value::Number(number) => return reference(&number.into()).map(Self),
            Value::Array(_) => return Err(D::Error::custom("a target is a text or an object")),
            other => TargetObject::deserialize(other).map_err(D::Error::custom)?,
        };
        let TargetObject { r#ref, id, text, role, x, y } = object;
        Ok(Self(match (r#ref, id, text, role, x, y) {
            (Some(r#ref), None, None, None, None, None) => reference(&r#ref)?,
            (None, Some(id), None, None, None, None) => Target::Id(id),
            (None, None, Some(text), role, None, None) if !text.is_empty() => {
                Target::Text { text, role: role.as_deref().map(parse).transpose()? }
            }
            (None, None, None, None, Some(x), Some(y)) => Target::Point(Point { x, y }),
            _ => return Err(D::Error::custom("give one of ref, id, text (and role), or x and y")),
        }))
    }
}

fn reference<E: serde::de::Error>(value: &Value) -> Result<Target, E> {
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    parse::<Ref, E>(text.strip_suffix(".0").unwrap_or(&text)).map(Target::Ref)
}

impl<'de> Deserialize<'de> for ModifiersParam {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let names = match Value::deserialize(deserializer)? {
            Value::String(text) => Ok(vec![text]),
            Value::Object(flags) => (flags.into_iter())
                .map(|(name, held)| Ok(Option::deserialize(held)?.unwrap_or(false).then_some(name)))
                .filter_map(Result::transpose)
                .collect(),
            names => Vec::deserialize(names),
        };
        parse(&names.map_err(D::Error::custom)?.join("+")).map(Self)
    }
}

fn parse<T: FromStr<Err: Display>, E: serde::de::Error>(text: &str) -> Result<T, E> {
    // The whole message gets this prefix.
    text.parse().map_err(|error| E::custom(format!("{error}").trim_start_matches("bad_params: ")))
}

/// A `format` marks the forms that also take an object or an array.
macro_rules! offered_as_text {
    ($($form:ident $(<$inner:ident>)? $(as $format:literal)?),*) => {$(
        impl$(<$inner>)? JsonSchema for $form$(<$inner>)? {
            fn schema_name() -> Cow<'static, str> {
                stringify!($form).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!({ "type": "string" $(, "format": $format)? })
            }
        }
    )*};
}

offered_as_text!(
    Parsed<T>, List<T> as "list", TargetParam as "target", ModifiersParam as "list", SettingParam
);
