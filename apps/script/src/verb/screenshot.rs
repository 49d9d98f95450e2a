//! `screenshot`.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use base64::{Engine, engine::general_purpose::STANDARD};
use clap::Args;
use serde::Deserialize;
use serde_json::{Value, json};
use transom_core::{Grant, Target};
use transom_protocol::{Fault, Object};

use crate::{Driver, Output, evidence::cannot_write, one_line, parse_target, target::optional};

#[derive(Clone, Debug, Args)]
pub struct Screenshot {
    /// The file to write or replace [default: a new temporary one]
    #[arg(value_name = "FILE.png", value_parser = png_path)]
    pub(crate) path: Option<PathBuf>,
    /// Crop to this element
    #[arg(long, alias = "ref", value_parser = parse_target)]
    target: Option<Target>,
    /// Points to keep around it
    #[arg(long, value_name = "POINTS")]
    pad: Option<f32>,
    /// Label the controls with their refs
    #[arg(short, long)]
    annotate: bool,
    /// Outline this element
    #[arg(long, value_name = "TARGET", value_parser = parse_target)]
    highlight: Option<Target>,
    /// The longest side, in pixels [default: 2000]
    #[arg(long, value_name = "N")]
    max_px: Option<usize>,
    /// Show what this grant would get, within your own
    #[arg(long = "as", value_name = "GRANT")]
    view_as: Option<Grant>,
    /// Never bring the window to the front
    #[arg(long, hide = true)]
    no_raise: bool,
}

/// The result of `ui.screenshot`.
pub(crate) struct Picture {
    pub(crate) png: Vec<u8>,
    /// Its size, scale and annotations.
    facts: Object,
}

impl Screenshot {
    pub(super) async fn run(&self, driver: &Driver) -> Result<Output, Fault> {
        let params = json!({
            "target": optional(self.target.as_ref()),
            "pad": self.pad,
            "annotate": self.annotate,
            "highlight": optional(self.highlight.as_ref()),
            "max_px": self.max_px,
            "as": self.view_as,
            "raise": self.no_raise.then_some(false),
        });
        let Picture { png, mut facts } = Picture::take(driver, params).await?;
        let (path, folder) = (self.path.as_deref(), driver.folder());
        let saved = save(&png, path, folder).map_err(cannot_write(path.unwrap_or(folder)))?;
        let saved = saved.to_string_lossy();
        facts.insert("path".to_owned(), saved.as_ref().into());
        Output::new(&facts, &one_line(&saved))
    }
}

impl Picture {
    pub(crate) async fn take(driver: &Driver, params: Value) -> Result<Self, Fault> {
        #[derive(Deserialize)]
        struct Taken {
            png: String,
            #[serde(flatten)]
            facts: Object,
        }

        let Taken { png, facts } = driver.ask("ui.screenshot", params).await?;
        let png = (STANDARD.decode(png))
            .map_err(|error| Fault::new(format!("the app's picture is not base64: {error}")))?;
        Ok(Self { png, facts })
    }
}

/// A rename puts the file in place whole, and replaces a symlink in place of following it.
fn save(png: &[u8], path: Option<&Path>, default_folder: &Path) -> io::Result<PathBuf> {
    let folder = path.and_then(Path::parent).unwrap_or(default_folder);
    fs::create_dir_all(folder)?;
    let mut file =
        tempfile::Builder::new().prefix("transom-").suffix(".png").tempfile_in(folder)?;
    file.write_all(png)?;
    match path {
        Some(path) => Ok(file.persist(path).map(|_| path.to_owned())?),
        None => Ok(file.keep()?.1),
    }
}

/// A slip must not replace some other file, such as the script itself.
fn png_path(word: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(word);
    let is_png = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"));
    is_png.then_some(path).ok_or("name a .png file; to crop to an element, use --target")
}
