//! One HTTP request, from its head to its response.

use std::{
    pin::Pin,
    task::{Context, Poll},
};

use bytes::Bytes;
use http::{HeaderMap, Method, Request, StatusCode, header::AUTHORIZATION};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::body::{Body, Frame, Incoming, SizeHint};
use transom_core::{Error, Peer};
use transom_protocol::{Call, Fault, Object};

use super::{
    HttpResponse, McpHandler, Site, guard,
    rejection::{Rejection, json},
};
use crate::{
    Service,
    lines::too_long,
    message::{AUTH, Message, reply_line},
    seats::{Busy, Refusal, Seat},
};

/// What the requests of one connection share.
pub(super) struct Exchange<'a> {
    pub(super) site: &'a Site,
    pub(super) peer: &'a Peer,
    pub(super) seat: &'a Seat,
    pub(super) service: &'a Service,
}

impl Exchange<'_> {
    pub(super) async fn respond(
        &self,
        request: Request<Incoming>,
    ) -> Result<HttpResponse, Rejection> {
        guard::check_site(&request, self.site.port)?;
        match (request.uri().path(), &self.site.mcp) {
            ("/rpc", _) if request.method() == Method::POST => self.rpc(request).await,
            ("/rpc", _) => Err(Rejection::new(
                StatusCode::METHOD_NOT_ALLOWED,
                Error::unsupported("/rpc takes only POST"),
            )),
            ("/mcp", Some(handler)) => self.mcp(request, &**handler).await,
            _ => Err(Rejection::new(
                StatusCode::NOT_FOUND,
                Error::unsupported("this app serves nothing at this path; POST a request to /rpc"),
            )),
        }
    }

    async fn rpc(&self, request: Request<Incoming>) -> Result<HttpResponse, Rejection> {
        let (head, body) = request.into_parts();
        guard::check_content_type(&head.headers)?;
        let mut peer = self.identify(&head.headers)?;
        let body = self.collect(body).await?;
        let message = Message::parse(&body)
            .map_err(|fault| Rejection::new(StatusCode::BAD_REQUEST, fault))?;

        let _busy = self.seat.occupy()?;
        // A proxy or pool may share the connection, so `auth` is not remembered on it.
        let reply = self.service.answer(&message, &mut peer, Some(self.seat)).await;
        let line = reply_line(message.id, &reply);
        if reply.as_ref().is_err_and(Fault::is_unauthorized) {
            return Err(Rejection { status: StatusCode::UNAUTHORIZED, line });
        }
        Ok(json(line))
    }

    async fn mcp(
        &self,
        request: Request<Incoming>,
        handler: &dyn McpHandler,
    ) -> Result<HttpResponse, Rejection> {
        let (mut head, body) = request.into_parts();
        if head.method == Method::POST || !body.is_end_stream() {
            guard::check_content_type(&head.headers)?;
        }
        let peer = self.identify(&head.headers)?;
        let body = self.collect(body).await?;

        let busy = self.seat.occupy()?;
        let greeting = self.service.call(Call::new(peer.clone(), AUTH, Object::new())).await;
        self.seat.note_reply(AUTH, &greeting);
        greeting.map_err(Rejection::of_greeting)?;

        head.headers.remove(AUTHORIZATION);
        head.extensions.insert(peer);
        let response = handler.handle(Request::from_parts(head, body)).await;
        Ok(response.map(|body| Seated { body, _busy: busy }.boxed()))
    }

    fn identify(&self, headers: &HeaderMap) -> Result<Peer, Rejection> {
        let peer = guard::with_bearer(self.peer.clone(), headers, self.service.key.as_ref())
            .map_err(|error| Rejection::new(StatusCode::UNAUTHORIZED, error))?;
        self.seat.note_peer(&peer);
        Ok(peer)
    }

    async fn collect(&self, body: Incoming) -> Result<Bytes, Rejection> {
        let (max_bytes, deadline) =
            (self.service.limits.max_line, self.service.limits.first_request);
        let too_large = || Rejection::new(StatusCode::PAYLOAD_TOO_LARGE, too_long(max_bytes));
        if body.size_hint().lower() > max_bytes as u64 {
            return Err(too_large());
        }
        // Into one buffer: kept apart, one-byte chunks would take many times their size.
        let gather = async {
            let (mut body, mut bytes) = (Limited::new(body, max_bytes), Vec::new());
            while let Some(frame) = body.frame().await {
                let frame = frame.map_err(|error| match error.downcast::<LengthLimitError>() {
                    Ok(_) => too_large(),
                    Err(error) => Rejection::new(
                        StatusCode::BAD_REQUEST,
                        Error::bad_params(format!("the body is broken ({error}); send it again")),
                    ),
                })?;
                bytes.extend_from_slice(&frame.into_data().unwrap_or_default());
            }
            Ok(bytes.into())
        };
        tokio::time::timeout(deadline, gather).await.map_err(|_| Refusal::Late(deadline))?
    }
}

/// A body that keeps its connection's seat for as long as it streams.
struct Seated<B> {
    body: B,
    _busy: Busy,
}

impl<B: Body + Unpin> Body for Seated<B> {
    type Data = B::Data;
    type Error = B::Error;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<B::Data>, B::Error>>> {
        Pin::new(&mut self.body).poll_frame(cx)
    }

    fn is_end_stream(&self) -> bool {
        self.body.is_end_stream()
    }

    fn size_hint(&self) -> SizeHint {
        self.body.size_hint()
    }
}
