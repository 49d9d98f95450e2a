//! MCP, on standard input and output and at `/mcp`.

use std::{io, sync::Arc};

use transom_wire::Service;

use crate::Options;

/// An MCP server that stops with the service, and whose calls end as the service's do.
pub(crate) struct Mcp {
    server: transom_mcp::Server,
    service: Service,
}

impl Mcp {
    pub(crate) fn new(service: &Service, options: &Options) -> Self {
        let server = transom_mcp::Server::new(Arc::new(service.clone()), options.tools)
            .with_max_line(options.limits.max_line);
        Self { server, service: service.clone() }
    }

    pub(crate) async fn serve_stdio(self) -> io::Result<()> {
        self.around(self.server.serve_stdio()).await
    }

    #[cfg(feature = "http")]
    pub(crate) async fn serve_http(self, port: transom_wire::HttpPort) {
        self.around(port.with_mcp(self.server.http_handler()).serve(self.service.clone())).await;
    }

    async fn around<T>(&self, transport: impl Future<Output = T>) -> T {
        let mut transport = std::pin::pin!(transport);
        tokio::select! {
            ended = &mut transport => return ended,
            () = self.service.stopped() => self.server.stop(),
        }
        transport.await
    }
}
