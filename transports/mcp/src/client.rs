//! A small MCP client, for examples and tests.
//!
//! ```no_run
//! # async fn tour() -> Result<(), transom_mcp::client::ClientError> {
//! use transom_mcp::client::Client;
//!
//! let mut command = std::process::Command::new("transom-notes");
//! command.arg("mcp");
//! let client = Client::spawn("tour", command).await?;
//! let answer = client.call("ui_click", serde_json::json!({ "target": "id=notes.add" })).await?;
//! assert!(!answer.is_error, "{}", answer.text);
//! client.close().await
//! # }
//! ```

use std::{fmt, io, process::Stdio, time::Duration};

use base64::{Engine, engine::general_purpose::STANDARD};
use rmcp::{
    RoleClient,
    model::{
        CallToolRequestParams, ClientCapabilities, ClientConfig, Implementation, ProtocolVersion,
    },
    service::{ClientLifecycleMode, ClientServiceExt, RunningService},
};
use serde_json::Value;
use tokio::{
    io::{AsyncRead, AsyncWrite},
    process::{Child, Command},
};
use transom_protocol::Object;

/// How long a server has to exit by itself once its input has ended.
const EXIT_TIME: Duration = Duration::from_secs(10);

/// A connection to an MCP server. Dropping it kills a server that it has spawned.
pub struct Client {
    service: RunningService<RoleClient, ClientConfig>,
    child: Option<Child>,
}

/// A tool, as a server lists it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tool {
    /// The name to call it by.
    pub name: String,
    /// What it is for.
    pub description: String,
    /// The JSON Schema of its arguments.
    pub schema: Object,
    /// The server says that it changes nothing.
    pub is_read_only: bool,
}

/// What a tool answered.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// Its text blocks, with a line break between them.
    pub text: String,
    /// Its images, as the bytes of their files.
    pub images: Vec<Vec<u8>>,
    /// The tool refused or failed, and `text` says why.
    pub is_error: bool,
}

/// Why there is no [`Answer`]. A tool that refuses still gives one.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ClientError {
    /// The server's program did not start, or did not end well.
    #[error("the MCP server's process failed: {0}")]
    Process(#[from] io::Error),
    /// The server is gone, broke the protocol or rejected the request.
    #[error("the MCP request failed: {0}")]
    Request(String),
}

impl Client {
    /// Runs `command` and speaks to it on its standard input and output, under the label `name`.
    pub async fn spawn(name: &str, command: std::process::Command) -> Result<Self, ClientError> {
        let mut command = Command::from(command);
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true).spawn()?;
        let pipes = child.stdout.take().zip(child.stdin.take());
        let (from_server, to_server) = pipes.ok_or_else(|| io::Error::other("it has no pipes"))?;
        Ok(Self { child: Some(child), ..Self::connect(name, from_server, to_server).await? })
    }

    /// Speaks the newest revision that the server at the other end of these streams knows.
    pub async fn connect(
        name: &str,
        from_server: impl AsyncRead + Send + Unpin + 'static,
        to_server: impl AsyncWrite + Send + Unpin + 'static,
    ) -> Result<Self, ClientError> {
        let label = Implementation::new(name, env!("CARGO_PKG_VERSION"));
        let lifecycle = ClientLifecycleMode::Auto {
            preferred_versions: vec![ProtocolVersion::LATEST],
            legacy_version: Some(ProtocolVersion::LATEST_WITH_INITIALIZE),
        };
        let config = ClientConfig::new(ClientCapabilities::default(), label);
        let service = config.serve_with_lifecycle((from_server, to_server), lifecycle).await;
        Ok(Self { service: service.map_err(failed)?, child: None })
    }

    /// The server's tools.
    pub async fn tools(&self) -> Result<Vec<Tool>, ClientError> {
        let tools = self.service.list_all_tools().await.map_err(failed)?;
        let tools = tools.into_iter().map(|tool| Tool {
            name: tool.name.into_owned(),
            description: tool.description.unwrap_or_default().into_owned(),
            schema: std::sync::Arc::unwrap_or_clone(tool.input_schema),
            is_read_only: tool.annotations.is_some_and(|it| it.read_only_hint == Some(true)),
        });
        Ok(tools.collect())
    }

    /// Calls a tool. `arguments` is an object, or null for none.
    pub async fn call(&self, tool: &str, arguments: Value) -> Result<Answer, ClientError> {
        let mut call = CallToolRequestParams::new(tool.to_owned());
        call.arguments = serde_json::from_value(arguments).map_err(failed)?;
        let result = self.service.call_tool(call).await.map_err(failed)?;
        let texts = result.content.iter().filter_map(|block| Some(block.as_text()?.text.as_str()));
        let images = result.content.iter().filter_map(|block| Some(&block.as_image()?.data));
        Ok(Answer {
            text: texts.collect::<Vec<_>>().join("\n"),
            images: images
                .map(|it| STANDARD.decode(it))
                .collect::<Result<_, _>>()
                .map_err(failed)?,
            is_error: result.is_error == Some(true),
        })
    }

    /// Ends the server's input. A spawned server then has to exit, with success.
    pub async fn close(self) -> Result<(), ClientError> {
        self.service.cancel().await.map_err(failed)?;
        let Some(mut child) = self.child else { return Ok(()) };
        let problem = match tokio::time::timeout(EXIT_TIME, child.wait()).await {
            Ok(Ok(status)) if status.success() => return Ok(()),
            Ok(status) => status?.to_string(),
            Err(_) => "it did not exit at the end of its input".to_owned(),
        };
        Err(io::Error::other(problem).into())
    }
}

impl fmt::Debug for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let pid = self.child.as_ref().and_then(Child::id);
        f.debug_struct("Client").field("pid", &pid).finish_non_exhaustive()
    }
}

fn failed(cause: impl fmt::Display) -> ClientError {
    ClientError::Request(cause.to_string())
}
