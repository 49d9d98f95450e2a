//! A launched app's output. A pipe would block it once full, and kill it once closed.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
};

use tempfile::NamedTempFile;

/// How much of the log a failure shows.
const TAIL_BYTES: u64 = 8 << 10;

/// An owner-only file in the temporary folder.
pub(super) struct Log(NamedTempFile);

impl Log {
    pub(super) fn create() -> io::Result<Self> {
        tempfile::Builder::new().prefix("transom-").suffix(".log").append(true).tempfile().map(Self)
    }

    pub(super) fn writer(&self) -> io::Result<File> {
        self.0.as_file().try_clone()
    }

    /// The end of what has been written.
    pub(super) fn tail(&self) -> String {
        let mut bytes = Vec::new();
        let read = self.0.reopen().and_then(|mut file| {
            file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(TAIL_BYTES)))?;
            file.take(TAIL_BYTES).read_to_end(&mut bytes)
        });
        match read {
            Ok(_) => String::from_utf8_lossy(&bytes).into_owned(),
            Err(cause) => format!("(its output cannot be read: {cause})"),
        }
    }

    /// Leaves the file in place, and gives its path.
    pub(super) fn keep(mut self) -> String {
        self.0.disable_cleanup(true);
        self.0.path().to_string_lossy().into_owned()
    }
}
