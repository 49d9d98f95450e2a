//! The outline and the picture of an app, kept for a person to look at.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use serde::Deserialize;
use serde_json::json;
use transom_protocol::Fault;

use crate::{Driver, verb::Picture};

/// What an app looked like at one moment.
pub(crate) struct Evidence {
    outline: String,
    /// Some apps have an outline and no pixels.
    png: Option<Vec<u8>>,
}

impl Evidence {
    pub(crate) async fn gather(driver: &Driver) -> Result<Self, Fault> {
        #[derive(Deserialize)]
        struct Snapshot {
            tree: String,
        }

        let Snapshot { tree } = driver.ask("ui.snapshot", json!({ "elements": false })).await?;
        let picture = Picture::take(driver, json!({ "raise": false })).await;
        Ok(Self { outline: crate::plain(&tree) + "\n", png: picture.ok().map(|it| it.png) })
    }

    /// Writes `<stem>.txt` and `<stem>.png`, neither of which may exist.
    pub(crate) fn save(&self, folder: &Path, stem: &str) -> Result<Vec<PathBuf>, Fault> {
        let write = |(extension, bytes): (&str, &[u8])| {
            let path = folder.join(format!("{stem}.{extension}"));
            let written = File::create_new(&path).and_then(|mut file| file.write_all(bytes));
            written.map_err(cannot_write(&path)).map(|()| path)
        };
        let picture = self.png.as_deref().map(|png| ("png", png));
        std::iter::once(("txt", self.outline.as_bytes())).chain(picture).map(write).collect()
    }
}

/// A new, owner-only folder inside `parent`: nothing in it is the user's, or a symlink.
pub(crate) fn new_folder(parent: &Path, prefix: &str) -> Result<PathBuf, Fault> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    let folder =
        fs::create_dir_all(parent).and_then(|()| builder.prefix(prefix).tempdir_in(parent));
    folder.map(tempfile::TempDir::keep).map_err(cannot_write(parent))
}

pub(crate) fn cannot_write(path: &Path) -> impl FnOnce(io::Error) -> Fault {
    move |cause| Fault::new(format!("cannot write to {}: {cause}", path.display()))
}
