//! MCP's messages, one a line.
//!
//! rmcp's own reader drops a request that it cannot read, or refuses it without its id. Either
//! way the client would wait for ever.

use std::io;

use rmcp::{
    ErrorData, RoleServer,
    model::{ClientJsonRpcMessage, RequestId, ServerJsonRpcMessage},
    transport::{Transport, async_rw::AsyncRwTransport},
};
use serde::{Deserialize, de::IgnoredAny};
use tokio::{
    io::{AsyncRead, AsyncWrite, Empty},
    task::JoinHandle,
};
use tokio_util::sync::CancellationToken;
use transom_core::Error;
use transom_wire::lines::{Line, Lines, too_long};

/// A line up to so many times the limit is still read for its id, which many clients put last.
const READ_FOR_ID: usize = 4;

pub(crate) struct Streams<R, W: AsyncWrite> {
    input: Lines<R>,
    output: AsyncRwTransport<RoleServer, Empty, W>,
    max_line: usize,
    /// Stands for the end of the input, both ways. Cancelling rmcp itself would lose due replies.
    closing: CancellationToken,
    /// A refusal on its way out. It is a task, as rmcp drops a `receive` whenever it has other work.
    refusing: Option<JoinHandle<io::Result<()>>>,
}

impl<R: AsyncRead + Send + Unpin, W: AsyncWrite + Send + Unpin + 'static> Streams<R, W> {
    pub(crate) fn new(input: R, output: W, max_line: usize, closing: CancellationToken) -> Self {
        let input = Lines::new(input, max_line.saturating_mul(READ_FOR_ID));
        let output = AsyncRwTransport::new(tokio::io::empty(), output);
        Self { input, output, max_line, closing, refusing: None }
    }

    async fn next_message(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            if let Some(refusing) = &mut self.refusing {
                _ = refusing.await;
                self.refusing = None;
            }
            let line = self.input.next().await.ok()??;
            let over_limit =
                || ErrorData::invalid_request(too_long(self.max_line).to_string(), None);
            let refusal = match line {
                Line::TooLong => Some(ServerJsonRpcMessage::error(over_limit(), None)),
                Line::Whole(line) if line.len() > self.max_line => refusal_of(&line, over_limit()),
                Line::Whole(line) => match serde_json::from_slice(&line) {
                    Ok(message) => return Some(message),
                    Err(cause) => refusal_of(&line, unreadable(&cause)),
                },
            };
            self.refusing = refusal.map(|refusal| tokio::spawn(self.output.send(refusal)));
        }
    }
}

impl<R, W> Transport<RoleServer> for Streams<R, W>
where
    R: AsyncRead + Send + Unpin,
    W: AsyncWrite + Send + Unpin + 'static,
{
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        self.output.send(message)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        let closing = self.closing.clone();
        let message = closing.run_until_cancelled(self.next_message()).await.flatten();
        if message.is_none() {
            closing.cancel();
        }
        message
    }

    async fn close(&mut self) -> io::Result<()> {
        // A client that has stopped reading must not hold up the end.
        if let Some(refusing) = self.refusing.take() {
            refusing.abort();
        }
        self.output.close().await
    }
}

/// `None` for a notification, which is never answered.
fn refusal_of(line: &[u8], error: ErrorData) -> Option<ServerJsonRpcMessage> {
    /// What serde skips may nest to any depth, and hold half a surrogate pair.
    #[derive(Deserialize)]
    struct Request {
        #[serde(rename = "method")]
        _method: IgnoredAny,
        #[serde(default, deserialize_with = "present")]
        id: Option<RequestId>,
    }

    fn present<'de, D: serde::Deserializer<'de>>(id: D) -> Result<Option<RequestId>, D::Error> {
        RequestId::deserialize(id).map(Some)
    }

    let id = match serde_json::from_slice(line) {
        // Serde would read a struct from an array too.
        Ok(Request { id, .. }) if line.starts_with(b"{") => Some(id?),
        _ => None,
    };
    Some(ServerJsonRpcMessage::error(error, id))
}

fn unreadable(cause: &serde_json::Error) -> ErrorData {
    let worded = |cause: &dyn std::fmt::Display| {
        Error::bad_params(format!(
            "this is not a request ({cause}); send one JSON-RPC object a line"
        ))
        .to_string()
    };
    if cause.is_data() {
        // Serde's own words would only name rmcp's types.
        ErrorData::invalid_request(worded(&"its jsonrpc, id, method or params is wrong"), None)
    } else {
        ErrorData::parse_error(worded(cause), None)
    }
}
