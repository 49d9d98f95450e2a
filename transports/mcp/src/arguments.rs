//! Many clients send every argument as a string. Each is read here by its declared type.

use serde_json::Value;
use transom_protocol::Object;

/// Replaces each quoted value by the value, where `schema` asks for one of its type.
///
/// What does not fit is left as it came, for the method to refuse in its own words.
pub(crate) fn unquote(params: &mut Object, schema: &Object) {
    for (name, value) in &mut *params {
        if let Some(schema) = property(schema, name) {
            unquote_value(value, schema);
        }
    }
    if property(schema, "target").is_some_and(is_target) {
        unquote_point(params);
    }
}

/// Whether it is worth fetching a schema to [`unquote`] these params.
pub(crate) fn may_be_quoted(value: &Value) -> bool {
    match value {
        Value::String(text) => parse(text).is_some(),
        Value::Array(items) => items.iter().any(may_be_quoted),
        Value::Object(members) => members.values().any(may_be_quoted),
        _ => false,
    }
}

pub(crate) fn property<'a>(schema: &'a Object, name: &str) -> Option<&'a Object> {
    let declared = schema.get("properties").and_then(|each| each.get(name));
    declared.or_else(|| schema.get("additionalProperties"))?.as_object()
}

pub(crate) fn is_target(schema: &Object) -> bool {
    schema.get("format").is_some_and(|format| format == "target")
}

/// The objects in the array `name`.
pub(crate) fn objects_in<'a>(
    params: &'a mut Object,
    name: &str,
) -> impl Iterator<Item = &'a mut Object> + use<'a> {
    let items = params.get_mut(name).and_then(Value::as_array_mut);
    items.into_iter().flatten().filter_map(Value::as_object_mut)
}

fn unquote_value(value: &mut Value, schema: &Object) {
    if let Some(unquoted) = value.as_str().and_then(|text| declared(text, schema)) {
        *value = unquoted;
    }
    match (value, schema.get("items")) {
        (Value::Object(target), _) if is_target(schema) => unquote_point(target),
        (Value::Object(members), _) => unquote(members, schema),
        (Value::Array(items), Some(Value::Object(schema))) => {
            for item in items {
                unquote_value(item, schema);
            }
        }
        _ => {}
    }
}

fn unquote_point(target: &mut Object) {
    for (_, value) in target.iter_mut().filter(|(name, _)| matches!(name.as_str(), "x" | "y")) {
        if let Some(number) = value.as_str().and_then(parse).filter(Value::is_number) {
            *value = number;
        }
    }
}

/// What `text` stands for, if the schema asks for that and not for a text.
fn declared(text: &str, schema: &Object) -> Option<Value> {
    if is_target(schema) || schema.get("format").is_some_and(|format| format == "list") {
        return parse(text).filter(|value| value.is_object() || value.is_array());
    }
    let allows = |name: &str| match schema.get("type") {
        Some(Value::Array(names)) => names.iter().any(|it| it == name),
        only => only.is_some_and(|it| it == name),
    };
    if allows("string") {
        return None;
    }
    parse(text).filter(|value| match value {
        Value::Null => schema.contains_key("type"),
        Value::Bool(_) => allows("boolean"),
        Value::Number(_) => allows("number") || allows("integer"),
        Value::Array(_) => allows("array"),
        Value::Object(_) => allows("object"),
        Value::String(_) => false,
    })
}

fn parse(text: &str) -> Option<Value> {
    match text.trim() {
        "True" => Some(true.into()),
        "False" => Some(false.into()),
        json => serde_json::from_str(json).ok(),
    }
}
