//! The file of remembered approvals: its format, and how several processes share it.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use serde::{Deserialize, Serialize};
use transom_core::Grant;
use transom_os::files;

use super::{Approval, ApprovalId};
use crate::{
    identity::TokenHash,
    who::{legible, legible_name, legible_path},
};

const VERSION: u64 = 1;
const MAX_BYTES: u64 = 4 << 20;
const MAX_CAUSE_CHARS: usize = 200;
/// The end of the year 9999, past which date formatters fail.
const LATEST_TIME: u64 = 253_402_300_799;

/// Why approvals cannot be remembered just now. Its text is for the person.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FileProblem {
    /// The file makes no sense. It grants nothing, and is left as it is.
    #[error(
        "{} is damaged ({cause}), so its approvals are ignored; repair or delete it",
        path.display()
    )]
    Damaged {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },

    /// A later release wrote the file. It grants nothing, and is left as it is.
    #[error(
        "{} has the newer format {version}, so its approvals are ignored; update the app, or delete the file",
        path.display()
    )]
    Newer {
        /// The file.
        path: PathBuf,
        /// Its format version.
        version: u64,
    },

    /// The file could not be read or written. Changes hold for this run, and are tried again.
    #[error(
        "approvals cannot be kept in {} ({cause}); check its permissions and the free space",
        path.display()
    )]
    Inaccessible {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: String,
    },
}

impl FileProblem {
    pub(super) fn inaccessible(path: &Path, error: &io::Error) -> Self {
        Self::Inaccessible { path: path.to_owned(), cause: error.to_string() }
    }
}

/// Needs no lock: the file is only ever replaced whole.
pub(super) fn read(path: &Path) -> Result<Vec<Approval>, FileProblem> {
    let inaccessible = |error| FileProblem::inaccessible(path, &error);
    let damaged = |cause: &str| FileProblem::Damaged {
        path: path.to_owned(),
        cause: legible(cause, MAX_CAUSE_CHARS),
    };
    let not_json = |error: serde_json::Error| damaged(&error.to_string());

    let metadata = match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
        other => other.map_err(inaccessible)?,
    };
    if !metadata.is_file() || metadata.len() > MAX_BYTES {
        return Err(damaged("it is not a plain file of at most 4 MiB"));
    }
    let bytes = fs::read(path).map_err(inaccessible)?;
    let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    match serde_json::from_slice::<Versioned>(json).map_err(not_json)?.version {
        VERSION => {}
        0 => return Err(damaged("there is no format 0")),
        version => return Err(FileProblem::Newer { path: path.to_owned(), version }),
    }
    let Contents { approvals, .. } = serde_json::from_slice(json).map_err(not_json)?;
    approvals.into_iter().map(|record| record.into_approval().map_err(damaged)).collect()
}

/// Edits what the file holds now, while no other process can, and returns the result.
pub(super) fn update(
    path: &Path,
    edit: impl FnOnce(&mut Vec<Approval>),
) -> Result<Vec<Approval>, FileProblem> {
    let inaccessible = |error| FileProblem::inaccessible(path, &error);
    let _lock = lock(path).map_err(inaccessible)?;
    let before = read(path)?;
    let mut approvals = before.clone();
    edit(&mut approvals);
    if approvals != before {
        replace(path, &approvals).map_err(inaccessible)?;
    }
    Ok(approvals)
}

/// The time as the file keeps it.
pub(super) fn whole_seconds(time: SystemTime) -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_secs(unix_seconds(time))
}

#[derive(Deserialize)]
struct Versioned {
    version: u64,
}

#[derive(Serialize, Deserialize)]
struct Contents {
    version: u64,
    approvals: Vec<Record>,
}

#[derive(Serialize, Deserialize)]
struct Record {
    token_sha256: TokenHash,
    grant: String,
    name: Option<String>,
    program: Option<String>,
    parent_program: Option<String>,
    approved_at: u64,
}

impl Record {
    fn of(approval: &Approval) -> Self {
        Self {
            token_sha256: approval.id.0,
            grant: approval.grant.to_string(),
            name: approval.name.clone(),
            program: approval.program.clone(),
            parent_program: approval.parent_program.clone(),
            approved_at: unix_seconds(approval.approved_at),
        }
    }

    fn into_approval(self) -> Result<Approval, &'static str> {
        let grant = self.grant.parse().ok().filter(|&grant| Grant::OPERATOR.covers(grant));
        if self.approved_at > LATEST_TIME {
            return Err("an approved_at is not in seconds since 1970");
        }
        Ok(Approval {
            id: ApprovalId(self.token_sha256),
            grant: grant.ok_or("a grant holds something other than read and act")?,
            name: self.name.as_deref().and_then(legible_name),
            program: self.program.as_deref().map(legible_path),
            parent_program: self.parent_program.as_deref().map(legible_path),
            approved_at: SystemTime::UNIX_EPOCH + Duration::from_secs(self.approved_at),
        })
    }
}

fn unix_seconds(time: SystemTime) -> u64 {
    time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_secs()
}

/// The lock is on a file of its own, as a lock on the data would go with each replacement.
fn lock(path: &Path) -> io::Result<File> {
    files::folder_builder().recursive(true).create(folder_of(path)?)?;
    let lock = path.with_added_extension("lock");
    let file = files::open_options().write(true).create(true).truncate(false).open(lock)?;
    file.lock()?;
    Ok(file)
}

fn replace(path: &Path, approvals: &[Approval]) -> io::Result<()> {
    let contents =
        Contents { version: VERSION, approvals: approvals.iter().map(Record::of).collect() };
    let mut json = serde_json::to_vec_pretty(&contents)?;
    json.push(b'\n');
    if json.len() as u64 > MAX_BYTES {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    // One fixed name, so that killed writers leave at most one draft behind. If an old one cannot
    // be removed, `create_new` says so.
    let draft = path.with_added_extension("new");
    let _ = fs::remove_file(&draft);
    let mut file = files::open_options().write(true).create_new(true).open(&draft)?;
    file.write_all(&json)?;
    file.sync_all()?;
    fs::rename(draft, path)?;
    // Without this a power cut could bring a forgotten approval back.
    files::sync_folder(&folder_of(path)?)
}

fn folder_of(path: &Path) -> io::Result<PathBuf> {
    let mut folder = std::path::absolute(path)?;
    folder.pop();
    Ok(folder)
}
