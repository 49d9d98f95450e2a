//! An app's own command line.

mod calls;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use transom_core::Grant;
use transom_mcp::bridge::{self, Profile};
use transom_server::ToolSet;
use transom_wire::Selector;

use self::calls::Call;
use crate::{
    AppError, Host,
    host::{Pipe, Role},
};

/// The verbs that give an app a command line. With clap, make this a subcommand of the app's own
/// arguments and read those with [`Verb::parse_within`]; without, use [`Verb::from_args`].
#[derive(Clone, Debug, Subcommand)]
#[non_exhaustive]
pub enum Verb {
    /// Run with no window, and speak JSON lines on standard input and output
    Serve,
    /// Run with no window, and speak MCP on standard input and output
    #[non_exhaustive]
    Mcp {
        /// Bridge to the copy that is running, and start none
        #[arg(long)]
        attach: bool,
        /// Keep the bridge's pairing token under this name, so that an approval can be remembered
        #[arg(long = "as", value_name = "PROFILE", requires = "attach")]
        profile: Option<Profile>,
        /// Show the running copy its control key, which raises no prompt
        #[arg(long, requires = "attach", conflicts_with = "profile")]
        dev: bool,
        /// The tools to list: all, core or per-command
        #[arg(long, value_name = "SET")]
        tools: Option<ToolSet>,
        /// The same as --tools per-command
        #[arg(long, conflicts_with = "tools")]
        per_command: bool,
    },
    #[command(flatten)]
    #[doc(hidden)]
    Call(Call),
}

/// With no verb, the app opens its window
#[derive(Parser)]
struct Arguments {
    #[command(subcommand)]
    verb: Verb,
}

impl Verb {
    /// The verb of this process, if its first argument is one. Bad arguments after a verb end the
    /// process, and so does a request for help. Any other first argument is the app's own.
    pub fn from_args() -> Option<Self> {
        let first = std::env::args_os().nth(1)?;
        let first = first.to_str()?;
        (Self::has_subcommand(first) || matches!(first, "help" | "--help" | "-h"))
            .then(|| Self::parse_within::<Arguments>().verb)
    }

    /// Parses the app's own arguments, as [`Parser::parse`] does. But where a verb would print a
    /// line of JSON, it tells of bad usage in that form too.
    pub fn parse_within<A: Parser>() -> A {
        A::try_parse().unwrap_or_else(|error| {
            let understood = A::command().ignore_errors(true).try_get_matches().unwrap_or_default();
            let prints_json = match understood.subcommand_name() {
                Some("exec" | "describe" | "run") => true,
                Some("commands" | "version") => std::env::args_os().any(|word| word == "--json"),
                _ => false,
            };
            if prints_json && error.use_stderr() {
                calls::refuse(transom_script::usage_line(&error));
            }
            error.exit()
        })
    }

    /// Carries it out for the app with this `id`. Whoever runs it gets `grant`, up to the ceiling.
    pub fn run(self, id: &str, grant: Grant, host: Host<'_>) -> ExitCode {
        let served = match self {
            Self::Call(call) => return call.run(grant, host),
            Self::Serve => host.serve(Role::Piped(Pipe::Lines, grant)),
            Self::Mcp { attach, profile, dev, tools, per_command } => {
                let tools = tools.or(per_command.then_some(ToolSet::PerCommand));
                if attach {
                    let mut options = bridge::Options::default();
                    options.app = Selector::Id(id.to_owned());
                    options.tools = tools.unwrap_or_default();
                    (options.dev, options.profile) = (dev, profile);
                    bridge::run(options).map_err(AppError::from)
                } else {
                    host.serve(Role::Piped(Pipe::Mcp(tools), grant))
                }
            }
        };
        served.map_or_else(|error| calls::complain(&error.to_string()), |()| ExitCode::SUCCESS)
    }
}
