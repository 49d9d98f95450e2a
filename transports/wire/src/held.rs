//! Runtime files, which count only while their writer holds them.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use transom_os::files;

/// Our files are a line long.
const MAX_FILE_BYTES: u64 = 16 << 10;

/// A file that is removed on drop. Its lock tells others that its writer is still running: unlike a
/// process id, a lock ends with the process and is never handed to another.
#[derive(Debug)]
pub(crate) struct HeldFile {
    path: PathBuf,
    _locked: File,
}

/// An existing file of this user's, opened without following a symlink.
#[derive(Debug)]
pub(crate) struct FoundFile(File);

impl HeldFile {
    /// Puts the file in place whole, locked and owner-only. A symlink there is replaced.
    pub(crate) fn create(folder: &Path, name: &str, contents: &[u8]) -> io::Result<Self> {
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        draft.write_all(contents)?;
        files::hold(draft.as_file())?;
        let path = folder.join(name);
        Ok(Self { _locked: draft.persist(&path)?, path })
    }
}

impl Drop for HeldFile {
    fn drop(&mut self) {
        remove(&self.path);
    }
}

impl FoundFile {
    pub(crate) fn open(path: &Path) -> io::Result<Self> {
        files::open_ours(path).map(Self)
    }

    /// Whether the [`HeldFile`] that wrote it still exists.
    pub(crate) fn is_held(&self) -> bool {
        files::is_held(&self.0)
    }

    pub(crate) fn text(&self) -> io::Result<String> {
        io::read_to_string((&self.0).take(MAX_FILE_BYTES))
    }
}

/// Removes a file that may be gone already. One that stays is swept later.
pub(crate) fn remove(path: &Path) {
    if let Err(error) = fs::remove_file(path)
        && error.kind() != io::ErrorKind::NotFound
    {
        tracing::warn!(?path, %error, "cannot remove a runtime file");
    }
}
