//! One connection, which sends whatever bytes it is given.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    net::TcpStream,
    os::unix::net::UnixStream,
    time::Duration,
};

use serde_json::{Value, json};

use crate::app::Directory;

/// Longer than the app's own timeout, so that running into it means that the app hangs.
const PATIENCE: Option<Duration> = Some(Duration::from_secs(90));

const MCP_REVISION: &str = "2026-07-28";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Way {
    Unix,
    Port,
    Rpc,
    Mcp,
}

trait Stream: Read + Write + Send {}
impl<S: Read + Write + Send> Stream for S {}

pub(crate) struct Link {
    way: Way,
    address: String,
    stream: BufReader<Box<dyn Stream>>,
}

/// A method, its MCP tool and its params.
pub(crate) struct Call(pub(crate) &'static str, pub(crate) &'static str, pub(crate) Value);

/// The text of a result, or of an error.
pub(crate) type Answer = Result<String, String>;

impl Link {
    /// Gives `None` while the app is away.
    pub(crate) fn open(directory: &Directory, way: Way) -> Option<Self> {
        let address = directory.endpoint(match way {
            Way::Unix => "unix",
            Way::Port => "tcp",
            Way::Rpc | Way::Mcp => "http",
        })?;
        let stream: Box<dyn Stream> = if way == Way::Unix {
            let stream = UnixStream::connect(&address).ok()?;
            stream.set_read_timeout(PATIENCE).and(stream.set_write_timeout(PATIENCE)).unwrap();
            Box::new(stream)
        } else {
            let stream = TcpStream::connect(&address).ok()?;
            stream.set_read_timeout(PATIENCE).and(stream.set_write_timeout(PATIENCE)).unwrap();
            stream.set_nodelay(true).ok()?;
            Box::new(stream)
        };
        Some(Self { way, address, stream: BufReader::new(stream) })
    }

    /// HTTP is spoken as 1.0, so that a body comes in one piece and ends with its connection.
    pub(crate) fn lasts(&self) -> bool {
        matches!(self.way, Way::Unix | Way::Port)
    }

    pub(crate) fn request(&self, token: &str, Call(method, tool, params): &Call) -> Vec<u8> {
        if self.way != Way::Mcp {
            let body = json!({ "method": method, "params": params, "token": token });
            return self.framed(token, tool, body.to_string().as_bytes());
        }
        let meta = json!({
            "io.modelcontextprotocol/protocolVersion": MCP_REVISION,
            "io.modelcontextprotocol/clientCapabilities": {},
        });
        let params = json!({ "name": tool, "arguments": params, "_meta": meta });
        let body = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params });
        self.framed(token, tool, body.to_string().as_bytes())
    }

    pub(crate) fn framed(&self, token: &str, tool: &str, body: &[u8]) -> Vec<u8> {
        if self.lasts() {
            return [body, b"\n"].concat();
        }
        let (path, host) = (if self.way == Way::Mcp { "mcp" } else { "rpc" }, &self.address);
        let head = format!(
            "POST /{path} HTTP/1.0\r\nHost: {host}\r\nAuthorization: Bearer {token}\r\n\
             Content-Type: application/json\r\nAccept: application/json, text/event-stream\r\n\
             MCP-Protocol-Version: {MCP_REVISION}\r\nMcp-Method: tools/call\r\n\
             Mcp-Name: {tool}\r\nContent-Length: {}\r\n\r\n",
            body.len()
        );
        [head.as_bytes(), body].concat()
    }

    pub(crate) fn send(&mut self, bytes: &[u8]) -> Option<()> {
        unless_hung(self.stream.get_mut().write_all(bytes))
    }

    /// Gives `None` if the connection ends first.
    pub(crate) fn receive(&mut self) -> Option<Answer> {
        let reply: Value = loop {
            let mut line = String::new();
            unless_hung(self.stream.read_line(&mut line)).filter(|&length| length > 0)?;
            if let Ok(reply) = serde_json::from_str(line.trim_start_matches("data:")) {
                break reply;
            }
        };
        let (result, tool_text) = (&reply["result"], &reply["result"]["content"][0]["text"]);
        Some(match (&reply["error"], tool_text.as_str()) {
            (Value::String(error), _) => Err(error.clone()),
            (Value::Null, Some(text)) if result["isError"] == true => Err(text.to_owned()),
            (Value::Null, _) => Ok(result.to_string()),
            (error, _) => Err(error.to_string()),
        })
    }
}

fn unless_hung<T>(result: io::Result<T>) -> Option<T> {
    let is_late = |error: &io::Error| error.kind() == io::ErrorKind::WouldBlock;
    assert!(!result.as_ref().is_err_and(is_late), "the app hangs");
    result.ok()
}
