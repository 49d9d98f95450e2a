//! An app's commands as tools.

use std::collections::HashSet;

use rmcp::model::Tool;
use serde_json::{Value, json};
use transom_protocol::{CommandInfo, METHODS, Object};

use super::{DESCRIBE_COMMAND, tool};
use crate::link::object;

/// Clients allow 64 characters, and put the server's name in front.
const MAX_STEM_CHARS: usize = 40;

pub(crate) fn of_commands(commands: &[CommandInfo]) -> impl Iterator<Item = Tool> {
    named_commands(commands).map(|(name, command)| {
        let CommandInfo { id, label, params_schema, mutates, .. } = command;
        if is_flat(params_schema) {
            return tool(&name, label, params_schema.clone(), !mutates);
        }
        // One such schema makes a client reject the whole list.
        let help = format!("{label}. For its params: {DESCRIBE_COMMAND} {id}");
        tool(&name, &help, object(json!({ "type": "object", "properties": {} })), !mutates)
    })
}

/// Each command with its tool's name: its id with `_` for a dot, and a number if that is taken.
pub(crate) fn named_commands(
    commands: &[CommandInfo],
) -> impl Iterator<Item = (String, &CommandInfo)> {
    let standard = METHODS.iter().filter_map(|method| method.tool).chain([DESCRIBE_COMMAND]);
    let mut taken: HashSet<String> = standard.map(str::to_owned).collect();
    commands.iter().map(move |command| {
        let legal = |c: char| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' };
        let stem: String = command.id.chars().map(legal).take(MAX_STEM_CHARS).collect();
        let (mut name, mut number) = (stem.clone(), 1);
        while !taken.insert(name.clone()) {
            number += 1;
            name = format!("{stem}_{number}");
        }
        (name, command)
    })
}

fn is_flat(schema: &Object) -> bool {
    !["oneOf", "anyOf", "allOf"].iter().any(|key| schema.contains_key(*key))
        && !schema.values().any(has_reference)
}

fn has_reference(schema: &Value) -> bool {
    match schema {
        Value::Object(members) => {
            members.contains_key("$ref") || members.values().any(has_reference)
        }
        Value::Array(items) => items.iter().any(has_reference),
        _ => false,
    }
}
