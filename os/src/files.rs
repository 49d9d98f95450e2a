//! Files and folders that only this user can reach.

#[cfg_attr(unix, path = "files/unix.rs")]
#[cfg_attr(windows, path = "files/windows.rs")]
mod system;

use std::{
    fs::{self, File, Metadata, TryLockError},
    io,
    path::Path,
};

#[cfg(all(unix, feature = "streams"))]
pub(crate) use self::system::is_this_user;
pub use self::system::{
    folder_builder, folder_permissions, open_options, others_may_open, sync_folder,
};
use self::system::{is_ours, others_may_write};

/// Opens a plain file of this user's, to read. It follows no symlink.
pub fn open_ours(path: &Path) -> io::Result<File> {
    if !fs::symlink_metadata(path)?.is_file() {
        return Err(unsafe_to_use("it is not a plain file"));
    }
    // It may have been swapped since, also for a pipe that nobody writes to.
    let file = system::open_in_place(path)?;
    check_owner(&file.metadata()?)?;
    Ok(file)
}

/// Creates the folder and its parents as needed, then checks it.
pub fn create_folder(path: &Path) -> io::Result<()> {
    let created = folder_builder().recursive(true).create(path);
    // The check says more about a symlink or a file that is in the way.
    check_folder(path).or_else(|problem| match problem.kind() {
        io::ErrorKind::NotFound => created,
        _ => Err(problem),
    })
}

/// Checks that it is a real folder of this user's, to which no other user can write.
pub fn check_folder(path: &Path) -> io::Result<()> {
    let metadata = fs::symlink_metadata(path)?;
    if !metadata.is_dir() {
        return Err(unsafe_to_use("it is a symlink or a file; name a real folder"));
    }
    check_owner(&metadata)?;
    if others_may_write(&metadata) {
        return Err(unsafe_to_use("other users can write to it; use a folder with mode 700"));
    }
    Ok(())
}

/// Locks the file until it is closed, and lets others read it.
pub fn hold(file: &File) -> io::Result<()> {
    // An exclusive lock on Windows would keep readers out.
    Ok(if cfg!(windows) { file.try_lock_shared() } else { file.try_lock() }?)
}

/// Whether the lock of [`hold`] is on the file.
pub fn is_held(file: &File) -> bool {
    // Shared where possible, so that two readers do not take each other for the holder.
    let attempt = if cfg!(windows) { file.try_lock() } else { file.try_lock_shared() };
    // A lock that stayed would pass for the holder's.
    matches!(attempt.map(|()| file.unlock()), Err(TryLockError::WouldBlock))
}

fn check_owner(metadata: &Metadata) -> io::Result<()> {
    is_ours(metadata)
        .then_some(())
        .ok_or_else(|| unsafe_to_use("it belongs to another user; use a folder of your own"))
}

fn unsafe_to_use(why: &'static str) -> io::Error {
    io::Error::new(io::ErrorKind::PermissionDenied, why)
}
