//! Which transports to start.

use transom_wire::{Folders, Limits};

/// What is spoken on standard input and output.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Stdio {
    Lines,
    #[cfg(feature = "mcp")]
    Mcp,
}

/// The transports to start, and their terms. At first there are none.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    pub(crate) control_port: Option<u16>,
    pub(crate) unix_socket: bool,
    #[cfg(feature = "http")]
    pub(crate) http: Option<u16>,
    pub(crate) stdio: Option<Stdio>,
    #[cfg(feature = "mcp")]
    pub(crate) tools: transom_mcp::ToolSet,
    pub(crate) limits: Limits,
    pub(crate) folders: Option<Folders>,
    pub(crate) remove_files_on_signal: bool,
}

impl Options {
    /// No transport, the protocol's limits, and the user's folders.
    pub fn new() -> Self {
        Self::default()
    }

    /// Opens the keyed TCP port, or any free one for 0. Its key works on every socket.
    pub fn control_port(mut self, port: u16) -> Self {
        self.control_port = Some(port);
        self
    }

    /// Opens the owner-only Unix socket. Does nothing on a system that has none.
    pub fn unix_socket(mut self) -> Self {
        self.unix_socket = transom_os::unix_socket::EXIST;
        self
    }

    /// Opens loopback HTTP on this port, or any free one for 0. With the `mcp` feature it serves
    /// `/mcp` too.
    #[cfg(feature = "http")]
    pub fn http(mut self, port: u16) -> Self {
        self.http = Some(port);
        self
    }

    /// Speaks JSON lines on standard input and output.
    pub fn stdio(mut self) -> Self {
        self.stdio = Some(Stdio::Lines);
        self
    }

    /// Speaks MCP on standard input and output, in place of JSON lines.
    #[cfg(feature = "mcp")]
    pub fn mcp_stdio(mut self) -> Self {
        self.stdio = Some(Stdio::Mcp);
        self
    }

    /// The tools that MCP lists, on standard input and output and over HTTP.
    #[cfg(feature = "mcp")]
    pub fn tools(mut self, tools: transom_mcp::ToolSet) -> Self {
        self.tools = tools;
        self
    }

    /// Replaces the protocol's limits.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Writes the runtime files here, and not in [`Folders::of_user`].
    pub fn folders(mut self, folders: Folders) -> Self {
        self.folders = Some(folders);
        self
    }

    /// On SIGTERM or SIGINT, removes the runtime files and then lets the signal end the process.
    ///
    /// This lasts as long as the process, so it is not for an app that handles those signals
    /// itself. It does nothing off Unix. Files that are left are swept when an app next starts.
    pub fn remove_files_on_signal(mut self) -> Self {
        self.remove_files_on_signal = true;
        self
    }

    pub(crate) fn has_socket(&self) -> bool {
        #[cfg(feature = "http")]
        if self.http.is_some() {
            return true;
        }
        self.control_port.is_some() || self.unix_socket
    }
}
