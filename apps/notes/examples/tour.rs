//! Transom's main job in a minute, over real MCP and with no display.
//!
//! This program is the MCP client. It starts copies of itself as the sample app.

#![expect(clippy::print_stdout, reason = "the tour is what it prints")]

use std::{path::Path, process::Command, process::ExitCode};

use serde_json::{Value, json};
use transom::{AppError, Builder, Grant, Verb};
use transom_mcp::client::Client;
use transom_notes::{Data, ID, NotesApp, SIZE};

fn main() -> Result<ExitCode, AppError> {
    if let Some(verb) = Verb::from_args() {
        let grant = std::env::var("GRANT")?.parse()?;
        let terms = Builder::new(ID).control_port(0, grant);
        let app = transom::eframe_app(
            SIZE,
            Box::new(|cc| Ok(Box::new(NotesApp::new(&cc.egui_ctx, Data::default(), terms)?))),
        );
        return Ok(verb.run(ID, grant, app));
    }
    let folder = tempfile::tempdir()?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime.block_on(tour(&folder.path().join("transom")))?;
    Ok(ExitCode::SUCCESS)
}

async fn tour(folder: &Path) -> Result<(), AppError> {
    heading("A reader is shown the notes but not the card, and is refused a click");
    let reader = Agent::start("reader", Grant::READER, &["mcp"], folder).await?;
    reader.gets("Groceries", "ui_snapshot", json!({ "scope": "id=notes.list" })).await?;
    reader.gets("[withheld]", "ui_snapshot", json!({ "scope": "id=billing" })).await?;
    reader.is_refused("needs_grant", "ui_get", json!({ "target": "id=billing.card" })).await?;
    reader.is_refused("needs_grant", "ui_click", json!({ "target": "button=New Note" })).await?;
    reader.client.close().await?;

    heading("In a fresh copy of the app, an operator adds and edits a note, and sees each result");
    let operator = Agent::start("operator", Grant::OPERATOR, &["mcp"], folder).await?;
    operator.gets("Untitled", "ui_click", json!({ "target": "button=New Note" })).await?;
    let title = json!({ "target": "id=notes.title", "text": "Call the plumber", "submit": true });
    operator.gets("Saved: Call the plumber", "ui_fill", title).await?;

    heading("Somebody else writes in the note, so the operator's next write is stale");
    let other =
        Agent::start("other", Grant::OPERATOR, &["mcp", "--attach", "--dev"], folder).await?;
    other
        .gets(
            "Tuesday",
            "ui_fill",
            json!({ "target": "id=notes.body", "text": "He comes on Tuesday" }),
        )
        .await?;
    let stale = json!({ "target": "id=notes.body", "text": "Ask about the tap" });
    operator.is_refused("version_conflict", "ui_fill", stale).await?;
    operator.gets("He comes on Tuesday", "ui_get", json!({ "target": "id=notes.body" })).await?;
    other.client.close().await?;
    Ok(operator.client.close().await?)
}

struct Agent {
    name: &'static str,
    client: Client,
}

impl Agent {
    async fn start(
        name: &'static str,
        grant: Grant,
        verb: &[&str],
        folder: &Path,
    ) -> Result<Self, AppError> {
        let mut command = Command::new(std::env::current_exe()?);
        command.args(verb).env("GRANT", grant.to_string()).env("TRANSOM_DIR", folder);
        command.stderr(std::process::Stdio::null());
        Ok(Self { name, client: Client::spawn(name, command).await? })
    }

    async fn gets(&self, text: &str, tool: &str, arguments: Value) -> Result<(), AppError> {
        self.call(tool, arguments, false, text).await
    }

    async fn is_refused(&self, kind: &str, tool: &str, arguments: Value) -> Result<(), AppError> {
        self.call(tool, arguments, true, kind).await
    }

    /// The tour stops if a reply is not what its heading says.
    async fn call(
        &self,
        tool: &str,
        arguments: Value,
        is_error: bool,
        text: &str,
    ) -> Result<(), AppError> {
        println!("\n{}> {tool} {arguments}", self.name);
        let answer = self.client.call(tool, arguments).await?;
        answer.text.lines().for_each(|line| println!("    {line}"));
        if answer.is_error != is_error || !answer.text.contains(text) {
            return Err(format!("expected {text:?} in the reply to {tool}").into());
        }
        Ok(())
    }
}

fn heading(text: &str) {
    println!("\n== {text}");
}
