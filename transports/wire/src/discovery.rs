//! The discovery file, and finding running apps by it.

use std::{
    fmt, fs, io,
    net::SocketAddr,
    path::{Path, PathBuf},
    str::FromStr,
};

use serde::{Deserialize, Serialize};
use transom_core::Quoted;

use crate::{FileError, Folders, folders::unusable, held::FoundFile};

const MAX_ID_BYTES: usize = 64;

/// A running app, as its discovery file describes it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct App {
    /// What its author calls it.
    pub id: AppId,
    /// Its process id.
    pub pid: u32,
    /// The version of the control protocol that it speaks.
    pub protocol: u32,
    /// Where it listens.
    pub endpoints: Endpoints,
}

/// An app's id, which is safe in a file name and on a terminal.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct AppId(String);

/// Text that is not an [`AppId`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "{} is not an app id; use up to {MAX_ID_BYTES} ASCII letters, digits, '.', '-' and '_', \
     starting with a letter or digit",
    Quoted(.0)
)]
pub struct InvalidAppId(String);

/// Where an app listens. It displays as one line, for the app to print.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Endpoints {
    /// The control port.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tcp: Option<SocketAddr>,
    /// The Unix socket.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unix: Option<PathBuf>,
    /// The URL of loopback HTTP, with no path.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub http: Option<String>,
}

/// Which of the running apps is meant.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Selector {
    /// The only one.
    Any,
    /// The one with this id, in any case.
    Id(String),
    /// The one in this process.
    Pid(u32),
    /// The one with this control port.
    Port(u16),
}

/// Why a [`Selector`] gave no app.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FindError {
    /// None matches.
    #[error("no app{} is running; start it{}", selector.qualifier(), or_else(others))]
    NotRunning {
        /// What was looked for.
        selector: Selector,
        /// The apps that are running.
        others: Vec<App>,
    },
    /// More than one matches.
    #[error("several apps match; choose one by its id or pid: {}", listed(.0))]
    Several(Vec<App>),
    /// The runtime folder cannot be read.
    #[error(transparent)]
    Folder(#[from] FileError),
}

impl Folders {
    /// The apps that are running, by id and then pid. This changes no file.
    pub fn apps(&self) -> Result<Vec<App>, FileError> {
        let paths = match files_in(&self.runtime) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            paths => paths.map_err(unusable(&self.runtime))?,
        };
        let found = paths.iter().filter_map(|path| App::read(path));
        let mut apps: Vec<App> =
            found.filter_map(|(app, file)| file.is_held().then_some(app)).collect();
        apps.sort_by(|a, b| (&a.id, a.pid).cmp(&(&b.id, b.pid)));
        Ok(apps)
    }

    /// The one running app that `selector` matches.
    pub fn find(&self, selector: &Selector) -> Result<App, FindError> {
        let (matching, others): (Vec<App>, Vec<App>) =
            self.apps()?.into_iter().partition(|app| selector.matches(app));
        match <[App; 1]>::try_from(matching) {
            Ok([app]) => Ok(app),
            Err(none) if none.is_empty() => {
                Err(FindError::NotRunning { selector: selector.clone(), others })
            }
            Err(several) => Err(FindError::Several(several)),
        }
    }
}

impl App {
    /// Gives `None` for any other file: the folder may hold the user's own too.
    pub(crate) fn read(path: &Path) -> Option<(Self, FoundFile)> {
        path.extension().filter(|extension| *extension == "json")?;
        let file = FoundFile::open(path).ok()?;
        let app: Self = serde_json::from_str(&file.text().ok()?).ok()?;
        (*path.file_name()? == *app.file_name("json")).then_some((app, file))
    }

    pub(crate) fn file_name(&self, extension: &str) -> String {
        format!("{}-{}.{extension}", self.id, self.pid)
    }
}

impl AppId {
    /// The id as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for AppId {
    type Error = InvalidAppId;

    fn try_from(id: String) -> Result<Self, InvalidAppId> {
        let valid = id.len() <= MAX_ID_BYTES
            && id.starts_with(|first: char| first.is_ascii_alphanumeric())
            && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-_".contains(&byte));
        if valid { Ok(Self(id)) } else { Err(InvalidAppId(id)) }
    }
}

impl FromStr for AppId {
    type Err = InvalidAppId;

    fn from_str(id: &str) -> Result<Self, InvalidAppId> {
        id.to_owned().try_into()
    }
}

impl fmt::Display for AppId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl fmt::Display for Endpoints {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let parts = [
            self.tcp.map(|address| format!("tcp {address}")),
            self.unix.as_ref().map(|path| format!("unix {}", path.display())),
            self.http.as_ref().map(|url| format!("http {url}")),
        ];
        let line = parts.into_iter().flatten().collect::<Vec<_>>().join(", ");
        let line = line.replace(transom_core::is_invisible_control, "\u{fffd}");
        f.pad(if line.is_empty() { "no socket" } else { &line })
    }
}

impl Selector {
    fn matches(&self, app: &App) -> bool {
        match self {
            Self::Any => true,
            Self::Id(id) => app.id.as_str().eq_ignore_ascii_case(id),
            Self::Pid(pid) => app.pid == *pid,
            Self::Port(port) => app.endpoints.tcp.is_some_and(|tcp| tcp.port() == *port),
        }
    }

    /// What follows the word "app" in a sentence.
    fn qualifier(&self) -> String {
        match self {
            Self::Any => String::new(),
            Self::Id(id) => format!(" with the id {}", Quoted(id)),
            Self::Pid(pid) => format!(" with the pid {pid}"),
            Self::Port(port) => format!(" with the control port {port}"),
        }
    }
}

pub(crate) fn files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    transom_os::files::check_folder(folder)?;
    fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect()
}

fn or_else(others: &[App]) -> String {
    if others.is_empty() { String::new() } else { format!(", or choose from {}", listed(others)) }
}

fn listed(apps: &[App]) -> String {
    apps.iter().map(|app| format!("{} (pid {})", app.id, app.pid)).collect::<Vec<_>>().join(", ")
}
