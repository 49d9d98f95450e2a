//! From JSON to typed params.

mod forms;

pub(crate) use forms::{List, ModifiersParam, Parsed, SettingParam, TargetParam};
use serde::de::DeserializeOwned;
use serde_json::Value;
use transom_core::is_invisible_control;

use crate::Object;

/// The longest that a message about params gets. It can quote what the client sent.
const MAX_MESSAGE_CHARS: usize = 400;

/// Reads params as a `T`, or says what is wrong with them.
pub(crate) fn parse<T: DeserializeOwned>(mut params: Object) -> Result<T, String> {
    tidy(&mut params);
    serde_path_to_error::deserialize(Value::Object(params)).map_err(|error| {
        let message = error.inner().to_string();
        if message.starts_with("unknown field") {
            // The hint that follows lists the params.
            return as_line(message.split(", expected one of `").next().unwrap_or_default());
        }
        match error.path().iter().next() {
            Some(_) => as_line(&format!("{}: {message}", error.path())),
            None => as_line(&message),
        }
    })
}

/// Null counts as absent, and `3.0` is an integer.
pub(crate) fn tidy(params: &mut Object) {
    params.retain(|_, value| !value.is_null());
    for value in params.values_mut().filter(|value| value.is_f64()) {
        // The shortest text of a whole float has no point.
        if let Some(whole) = value.as_f64().and_then(|it| it.to_string().parse::<i64>().ok()) {
            *value = whole.into();
        }
    }
}

/// Moves a target that is given flat, as `ref`, `id`, or `x` and `y`, to `target`.
pub(crate) fn gather_target(params: &mut Object) -> Result<(), String> {
    let flat = ["ref", "id", "x", "y"].into_iter().filter_map(|key| params.remove_entry(key));
    let flat: Object = flat.filter(|(_, value)| !value.is_null()).collect();
    if flat.is_empty() {
        return Ok(());
    }
    match params.insert("target".to_owned(), flat.into()) {
        None | Some(Value::Null) => Ok(()),
        Some(_) => Err("the target is given twice, as target and as ref, id or x and y".to_owned()),
    }
}

fn as_line(message: &str) -> String {
    let mut chars = message.chars();
    let mut line = String::new();
    for c in chars.by_ref().take(MAX_MESSAGE_CHARS) {
        if is_invisible_control(c) {
            line.extend(c.escape_default());
        } else {
            line.push(c);
        }
    }
    line.extend(chars.next().map(|_| '…'));
    line
}
