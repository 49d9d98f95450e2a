//! Who is calling, as far as a transport can tell.

use std::{fmt, sync::Arc};

/// The way a request came in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Channel {
    /// From the app's own process.
    InApp,
    /// Over standard input, from the process that started the app.
    Stdio,
    /// Over the control port.
    ControlPort,
    /// Over the Unix socket.
    UnixSocket,
    /// Over loopback HTTP.
    Http,
}

/// The other end of a connection.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Peer {
    /// How it is connected.
    pub channel: Channel,
    /// What it calls itself. This is a label that anyone can claim, never an identity.
    pub client: Option<String>,
    /// It has shown the app's control key.
    pub has_key: bool,
    /// The token that it sent. Nothing has verified it: that is up to the policy.
    pub token: Option<String>,
    /// Its process, as the operating system reports it. It belongs to the app's own user.
    pub process: Option<Arc<Process>>,
}

/// A running program.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Process {
    /// Its process id.
    pub pid: u32,
    /// When it started, in the system's own units. This tells it from a later owner of its id.
    pub started: u64,
    /// The path of its executable.
    pub program: String,
    /// The path of its parent's executable.
    pub parent_program: Option<String>,
}

/// The credential that makes two requests come from the same caller, whatever their connections.
#[derive(Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Caller {
    /// Whoever holds this token.
    Token(String),
    /// Whoever holds the control key.
    Key,
    /// One process.
    Process {
        /// Its [`Process::pid`].
        pid: u32,
        /// Its [`Process::started`].
        started: u64,
    },
    /// Whoever comes in this way with no credential.
    Channel(Channel),
    /// A caller while it [views the app as another grant](crate::Access::viewing_as).
    Onlooker(Box<Self>),
}

impl Peer {
    /// A peer with no name and no credential.
    pub fn new(channel: Channel) -> Self {
        Self { channel, client: None, has_key: false, token: None, process: None }
    }

    /// The most specific of its credentials.
    pub fn caller(&self) -> Caller {
        match (&self.token, self.has_key, &self.process) {
            (Some(token), ..) => Caller::Token(token.clone()),
            (None, true, _) => Caller::Key,
            (None, false, Some(process)) => {
                Caller::Process { pid: process.pid, started: process.started }
            }
            (None, false, None) => Caller::Channel(self.channel),
        }
    }
}

impl fmt::Debug for Peer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Peer")
            .field("channel", &self.channel)
            .field("client", &self.client)
            .field("caller", &self.caller())
            .finish_non_exhaustive()
    }
}

/// Leaves a token out.
impl fmt::Debug for Caller {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Token(_) => f.write_str("Token(…)"),
            Self::Key => f.write_str("Key"),
            Self::Process { pid, .. } => write!(f, "Process({pid})"),
            Self::Channel(channel) => write!(f, "{channel:?}"),
            Self::Onlooker(caller) => write!(f, "Onlooker({caller:?})"),
        }
    }
}
