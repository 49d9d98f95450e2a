//! The app's commands: all of them in brief, or one in full.

use serde::Serialize;
use transom_core::{CommandError, Error};
use transom_protocol::{CommandInfo, Fault};

use super::json_text;

const MAX_SUGGESTIONS: usize = 3;

#[derive(Serialize)]
struct Brief<'a> {
    id: &'a str,
    label: &'a str,
    enabled: bool,
    mutates: bool,
    /// Their names spare most calls of `describe_command`.
    #[serde(skip_serializing_if = "Option::is_none")]
    params: Option<&'a str>,
}

pub(super) fn compact(commands: &[CommandInfo]) -> String {
    let briefs = commands.iter().map(|command| Brief {
        id: &command.id,
        label: &command.label,
        enabled: command.enabled,
        mutates: command.mutates,
        params: command.params_text.as_deref(),
    });
    json_text(&briefs.collect::<Vec<_>>())
}

/// `matches` are the commands that mention `id`.
pub(super) fn one(id: &str, matches: Vec<CommandInfo>) -> Result<String, Fault> {
    if let Some(command) = matches.iter().find(|command| command.id == id) {
        return Ok(json_text(command));
    }
    let suggestions = matches.into_iter().take(MAX_SUGGESTIONS).map(|it| it.id).collect();
    Err(Error::from(CommandError::Unknown { id: id.to_owned(), suggestions }).into())
}
