//! `.ui` scripts: one verb a line.

mod grammar;
pub(crate) mod words;

use std::{
    collections::BTreeSet,
    io::Read,
    path::{Path, PathBuf},
    sync::Arc,
};

use serde_json::json;
use transom_protocol::Fault;

use self::grammar::{Action, Grammar, Trace};
use crate::{
    Driver, Failure, Output,
    apps::one_app_only,
    evidence::{Evidence, new_folder},
    one_line,
    output::{DONE, version},
    source::{numbered_lines, open, read_text},
    variables::{Variables, as_written, names_in},
    verb::pause,
};

/// A script of which every line has been understood.
#[derive(Clone, Debug)]
pub struct Script {
    name: String,
    steps: Vec<Step>,
    given: Arc<Variables>,
}

#[derive(Clone, Debug)]
struct Step {
    line: usize,
    text: String,
    action: Action,
    variables: Vec<String>,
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
        let (name, file) = open(path.as_ref())?;
        Self::read_from(&name, file)
    }

    /// Reads a script to its end. Failures call it `name`.
    pub fn read_from(name: &str, source: impl Read) -> Result<Self, Failure> {
        let unreadable = |cause: &str| Failure::unreadable(name, as_written(cause));
        let (mut grammar, mut steps) = (Grammar::new(), Vec::new());
        for (line, text) in numbered_lines(&read_text(name, source)?) {
            let at_line = |cause: String| unreadable(&cause).at(line, text);
            let words = words::split(text).map_err(at_line)?;
            let variables = words.iter().flat_map(|it| names_in(it)).map(str::to_owned).collect();
            let action = grammar.parse(words).map_err(at_line)?;
            steps.extend(action.map(|action| Step {
                line,
                text: text.to_owned(),
                action,
                variables,
            }));
        }
        if steps.is_empty() {
            return Err(unreadable("it has no steps, so it would check nothing"));
        }
        Ok(Self { name: name.to_owned(), steps, given: Arc::new(Variables::of_script()) })
    }

    /// Parses a script. Failures call it `name`.
    pub fn parse(name: &str, text: &str) -> Result<Self, Failure> {
        Self::read_from(name, text.as_bytes())
    }

    /// The names of its variables, in lower case and in alphabetical order.
    pub fn variables(&self) -> impl Iterator<Item = &str> {
        let names = self.steps.iter().flat_map(|step| &step.variables).map(String::as_str);
        names.collect::<BTreeSet<_>>().into_iter()
    }

    /// Whether it has an `open`, `connect` or `close`, and so needs [`Driver::among`].
    pub fn switches_apps(&self) -> bool {
        self.steps.iter().any(Step::is_switch)
    }

    /// Gives `${name}` its value. No output, failure or evidence of a run shows it.
    #[must_use]
    pub fn with_variable(mut self, name: &str, value: impl Into<String>) -> Self {
        Arc::make_mut(&mut self.given).values.insert(name.to_ascii_lowercase(), value.into());
        self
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
        self.check_variables()?;
        if let Some(step) = self.steps.iter().find(|it| it.is_switch() && driver.apps().is_none()) {
            return Err(Failure::new(&self.name, one_app_only()).at(step.line, &step.text));
        }
        let (driver, mut trace) = (&driver.with_variables(self.given.clone()), None);
        for step in &self.steps {
            let Step { line, text, action, .. } = step;
            let output = step.run(driver, &mut trace).await;
            match output.and_then(|output| self.given.redact_output(output)) {
                Ok(output) => {
                    let is_echo = matches!(action, Action::Echo { .. });
                    passed(Passed { line: *line, text, output, is_echo });
                }
                Err(fault) => {
                    let saved = step.save_evidence(driver, &fault).await;
                    let fault = self.given.redact_fault(fault);
                    return Err(Failure::new(&self.name, fault).at(*line, text).with_saved(saved));
                }
            }
        }
        Ok(())
    }

    fn check_variables(&self) -> Result<(), Failure> {
        let has_none = |name: &&str| !self.given.values.contains_key(*name);
        let missing: Vec<_> = self.variables().filter(has_none).collect();
        let needs_one = |step: &&Step| step.variables.iter().any(|name| has_none(&name.as_str()));
        let Some(Step { line, text, .. }) = self.steps.iter().find(needs_one) else {
            return Ok(());
        };
        let cause =
            format!("no step has run, as there is no value for ${{{}}}", missing.join("}, ${"));
        let fault = Fault::of_kind("missing_variable", cause).with("variables", missing);
        Err(Failure::new(&self.name, fault).at(*line, text))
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
            Action::Version => version(),
            Action::Switch(switch) => switch.run(driver).await,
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
        if is_shut_out || self.is_switch() {
            return Ok(Vec::new());
        }
        let evidence = Evidence::gather(driver).await?;
        evidence.save(&new_folder(driver.folder(), "transom-failure-")?, &self.file_stem())
    }

    fn is_switch(&self) -> bool {
        matches!(self.action, Action::Switch(_))
    }

    fn file_stem(&self) -> String {
        format!("line-{:03}", self.line)
    }
}
