//! As little of an MCP client as it takes, so that the times are the server's.

use std::{process::Command, time::Duration};

use serde_json::{Value, json};
use transom::AppError;

use crate::lines::Process;

pub(crate) struct Client {
    server: Process,
    calls: u64,
}

pub(crate) struct Answer {
    pub(crate) time: Duration,
    /// The text blocks, one after another.
    pub(crate) text: String,
    /// In Base64.
    pub(crate) image: String,
    pub(crate) is_error: bool,
}

impl Client {
    pub(crate) fn start(command: &mut Command) -> Result<Self, AppError> {
        let mut client = Self { server: Process::start(command)?, calls: 0 };
        let name = json!({ "name": "bench", "version": "0" });
        let hello =
            json!({ "protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": name });
        client.request("initialize", &hello)?;
        client.server.lines.send(r#"{"jsonrpc":"2.0","method":"notifications/initialized"}"#)?;
        Ok(client)
    }

    pub(crate) fn call(&mut self, tool: &str, arguments: &Value) -> Result<Answer, AppError> {
        let (reply, time) =
            self.request("tools/call", &json!({ "name": tool, "arguments": arguments }))?;
        let blocks = reply["result"]["content"].as_array().ok_or_else(|| reply.to_string())?;
        let all = |key: &str| blocks.iter().filter_map(|block| block[key].as_str()).collect();
        let is_error = reply["result"]["isError"] == true;
        Ok(Answer { time, text: all("text"), image: all("data"), is_error })
    }

    /// The least that any call can take: the server answers this one by itself.
    pub(crate) fn ping(&mut self) -> Result<Duration, AppError> {
        let (reply, time) = self.request("ping", &json!({}))?;
        Ok(reply.get("result").map(|_| time).ok_or_else(|| reply.to_string())?)
    }

    fn request(&mut self, method: &str, params: &Value) -> Result<(Value, Duration), AppError> {
        self.calls += 1;
        let request =
            json!({ "jsonrpc": "2.0", "id": self.calls, "method": method, "params": params });
        self.server.lines.ask(&request.to_string())
    }
}
