//! Files and folders that only this user can reach.
//!
//! On Windows that follows from the access rules of the user's profile, which they inherit.

use std::{
    fs::{self, DirBuilder, File, Metadata, TryLockError},
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

#[cfg(unix)]
pub(crate) const FILE_MODE: u32 = 0o600;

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

/// Creates the folder and its parents as needed, then checks it.
pub(crate) fn create_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    let created = builder.recursive(true).create(path);
    // The check says more about a symlink or a file that is in the way.
    check_folder(path).or_else(|problem| match problem.kind() {
        io::ErrorKind::NotFound => created,
        _ => Err(problem),
    })
}

pub(crate) fn check_folder(path: &Path) -> io::Result<()> {
    let metadata = fs::symlink_metadata(path)?;
    if !metadata.is_dir() {
        return Err(unsafe_to_use("it is a symlink or a file; name a real folder"));
    }
    check_owner(&metadata)?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        // Many systems give each user a group of their own, and let it write.
        let others = if metadata.gid() == metadata.uid() { 0o002 } else { 0o022 };
        if metadata.mode() & others != 0 {
            return Err(unsafe_to_use("other users can write to it; use a folder with mode 700"));
        }
    }
    Ok(())
}

impl HeldFile {
    /// Puts the file in place whole, locked and owner-only. A symlink there is replaced.
    pub(crate) fn create(folder: &Path, name: &str, contents: &[u8]) -> io::Result<Self> {
        let mut draft = tempfile::NamedTempFile::new_in(folder)?;
        draft.write_all(contents)?;
        // An exclusive lock on Windows would keep readers out.
        let file = draft.as_file();
        if cfg!(windows) { file.try_lock_shared() } else { file.try_lock() }?;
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
        let not_plain = || unsafe_to_use("it is not a plain file; remove it");
        if !fs::symlink_metadata(path)?.is_file() {
            return Err(not_plain());
        }
        let mut options = File::options();
        // It may have been swapped since, also for a pipe that nobody writes to.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::custom_flags(
            &mut options,
            (rustix::fs::OFlags::NOFOLLOW | rustix::fs::OFlags::NONBLOCK).bits().cast_signed(),
        );
        let file = options.read(true).open(path)?;
        check_owner(&file.metadata()?)?;
        Ok(Self(file))
    }

    /// Whether the [`HeldFile`] that wrote it still exists.
    pub(crate) fn is_held(&self) -> bool {
        // Shared where possible, so that two readers do not take each other for the writer.
        let attempt = if cfg!(windows) { self.0.try_lock() } else { self.0.try_lock_shared() };
        // A lock that stayed would pass for the writer's.
        matches!(attempt.map(|()| self.0.unlock()), Err(TryLockError::WouldBlock))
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

#[cfg(unix)]
fn check_owner(metadata: &Metadata) -> io::Result<()> {
    crate::owner::is_this_user(std::os::unix::fs::MetadataExt::uid(metadata))
        .then_some(())
        .ok_or_else(|| unsafe_to_use("it belongs to another user; use a folder of your own"))
}

#[cfg(not(unix))]
#[expect(clippy::unnecessary_wraps, reason = "it can fail on Unix")]
fn check_owner(_: &Metadata) -> io::Result<()> {
    Ok(())
}

fn unsafe_to_use(why: &'static str) -> io::Error {
    io::Error::new(io::ErrorKind::PermissionDenied, why)
}
