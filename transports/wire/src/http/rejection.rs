//! Responses in the shape of the line protocol's replies.

use http::{
    HeaderValue, Response, StatusCode,
    header::{ALLOW, CONNECTION, CONTENT_TYPE, WWW_AUTHENTICATE},
};
use http_body_util::{BodyExt, Full};
use transom_protocol::Fault;

use super::HttpResponse;
use crate::{message::fault_line, seats::Refusal};

/// A response that turns a request away, and closes its connection.
pub(super) struct Rejection {
    pub(super) status: StatusCode,
    pub(super) line: Vec<u8>,
}

impl Rejection {
    pub(super) fn new(status: StatusCode, fault: impl Into<Fault>) -> Self {
        Self { status, line: fault_line(fault) }
    }

    pub(super) fn of_greeting(fault: Fault) -> Self {
        if fault.is_unauthorized() {
            Self::new(StatusCode::UNAUTHORIZED, fault)
        } else if fault.kind() == Some("limit") {
            Self::new(StatusCode::TOO_MANY_REQUESTS, fault)
        } else {
            Self::new(StatusCode::SERVICE_UNAVAILABLE, fault)
        }
    }

    /// The whole response, for a connection on which no request has been read.
    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let head = format!(
            "HTTP/1.1 {}\r\ncontent-type: application/json\r\ncontent-length: {}\r\n\
             connection: close\r\n\r\n",
            self.status,
            self.line.len()
        );
        [head.as_bytes(), &self.line].concat()
    }
}

impl From<Refusal> for Rejection {
    fn from(refusal: Refusal) -> Self {
        let status = match refusal {
            Refusal::OtherUser => StatusCode::FORBIDDEN,
            Refusal::Full => StatusCode::SERVICE_UNAVAILABLE,
            Refusal::Late(_) => StatusCode::REQUEST_TIMEOUT,
        };
        Self::new(status, refusal)
    }
}

impl From<Rejection> for HttpResponse {
    fn from(Rejection { status, line }: Rejection) -> Self {
        let mut response = json(line);
        *response.status_mut() = status;
        let mut set =
            |name, value| response.headers_mut().insert(name, HeaderValue::from_static(value));
        set(CONNECTION, "close");
        match status {
            StatusCode::UNAUTHORIZED => set(WWW_AUTHENTICATE, "Bearer"),
            StatusCode::METHOD_NOT_ALLOWED => set(ALLOW, "POST"),
            _ => None,
        };
        response
    }
}

pub(super) fn json(line: Vec<u8>) -> HttpResponse {
    let mut response = Response::new(Full::from(line).boxed());
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
    response
}
