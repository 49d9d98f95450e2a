//! The user's own pages, on disk. No symlink inside the folder is followed.

use std::{
    fs::{self, File},
    io::{self, Read, Write},
    path::PathBuf,
    sync::Arc,
};

use parking_lot::Mutex;
use tempfile::NamedTempFile;
use transom_core::{Clearance, Error};

use super::page::{MAX_DEPTH, Page, PagePath, Source};

const MAX_PAGE_BYTES: usize = 256 << 10;
const MAX_PAGES: usize = 1000;

#[derive(Clone, Debug)]
pub(super) struct Folder {
    root: PathBuf,
    /// Two appends at once must not lose one.
    writing: Arc<Mutex<()>>,
}

impl Folder {
    pub(super) fn new(root: PathBuf) -> Self {
        Self { root, writing: Arc::default() }
    }

    /// A page that cannot be read is listed all the same: reading it says why.
    pub(super) fn pages(&self) -> impl Iterator<Item = Page> {
        self.paths().into_iter().map(|path| {
            let content = self.read(&path).ok().flatten().unwrap_or_default();
            Page::new(path.as_str(), &content, Source::User)
        })
    }

    pub(super) fn read(&self, path: &PagePath) -> Result<Option<String>, Error> {
        let file = match File::open(self.locate(path)?) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            file => file.map_err(failure(path))?,
        };
        let mut bytes = Vec::new();
        file.take(MAX_PAGE_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(failure(path))?;
        within_limit(path, bytes.len())?;
        let not_text = |_| Error::unsupported(format!("{path} is not UTF-8; save it as that"));
        String::from_utf8(bytes).map(Some).map_err(not_text)
    }

    /// Replaces a page, in one step, by what `change` makes of it.
    pub(super) fn update(
        &self,
        _: Clearance,
        path: &PagePath,
        change: impl FnOnce(Option<String>) -> String,
    ) -> Result<(), Error> {
        let _writing = self.writing.lock();
        let old = self.read(path)?;
        if old.is_none() && self.paths().len() >= MAX_PAGES {
            return Err(Error::limit(format!(
                "the user has at most {MAX_PAGES} pages; delete one"
            )));
        }
        let (content, place) = (change(old), self.locate(path)?);
        within_limit(path, content.len())?;
        let write = || {
            let folder = place.parent().unwrap_or(&self.root);
            fs::create_dir_all(folder)?;
            let mut file = NamedTempFile::new_in(folder)?;
            file.write_all(content.as_bytes())?;
            file.as_file().sync_all()?;
            file.persist(&place)?;
            Ok(())
        };
        write().map_err(failure(path))
    }

    pub(super) fn delete(&self, _: Clearance, path: &PagePath) -> Result<(), Error> {
        fs::remove_file(self.locate(path)?).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => Error::bad_params(format!("the user has no page {path}")),
            _ => failure(path)(error),
        })
    }

    fn locate(&self, path: &PagePath) -> Result<PathBuf, Error> {
        let mut place = self.root.clone();
        for part in path.as_str().split('/') {
            place.push(part);
            if place.symlink_metadata().is_ok_and(|it| !it.is_dir() && !it.is_file()) {
                return Err(Error::bad_params(format!(
                    "{path} leads through a link; pick another"
                )));
            }
        }
        Ok(place)
    }

    fn paths(&self) -> Vec<PagePath> {
        let (mut paths, mut folders) = (Vec::new(), vec![String::new()]);
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(self.root.join(&folder)).into_iter().flatten().flatten() {
                let path = format!("{folder}{}", entry.file_name().to_string_lossy());
                match entry.file_type() {
                    Ok(kind) if kind.is_file() => paths.extend(path.parse().ok()),
                    Ok(kind) if kind.is_dir() && path.split('/').count() < MAX_DEPTH => {
                        folders.push(path + "/");
                    }
                    _ => {}
                }
            }
        }
        paths
    }
}

fn within_limit(path: &PagePath, bytes: usize) -> Result<(), Error> {
    if bytes > MAX_PAGE_BYTES {
        return Err(Error::limit(format!("{path} is over {MAX_PAGE_BYTES} bytes; split the page")));
    }
    Ok(())
}

/// The message leaves out where the folder is.
fn failure(path: &PagePath) -> impl Fn(io::Error) -> Error {
    move |error| Error::unsupported(format!("{path} is out of reach: {}", error.kind()))
}
