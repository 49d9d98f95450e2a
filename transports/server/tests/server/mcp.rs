//! MCP on standard input and output.

use serde_json::{Value, json};
use transom_server::{Limits, Options, ToolSet};

use crate::child::App;

pub(crate) fn request(method: &str, mut params: Value) -> Value {
    params.as_object_mut().unwrap().insert(
        "_meta".into(),
        json!({
            "io.modelcontextprotocol/protocolVersion": "2026-07-28",
            "io.modelcontextprotocol/clientCapabilities": {},
        }),
    );
    json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params })
}

#[test]
fn mcp_on_stdio_keeps_to_the_apps_own_limit() {
    let mut limits = Limits::default();
    limits.max_line = 300;
    let mut app = App::spawn(Options::new().mcp_stdio().limits(limits));
    app.send_line(&request("tools/call", json!({ "name": "x".repeat(300) })));
    assert!(app.line_with("jsonrpc").contains("at most 300 bytes"));
}

#[test]
fn mcp_on_stdio_lists_the_chosen_tools_and_ends_after_the_last_reply() {
    let mut app = App::spawn(Options::new().mcp_stdio().tools(ToolSet::Core));
    app.send_line(&request("tools/list", json!({})));
    let tools = app.line_with("ui_click");
    assert!(!tools.contains("ui_highlight"));

    app.send_line(&request("tools/call", json!({ "name": "ui_inspect" })));
    drop(app.process.stdin.take());
    app.line_with("Stdio false");
    assert!(app.process.wait().unwrap().success());
}
