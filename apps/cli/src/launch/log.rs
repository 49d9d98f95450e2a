//! A launched app's output. A pipe would block it once full, and kill it once closed.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
};

use tempfile::NamedTempFile;

/// How much of the log a failure shows.
const TAIL_BYTES: u64 = 8 << 10;

/// How much of it is searched for warnings.
const SEARCHED_BYTES: u64 = 1 << 20;

const MAX_WARNINGS: usize = 20;
const MAX_WARNING_CHARS: usize = 500;

/// An owner-only file in the temporary folder.
pub(super) struct Log(NamedTempFile);

impl Log {
    pub(super) fn create() -> io::Result<Self> {
        tempfile::Builder::new().prefix("transom-").suffix(".log").append(true).tempfile().map(Self)
    }

    pub(super) fn writer(&self) -> io::Result<File> {
        self.0.as_file().try_clone()
    }

    pub(super) fn path(&self) -> String {
        self.0.path().to_string_lossy().into_owned()
    }

    /// From now on the file outlives this.
    pub(super) fn keep(&mut self) {
        self.0.disable_cleanup(true);
    }

    /// The end of what has been written.
    pub(super) fn tail(&self) -> String {
        self.last(TAIL_BYTES)
            .unwrap_or_else(|cause| format!("(its output cannot be read: {cause})"))
    }

    /// The last lines that have `warning` or `warn` as a word, as loggers and toolkits write theirs.
    pub(super) fn warnings(&self) -> Vec<String> {
        let is_mark =
            |word: &str| ["warning", "warn"].iter().any(|it| it.eq_ignore_ascii_case(word));
        let is_warning = |line: &&str| line.split(|c: char| !c.is_alphanumeric()).any(is_mark);
        let text = self.last(SEARCHED_BYTES).unwrap_or_default();
        let all: Vec<_> = text.lines().filter(is_warning).collect();
        let left_out = all.len().saturating_sub(MAX_WARNINGS);
        let notice =
            (left_out > 0).then(|| format!("({left_out} earlier warnings are in the log)"));
        let shown = all.iter().skip(left_out).map(|line| format!("{line:.MAX_WARNING_CHARS$}"));
        notice.into_iter().chain(shown).collect()
    }

    fn last(&self, length: u64) -> io::Result<String> {
        let (mut file, mut bytes) = (self.0.reopen()?, Vec::new());
        file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(length)))?;
        file.take(length).read_to_end(&mut bytes)?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }
}
