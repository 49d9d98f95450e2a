//! The configuration that connects an MCP client.

use egui::{TextEdit, Ui};
use serde_json::json;

use super::person_clicked;
use crate::builder::Bridge;

pub(super) struct Configuration(String);

impl Configuration {
    pub(super) fn new(id: &str, bridge: Bridge) -> Self {
        let own = std::env::current_exe().ok().filter(|_| matches!(bridge, Bridge::OwnVerb));
        let server = match own {
            Some(own) => {
                json!({ "command": own.to_string_lossy(), "args": ["mcp", "--attach", "--as", "assistant"] })
            }
            None => {
                json!({ "command": "transom", "args": ["mcp", "--app", id, "--as", "assistant"] })
            }
        };
        Self(format!("{:#}", json!({ "mcpServers": { id: server } })))
    }

    pub(super) fn show(&self, ui: &mut Ui) {
        ui.label(
            "Paste this into your assistant's MCP settings. This app asks you before it gets in.",
        );
        ui.add(
            TextEdit::multiline(&mut self.0.as_str()).code_editor().desired_width(f32::INFINITY),
        );
        if person_clicked(&ui.button("Copy")) {
            ui.copy_text(self.0.clone());
        }
    }
}
