//! `transom run`.

use std::path::PathBuf;

use clap::Args;
use serde::Serialize;
use serde_json::value::RawValue;
use transom_script::{Output, Passed, Script, one_line};

use crate::{
    connection::Connection,
    console::{Console, Error, print},
};

#[derive(Debug, Args)]
#[command(after_help = "\
A script has one verb a line, quoted as in a shell. It can also use echo, sleep <MS> and trace.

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
        let script = script.map_err(Error::Script)?;
        let mut driver = connection.driver(console)?;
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
