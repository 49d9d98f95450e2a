//! `transom launch`.

mod log;

use std::{
    ffi::OsString,
    process::{ExitStatus, Stdio},
    time::Duration,
};

use clap::Args;
use notify::{RecursiveMode, Watcher};
use serde::{Serialize, de::IgnoredAny};
use serde_json::json;
use tokio::{process::Command, sync::watch};
use transom_os::{Family, interruption};
use transom_protocol::Fault;
use transom_script::{Output, one_line};
use transom_wire::{App, Folders, Selector};

use self::log::Log;
use crate::{
    apps, choice,
    connection::Connection,
    console::{Console, Error},
};

/// The app is ready, whether or not it answers in this time.
const PING_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Debug, Args)]
#[command(after_help = "\
The app outlives this program, and its output goes to a log file. `transom quit` closes it.

Examples:
  transom launch -- transom-notes --headless --control 0
  transom launch --timeout 600000 -- cargo run")]
pub(crate) struct Launch {
    /// Stop it if it is not ready after so many milliseconds
    #[arg(long, value_name = "MS", default_value_t = 120_000)]
    timeout: u64,
    /// The program and its arguments
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
}

#[derive(Serialize)]
struct Launched<'a> {
    #[serde(flatten)]
    app: &'a App,
    log: &'a str,
}

/// Why an app never got ready.
enum Mishap {
    Exited(ExitStatus),
    TimedOut(u64),
    Interrupted,
}

impl Launch {
    pub(crate) async fn run(self, connection: &Connection) -> Result<Output, Error> {
        let choice = &connection.choice;
        let folders = choice::folders()?;
        let (_watcher, changes) = watch_folder(&folders)?;
        let interrupted = interruption().map_err(Error::failed)?;
        let log =
            Log::create().map_err(|cause| Error::failed(format!("cannot make a log: {cause}")))?;
        let earlier = folders.apps().map_err(Error::failed)?;
        let mut family = start(&self.command, &log)?;

        let owns = family.recogniser();
        let is_ours = |app: &App| {
            owns(app.pid)
                && !earlier.contains(app)
                && choice.app.as_ref().is_none_or(|id| *id == app.id)
        };
        let mishap = tokio::select! {
            biased;
            app = announcement(&folders, changes, is_ours) => {
                let app = app?;
                return ready(&app, &next_step(&app, connection).await, log);
            }
            status = family.exit() => Mishap::Exited(status.map_err(Error::failed)?),
            () = tokio::time::sleep(Duration::from_millis(self.timeout)) => Mishap::TimedOut(self.timeout),
            () = interrupted => Mishap::Interrupted,
        };
        family.stop();
        Err(mishap.report(log))
    }
}

/// As a family, since the app may be behind a script or `cargo run`.
fn start(command_line: &[OsString], log: &Log) -> Result<Family, Error> {
    let mut words = command_line.iter();
    let program = words.next().cloned().unwrap_or_default();
    let cannot = |cause| Error::failed(format!("cannot start {}: {cause}", program.display()));
    let mut command = Command::new(&program);
    command.args(words).stdin(Stdio::null());
    command.stdout(log.writer().map_err(cannot)?).stderr(log.writer().map_err(cannot)?);
    Family::start(&mut command).map_err(cannot)
}

fn watch_folder(folders: &Folders) -> Result<(impl Watcher, watch::Receiver<()>), Error> {
    let folder = folders.runtime().map_err(Error::failed)?;
    let (sender, changes) = watch::channel(());
    let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        // Our own look at the folder is an event too.
        if !event.is_ok_and(|event| event.kind.is_access()) {
            sender.send_replace(());
        }
    });
    (watcher
        .and_then(|mut it| it.watch(folder, RecursiveMode::NonRecursive).map(|()| (it, changes))))
    .map_err(|cause| Error::failed(format!("cannot watch {}: {cause}", folder.display())))
}

/// An app writes its discovery file last, once it serves.
async fn announcement(
    folders: &Folders,
    mut changes: watch::Receiver<()>,
    is_ours: impl Fn(&App) -> bool,
) -> Result<App, Error> {
    loop {
        changes.changed().await.map_err(Error::failed)?;
        if let Some(app) = folders.apps().map_err(Error::failed)?.into_iter().find(&is_ours) {
            return Ok(app);
        }
    }
}

/// A ping raises no prompt, and is refused only if nobody could let this program in.
async fn next_step(app: &App, connection: &Connection) -> String {
    let snapshot = format!("transom --pid {} snapshot", app.pid);
    let Ok(driver) = connection.driver_for(&Selector::Pid(app.pid), Console::new(false)) else {
        return snapshot;
    };
    let ping = driver.ask::<IgnoredAny>("app.ping", json!({}));
    match tokio::time::timeout(PING_TIMEOUT, ping).await {
        Ok(Err(fault)) if fault.is_unauthorized() => format!(
            "this app will not let transom in, and has nobody to ask. Set TRANSOM_TOKEN to a JWT \
             that it accepts, or end process {} and launch it with a control port",
            app.pid
        ),
        _ => snapshot,
    }
}

fn ready(app: &App, next_step: &str, log: Log) -> Result<Output, Error> {
    let log = log.keep();
    let (line, path) = (apps::line(app), one_line(&log));
    let text = format!("{line}\nlog: {path}\nnext: {next_step}");
    Ok(Output::new(&Launched { app, log: &log }, &text)?)
}

impl Mishap {
    fn report(self, log: Log) -> Error {
        let (kind, code, cause) = match self {
            Self::Exited(status) => {
                ("exited", status.code(), format!("the app ended before it was ready ({status})"))
            }
            Self::TimedOut(ms) => {
                let next_step = "check that it serves agents on a socket, or raise --timeout";
                (
                    "timeout",
                    None,
                    format!("not ready after {ms} ms, so it was stopped; {next_step}"),
                )
            }
            Self::Interrupted => ("interrupted", None, "the app was stopped".to_owned()),
        };
        let (output, log) = (log.tail(), log.keep());
        let detail = json!({ "kind": kind, "code": code, "output": output, "log": log });
        let more = format!("{}\nlog: {}", output.replace("\r\n", "\n").trim_end(), one_line(&log));
        let fault = Fault { message: format!("{kind}: {cause}"), detail: Some(detail) };
        Error::Explained(fault, more.trim_start_matches('\n').to_owned())
    }
}
