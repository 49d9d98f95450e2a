//! An endpoint on MCP, over a pair of streams.

use std::{fmt, io, sync::Arc};

use rmcp::{ServiceExt, service::ServerInitializeError};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio_util::sync::CancellationToken;
use transom_core::{BoxFuture, Channel, Grant, Peer};
use transom_os::Stdio;
use transom_protocol::Endpoint;
use transom_wire::Limits;

use crate::{ToolSet, handler::Handler, streams::Streams};

/// Serves an endpoint's methods as MCP tools. Clones stop together.
#[derive(Clone)]
pub struct Server {
    pub(crate) endpoint: Arc<dyn Endpoint>,
    pub(crate) tools: ToolSet,
    /// While the endpoint does not say which methods it has, those that this covers are listed.
    pub(crate) likely_ceiling: Grant,
    pub(crate) max_line: usize,
    pub(crate) stop: CancellationToken,
}

impl Server {
    /// A server that lists `tools`, as far as the endpoint has their methods.
    pub fn new(endpoint: Arc<dyn Endpoint>, tools: ToolSet) -> Self {
        let (likely_ceiling, max_line) = (Grant::PROTECTED_OPERATOR, Limits::default().max_line);
        Self { endpoint, tools, likely_ceiling, max_line, stop: CancellationToken::new() }
    }

    /// Replaces [`Limits::max_line`], for messages on streams.
    #[must_use]
    pub fn with_max_line(self, max_line: usize) -> Self {
        Self { max_line, ..self }
    }

    /// Serves standard input and output, whose holder comes in as [`Channel::Stdio`].
    pub fn serve_stdio(&self) -> BoxFuture<'_, io::Result<()>> {
        // Boxed, or the calling crate would compile much of rmcp a second time.
        Box::pin(async {
            let Stdio { input, output } = Stdio::shared();
            self.serve(Peer::new(Channel::Stdio), input, output).await
        })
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
        let streams = Streams::new(input, output, self.max_line, closing.clone());
        let handler = Handler::new(self.clone(), Some(peer), closing);
        match Box::pin(handler.serve(streams)).await {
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
