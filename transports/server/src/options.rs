//! Which transports to start.

use std::{fmt, io};

use transom_core::BoxFuture;
use transom_wire::{Folders, Limits, Service};

pub(crate) type StdioTransport =
    Box<dyn FnOnce(Service) -> BoxFuture<'static, io::Result<()>> + Send>;

/// The transports to start, and their terms. At first there are none.
#[derive(Default)]
#[must_use]
pub struct Options {
    pub(crate) control_port: Option<u16>,
    pub(crate) unix_socket: bool,
    #[cfg(feature = "http")]
    pub(crate) http: Option<u16>,
    #[cfg(feature = "http")]
    pub(crate) mcp_handler: Option<std::sync::Arc<dyn transom_wire::McpHandler>>,
    pub(crate) stdio: Option<StdioTransport>,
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
        self.unix_socket = cfg!(unix);
        self
    }

    /// Opens loopback HTTP on this port, or any free one for 0.
    #[cfg(feature = "http")]
    pub fn http(mut self, port: u16) -> Self {
        self.http = Some(port);
        self
    }

    /// Gives `/mcp` to `handler`, if HTTP is opened.
    #[cfg(feature = "http")]
    pub fn mcp_handler(mut self, handler: impl transom_wire::McpHandler) -> Self {
        self.mcp_handler = Some(std::sync::Arc::new(handler));
        self
    }

    /// Speaks JSON lines on standard input and output.
    pub fn stdio(self) -> Self {
        self.stdio_with(|service| async move {
            service.serve_pipe(tokio::io::stdin(), tokio::io::stdout()).await
        })
    }

    /// Gives standard input and output to `transport`, which runs on the server's thread. Its future
    /// is to complete at the end of the input, or soon after [`Service::stopped`].
    pub fn stdio_with<F>(mut self, transport: impl FnOnce(Service) -> F + Send + 'static) -> Self
    where
        F: Future<Output = io::Result<()>> + Send + 'static,
    {
        self.stdio = Some(Box::new(|service| Box::pin(transport(service))));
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

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options")
            .field("control_port", &self.control_port)
            .field("unix_socket", &self.unix_socket)
            .field("stdio", &self.stdio.is_some())
            .finish_non_exhaustive()
    }
}
