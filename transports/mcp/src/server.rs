//! An endpoint on MCP, over a pair of streams.

use std::{fmt, io, sync::Arc};

use rmcp::{
    RoleServer, ServiceExt,
    model::{ClientJsonRpcMessage, ServerJsonRpcMessage},
    service::ServerInitializeError,
    transport::{Transport, async_rw::AsyncRwTransport},
};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio_util::sync::CancellationToken;
use transom_core::{Channel, Grant, Peer};
use transom_os::Stdio;
use transom_protocol::Endpoint;

use crate::{ToolSet, handler::Handler};

/// The longest request, as in the line protocol.
const MAX_LINE_BYTES: usize = 4 << 20;

/// Serves an endpoint's methods as MCP tools. Clones stop together.
#[derive(Clone)]
pub struct Server {
    pub(crate) endpoint: Arc<dyn Endpoint>,
    pub(crate) tools: ToolSet,
    /// While the endpoint does not say which methods it has, those that this covers are listed.
    pub(crate) likely_ceiling: Grant,
    pub(crate) stop: CancellationToken,
}

impl Server {
    /// A server that lists `tools`, as far as the endpoint has their methods.
    pub fn new(endpoint: Arc<dyn Endpoint>, tools: ToolSet) -> Self {
        let likely_ceiling = Grant::PROTECTED_OPERATOR;
        Self { endpoint, tools, likely_ceiling, stop: CancellationToken::new() }
    }

    /// Serves standard input and output, whose holder comes in as [`Channel::Stdio`].
    pub async fn serve_stdio(&self) -> io::Result<()> {
        let Stdio { input, output } = Stdio::shared();
        self.serve(Peer::new(Channel::Stdio), input, output).await
    }

    /// Answers `peer` until its input ends or the server stops. Calls that are under way then have
    /// five seconds to finish.
    pub async fn serve(
        &self,
        peer: Peer,
        input: impl AsyncRead + Send + Unpin + 'static,
        output: impl AsyncWrite + Send + Unpin + 'static,
    ) -> io::Result<()> {
        let closing = self.stop.child_token();
        let lines = AsyncRwTransport::new(input, output).with_max_line_length(MAX_LINE_BYTES);
        let handler = Handler::new(self.clone(), Some(peer), closing.clone());
        match Box::pin(handler.serve(Closable { lines, closing })).await {
            Ok(running) => running.waiting().await.map(drop).map_err(io::Error::other),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(io::Error::other(error)),
        }
    }

    /// Takes no more requests.
    pub fn stop(&self) {
        self.stop.cancel();
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server").field("tools", &self.tools).finish_non_exhaustive()
    }
}

/// Ties the end of the input to a token, both ways. Cancelling rmcp itself would lose due replies.
struct Closable<T> {
    lines: T,
    closing: CancellationToken,
}

impl<T: Transport<RoleServer>> Transport<RoleServer> for Closable<T> {
    type Error = T::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = Result<(), T::Error>> + Send + 'static {
        self.lines.send(message)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        let message = self.closing.run_until_cancelled(self.lines.receive()).await.flatten();
        if message.is_none() {
            self.closing.cancel();
        }
        message
    }

    async fn close(&mut self) -> Result<(), T::Error> {
        self.lines.close().await
    }
}
