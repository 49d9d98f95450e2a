//! Loopback HTTP: `POST /rpc`, and a guarded way in for MCP at `/mcp`.

mod exchange;
mod guard;
mod rejection;

use std::{convert::Infallible, fmt, io, net::SocketAddr, pin::pin, sync::Arc};

use bytes::Bytes;
use http::{Request, Response};
use http_body_util::combinators::BoxBody;
use hyper::{server::conn::http1, service::service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::TcpStream;
use transom_core::{BoxFuture, Channel, Peer};

use self::{exchange::Exchange, rejection::Rejection};
use crate::{
    Service,
    listener::{self, Dialect, Farewell},
    port::Loopback,
    seats::{Refusal, Seat},
    service::GRACE,
};

/// Room for the longest token, beside the usual headers.
const MAX_HEAD_BYTES: usize = 32 << 10;

/// A response whose body may be a stream.
pub type HttpResponse = Response<BoxBody<Bytes, Infallible>>;

/// Answers at `/mcp`. Any `Fn(Request<Bytes>) -> impl Future<Output = HttpResponse>` is one.
pub trait McpHandler: Send + Sync + 'static {
    /// Answers a request that has passed every check, from a caller whom the endpoint greets.
    ///
    /// Its extensions hold the [`Peer`], and its `Authorization` header is gone. The future, or
    /// the response's body, is dropped if the client disconnects.
    fn handle(&self, request: Request<Bytes>) -> BoxFuture<'static, HttpResponse>;
}

impl<F, R> McpHandler for F
where
    F: Fn(Request<Bytes>) -> R + Send + Sync + 'static,
    R: Future<Output = HttpResponse> + Send + 'static,
{
    fn handle(&self, request: Request<Bytes>) -> BoxFuture<'static, HttpResponse> {
        Box::pin(self(request))
    }
}

/// A bound HTTP port. Only this user's processes get in, and no web page of another origin.
pub struct HttpPort {
    listener: Loopback,
    site: Site,
}

struct Site {
    port: u16,
    mcp: Option<Arc<dyn McpHandler>>,
}

impl HttpPort {
    /// Binds `port` on 127.0.0.1, or any free port for 0. Call it within a tokio runtime.
    pub fn bind(port: u16) -> io::Result<Self> {
        let listener = Loopback::bind(port)?;
        Ok(Self { site: Site { port: listener.address.port(), mcp: None }, listener })
    }

    /// Gives `/mcp` to `handler`. Without one, there is nothing at that path.
    #[must_use]
    pub fn with_mcp(mut self, handler: Arc<dyn McpHandler>) -> Self {
        self.site.mcp = Some(handler);
        self
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.listener.address
    }

    /// Its URL, with no path.
    pub fn url(&self) -> String {
        format!("http://{}", self.address())
    }

    /// Answers requests until the service stops.
    pub async fn serve(self, service: Service) {
        listener::serve(self.listener, Channel::Http, self.site, service).await;
    }
}

impl fmt::Debug for HttpPort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HttpPort").field("address", &self.address()).finish_non_exhaustive()
    }
}

impl Dialect<TcpStream> for Site {
    async fn converse(
        &self,
        stream: &mut TcpStream,
        peer: Peer,
        seat: Seat,
        service: &Service,
    ) -> Farewell {
        let exchange = Exchange { site: self, peer: &peer, seat: &seat, service };
        let respond = service_fn(|request| async {
            Ok::<_, Infallible>(exchange.respond(request).await.unwrap_or_else(Into::into))
        });
        let mut connection = pin!(
            http1::Builder::new()
                .timer(TokioTimer::new())
                .header_read_timeout(service.limits.first_request)
                .max_header_size(MAX_HEAD_BYTES)
                .serve_connection(TokioIo::new(stream), respond)
        );
        tokio::select! {
            biased;
            // A client that has had a response would take another for that of its next request.
            refusal = seat.lost() => (!seat.is_authorised()).then(|| self.refuse(refusal)),
            // Nothing is left to say, but the body of a rejected request may be left to drain.
            _ = &mut connection => Some(Vec::new()),
            () = service.stopped() => {
                connection.as_mut().graceful_shutdown();
                // Long enough for a call's grace and its reply. An event stream would never end.
                _ = tokio::time::timeout(GRACE * 3, connection).await;
                None
            }
        }
    }

    fn refuse(&self, refusal: Refusal) -> Vec<u8> {
        Rejection::from(refusal).to_bytes()
    }
}
