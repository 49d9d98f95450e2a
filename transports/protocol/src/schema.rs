//! JSON Schemas that every client takes: flat objects, with no references or alternatives.

use schemars::{JsonSchema, generate::SchemaSettings};
use serde_json::{Value, json};

use crate::Object;

/// The schema of `T`, without what costs a model tokens and tells it nothing.
pub(crate) fn flat<T: JsonSchema>() -> Object {
    let settings = SchemaSettings::draft2020_12().with(|it| it.inline_subschemas = true);
    let mut schema = settings.into_generator().into_root_schema_for::<T>().to_value();
    simplify(&mut schema);
    let Value::Object(mut schema) = schema else { return Object::new() };
    schema.retain(|key, _| !matches!(key.as_str(), "$schema" | "description"));
    schema.entry("properties").or_insert_with(|| json!({}));
    schema
}

pub(crate) fn add_flag(schema: &mut Object, name: &str) {
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        properties.insert(name.to_owned(), json!({ "type": "boolean" }));
    }
}

pub(crate) fn properties(schema: &Object) -> impl Iterator<Item = (&String, &Value)> {
    schema.get("properties").and_then(Value::as_object).into_iter().flatten()
}

/// The params in a line: `target, text, submit?`.
pub(crate) fn summary(schema: &Object) -> Option<String> {
    let required = schema.get("required").and_then(Value::as_array);
    let is_required = |name: &str| required.into_iter().flatten().any(|it| it == name);
    let mut names: Vec<_> =
        properties(schema).map(|(name, _)| (!is_required(name), name)).collect();
    names.sort();
    let marked = |(optional, name)| format!("{name}{}", if optional { "?" } else { "" });
    Some(names.into_iter().map(marked).collect::<Vec<_>>().join(", ")).filter(|it| !it.is_empty())
}

/// Null counts as absent, so no schema has to allow it.
fn simplify(schema: &mut Value) {
    let Value::Object(object) = schema else { return };
    let is_null =
        |value: &Value| value == "null" || value.get("type").is_some_and(|it| it == "null");
    if let Some(Value::Array(options)) = object.get_mut("anyOf") {
        options.retain(|option| !is_null(option));
        if let [Value::Object(only)] = options.as_mut_slice() {
            let mut only = std::mem::take(only);
            object.remove("anyOf");
            only.append(object);
            *object = only;
        }
    }
    if let Some(Value::Array(types)) = object.get_mut("type") {
        types.retain(|name| !is_null(name));
        if let [only] = types.as_slice() {
            let only = only.clone();
            object.insert("type".to_owned(), only);
        }
    }
    if let Some(Value::Array(values)) = object.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
    let is_number = object.get("type").is_some_and(|it| it == "integer" || it == "number");
    object.retain(|key, value| match key.as_str() {
        "title" => false,
        "format" => !is_number,
        "default" => !(value.is_null() || *value == false),
        _ => true,
    });

    for (key, inner) in object {
        match (key.as_str(), inner) {
            ("properties", Value::Object(each)) => each.values_mut().for_each(simplify),
            ("items", items) => simplify(items),
            _ => {}
        }
    }
}
