//! The configuration that connects an MCP client.

use egui::{Label, RichText, Ui};
use serde_json::json;

use super::{look, person_clicked};
use crate::builder::Bridge;

pub(super) struct Configuration {
    text: String,
    is_copied: bool,
}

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
        Self { text: format!("{:#}", json!({ "mcpServers": { id: server } })), is_copied: false }
    }

    pub(super) fn show(&mut self, ui: &mut Ui) {
        ui.label("Paste this into your assistant's MCP settings. You are asked before it gets in.");
        look::card(ui, |ui| {
            ui.add(Label::new(RichText::new(&self.text).monospace().size(12.0)).wrap());
        });
        ui.horizontal(|ui| {
            let copy = ui.button("Copy");
            self.is_copied &= copy.hovered() || copy.has_focus();
            if person_clicked(&copy) {
                ui.copy_text(self.text.clone());
                self.is_copied = true;
            }
            if self.is_copied {
                ui.label(look::muted(ui, "Copied"));
            }
        });
    }
}
