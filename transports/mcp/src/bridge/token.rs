//! Pairing tokens that outlast the process: one file for each app and profile.

use std::{
    fmt,
    io::{self, Read, Write},
    path::{Path, PathBuf},
    str::FromStr,
};

use serde::{Deserialize, Serialize};
use transom_core::Quoted;
use transom_os::files;
use transom_policy::PairingToken;
use transom_wire::{AppId, FileError, Folders};

const FORMAT_VERSION: u32 = 1;
const MAX_FILE_BYTES: u64 = 4 << 10;

/// The name under which one client keeps its tokens. Letter case makes no difference.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Profile(AppId);

/// Text that is not a [`Profile`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{} is not a profile name; use a short word of letters and digits", Quoted(.0))]
pub struct InvalidProfile(String);

/// Why there is no stored token. A file that cannot be used is left as it is.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TokenError {
    /// The user's data folder cannot be used.
    #[error(transparent)]
    Folder(#[from] FileError),
    /// The file cannot be read or written, is damaged, or is open to others.
    #[error("cannot use the pairing token in {}: {cause}; remove it to pair again", path.display())]
    File {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: io::Error,
    },
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    /// Optional, so that a later format is reported as one.
    #[serde(default)]
    token: String,
}

/// The token with which `profile` pairs with `app`. The first call makes it.
pub fn stored_token(
    folders: &Folders,
    app: &AppId,
    profile: &Profile,
) -> Result<PairingToken, TokenError> {
    let folder = folders.data()?;
    let path = folder.join(format!("pairing-{app}@{profile}.json"));
    let token = match read(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            create(folder, &path).and_then(|()| read(&path))
        }
        found => found,
    };
    token.map_err(|cause| TokenError::File { path, cause })
}

impl FromStr for Profile {
    type Err = InvalidProfile;

    /// It goes into a file name, as an app's id does.
    fn from_str(name: &str) -> Result<Self, InvalidProfile> {
        let parsed = name.trim().to_ascii_lowercase().parse();
        parsed.map(Self).map_err(|_| InvalidProfile(name.to_owned()))
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Puts the file in place whole and owner-only. Of several bridges that start at once, one wins.
fn create(folder: &Path, path: &Path) -> io::Result<()> {
    let token = PairingToken::generate().as_str().to_owned();
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    serde_json::to_writer(&mut draft, &Stored { version: FORMAT_VERSION, token })?;
    writeln!(draft)?;
    draft.as_file().sync_all()?;
    match draft.persist_noclobber(path) {
        Err(failed) if failed.error.kind() != io::ErrorKind::AlreadyExists => Err(failed.error),
        _ => Ok(()),
    }
}

fn read(path: &Path) -> io::Result<PairingToken> {
    let file = files::open_ours(path)?;
    if files::others_may_open(&file.metadata()?) {
        return Err(io::Error::other("other users can open it"));
    }
    let text = io::read_to_string(file.take(MAX_FILE_BYTES))?;
    // The parser's own message could quote the token.
    let damaged = || io::Error::other("it is damaged");
    let Stored { version, token } =
        serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|_| damaged())?;
    if version != FORMAT_VERSION {
        let cause = format!("it has format {version}, and this Transom reads {FORMAT_VERSION}");
        return Err(io::Error::other(cause));
    }
    token.parse().map_err(|_| damaged())
}
