//! The refs in a call, and those in a reply.

use serde_json::{Value, json};
use transom_core::{Ref, Target};
use transom_protocol::{Object, Reply};

use crate::{
    arguments::{is_target, property},
    plan::{BATCH, WAIT},
    tools,
};

/// What comes before a ref's number: in an outline, in JSON, and in a message.
const MARKERS: [&str; 4] = ["[ref=e", "\"ref\":\"e", "\"parent\":\"e", "@e"];

/// The refs that a call has as targets, in whatever form.
pub(super) fn targeted(method: &str, params: &Object) -> Vec<Ref> {
    let Some(schema) = tools::schema_of(method) else { return Vec::new() };
    let mut refs = Vec::new();
    for (name, value) in params {
        let inner = || value.as_array().into_iter().flatten().filter_map(Value::as_object);
        match (method, name.as_str()) {
            (BATCH, "steps") => refs.extend(inner().filter_map(of_step).flatten()),
            (WAIT, "any") => refs.extend(inner().flat_map(|condition| targeted(WAIT, condition))),
            (_, "ref") => refs.extend(of_ref(value)),
            _ if property(schema, name).is_some_and(is_target) => refs.extend(of_target(value)),
            _ => {}
        }
    }
    refs
}

pub(super) fn shown_in(reply: &Reply) -> Vec<Ref> {
    match reply {
        Ok(result) => in_json(result.get()),
        Err(fault) => in_json(&json!(fault).to_string()),
    }
}

fn of_step(step: &Object) -> Option<Vec<Ref>> {
    Some(targeted(step.get("method")?.as_str()?, step.get("params")?.as_object()?))
}

fn of_target(target: &Value) -> Option<Ref> {
    match target {
        Value::String(text) => match text.parse() {
            Ok(Target::Ref(reference)) => Some(reference),
            _ => None,
        },
        Value::Object(members) => of_ref(members.get("ref")?),
        number => of_ref(number),
    }
}

fn of_ref(value: &Value) -> Option<Ref> {
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    text.split('.').next()?.parse().ok()
}

fn in_json(json: &str) -> Vec<Ref> {
    let after_markers = MARKERS.iter().flat_map(|marker| json.split(marker).skip(1));
    let numbers = after_markers.filter_map(|rest| rest.split(|c: char| !c.is_ascii_digit()).next());
    numbers.filter_map(|number| number.parse().ok()).collect()
}
