//! Each side's shortest way to do each thing. Both name their targets by id.

use serde_json::{Value, json};
use transom::AppError;

use crate::mcp::Client;

pub(crate) const TEXTS: [&str; 5] = ["Ada", "Lovelace", "12 St James's Square", "London", "SW1Y"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Side {
    Transom,
    Peer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operation {
    Snapshot,
    Get,
    Wait,
    Click,
    Fill,
    Screenshot,
}

/// A tool and its arguments.
pub(crate) type Call = (&'static str, Value);

/// The ids that `egui_mcp` has for the app's widgets.
pub(crate) struct PeerIds {
    count: Value,
    more: Value,
    fields: Vec<Value>,
}

/// `count` is the text of the counter.
pub(crate) fn of_transom(operation: Operation, count: &str) -> Call {
    let fill = |(index, text)| {
        let params = json!({ "target": format!("id=field.{index}"), "text": text });
        json!({ "method": "ui_fill", "params": params })
    };
    match operation {
        Operation::Snapshot => ("ui_snapshot", json!({ "max_chars": u32::MAX })),
        Operation::Get => ("ui_get", json!({ "target": "id=count", "what": "element" })),
        Operation::Wait => ("ui_wait", json!({ "text": count })),
        Operation::Click => ("ui_click", json!({ "target": "id=more" })),
        Operation::Fill => {
            let steps: Vec<_> = TEXTS.into_iter().enumerate().map(fill).collect();
            ("ui_batch", json!({ "steps": steps }))
        }
        Operation::Screenshot => ("screenshot", json!({})),
    }
}

impl PeerIds {
    pub(crate) fn find(peer: &mut Client) -> Result<Self, AppError> {
        let mut ids = |filter: Value| -> Result<Vec<Value>, AppError> {
            let found: Value = serde_json::from_str(&peer.call("widget_tree", &filter)?.text)?;
            let nodes = found["nodes"].as_array().into_iter().flatten();
            Ok(nodes.map(|node| node["id"].clone()).collect())
        };
        let count = ids(json!({ "role": "Label", "content_contains": "Count" }))?.pop();
        let more = ids(json!({ "role": "Button", "content_contains": "More" }))?.pop();
        let (count, more) = count.zip(more).ok_or("egui_mcp does not find the counter")?;
        Ok(Self { count, more, fields: ids(json!({ "role": "TextInput" }))? })
    }

    /// The fields are empty, so it need not select their text first.
    pub(crate) fn route(&self, operation: Operation, count: &str) -> Call {
        let batch = |steps: Vec<Call>| {
            let step = |(name, args)| json!({ "name": name, "args": args });
            ("batch", json!({ "actions": steps.into_iter().map(step).collect::<Vec<_>>() }))
        };
        let get = ("get_widget", json!({ "id": self.count }));
        match operation {
            Operation::Snapshot => {
                ("widget_tree", json!({ "limit": u32::MAX, "visible_only": false }))
            }
            Operation::Get => get,
            Operation::Wait => ("wait_for", json!({ "content_contains": count })),
            Operation::Click => batch(vec![("click", json!({ "id": self.more })), get]),
            Operation::Fill => {
                let fill = |(id, text)| ("type_text", json!({ "id": id, "text": text }));
                let check = ("widget_tree", json!({ "role": "TextInput" }));
                batch(self.fields.iter().zip(TEXTS).map(fill).chain([check]).collect())
            }
            Operation::Screenshot => ("screenshot", json!({})),
        }
    }
}
