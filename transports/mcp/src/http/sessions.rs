//! The sessions of older revisions: whose each one is, and how many there may be.

use std::{cmp::Reverse, time::Duration};

use futures_core::Stream;
use parking_lot::Mutex;
use rmcp::{
    model::{ClientJsonRpcMessage, GetExtensions, JsonRpcMessage, ServerJsonRpcMessage},
    transport::streamable_http_server::session::{
        ServerSseMessage, SessionId, SessionManager, local::LocalSessionManager,
    },
};
use transom_core::{Caller, Peer};

const MAX_SESSIONS: usize = 64;

/// Clients pause for long, and few of them recover from a lost session unaided.
const MAX_IDLE: Duration = Duration::from_hours(1);

pub(super) struct Sessions {
    local: LocalSessionManager,
    /// The one that was used longest ago comes first.
    open: Mutex<Vec<Session>>,
}

struct Session {
    id: SessionId,
    owner: Caller,
    pid: Option<u32>,
}

impl Sessions {
    pub(super) fn new() -> Self {
        let mut local = LocalSessionManager::default();
        local.session_config.keep_alive = Some(MAX_IDLE);
        local.session_config.sse_retry = None;
        Self { local, open: Mutex::default() }
    }

    /// Whether `peer` has the credential that opened the session. That counts as a use.
    pub(super) fn claim(&self, id: &str, peer: &Peer) -> bool {
        let (mut open, caller) = (self.open.lock(), peer.caller());
        let found = open.iter().position(|it| *it.id == *id && it.owner == caller);
        let session = found.map(|index| open.remove(index));
        open.extend(session);
        found.is_some()
    }

    /// Gives the session that has to make room: the stalest of the process that holds the most.
    /// A refusal would let a stranger lock everybody out, and tokens cost nothing to make.
    fn register(&self, id: SessionId, peer: &Peer) -> Option<SessionId> {
        let mut open = self.open.lock();
        let pid = peer.process.as_ref().map(|process| process.pid);
        open.push(Session { id, owner: peer.caller(), pid });
        if open.len() <= MAX_SESSIONS {
            return None;
        }
        let held = |session: &Session| open.iter().filter(|it| it.pid == session.pid).count();
        let (index, _) = open.iter().enumerate().min_by_key(|(_, it)| Reverse(held(it)))?;
        Some(open.remove(index).id)
    }
}

impl SessionManager for Sessions {
    type Error = <LocalSessionManager as SessionManager>::Error;
    type Transport = <LocalSessionManager as SessionManager>::Transport;

    async fn initialize_session(
        &self,
        id: &SessionId,
        message: ClientJsonRpcMessage,
    ) -> Result<ServerJsonRpcMessage, Self::Error> {
        if let JsonRpcMessage::Request(opening) = &message
            && let Some(peer) = super::peer_in(opening.request.extensions())
            && let Some(evicted) = self.register(id.clone(), peer)
        {
            self.local.close_session(&evicted).await?;
        }
        self.local.initialize_session(id, message).await
    }

    async fn close_session(&self, id: &SessionId) -> Result<(), Self::Error> {
        self.open.lock().retain(|session| session.id != *id);
        self.local.close_session(id).await
    }

    async fn create_session(&self) -> Result<(SessionId, Self::Transport), Self::Error> {
        self.local.create_session().await
    }

    async fn has_session(&self, id: &SessionId) -> Result<bool, Self::Error> {
        self.local.has_session(id).await
    }

    fn is_session_gone(&self, error: &Self::Error) -> bool {
        self.local.is_session_gone(error)
    }

    async fn accept_message(
        &self,
        id: &SessionId,
        message: ClientJsonRpcMessage,
    ) -> Result<(), Self::Error> {
        self.local.accept_message(id, message).await
    }

    async fn create_stream(
        &self,
        id: &SessionId,
        message: ClientJsonRpcMessage,
    ) -> Result<impl Stream<Item = ServerSseMessage> + Send + Sync + 'static, Self::Error> {
        self.local.create_stream(id, message).await
    }

    async fn create_standalone_stream(
        &self,
        id: &SessionId,
    ) -> Result<impl Stream<Item = ServerSseMessage> + Send + Sync + 'static, Self::Error> {
        self.local.create_standalone_stream(id).await
    }

    async fn resume(
        &self,
        id: &SessionId,
        after: String,
    ) -> Result<impl Stream<Item = ServerSseMessage> + Send + Sync + 'static, Self::Error> {
        self.local.resume(id, after).await
    }
}
