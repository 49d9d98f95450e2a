//! Why a request to the X server has failed.

use transom_core::Error;
use x11rb::errors::{ConnectionError, ReplyError, ReplyOrIdError};

pub(super) enum Failed {
    /// Most likely, a window has just closed.
    Refused,
    NoExtension,
    Disconnected,
}

impl From<ConnectionError> for Failed {
    fn from(error: ConnectionError) -> Self {
        match error {
            ConnectionError::UnsupportedExtension => Self::NoExtension,
            ConnectionError::IoError(_) => Self::Disconnected,
            _ => Self::Refused,
        }
    }
}

impl From<ReplyOrIdError> for Failed {
    fn from(error: ReplyOrIdError) -> Self {
        match error {
            ReplyOrIdError::ConnectionError(error) => error.into(),
            ReplyOrIdError::IdsExhausted | ReplyOrIdError::X11Error(_) => Self::Refused,
        }
    }
}

impl From<ReplyError> for Failed {
    fn from(error: ReplyError) -> Self {
        ReplyOrIdError::from(error).into()
    }
}

impl From<Failed> for Error {
    fn from(failed: Failed) -> Self {
        match failed {
            Failed::Refused => Self::not_actionable(
                "the X server refused: the window may have closed; take a snapshot",
            ),
            Failed::NoExtension => Self::unsupported(
                "the X server lacks XTEST or SHAPE; turn that extension on, or try another way",
            ),
            Failed::Disconnected => Self::unsupported(
                "the connection to the X server has ended; restart `transom attach`",
            ),
        }
    }
}
