//! `.ui` scripts: one verb a line.

mod grammar;
mod words;

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use serde_json::json;
use transom_protocol::Fault;

use self::grammar::{Action, Grammar, Trace};
use crate::{
    Driver, Failure, Output,
    evidence::{Evidence, new_folder},
    one_line,
    output::DONE,
    verb::pause,
};

const MAX_BYTES: usize = 4 << 20;

/// A script of which every line has been understood.
#[derive(Clone, Debug)]
pub struct Script {
    name: String,
    steps: Vec<Step>,
}

#[derive(Clone, Debug)]
struct Step {
    line: usize,
    text: String,
    action: Action,
}

/// A step that has passed.
#[derive(Debug)]
#[non_exhaustive]
pub struct Passed<'a> {
    /// The number of its line, counted from 1.
    pub line: usize,
    /// The line as it is written.
    pub text: &'a str,
    /// What it gave.
    pub output: Output,
    /// It is an `echo`, whose output is meant to be shown.
    pub is_echo: bool,
}

impl Script {
    /// Reads a script from a file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Failure> {
        let name = path.as_ref().to_string_lossy();
        let file = File::open(&path).map_err(|cause| Failure::unreadable(&name, cause))?;
        Self::read_from(&name, file)
    }

    /// Reads a script to its end. Failures call it `name`.
    pub fn read_from(name: &str, source: impl Read) -> Result<Self, Failure> {
        let mut bytes = Vec::new();
        let read = source.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes);
        read.map_err(|cause| Failure::unreadable(name, cause))?;
        Self::from_bytes(name, &bytes)
    }

    /// Parses a script. Failures call it `name`.
    pub fn parse(name: &str, text: &str) -> Result<Self, Failure> {
        Self::from_bytes(name, text.as_bytes())
    }

    /// Runs the steps in order. The first that fails ends the run, and saves the app's outline and
    /// a screenshot. `echo` prints nothing here; use [`Self::run_with`] to see it.
    pub async fn run(&self, driver: &Driver) -> Result<(), Failure> {
        self.run_with(driver, drop).await
    }

    /// Like [`Self::run`], and hands each step that passes to `passed`.
    pub async fn run_with<'a>(
        &'a self,
        driver: &Driver,
        mut passed: impl FnMut(Passed<'a>),
    ) -> Result<(), Failure> {
        let mut trace = None;
        for step in &self.steps {
            let Step { line, text, action } = step;
            match step.run(driver, &mut trace).await {
                Ok(output) => {
                    let is_echo = matches!(action, Action::Echo { .. });
                    passed(Passed { line: *line, text, output, is_echo });
                }
                Err(fault) => {
                    let saved = step.save_evidence(driver, &fault).await;
                    return Err(Failure::new(&self.name, fault).at(*line, text).with_saved(saved));
                }
            }
        }
        Ok(())
    }

    fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self, Failure> {
        let unreadable = |cause: &str| Failure::unreadable(name, cause);
        if bytes.len() > MAX_BYTES {
            return Err(unreadable(&format!("a script is at most {MAX_BYTES} bytes; split it")));
        }
        // UTF-16 with no byte order mark can be valid UTF-8.
        let text = str::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
        let text = text.ok_or_else(|| {
            unreadable("it has NUL bytes, or is UTF-16 or another encoding; save it as UTF-8")
        })?;

        let (mut grammar, mut steps) = (Grammar::new(), Vec::new());
        for (text, line) in text.lines().flat_map(|line| line.split('\r')).zip(1..) {
            // Files that were joined have a mark at the start of each.
            let text = text.trim_start_matches('\u{feff}').trim();
            let action = grammar.parse(text).map_err(|cause| unreadable(&cause).at(line, text))?;
            steps.extend(action.map(|action| Step { line, text: text.to_owned(), action }));
        }
        if steps.is_empty() {
            return Err(unreadable("it has no steps, so it would check nothing"));
        }
        Ok(Self { name: name.to_owned(), steps })
    }
}

impl Step {
    /// `trace` is the folder of the trace that is being recorded.
    async fn run(&self, driver: &Driver, trace: &mut Option<PathBuf>) -> Result<Output, Fault> {
        match &self.action {
            Action::Echo { words } => {
                let text = words.join(" ");
                Output::new(&text, &text)
            }
            Action::Sleep { ms } => pause(driver, *ms).await,
            Action::Trace(Trace::Start { folder }) => {
                let folder = trace.insert(new_folder(folder, "trace-")?).to_string_lossy();
                Output::new(&json!({ "path": folder }), &one_line(&folder))
            }
            Action::Trace(Trace::Stop) => {
                *trace = None;
                Output::new(&json!({}), DONE)
            }
            Action::Verb(verb) => {
                let output = verb.run(driver).await?;
                if let Some(folder) = trace.as_ref().filter(|_| verb.may_change_the_app()) {
                    Evidence::gather(driver).await?.save(folder, &self.file_stem())?;
                }
                Ok(output)
            }
        }
    }

    async fn save_evidence(&self, driver: &Driver, fault: &Fault) -> Result<Vec<PathBuf>, Fault> {
        // Asking again would get nothing, and could put another question to the user.
        let is_shut_out = fault.is_unauthorized()
            || matches!(
                fault.kind(),
                Some("app_gone" | "consent_pending" | "consent_denied" | "revoked")
            );
        if is_shut_out {
            return Ok(Vec::new());
        }
        let evidence = Evidence::gather(driver).await?;
        evidence.save(&new_folder(driver.folder(), "transom-failure-")?, &self.file_stem())
    }

    fn file_stem(&self) -> String {
        format!("line-{:03}", self.line)
    }
}
