//! The other end of the line protocol.

mod address;
mod connection;

use std::fmt;

use parking_lot::Mutex;
use serde::Serialize;
use tokio::{
    io::{AsyncRead, AsyncWrite},
    sync::Semaphore,
};
use transom_core::{BoxFuture, Outcome};
use transom_protocol::{Call, Endpoint, Object, Reply};

pub use self::address::Address;
use self::connection::Connection;
use crate::{
    ControlKey,
    message::{app_gone, line_of},
};

/// The most connections to keep open while there is nothing to send.
const MAX_IDLE: usize = 4;

/// Calls an app. It connects when it must, and gives each call under way a connection of its own,
/// so that a long wait holds up nothing else. Use it within one tokio runtime.
///
/// No call is sent twice. One that gets no answer fails as `app_gone`, with the outcome `not_run`
/// if it was never sent and `unknown` otherwise. There is no timeout here: dropping a call closes
/// its connection, and the app cancels it.
pub struct Client {
    /// `None` on pipes, which cannot be opened again.
    address: Option<Address>,
    idle: Mutex<Vec<Connection>>,
    turns: Semaphore,
    key: Option<ControlKey>,
    token: Option<String>,
    name: Option<String>,
}

impl Client {
    /// A client with no credential. It sends nothing to a socket that another user holds.
    pub fn new(address: Address) -> Self {
        let turns = address.share_of_connections();
        Self::with_pool(Some(address), Vec::new(), turns)
    }

    /// A client on the standard output and input of a child process.
    ///
    /// Its calls take turns. Dropping one that is under way closes the pipes for good.
    pub fn over_pipes(
        from_app: impl AsyncRead + Send + Unpin + 'static,
        to_app: impl AsyncWrite + Send + Unpin + 'static,
    ) -> Self {
        Self::with_pool(None, vec![Connection::new(tokio::io::join(from_app, to_app))], 1)
    }

    /// Sends the app's control key with each call.
    #[must_use]
    pub fn with_key(self, key: ControlKey) -> Self {
        Self { key: Some(key), ..self }
    }

    /// Sends a JWT or a pairing token with each call.
    #[must_use]
    pub fn with_token(self, token: impl Into<String>) -> Self {
        Self { token: Some(token.into()), ..self }
    }

    /// The name to give for calls whose peer has none.
    #[must_use]
    pub fn with_name(self, name: impl Into<String>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    fn with_pool(address: Option<Address>, idle: Vec<Connection>, turns: usize) -> Self {
        let (idle, turns) = (Mutex::new(idle), Semaphore::new(turns));
        Self { address, idle, turns, key: None, token: None, name: None }
    }

    async fn send(&self, call: Call) -> Reply {
        let _turn = self.turns.acquire().await;
        let mut connection = match (self.take_idle(), &self.address) {
            (Some(connection), _) => connection,
            (None, Some(address)) => address.connect().await?,
            (None, None) => return Err(app_gone(Outcome::NotRun)),
        };
        let answer = connection.exchange(&self.request_line(&call)).await?;
        if !answer.closes_socket || self.address.is_none() {
            let mut idle = self.idle.lock();
            // With no turn left, a call may be waiting for this very connection.
            if idle.len() < MAX_IDLE || self.turns.available_permits() == 0 {
                idle.push(connection);
            }
        }
        answer.reply
    }

    /// Checks first: once a call is written to a dead connection, nobody can say if it ran.
    fn take_idle(&self) -> Option<Connection> {
        let mut idle = self.idle.lock();
        std::iter::from_fn(|| idle.pop()).find(Connection::is_open)
    }

    fn request_line(&self, call: &Call) -> Vec<u8> {
        #[derive(Serialize)]
        struct Envelope<'a> {
            /// Comes back in an answer, and not in a refusal of the whole connection.
            id: u8,
            #[serde(skip_serializing_if = "Option::is_none")]
            key: Option<&'a str>,
            #[serde(skip_serializing_if = "Option::is_none")]
            token: Option<&'a str>,
            #[serde(skip_serializing_if = "Option::is_none")]
            client: Option<&'a str>,
            method: &'a str,
            params: &'a Object,
        }

        let envelope = Envelope {
            id: 1,
            key: self.key.as_ref().map(ControlKey::as_str),
            token: self.token.as_deref(),
            client: call.request.peer.client.as_deref().or(self.name.as_deref()),
            method: &call.request.method,
            params: &call.params,
        };
        line_of(&envelope, 0)
    }
}

impl Endpoint for Client {
    fn call(&self, call: Call) -> BoxFuture<'_, Reply> {
        Box::pin(self.send(call))
    }
}

/// Leaves the credentials out.
impl fmt::Debug for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Client").field("address", &self.address).finish_non_exhaustive()
    }
}
