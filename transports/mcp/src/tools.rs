//! The list of tools.

mod commands;

use std::{collections::HashMap, fmt, str::FromStr, sync::LazyLock};

use rmcp::model::{Tool, ToolAnnotations};
use serde_json::{Value, json};
use transom_core::Quoted;
use transom_protocol::{METHODS, Method, Object};

pub(crate) use self::commands::{named_commands, of_commands};
use crate::link::{COMMANDS, object};

pub(crate) const DESCRIBE_COMMAND: &str = "describe_command";

const CORE: &[&str] = &[
    "agent_grant",
    "execute",
    "list_commands",
    "screenshot",
    "ui_batch",
    "ui_click",
    "ui_fill",
    "ui_find",
    "ui_get",
    "ui_press",
    "ui_set_value",
    "ui_snapshot",
    "ui_wait",
];

/// Which tools are listed. That is a budget and no guard: a standard tool works in every set.
///
/// In text: `all`, `core` or `per-command`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ToolSet {
    /// Every standard tool.
    #[default]
    All,
    /// The few that most tasks need.
    Core,
    /// Every standard tool, and one for each command that the client may list.
    PerCommand,
}

/// Text that names no [`ToolSet`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{} is not a tool set; use all, core or per-command", Quoted(.0))]
pub struct UnknownToolSet(String);

impl ToolSet {
    const fn name(self) -> &'static str {
        match self {
            Self::All => "all",
            Self::Core => "core",
            Self::PerCommand => "per-command",
        }
    }
}

impl FromStr for ToolSet {
    type Err = UnknownToolSet;

    fn from_str(text: &str) -> Result<Self, UnknownToolSet> {
        let mut sets = [Self::All, Self::Core, Self::PerCommand].into_iter();
        sets.find(|set| set.name().eq_ignore_ascii_case(text.trim()))
            .ok_or_else(|| UnknownToolSet(text.to_owned()))
    }
}

impl fmt::Display for ToolSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The standard tools of `set` whose methods are served.
pub(crate) fn standard(set: ToolSet, is_served: impl Fn(&Method) -> bool) -> Vec<Tool> {
    let mut tools = Vec::new();
    for method in METHODS.iter().filter(|method| is_served(method)) {
        let Some(name) = method.tool else { continue };
        let mut schema = method.schema();
        trim(&mut schema);
        tools.push(tool(name, method.help, schema, method.is_read_only()));
        if method.name == COMMANDS {
            tools.push(describe_command());
        }
    }
    tools.retain(|tool| set != ToolSet::Core || CORE.contains(&&*tool.name));
    tools
}

/// The method behind a standard tool.
pub(crate) fn method_of(tool: &str) -> Option<&'static Method> {
    METHODS.iter().find(|method| method.tool == Some(tool))
}

/// A method's schema, which is derived only once.
pub(crate) fn schema_of(method: &str) -> Option<&'static Object> {
    static SCHEMAS: LazyLock<HashMap<&str, Object>> =
        LazyLock::new(|| METHODS.iter().map(|method| (method.name, method.schema())).collect());
    SCHEMAS.get(method)
}

fn describe_command() -> Tool {
    let schema = json!({
        "type": "object",
        "properties": { "command": { "type": "string" } },
        "required": ["command"],
    });
    tool(DESCRIBE_COMMAND, "One command, with the schema of its params.", object(schema), true)
}

fn tool(name: &str, help: &str, schema: Object, is_read_only: bool) -> Tool {
    let mut tool = Tool::new(name.to_owned(), help.to_owned(), schema);
    // With no hint, a tool counts as one that writes.
    tool.annotations = is_read_only.then(|| ToolAnnotations::new().read_only(true));
    tool
}

/// Drops what tells a model nothing, the formats that only Transom knows, and the params that are
/// there for tools such as the inspector.
fn trim(schema: &mut Object) {
    schema.retain(|key, value| match key.as_str() {
        "additionalProperties" => *value != false,
        "format" | "minimum" => false,
        _ => true,
    });
    for (key, inner) in schema {
        match (key.as_str(), inner) {
            ("properties", Value::Object(each)) => {
                each.retain(|_, property| property.get("unlisted").is_none());
                each.values_mut().filter_map(Value::as_object_mut).for_each(trim);
            }
            ("items", Value::Object(items)) => trim(items),
            _ => {}
        }
    }
}
