//! Standard input and output, served by the runtime's own thread where that is safe.
//!
//! Tokio's handles work on anything, but hand each read and each write to another thread and back.

use std::fmt;

use tokio::io::{AsyncRead, AsyncWrite};

/// This process's standard streams. Make it within a tokio runtime that has I/O enabled.
pub struct Stdio {
    /// Standard input.
    pub input: Box<dyn AsyncRead + Send + Unpin>,
    /// Standard output.
    pub output: Box<dyn AsyncWrite + Send + Unpin>,
}

impl Stdio {
    /// For code that runs in someone else's app. The flags of the descriptors stay as they are.
    pub fn shared() -> Self {
        let stdio =
            Self { input: Box::new(tokio::io::stdin()), output: Box::new(tokio::io::stdout()) };
        #[cfg(target_os = "linux")]
        let stdio = stdio.with_own_pipes();
        stdio
    }

    /// For a program that has no other use for them. Sockets, which is what Node gives a child,
    /// are made non-blocking.
    pub fn exclusive() -> Self {
        let stdio = Self::shared();
        #[cfg(unix)]
        let stdio = stdio.with_sockets();
        stdio
    }

    /// A pipe that is opened again has flags of its own.
    #[cfg(target_os = "linux")]
    fn with_own_pipes(mut self) -> Self {
        use tokio::net::unix::pipe::OpenOptions;

        /// The most that Linux gives by default. A long reply then takes one write, not one for
        /// each 64 KiB with a wait in between.
        const PIPE_BYTES: usize = 1 << 20;

        // A named pipe that is opened after its writer has left never reports its end.
        let is_unnamed_pipe = |path: &&str| {
            std::fs::read_link(path).is_ok_and(|link| link.to_string_lossy().starts_with("pipe:"))
        };
        let [input, output] =
            ["/proc/self/fd/0", "/proc/self/fd/1"].map(|path| Some(path).filter(is_unnamed_pipe));
        if let Some(Ok(pipe)) = input.map(|path| OpenOptions::new().open_receiver(path)) {
            self.input = Box::new(pipe);
        }
        if let Some(Ok(pipe)) = output.map(|path| OpenOptions::new().open_sender(path)) {
            _ = rustix::pipe::fcntl_setpipe_size(&pipe, PIPE_BYTES);
            self.output = Box::new(pipe);
        }
        self
    }

    #[cfg(unix)]
    fn with_sockets(mut self) -> Self {
        use std::os::{
            fd::{AsFd, BorrowedFd},
            unix::net::UnixStream,
        };

        let as_socket = |descriptor: BorrowedFd<'_>| {
            let socket = UnixStream::from(descriptor.try_clone_to_owned()?);
            // This fails on whatever is not a Unix socket.
            socket.local_addr()?;
            socket.set_nonblocking(true)?;
            tokio::net::UnixStream::from_std(socket)
        };
        if let Ok(socket) = as_socket(std::io::stdin().as_fd()) {
            self.input = Box::new(socket);
        }
        if let Ok(socket) = as_socket(std::io::stdout().as_fd()) {
            self.output = Box::new(socket);
        }
        self
    }
}

impl fmt::Debug for Stdio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stdio").finish_non_exhaustive()
    }
}
