//! Why a server did not start.

use std::{io, path::PathBuf};

use transom_wire::{FileError, InvalidAppId};

/// Why a server did not start. Nothing of it is left bound or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum StartError {
    /// The system gave us no thread, or no signal handler.
    #[error("cannot start Transom's thread: {0}")]
    Thread(io::Error),

    /// The app's id cannot be part of a file name.
    #[error(transparent)]
    AppId(#[from] InvalidAppId),

    /// The runtime folder, or a file in it, cannot be used.
    #[error(transparent)]
    Files(#[from] FileError),

    /// A TCP port cannot be bound.
    #[error("cannot listen on 127.0.0.1:{port}: {cause}; choose another port, or 0 for a free one")]
    Port {
        /// The port that was asked for.
        port: u16,
        /// What the system said.
        cause: io::Error,
    },

    /// The Unix socket cannot be bound.
    #[error(
        "cannot listen on {}: {cause}; set TRANSOM_DIR to a private folder with a short path",
        path.display()
    )]
    Socket {
        /// The socket's path.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
}
