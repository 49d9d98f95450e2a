//! `/mcp`, behind the checks of loopback HTTP.

mod sessions;

use std::sync::Arc;

use bytes::Bytes;
use http::{Method, Request, Response, StatusCode, request::Parts};
use http_body_util::{BodyExt, Full};
use rmcp::{
    model::Extensions,
    transport::{
        StreamableHttpServerConfig, StreamableHttpService, common::http_header::HEADER_SESSION_ID,
    },
};
use tokio_util::sync::{CancellationToken, DropGuard};
use transom_core::{BoxFuture, Peer};
use transom_wire::{HttpResponse, McpHandler};

use self::sessions::Sessions;
use crate::{Server, handler::Handler};

impl Server {
    /// What answers at `/mcp` on an [`HttpPort`](transom_wire::HttpPort). The port checks each
    /// request's origin, size and credential, and says who is calling.
    pub fn http_handler(&self) -> Arc<dyn McpHandler> {
        let dropped = CancellationToken::new();
        let config = StreamableHttpServerConfig::default()
            .with_cancellation_token(dropped.clone())
            .with_json_response(true)
            .with_sse_retry(None)
            .with_max_request_body_bytes(usize::MAX);
        let (server, sessions) = (self.clone(), Arc::new(Sessions::new()));
        let handler = move || Ok(Handler::new(server.clone(), None, server.stop.clone()));
        let service = StreamableHttpService::new(handler, sessions.clone(), config);
        Arc::new(Http { service, sessions, _ends_sessions: dropped.drop_guard() })
    }
}

/// The peer of the HTTP request that brought a message.
pub(crate) fn peer_in(extensions: &Extensions) -> Option<&Peer> {
    extensions.get::<Parts>()?.extensions.get()
}

struct Http {
    service: StreamableHttpService<Handler, Sessions>,
    sessions: Arc<Sessions>,
    _ends_sessions: DropGuard,
}

impl McpHandler for Http {
    fn handle(&self, request: Request<Bytes>) -> BoxFuture<'static, HttpResponse> {
        let peer = request.extensions().get::<Peer>();
        let is_own = |id: &http::HeaderValue| {
            id.to_str().ok().zip(peer).is_some_and(|(id, peer)| self.sessions.claim(id, peer))
        };
        if !request.headers().get_all(HEADER_SESSION_ID).iter().all(is_own) {
            return Box::pin(std::future::ready(no_such_session()));
        }
        let (service, is_delete) = (self.service.clone(), request.method() == Method::DELETE);
        Box::pin(async move {
            let mut response = service.handle(request.map(Full::new)).await;
            // The official Python client reports rmcp's 202 as a failure.
            if is_delete && response.status() == StatusCode::ACCEPTED {
                *response.status_mut() = StatusCode::NO_CONTENT;
            }
            response
        })
    }
}

/// Another caller's session gets the same answer as one that has ended.
fn no_such_session() -> HttpResponse {
    let body = Full::from("not_found: this credential has no such session; initialize again");
    let mut response = Response::new(body.boxed());
    *response.status_mut() = StatusCode::NOT_FOUND;
    response
}
