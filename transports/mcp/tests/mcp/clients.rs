//! Two clients: the crate's own, and one that shows the bytes.

use std::time::Duration;

use serde_json::{Value, json};
use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader, DuplexStream, Lines},
    task::JoinHandle,
};
use transom_core::{Channel, Peer};
use transom_mcp::{Server, client::Client};

pub(crate) const CURRENT: &str = "2026-07-28";
pub(crate) const OLDER: &str = "2025-11-25";

/// Fails a test that would otherwise hang.
pub(crate) async fn soon<T>(future: impl Future<Output = T>) -> T {
    tokio::time::timeout(Duration::from_mins(1), future).await.unwrap()
}

pub(crate) async fn connect(server: &Server) -> Client {
    let Raw { from_server, to_server, .. } = Raw::new(server);
    Client::connect("tester", from_server.into_inner(), to_server).await.unwrap()
}

/// The text of a call that has to succeed.
pub(crate) async fn text(client: &Client, tool: &str, arguments: Value) -> String {
    let answer = soon(client.call(tool, arguments)).await.unwrap();
    assert!(!answer.is_error, "{}", answer.text);
    answer.text
}

/// The text of a call that has to fail with an error of this kind.
pub(crate) async fn refusal(client: &Client, tool: &str, arguments: Value, kind: &str) -> String {
    let answer = soon(client.call(tool, arguments)).await.unwrap();
    assert!(answer.is_error && answer.text.starts_with(kind), "{}", answer.text);
    answer.text
}

pub(crate) async fn tool_names(client: &Client) -> Vec<String> {
    client.tools().await.unwrap().into_iter().map(|tool| tool.name).collect()
}

/// The arguments of a wait that does not end by itself.
pub(crate) fn endless_wait() -> Value {
    json!({ "text": "never", "timeout_ms": 600_000 })
}

/// A request of the current revision. It names no client.
pub(crate) fn request(id: u8, method: &str, mut params: Value) -> Value {
    params["_meta"] = json!({
        "io.modelcontextprotocol/protocolVersion": CURRENT,
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    older_request(id, method, &params)
}

pub(crate) fn older_request(id: u8, method: &str, params: &Value) -> Value {
    json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params })
}

pub(crate) fn handshake(revision: &str) -> Value {
    let client = json!({ "name": "veteran", "version": "1" });
    let params = json!({ "protocolVersion": revision, "capabilities": {}, "clientInfo": client });
    older_request(0, "initialize", &params)
}

pub(crate) struct Raw {
    from_server: Lines<BufReader<DuplexStream>>,
    pub(crate) to_server: DuplexStream,
    pub(crate) serving: JoinHandle<std::io::Result<()>>,
}

impl Raw {
    pub(crate) fn new(server: &Server) -> Self {
        let (to_server, input) = tokio::io::duplex(1 << 16);
        let (output, from_server) = tokio::io::duplex(1 << 16);
        let (server, peer) = (server.clone(), Peer::new(Channel::Stdio));
        let serving = tokio::spawn(async move { server.serve(peer, input, output).await });
        Self { from_server: BufReader::new(from_server).lines(), to_server, serving }
    }

    pub(crate) async fn send(&mut self, line: impl std::fmt::Display) {
        self.to_server.write_all(format!("{line}\n").as_bytes()).await.unwrap();
    }

    pub(crate) async fn line(&mut self) -> String {
        soon(self.from_server.next_line()).await.unwrap().unwrap()
    }

    pub(crate) async fn message(&mut self) -> Value {
        serde_json::from_str(&self.line().await).unwrap()
    }

    pub(crate) async fn ask(&mut self, request: Value) -> Value {
        self.send(request).await;
        self.message().await
    }
}
