//! `transom run`.

mod session;

use std::{
    collections::BTreeMap,
    env::{self, VarError},
    path::PathBuf,
    sync::Arc,
};

use clap::Args;
use serde::Serialize;
use serde_json::value::RawValue;
use transom_os::interruption;
use transom_protocol::Fault;
use transom_script::{Driver, Output, Passed, Script, one_line};

use self::session::Session;
use crate::{
    connection::{Connection, driver_among},
    console::{Console, Error, print},
};

#[derive(Debug, Args)]
#[command(after_help = "\
A script has one verb a line, quoted as in a shell. It can also use echo, sleep <MS> and trace,
and choose its own app with open <PROGRAM> [-- ARGS], connect <PORT> and close.
${name} is a variable: its value comes from --var, or else from TRANSOM_VAR_NAME.

Example:
  # Adding a note selects it.
  click id=notes.add
  fill id=notes.title \"Buy milk\" --submit
  assert text id=notes.status \"Saved: Buy milk\"
  assert count role=listitem >= 1")]
pub(crate) struct Run {
    /// The script, or - for standard input
    file: PathBuf,
    /// Print each step, and what it gives
    #[arg(short, long)]
    verbose: bool,
    /// Where a failed step leaves the outline and a screenshot [default: the temporary folder]
    #[arg(long, value_name = "DIR")]
    save_in: Option<PathBuf>,
    /// The value of a variable. Other users can see arguments, so put secrets in the environment
    #[arg(long = "var", value_name = "NAME=VALUE")]
    variables: Vec<String>,
}

#[derive(Serialize)]
struct Report<'a> {
    passed: usize,
    steps: Vec<Step<'a>>,
}

#[derive(Serialize)]
struct Step<'a> {
    line: usize,
    command: &'a str,
    result: Box<RawValue>,
}

/// The prefix keeps a script from reading any other part of the environment.
pub(crate) fn environment_name(variable: &str) -> String {
    format!("TRANSOM_VAR_{}", variable.to_ascii_uppercase())
}

impl Run {
    pub(crate) async fn run(
        self,
        connection: &Connection,
        console: Console,
    ) -> Result<Output, Error> {
        let script = if self.file.as_os_str() == "-" {
            Script::read_from("<stdin>", std::io::stdin())
        } else {
            Script::read(&self.file)
        };
        let script = self.with_values(script.map_err(Error::Script)?)?;
        if !script.switches_apps() {
            return self.perform(&script, connection.driver(console)?, console).await;
        }

        let interrupted = interruption().map_err(Error::failed)?;
        let session = Arc::new(Session::new(connection, console));
        let output = tokio::select! {
            biased;
            () = interrupted => Err(Fault::of_kind("interrupted", "the script was stopped").into()),
            output = self.perform(&script, driver_among(session.clone(), console), console) => output,
        };
        output.inspect(|_| session.leave_running())
    }

    async fn perform(
        &self,
        script: &Script,
        mut driver: Driver,
        console: Console,
    ) -> Result<Output, Error> {
        if let Some(folder) = &self.save_in {
            driver = driver.save_in(folder);
        }

        let mut report = Report { passed: 0, steps: Vec::new() };
        let run = script.run_with(&driver, |step| {
            report.passed += 1;
            if console.json {
                let Passed { line, text: command, output, .. } = step;
                report.steps.push(Step { line, command, result: output.json().to_owned() });
            } else if let Some(text) = self.progress(&step) {
                // The script's verdict does not depend on who reads along.
                _ = print(&text);
            }
        });
        run.await.map_err(Error::Script)?;
        let steps = if report.passed == 1 { "step" } else { "steps" };
        Ok(Output::new(&report, &format!("{} {steps} passed", report.passed))?)
    }

    /// No message quotes an argument: one with a slip in it could be a bare secret.
    fn with_values(&self, script: Script) -> Result<Script, Error> {
        let mut values: BTreeMap<_, Option<String>> =
            script.variables().map(|name| (name.to_owned(), None)).collect();
        for (assignment, number) in self.variables.iter().zip(1..) {
            let (name, value) = assignment.split_once('=').unzip();
            let Some(place) = name.and_then(|name| values.get_mut(&name.to_ascii_lowercase()))
            else {
                let names: Vec<_> = script.variables().collect();
                return Err(Error::Usage(format!(
                    "--var number {number} is not NAME=VALUE for a variable of the script, which has {}",
                    if names.is_empty() {
                        "none; one is written ${name}".to_owned()
                    } else {
                        names.join(", ")
                    }
                )));
            };
            *place = value.map(str::to_owned);
        }
        values.into_iter().try_fold(script, |script, (name, value)| {
            match value.map_or_else(|| env::var(environment_name(&name)), Ok) {
                Ok(value) => Ok(script.with_variable(&name, value)),
                Err(VarError::NotPresent) => Ok(script),
                Err(VarError::NotUnicode(_)) => {
                    Err(Error::Usage(format!("{} is not UTF-8", environment_name(&name))))
                }
            }
        })
    }

    fn progress(&self, step: &Passed<'_>) -> Option<String> {
        if step.is_echo {
            return Some(step.output.text().to_owned());
        }
        self.verbose.then(|| {
            let head = format!("{:>4}  {}", step.line, one_line(&step.text.replace('\t', " ")));
            step.output.text().lines().fold(head, |text, line| text + "\n        " + line)
        })
    }
}
