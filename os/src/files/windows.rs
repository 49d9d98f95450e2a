//! On Windows, a file is private by the access rules of the user's profile, which it inherits.

use std::{
    fs::{DirBuilder, File, Metadata, OpenOptions, Permissions},
    io,
    path::Path,
};

/// Options with which a new file is owner-only.
pub fn open_options() -> OpenOptions {
    File::options()
}

/// A builder of owner-only folders.
pub fn folder_builder() -> DirBuilder {
    DirBuilder::new()
}

/// What makes a new folder owner-only, where that takes anything.
pub fn folder_permissions() -> Option<Permissions> {
    None
}

/// Whether a file's own permissions let other users at it.
pub fn others_may_open(_: &Metadata) -> bool {
    false
}

/// Windows has no call that syncs a folder.
pub fn sync_folder(_: &Path) -> io::Result<()> {
    Ok(())
}

pub(super) fn is_ours(_: &Metadata) -> bool {
    true
}

pub(super) fn others_may_write(_: &Metadata) -> bool {
    false
}

pub(super) fn open_in_place(path: &Path) -> io::Result<File> {
    File::open(path)
}
