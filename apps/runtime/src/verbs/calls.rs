//! The verbs that start the app, make one call and print its reply.

use std::{
    fmt::Write as _,
    io::{self, Read, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::Subcommand;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use transom_core::{CommandError, Error, Grant};
use transom_protocol::{CommandInfo, Fault, Object, VersionInfo, reply};
use transom_script::{Driver, one_line, plain, reply_line};
use transom_server::Runtime;

use crate::{Host, executor::Executor, host::Role, in_app};

const MAX_INPUT_BYTES: u64 = 64 << 20;

/// The verbs that make one call. Each runs on a fresh copy of the app, with no window.
#[derive(Clone, Debug, Subcommand)]
#[non_exhaustive]
pub enum Call {
    /// List the commands
    Commands {
        /// Only those whose id, label or menu has this in it
        #[arg(long)]
        query: Option<String>,
        /// Print one line of JSON
        #[arg(long)]
        json: bool,
    },
    /// Print one command in full, with the schema of its params
    Describe {
        /// The command
        id: String,
    },
    /// Run a command
    Exec {
        /// The command
        id: String,
        /// Its params as a JSON object, or - to read them from standard input
        params: Option<String>,
    },
    /// Run the commands in a file: one {"command": ID, "params": {…}} on each line
    Run {
        /// The file, or - for standard input
        file: PathBuf,
        /// Go on after a command fails
        #[arg(long)]
        keep_going: bool,
    },
    /// Print the app's version
    Version {
        /// Print one line of JSON, with the methods
        #[arg(long)]
        json: bool,
    },
    /// List the pages of the app's manual, or print one
    Docs {
        /// The page
        path: Option<String>,
    },
}

/// A line of the file that `run` takes.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct Step {
    command: String,
    params: Option<Object>,
}

/// Why a verb printed no result.
enum Problem {
    Usage(String),
    Failed(Fault),
}

impl From<Fault> for Problem {
    fn from(fault: Fault) -> Self {
        Self::Failed(fault)
    }
}

impl Call {
    pub(super) fn run(self, grant: Grant, host: Host<'_>) -> ExitCode {
        let run = || {
            let runtime = Runtime::new()?;
            let mut app = host.make(Role::Called, Executor::on(runtime.clone()))?;
            let peer = in_app::peer("command line", grant);
            let driver = Driver::new(app.dispatcher.clone(), peer, app.executor.clock.clone());
            Ok::<_, crate::AppError>(runtime.block_on(app.beside(self.answer(&driver))))
        };
        let (text, code) =
            match run().unwrap_or_else(|error| Err(Fault::new(error.to_string()).into())) {
                Ok(text) => (text, 0),
                Err(Problem::Usage(cause)) => (failed(&Error::bad_params(cause).into()), 2),
                Err(Problem::Failed(fault)) => (failed(&fault), 1),
            };
        // A reader that has gone wants no more.
        let _ = text.trim_end().lines().try_for_each(|line| writeln!(io::stdout(), "{line}"));
        code.into()
    }

    async fn answer(self, app: &Driver) -> Result<String, Problem> {
        Ok(match self {
            Self::Commands { query, json: true } => {
                ok(&app.ask("engine.commands", json!({ "query": query })).await?)
            }
            Self::Commands { query, json: false } => {
                let all: Vec<CommandInfo> =
                    app.ask("engine.commands", json!({ "query": query })).await?;
                table(all.iter().map(|command| (command.id.as_str(), command.label.as_str())))
            }
            Self::Describe { id } => {
                let all: Vec<CommandInfo> = app.ask("engine.commands", json!({})).await?;
                let found = all.into_iter().find(|command| command.id == id);
                let unknown = || Error::from(CommandError::Unknown { id, suggestions: Vec::new() });
                ok(&json!(found.ok_or_else(unknown).map_err(Fault::from)?))
            }
            Self::Exec { id, params } => {
                let params = match params.as_deref() {
                    Some("-") => parse_params(&read("-".as_ref())?)?,
                    Some(text) => parse_params(text)?,
                    None => Object::new(),
                };
                ok(&app.ask("engine.execute", json!({ "command": id, "params": params })).await?)
            }
            Self::Run { file, keep_going } => {
                let commands = parse_steps(&read(&file)?, &file)?;
                ok(&app
                    .ask("engine.batch", json!({ "commands": commands, "keepGoing": keep_going }))
                    .await?)
            }
            Self::Version { json: true } => ok(&app.ask("app.version", json!({})).await?),
            Self::Version { json: false } => {
                let VersionInfo { name, version, protocol, .. } =
                    app.ask("app.version", json!({})).await?;
                one_line(&format!("{name} {version} (protocol {protocol})"))
            }
            Self::Docs { path: Some(path) } => {
                plain(text_of(&app.ask("docs.read", json!({ "path": path })).await?, "content"))
            }
            Self::Docs { path: None } => {
                let list: Value = app.ask("docs.list", json!({})).await?;
                let pages = list.get("pages").and_then(Value::as_array).into_iter().flatten();
                table(pages.map(|page| (text_of(page, "path"), text_of(page, "title"))))
            }
        })
    }
}

/// Prints bad usage as a reply, and ends the process.
pub(super) fn refuse(cause: String) -> ! {
    let _ = writeln!(io::stdout(), "{}", failed(&Error::bad_params(cause).into()));
    std::process::exit(2)
}

/// Says on standard error why the app could not serve.
pub(super) fn complain(cause: &str) -> ExitCode {
    let _ = writeln!(io::stderr(), "error: {}", plain(cause));
    ExitCode::FAILURE
}

fn read(path: &Path) -> Result<String, Problem> {
    let read = || {
        let source: Box<dyn Read> =
            if path == "-" { Box::new(io::stdin()) } else { Box::new(std::fs::File::open(path)?) };
        io::read_to_string(source.take(MAX_INPUT_BYTES + 1))
    };
    match read() {
        Ok(text) if text.len() as u64 <= MAX_INPUT_BYTES => {
            Ok(text.trim_start_matches('\u{feff}').to_owned())
        }
        Ok(_) => {
            Err(Problem::Usage(format!("the input is over {MAX_INPUT_BYTES} bytes; split it")))
        }
        Err(error) => Err(Problem::Usage(format!("cannot read {}: {error}", path.display()))),
    }
}

fn parse_params(text: &str) -> Result<Object, Problem> {
    serde_json::from_str(text).map(Option::unwrap_or_default).map_err(|error| {
        Problem::Usage(format!("the params cannot be read: {error}; give a JSON object"))
    })
}

/// The steps in a file. One bad line fails them all, so that no half of a job is done.
fn parse_steps(text: &str, file: &Path) -> Result<Vec<Step>, Problem> {
    let parse = |(line, number): (&str, usize)| {
        // By way of an object, as serde would read a struct from an array too.
        let step = serde_json::from_str(line).map(Value::Object).and_then(serde_json::from_value);
        step.map_err(|error| {
            let cause = error.to_string().replace(" at line 1 column ", " at column ");
            let advice = r#"write one {"command": ID, "params": {…}} on each line"#;
            Problem::Usage(format!("{}:{number}: {cause}; {advice}", file.display()))
        })
    };
    text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty()).map(parse).collect()
}

fn text_of<'a>(object: &'a Value, member: &str) -> &'a str {
    object.get(member).and_then(Value::as_str).unwrap_or_default()
}

fn table<'a>(rows: impl Iterator<Item = (&'a str, &'a str)> + Clone) -> String {
    let width = rows.clone().map(|(key, _)| key.len()).max().unwrap_or(0);
    rows.fold(String::new(), |mut table, (key, text)| {
        // Writing to a `String` cannot fail.
        let _ = writeln!(table, "{}", one_line(&format!("{key:width$}  {text}")));
        table
    })
}

fn ok(result: &Value) -> String {
    reply_line(reply(result).as_deref())
}

fn failed(fault: &Fault) -> String {
    reply_line(Err(fault))
}
