//! Clients that know only what the documentation says, and share no code with the app.

use std::{
    io::{self, Write},
    net::TcpStream,
};

use serde_json::{Value, json};

use crate::user::{Lines, PATIENCE, Running, Serving};

const MCP_REVISION: &str = "2026-07-28";

/// Carries a JSON message to the app, and its reply back.
pub(crate) trait Carrier: Send {
    fn exchange(&mut self, message: Value) -> Value;
}

/// What a caller shows to be let in.
#[derive(Clone, Copy)]
pub(crate) enum Pass<'a> {
    None,
    Key(&'a str),
    Token(&'a str),
}

struct Socket<'a> {
    to_app: Box<dyn Write + Send>,
    from_app: Lines,
    pass: Pass<'a>,
}

struct Http<'a> {
    host: &'a str,
    path: &'a str,
    pass: Pass<'a>,
}

impl Serving {
    pub(crate) fn own_key(&self) -> Pass<'_> {
        Pass::Key(self.key.as_deref().unwrap())
    }

    /// `way` is `tcp`, `unix`, or a path on the HTTP port.
    pub(crate) fn connect<'a>(&'a self, way: &'a str, pass: Pass<'a>) -> Box<dyn Carrier + 'a> {
        let (from_app, to_app): (_, Box<dyn Write + Send>) = match way {
            "tcp" => {
                let stream = TcpStream::connect(self.endpoint(way)).unwrap();
                (Lines::of(stream.try_clone().unwrap()), Box::new(stream))
            }
            #[cfg(unix)]
            "unix" => {
                let stream = std::os::unix::net::UnixStream::connect(self.endpoint(way)).unwrap();
                (Lines::of(stream.try_clone().unwrap()), Box::new(stream))
            }
            path => {
                let host = self.endpoint("http").strip_prefix("http://").unwrap();
                return Box::new(Http { host, path, pass });
            }
        };
        Box::new(Socket { to_app, from_app, pass })
    }

    /// Makes one call on a connection of its own, and gives the whole reply.
    pub(crate) fn call(&self, way: &str, pass: Pass<'_>, method: &str, params: &Value) -> Value {
        self.connect(way, pass).exchange(json!({ "method": method, "params": params }))
    }
}

/// The ways in that speak the line protocol.
pub(crate) const SOCKETS: &[&str] = &[
    "tcp",
    #[cfg(unix)]
    "unix",
    "/rpc",
];

pub(crate) fn mcp_request(method: &str, mut params: Value) -> Value {
    params["_meta"] = json!({
        "io.modelcontextprotocol/protocolVersion": MCP_REVISION,
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params })
}

pub(crate) fn tool_call(tool: &str, arguments: &Value) -> Value {
    mcp_request("tools/call", json!({ "name": tool, "arguments": arguments }))
}

impl Carrier for Running {
    fn exchange(&mut self, message: Value) -> Value {
        exchange_lines(self.process.stdin.as_mut().unwrap(), &mut self.stdout, &message)
    }
}

impl Carrier for Socket<'_> {
    fn exchange(&mut self, mut message: Value) -> Value {
        match self.pass {
            Pass::None => {}
            Pass::Key(key) => message["key"] = key.into(),
            Pass::Token(token) => message["token"] = token.into(),
        }
        exchange_lines(&mut self.to_app, &mut self.from_app, &message)
    }
}

impl Carrier for Http<'_> {
    /// In HTTP/1.0, so that the body comes in one piece.
    fn exchange(&mut self, message: Value) -> Value {
        let body = message.to_string();
        let mut lines = vec![
            format!("POST {} HTTP/1.0", self.path),
            format!("Host: {}", self.host),
            format!("Content-Length: {}", body.len()),
            "Content-Type: application/json".to_owned(),
            "Accept: application/json, text/event-stream".to_owned(),
        ];
        if let Pass::Key(secret) | Pass::Token(secret) = self.pass {
            lines.push(format!("Authorization: Bearer {secret}"));
        }
        if let Some(tool) = message["params"]["name"].as_str().filter(|_| self.path == "/mcp") {
            lines.push(format!("MCP-Protocol-Version: {MCP_REVISION}"));
            lines.extend(["Mcp-Method: tools/call".to_owned(), format!("Mcp-Name: {tool}")]);
        }
        lines.extend([String::new(), body]);

        let mut stream = TcpStream::connect(self.host).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.write_all(lines.join("\r\n").as_bytes()).unwrap();
        let response = io::read_to_string(stream).unwrap();
        let mut payloads = response.lines().map(|line| line.trim_start_matches("data: "));
        let reply = payloads.find(|line| line.starts_with('{')).expect(&response);
        serde_json::from_str(reply).unwrap()
    }
}

fn exchange_lines(to_app: &mut impl Write, from_app: &mut Lines, message: &Value) -> Value {
    to_app.write_all(format!("{message}\n").as_bytes()).unwrap();
    serde_json::from_str(&from_app.next().expect("the app has hung up")).unwrap()
}
