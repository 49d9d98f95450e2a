//! Where this user's runtime files and lasting data are kept.

use std::{
    env, io,
    path::{Path, PathBuf},
};

use crate::{ControlKey, held::FoundFile};

pub(crate) const KEY_FILE_PREFIX: &str = "control-key.local-";

/// The user's folders. Making this value touches no file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Folders {
    pub(crate) runtime: PathBuf,
    data: PathBuf,
}

/// Why a folder or a runtime file cannot be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FileError {
    /// The system knows of no home folder.
    #[error("this user has no home folder; set TRANSOM_DIR to a private folder")]
    NoHome,

    /// The system refused, or the path is not private.
    #[error("cannot use {}: {cause}", path.display())]
    Unusable {
        /// The file or folder.
        path: PathBuf,
        /// What is wrong with it.
        cause: io::Error,
    },

    /// No app has written a key for the port.
    #[error(
        "there is no key file {}; start the app with that control port and the same TRANSOM_DIR",
        path.display()
    )]
    NoKey {
        /// Where it was looked for.
        path: PathBuf,
    },

    /// This process has announced the same app already.
    #[error("{} is in use; stop the app's first server, or give this one another id", path.display())]
    AlreadyServing {
        /// The discovery file.
        path: PathBuf,
    },
}

impl Folders {
    /// The folder that `TRANSOM_DIR` names, or else `transom` in the user's local data folder.
    pub fn of_user() -> Result<Self, FileError> {
        if let Some(folder) = env::var_os("TRANSOM_DIR").filter(|folder| !folder.is_empty()) {
            return Ok(Self::at(folder));
        }
        // Not `XDG_RUNTIME_DIR` or `TMPDIR`: MCP clients start a bridge without those variables.
        let base = directories::BaseDirs::new().ok_or(FileError::NoHome)?;
        let data = base.data_local_dir().join("transom");
        Ok(Self { runtime: data.join("run"), data })
    }

    /// One folder for runtime files and data alike.
    pub fn at(folder: impl AsRef<Path>) -> Self {
        let folder = folder.as_ref();
        // Clients read the socket's path from another working folder.
        let absolute = std::path::absolute(folder).unwrap_or_else(|_| folder.to_owned());
        // With a final slash, the system would follow a symlink before we saw it.
        let data: PathBuf = absolute.components().collect();
        Self { runtime: data.clone(), data }
    }

    /// The folder for sockets, keys and discovery files. It is created, and checked to be private.
    pub fn runtime(&self) -> Result<&Path, FileError> {
        prepared(&self.runtime)
    }

    /// The folder for remembered approvals and tokens. It is created, and checked to be private.
    pub fn data(&self) -> Result<&Path, FileError> {
        prepared(&self.data)
    }

    /// The key that the app on this control port has written.
    pub fn control_key(&self, port: u16) -> Result<ControlKey, FileError> {
        let path = self.runtime.join(key_file_name(port));
        let text = FoundFile::open(&path).and_then(|file| file.text());
        match text.and_then(|text| text.parse().map_err(io::Error::other)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Err(FileError::NoKey { path }),
            key => key.map_err(unusable(&path)),
        }
    }
}

pub(crate) fn key_file_name(port: u16) -> String {
    format!("{KEY_FILE_PREFIX}{port}")
}

pub(crate) fn unusable(path: &Path) -> impl FnOnce(io::Error) -> FileError {
    move |cause| FileError::Unusable { path: path.to_owned(), cause }
}

fn prepared(folder: &Path) -> Result<&Path, FileError> {
    transom_os::files::create_folder(folder).map_err(unusable(folder))?;
    Ok(folder)
}
