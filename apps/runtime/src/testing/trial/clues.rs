//! What replies have told of an app, for later requests to use.

use std::collections::BTreeMap;

use serde_json::Value;
use transom_protocol::Object;

/// How many of the latest values are kept for each param.
const KEPT: usize = 24;

/// The members of replies whose values params of another name take.
const ALIASES: [(&str, &str); 5] = [
    ("generation", "since"),
    ("version", "base_version"),
    ("seq", "after"),
    ("scenes", "name"),
    ("panels", "title"),
];

#[derive(Default)]
pub(super) struct Clues {
    /// The elements of the caller's last whole snapshot.
    pub(super) seen: Vec<Object>,
    /// Those of both twins, as a caller with every capability was last shown them.
    pub(super) secret: Vec<Object>,
    /// The element around all others.
    pub(super) window: Object,
    pub(super) commands: Vec<Object>,
    /// By the name of the param that takes them.
    values: BTreeMap<String, Vec<Value>>,
}

impl Clues {
    pub(super) fn values(&self, param: &str) -> &[Value] {
        self.values.get(param).map_or(&[], Vec::as_slice)
    }

    /// Notes the values of a result, each under its member's name.
    pub(super) fn note(&mut self, key: &str, value: &Value) {
        match value {
            _ if matches!(key, "elements" | "png" | "tree" | "params_schema") => {}
            Value::Object(members) => members.iter().for_each(|(key, it)| self.note(key, it)),
            Value::Array(items) => items.iter().for_each(|item| self.note(key, item)),
            // The names of elements would drown those of scenes.
            Value::String(_) | Value::Number(_) if key != "name" => {
                let param = ALIASES.iter().find(|(from, _)| *from == key).map_or(key, |it| it.1);
                let known = self.values.entry(param.to_owned()).or_default();
                known.retain(|other| other != value);
                known.insert(0, value.clone());
                known.truncate(KEPT);
            }
            _ => {}
        }
    }

    pub(super) fn forget(&mut self, param: &str, value: &Value) {
        self.values.entry(param.to_owned()).or_default().retain(|known| known != value);
    }
}

pub(super) fn objects(list: Option<&Value>) -> impl Iterator<Item = Object> {
    list.and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_object).cloned()
}
