//! Why a script was not read, or did not pass.

use std::{fmt, path::PathBuf};

use serde_json::Value;
use transom_protocol::Fault;

use crate::one_line;

/// A script that could not be read, or its first step that failed.
///
/// It displays as `file:line: cause`, then the step and the files that were saved. Its `Debug` is
/// the same, so a test can return it or unwrap it.
pub struct Failure(Box<Facts>);

struct Facts {
    file: String,
    /// Its number and its text.
    line: Option<(usize, String)>,
    fault: Fault,
    saved: Result<Vec<PathBuf>, Fault>,
}

impl Failure {
    /// The number of the line, counted from 1, unless the whole file is at fault.
    pub fn line(&self) -> Option<usize> {
        self.0.line.as_ref().map(|(number, _)| *number)
    }

    /// What went wrong. Its kind is the app's, or `bad_script`, `missing_variable`,
    /// `assertion_failed` or `withheld`.
    pub fn fault(&self) -> &Fault {
        &self.0.fault
    }

    /// The outline and then the screenshot, as far as the app gave them after the step.
    pub fn saved(&self) -> &[PathBuf] {
        self.0.saved.as_deref().unwrap_or_default()
    }

    pub(crate) fn new(file: &str, fault: Fault) -> Self {
        Self(Box::new(Facts { file: file.to_owned(), line: None, fault, saved: Ok(Vec::new()) }))
    }

    pub(crate) fn unreadable(file: &str, cause: impl fmt::Display) -> Self {
        Self::new(file, Fault::new(cause.to_string()).with("kind", "bad_script"))
    }

    pub(crate) fn at(mut self, number: usize, text: &str) -> Self {
        self.0.line = Some((number, text.to_owned()));
        self
    }

    pub(crate) fn with_saved(mut self, saved: Result<Vec<PathBuf>, Fault>) -> Self {
        self.0.saved = saved;
        self
    }

    fn headline(&self) -> String {
        let line = self.line().map(|number| format!(":{number}")).unwrap_or_default();
        format!("{}{line}: {}", self.0.file, self.0.fault)
    }
}

/// The most of a step that is shown again.
const MAX_STEP_CHARS: usize = 200;

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&one_line(&self.headline()))?;
        if let Some((_, step)) = &self.0.line {
            write!(f, "\n   step: {:.MAX_STEP_CHARS$}", one_line(&step.replace('\t', " ")))?;
        }
        match &self.0.saved {
            Ok(paths) => (paths.iter())
                .try_for_each(|path| write!(f, "\n  saved: {}", one_line(&path.to_string_lossy()))),
            Err(fault) => write!(f, "\n  nothing was saved: {}", one_line(&fault.message)),
        }
    }
}

impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Failure {}

/// The detail gains `file`, `line` and `saved`.
impl From<&Failure> for Fault {
    fn from(failure: &Failure) -> Self {
        let saved = failure.saved().iter().map(|path| path.to_string_lossy());
        let mut fault = failure.fault().clone();
        fault.message = failure.headline();
        (fault.with("file", failure.0.file.as_str()))
            .with("line", failure.line())
            .with("saved", saved.collect::<Value>())
    }
}
