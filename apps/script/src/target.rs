//! From an argument to a target, and from there to params.

use std::str::FromStr;

use serde_json::{Value, json};
use transom_core::{Error, Point, Target};

/// Reads a target from a command line, as a value parser for clap.
pub fn parse_target(text: &str) -> Result<Target, String> {
    parsed(text)
}

/// A target as the protocol writes it.
pub(crate) fn target_param(target: &Target) -> Value {
    match target {
        Target::Ref(reference) => json!({ "ref": reference }),
        Target::Id(id) => json!({ "id": id }),
        Target::Text { text, role: None } => json!({ "text": text }),
        Target::Text { text, role: Some(role) } => json!({ "text": text, "role": role }),
        Target::Point(Point { x, y }) => json!({ "x": x, "y": y }),
    }
}

pub(crate) fn optional(target: Option<&Target>) -> Value {
    target.map_or(Value::Null, target_param)
}

/// Gives the cause without its kind, as no request has been made yet.
pub(crate) fn parsed<T: FromStr<Err = Error>>(text: &str) -> Result<T, String> {
    text.parse().map_err(|error| match error {
        Error::BadParams { cause } | Error::Limit { cause } => cause,
        other => other.to_string(),
    })
}

/// Keeps text as it is, once it has been found to be a `T`.
pub(crate) fn spelling_of<T: FromStr<Err = Error>>(text: &str) -> Result<String, String> {
    parsed::<T>(text).map(|_| text.to_owned())
}
