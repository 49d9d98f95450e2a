//! The `transom` program: drives running apps, runs scripts, and bridges MCP.

mod apps;
mod attach;
mod choice;
mod connection;
mod console;
mod exposure;
mod inspect;
mod launch;
mod mcp;
mod record;
mod run;
mod token;
mod watch;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;
use transom_script::{Output, Verb};

use self::{
    connection::Connection,
    console::{Console, Error},
};

const AFTER_HELP: &str = "\
Targets:
  @e3 or e3      a ref from a snapshot
  id=notes.add   an id that the app's author gave
  text=Save      a name; button=Save also gives its role
  120,40         a point in the window

Examples:
  transom launch -- transom-notes --headless --control 0
  transom snapshot -i
  transom click id=notes.add --diff
  transom fill id=notes.title 'Buy milk' --submit
  transom --json exec notes.add '{\"title\": \"Ideas\"}'
  transom run checks/add-note.ui
  transom mcp --app notes

Environment:
  TRANSOM_DIR    where apps announce themselves, in place of the per-user folder
  TRANSOM_TOKEN  a JWT to show, in place of the control key or pairing
  TRANSOM_VAR_X  the value of ${x} in a script

Exit codes: 0 ok, 1 failed, 2 usage error.";

/// Describe, drive and watch a running desktop app
#[derive(Debug, Parser)]
#[command(name = "transom", version, after_help = AFTER_HELP)]
#[command(subcommand_value_name = "VERB", subcommand_help_heading = "Verbs")]
struct Arguments {
    #[command(subcommand)]
    task: Task,
    #[command(flatten)]
    connection: Connection,
    /// Print one line of JSON: {"ok": true, "result": …} or {"ok": false, "error": …}
    #[arg(long, global = true, help_heading = choice::HEADING)]
    json: bool,
}

#[derive(Debug, Subcommand)]
enum Task {
    /// List the running apps
    Apps,
    /// Start an app, and return when it is ready
    Launch(launch::Launch),
    /// Serve a GTK or Qt app that knows nothing of Transom
    Attach(attach::Attach),
    #[command(flatten)]
    Verb(Verb),
    /// Run a .ui script, up to its first failure
    #[command(visible_alias = "batch")]
    Run(run::Run),
    /// Write what is done in the app as a .ui script
    Record(record::Record),
    /// List what a grant can read and do, or check that nothing new is exposed
    Exposure(exposure::Survey),
    /// Print the app's events as they happen, one a line
    Watch(watch::Watch),
    /// Open the inspector, in a window
    Inspect,
    /// Serve an app to an MCP client, on standard input and output
    Mcp(mcp::Mcp),
    /// Mint a JWT for the app that --app names
    Token(token::Token),
    /// Print the version of this program
    Version,
    /// Print a completion script for a shell
    Completions {
        /// The shell
        shell: Shell,
    },
}

fn main() -> ExitCode {
    match Arguments::try_parse() {
        Ok(Arguments { task, connection, json }) => {
            let console = Console { json };
            console.conclude(task.run(&connection, console))
        }
        Err(error) => {
            let mut options = std::env::args_os().take_while(|word| word != "--");
            Console { json: options.any(|word| word == "--json") }.explain_usage(&error)
        }
    }
}

impl Task {
    /// Gives the result, unless all has been printed along the way.
    fn run(self, connection: &Connection, console: Console) -> Result<Option<Output>, Error> {
        let choice = &connection.choice;
        match self {
            Self::Apps => apps::list(console).map(Some),
            Self::Launch(launch) => block_on(launch.run(connection, console)).map(Some),
            Self::Attach(attach) => attach.run(choice.app.as_ref()),
            Self::Verb(verb) => {
                block_on(async { Ok(Some(verb.run(&connection.driver(console)?).await?)) })
            }
            Self::Run(run) => block_on(run.run(connection, console)).map(Some),
            Self::Record(record) => block_on(record.run(connection, console)).map(Some),
            Self::Exposure(survey) => block_on(survey.run(connection, console)).map(Some),
            Self::Watch(watch) => block_on(watch.run(connection, console)).map(|()| None),
            Self::Inspect => inspect::run(choice).map(|()| None),
            Self::Mcp(mcp) => mcp.run(choice).map(|()| None),
            Self::Token(token) => token.mint(choice).map(Some),
            Self::Version => Ok(Some(transom_script::version()?)),
            Self::Completions { shell } => completions(shell).map(Some),
        }
    }
}

fn block_on<T>(work: impl Future<Output = Result<T, Error>>) -> Result<T, Error> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    runtime.map_err(Error::failed)?.block_on(work)
}

fn completions(shell: Shell) -> Result<Output, Error> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "transom", &mut script);
    let script = String::from_utf8_lossy(&script);
    Ok(Output::new(&script, script.trim_end())?)
}
