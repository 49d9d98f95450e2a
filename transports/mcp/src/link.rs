//! The endpoint, as one client reaches it.

use std::{sync::Arc, time::Duration};

use transom_core::Peer;
use transom_protocol::{Call, CommandInfo, Endpoint, Fault, Object, Reply, VersionInfo, result_of};

/// Clients give up on a server with a slow handshake, and a bridged app may be stopped in a debugger.
const GREETING_TIMEOUT: Duration = Duration::from_secs(3);

const VERSION: &str = "app.version";
pub(crate) const COMMANDS: &str = "engine.commands";

#[derive(Clone)]
pub(crate) struct Link {
    pub(crate) endpoint: Arc<dyn Endpoint>,
    pub(crate) peer: Peer,
}

impl Link {
    pub(crate) async fn call(&self, method: &str, params: Object) -> Reply {
        self.endpoint.call(Call::new(self.peer.clone(), method, params)).await
    }

    /// `None` if the app is not there, or does not greet this client.
    pub(crate) async fn version(&self) -> Option<VersionInfo> {
        let greeting = tokio::time::timeout(GREETING_TIMEOUT, self.call(VERSION, Object::new()));
        result_of(greeting.await.ok()?).ok()
    }

    pub(crate) async fn commands(&self) -> Result<Vec<CommandInfo>, Fault> {
        result_of(self.call(COMMANDS, Object::new()).await)
    }
}

/// The members of what `json!({…})` made.
pub(crate) fn object(value: serde_json::Value) -> Object {
    if let serde_json::Value::Object(members) = value { members } else { Object::new() }
}
