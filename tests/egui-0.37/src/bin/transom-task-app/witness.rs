//! What an app shows, taken from egui itself, so that no tool is the judge of its own work.

use std::{fs, io, path::PathBuf};

use eframe::egui::{
    Context, FullOutput, Plugin, RawInput,
    accesskit::{Node, Role, Toggled},
};
use serde_json::{Value, json};

/// After each pass, replaces a file with a JSON array of egui's AccessKit nodes.
pub(crate) struct Witness {
    file: PathBuf,
}

impl Witness {
    pub(crate) fn new(file: PathBuf) -> Self {
        Self { file }
    }

    fn write(&self, nodes: &Value) -> io::Result<()> {
        let draft = self.file.with_extension("draft");
        fs::write(&draft, nodes.to_string())?;
        fs::rename(draft, &self.file)
    }
}

impl Plugin for Witness {
    fn debug_name(&self) -> &'static str {
        "witness"
    }

    fn input_hook(&mut self, ctx: &Context, _: &mut RawInput) {
        ctx.enable_accesskit();
    }

    fn output_hook(&mut self, _: &Context, output: &mut FullOutput) {
        let Some(update) = &output.platform_output.accesskit_update else { return };
        let nodes = update.nodes.iter().map(|(_, node)| node);
        let nodes = nodes.filter(|it| !matches!(it.role(), Role::TextRun | Role::GenericContainer));
        self.write(&nodes.map(describe).collect()).expect("the witness's file can be written");
    }
}

fn describe(node: &Node) -> Value {
    json!({
        "role": format!("{:?}", node.role()),
        "label": node.label(),
        "value": node.value(),
        "number": node.numeric_value(),
        "on": node.toggled().map(|it| it == Toggled::True).or(node.is_selected()),
        "corner": node.bounds().map(|it| [it.x0, it.y0]),
    })
}
