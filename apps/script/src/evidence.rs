//! The outline and the picture of an app, kept for a person to look at.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use serde::Deserialize;
use serde_json::json;
use transom_core::Grant;
use transom_protocol::Fault;

use crate::{Driver, element::Element, verb::Picture};

/// What an app looked like at one moment.
pub(crate) struct Evidence {
    outline: String,
    /// Some apps have no pixels, and no picture is taken while a variable's value shows.
    png: Option<Vec<u8>>,
}

impl Evidence {
    pub(crate) async fn gather(driver: &Driver) -> Result<Self, Fault> {
        #[derive(Deserialize)]
        struct Snapshot {
            tree: String,
            #[serde(default)]
            elements: Vec<Element>,
        }

        // A reader gets nothing that the app has made of a value in a gated field.
        let variables = driver.variables();
        let grant = (!variables.is_empty()).then_some(Grant::READER);
        let params = json!({ "as": grant, "elements": grant.is_some() });
        let Snapshot { tree, elements } = driver.ask("ui.snapshot", params).await?;
        let outline = crate::plain(&variables.redact(&tree)) + "\n";

        let texts = |it: Element| it.value.into_iter().chain([it.name]);
        if elements.into_iter().flat_map(texts).any(|text| variables.shows_in(&text)) {
            return Ok(Self { outline, png: None });
        }
        let picture = Picture::take(driver, json!({ "as": grant, "raise": false })).await;
        Ok(Self { outline, png: picture.ok().map(|it| it.png) })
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
    if let Some(owner_only) = transom_os::files::folder_permissions() {
        builder.permissions(owner_only);
    }
    let folder =
        fs::create_dir_all(parent).and_then(|()| builder.prefix(prefix).tempdir_in(parent));
    folder.map(tempfile::TempDir::keep).map_err(cannot_write(parent))
}

pub(crate) fn cannot_write(path: &Path) -> impl FnOnce(io::Error) -> Fault {
    move |cause| Fault::new(format!("cannot write to {}: {cause}", path.display()))
}
