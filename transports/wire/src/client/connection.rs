//! One request and its reply, on one connection.

use serde::Deserialize;
use serde_json::{Value, value::RawValue};
use tokio::io::{AsyncRead, AsyncWrite, Join};
use transom_core::Outcome;
use transom_os::{Socket, unix_socket};
use transom_protocol::{Fault, Reply};

use crate::{
    lines::{Line, Lines},
    message::{app_gone, even_null, fault},
};

/// Room for the largest screenshot, and a bound on what a broken app can make us hold.
const MAX_REPLY_BYTES: usize = 256 << 20;

pub(super) struct Connection(Lines<Box<dyn Stream>>);

pub(super) struct Answer {
    pub(super) reply: Reply,
    /// An app closes a socket after such a reply.
    pub(super) closes_socket: bool,
}

pub(super) trait Stream: AsyncRead + AsyncWrite + Send + Unpin + 'static {
    /// Whether the app has neither closed it nor sent anything unasked.
    fn is_quiet(&self) -> bool;
}

impl Connection {
    pub(super) fn new(stream: impl Stream) -> Self {
        Self(Lines::new(Box::new(stream), MAX_REPLY_BYTES))
    }

    pub(super) fn is_open(&self) -> bool {
        self.0.stream().is_quiet()
    }

    /// After an error the connection is of no more use.
    pub(super) async fn exchange(&mut self, request: &[u8]) -> Result<Answer, Fault> {
        // A write that fails has not delivered the end of the line.
        self.0.send(request).await.map_err(|_| app_gone(Outcome::NotRun))?;
        match self.0.next().await {
            Ok(Some(Line::Whole(line))) => parse(&line).ok_or_else(unreadable),
            Ok(Some(Line::TooLong)) => Err(unreadable()),
            Ok(None) | Err(_) => Err(app_gone(Outcome::Unknown)),
        }
    }
}

impl Stream for tokio::net::TcpStream {
    fn is_quiet(&self) -> bool {
        Socket::is_quiet(self)
    }
}

impl Stream for unix_socket::Stream {
    fn is_quiet(&self) -> bool {
        Socket::is_quiet(self)
    }
}

impl<R, W> Stream for Join<R, W>
where
    R: AsyncRead + Send + Unpin + 'static,
    W: AsyncWrite + Send + Unpin + 'static,
{
    /// A write to a closed pipe fails at once, so there is no need to look.
    fn is_quiet(&self) -> bool {
        true
    }
}

fn parse(line: &[u8]) -> Option<Answer> {
    #[derive(Deserialize)]
    struct Envelope {
        id: Option<u8>,
        ok: bool,
        #[serde(default, deserialize_with = "even_null")]
        result: Option<Box<RawValue>>,
        error: Option<String>,
        detail: Option<Value>,
    }

    let Envelope { id, ok, result, error, detail } = serde_json::from_slice(line).ok()?;
    let reply = if ok { Ok(result?) } else { Err(Fault { message: error?, detail }) };
    let closes_socket = id.is_none() || reply.as_ref().is_err_and(Fault::is_unauthorized);
    Some(Answer { reply, closes_socket })
}

fn unreadable() -> Fault {
    let cause = "what came back is not a whole reply; \
                 check that the app still runs there, and take a new snapshot";
    fault("app_gone", cause, Outcome::Unknown)
}
