//! The file of a recording, which is brought up to date after each step so that no ending loses one.

use std::{
    fs::{File, OpenOptions},
    io::{self, Seek, Write},
    path::Path,
};

use transom_protocol::Fault;
use transom_script::Recording;

use crate::console::Error;

pub(super) struct Draft<'a> {
    path: &'a Path,
    file: Option<File>,
    may_replace: bool,
    written: String,
}

impl<'a> Draft<'a> {
    /// Refuses before anybody has recorded in vain. An old file stays until there is a step.
    pub(super) fn new(path: &'a Path, may_replace: bool) -> Result<Self, Error> {
        if !may_replace && path.symlink_metadata().is_ok() {
            let cause = format!("{} exists; name another file, or give --force", path.display());
            return Err(Error::Usage(cause));
        }
        let folder =
            path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
        tempfile::tempfile_in(folder).map_err(|cause| cannot_write(path, &cause))?;
        Ok(Self { path, file: None, may_replace, written: String::new() })
    }

    pub(super) fn save(&mut self, recording: &Recording) -> Result<(), Error> {
        let text = recording.to_string();
        if text != self.written && (recording.steps() > 0 || self.file.is_some()) {
            let written = self.write(&text);
            written
                .map_err(|cause| Error::Explained(cannot_write(self.path, &cause), text.clone()))?;
            self.written = text;
        }
        Ok(())
    }

    fn write(&mut self, text: &str) -> io::Result<()> {
        let open = || {
            OpenOptions::new()
                .write(true)
                .create(true)
                .truncate(true)
                .create_new(!self.may_replace)
                .open(self.path)
        };
        let file = self.file.take().map_or_else(open, Ok)?;
        let file = self.file.insert(file);
        file.rewind()?;
        file.write_all(text.as_bytes())?;
        file.set_len(text.len() as u64)
    }
}

fn cannot_write(path: &Path, cause: &io::Error) -> Fault {
    Fault::new(format!("cannot write to {}: {cause}", path.display()))
}
