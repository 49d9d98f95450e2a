//! The files that a running app keeps in the runtime folder.

use std::path::{Path, PathBuf};

use transom_protocol::PROTOCOL;

use crate::{
    App, AppId, ControlKey, Endpoints, FileError, Folders,
    discovery::files_in,
    folders::{KEY_FILE_PREFIX, key_file_name, unusable},
    held::{self, FoundFile, HeldFile},
};

const SOCKET: &str = "sock";

/// This process's socket, key and discovery file for one app. Dropping it removes them.
#[derive(Debug)]
pub struct RuntimeFiles {
    folder: PathBuf,
    app: App,
    discovery: Option<HeldFile>,
    key: Option<HeldFile>,
}

impl RuntimeFiles {
    /// Prepares the runtime folder, and sweeps from it what apps that are gone have left.
    pub fn new(folders: &Folders, id: AppId) -> Result<Self, FileError> {
        let folder = folders.runtime()?.to_owned();
        for path in files_in(&folder).map_err(unusable(&folder))? {
            sweep(&path);
        }
        let endpoints = Endpoints::default();
        let app = App { id, pid: std::process::id(), protocol: PROTOCOL, endpoints };
        let path = folder.join(app.file_name("json"));
        if FoundFile::open(&path).is_ok_and(|file| file.is_held()) {
            return Err(FileError::AlreadyServing { path });
        }
        Ok(Self { folder, app, discovery: None, key: None })
    }

    /// Where to bind the app's Unix socket.
    pub fn socket_path(&self) -> PathBuf {
        self.folder.join(self.app.file_name(SOCKET))
    }

    /// Writes the key file of a control port that is bound.
    pub fn write_key(&mut self, port: u16, key: &ControlKey) -> Result<(), FileError> {
        self.key = None;
        self.key = Some(self.write(&key_file_name(port), key.as_str().as_bytes())?);
        Ok(())
    }

    /// Writes the discovery file. Launchers take it to mean that the app is ready, so do it last.
    pub fn announce(&mut self, endpoints: Endpoints) -> Result<(), FileError> {
        self.app.endpoints = endpoints;
        let json = serde_json::to_vec(&self.app).map_err(Into::into);
        let json = json.map_err(unusable(&self.folder))?;
        self.discovery = None;
        self.discovery = Some(self.write(&self.app.file_name("json"), &json)?);
        Ok(())
    }

    fn write(&self, name: &str, contents: &[u8]) -> Result<HeldFile, FileError> {
        HeldFile::create(&self.folder, name, contents).map_err(unusable(&self.folder.join(name)))
    }
}

impl Drop for RuntimeFiles {
    fn drop(&mut self) {
        held::remove(&self.socket_path());
    }
}

fn sweep(path: &Path) {
    if let Some((_, file)) = App::read(path) {
        if !file.is_held() {
            held::remove(&path.with_extension(SOCKET));
            held::remove(path);
        }
    } else if is_key_file(path) && FoundFile::open(path).is_ok_and(|file| !file.is_held()) {
        held::remove(path);
    }
}

fn is_key_file(path: &Path) -> bool {
    let port = path.file_name().and_then(|name| name.to_str()?.strip_prefix(KEY_FILE_PREFIX));
    port.is_some_and(|port| port.parse::<u16>().is_ok())
}
