//! On Unix, a file is private by its owner and its mode.

use std::{
    fs::{DirBuilder, File, Metadata, OpenOptions, Permissions},
    io,
    os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt},
    path::Path,
};

use rustix::fs::OFlags;

const FILE_MODE: u32 = 0o600;
const FOLDER_MODE: u32 = 0o700;

/// Options with which a new file is owner-only.
pub fn open_options() -> OpenOptions {
    let mut options = File::options();
    options.mode(FILE_MODE);
    options
}

/// A builder of owner-only folders.
pub fn folder_builder() -> DirBuilder {
    let mut builder = DirBuilder::new();
    builder.mode(FOLDER_MODE);
    builder
}

/// What makes a new folder owner-only, where that takes anything.
pub fn folder_permissions() -> Option<Permissions> {
    Some(Permissions::from_mode(FOLDER_MODE))
}

/// Whether a file's own permissions let other users at it.
pub fn others_may_open(metadata: &Metadata) -> bool {
    metadata.mode() & 0o077 != 0
}

/// Makes a rename inside the folder outlast a power cut.
pub fn sync_folder(path: &Path) -> io::Result<()> {
    File::open(path)?.sync_all()
}

pub(crate) fn is_this_user(uid: u32) -> bool {
    uid == rustix::process::geteuid().as_raw()
}

pub(super) fn is_ours(metadata: &Metadata) -> bool {
    is_this_user(metadata.uid())
}

pub(super) fn others_may_write(metadata: &Metadata) -> bool {
    // Many systems give each user a group of their own, and let it write.
    let others = if metadata.gid() == metadata.uid() { 0o002 } else { 0o022 };
    metadata.mode() & others != 0
}

pub(super) fn open_in_place(path: &Path) -> io::Result<File> {
    let flags = OFlags::NOFOLLOW | OFlags::NONBLOCK;
    File::options().read(true).custom_flags(flags.bits().cast_signed()).open(path)
}
