//! Starting an app, and learning when it is ready.

use std::{
    ffi::OsString,
    process::{ExitStatus, Stdio},
    time::Duration,
};

use serde::Serialize;
use tokio::{process::Command, sync::watch};
use transom_os::{Family, interruption};
use transom_protocol::Fault;
use transom_script::{Output, one_line};
use transom_wire::{App, AppId, Folders};

use super::log::Log;
use crate::{
    apps, choice,
    console::{Console, Error, note},
};

/// An app that serves agents. Dropping this stops it.
pub(crate) struct Started {
    pub(crate) app: App,
    family: Leash,
    log: Log,
}

/// Stops the family when it is dropped, unless that has been taken out.
struct Leash(Option<Family>);

/// Why an app never got ready.
enum Mishap {
    Exited(ExitStatus),
    TimedOut(Duration),
    Interrupted,
}

impl Started {
    /// Runs the command, and waits for its app, or for the one of its apps that has this `id`.
    pub(crate) async fn by(
        command: &[OsString],
        id: Option<&AppId>,
        timeout: Duration,
    ) -> Result<Self, Error> {
        let folders = choice::folders()?;
        let (sender, changes) = watch::channel(());
        let _watch = folders.watch(move || sender.send_replace(())).map_err(Error::failed)?;
        let interrupted = interruption().map_err(Error::failed)?;
        let mut log =
            Log::create().map_err(|cause| Error::failed(format!("cannot make a log: {cause}")))?;
        let earlier = folders.apps().map_err(Error::failed)?;
        let family = spawn(command, &log)?;
        log.keep();

        let (owns, mut family) = (family.recogniser(), Leash(Some(family)));
        let is_ours = |app: &App| {
            owns(app.pid) && !earlier.contains(app) && id.is_none_or(|id| *id == app.id)
        };
        let mishap = tokio::select! {
            biased;
            app = announcement(&folders, changes, is_ours) => return Ok(Self { app: app?, family, log }),
            Some(status) = family.exit() => Mishap::Exited(status.map_err(Error::failed)?),
            () = tokio::time::sleep(timeout) => Mishap::TimedOut(timeout),
            () = interrupted => Mishap::Interrupted,
        };
        Err(mishap.report(&log))
    }

    /// Passes on the app's warnings, and says where it is. `more` ends the text.
    pub(crate) fn report(&self, console: Console, more: &str) -> Result<Output, Fault> {
        #[derive(Serialize)]
        struct Report<'a> {
            #[serde(flatten)]
            app: &'a App,
            log: String,
            warnings: Vec<String>,
        }

        let report = Report { app: &self.app, log: self.log.path(), warnings: self.log.warnings() };
        for warning in report.warnings.iter().filter(|_| !console.json) {
            note(warning);
        }
        let text = format!("{}\nlog: {}{more}", apps::line(&self.app), one_line(&report.log));
        Output::new(&report, &text)
    }

    /// Waits until the program that was started has ended.
    pub(crate) async fn exit(&mut self) {
        self.family.exit().await;
    }

    pub(crate) fn leave_running(mut self) {
        self.family.0 = None;
    }
}

impl Leash {
    async fn exit(&mut self) -> Option<std::io::Result<ExitStatus>> {
        Some(self.0.as_mut()?.exit().await)
    }
}

impl Drop for Leash {
    fn drop(&mut self) {
        if let Some(family) = self.0.take() {
            family.stop();
        }
    }
}

/// As a family, since the app may be behind a script or `cargo run`.
fn spawn(command_line: &[OsString], log: &Log) -> Result<Family, Error> {
    let mut words = command_line.iter();
    let program = words.next().cloned().unwrap_or_default();
    let cannot = |cause| Error::failed(format!("cannot start {}: {cause}", program.display()));
    let mut command = Command::new(&program);
    command.args(words).stdin(Stdio::null());
    command.stdout(log.writer().map_err(cannot)?).stderr(log.writer().map_err(cannot)?);
    Family::start(&mut command).map_err(cannot)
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

impl Mishap {
    fn report(self, log: &Log) -> Error {
        let (kind, code, cause) = match self {
            Self::Exited(status) => {
                ("exited", status.code(), format!("the app ended before it was ready ({status})"))
            }
            Self::TimedOut(timeout) => {
                let cause = format!(
                    "not ready after {} ms, so it was stopped; check that it serves agents on a \
                     socket, or raise --timeout",
                    timeout.as_millis()
                );
                ("timeout", None, cause)
            }
            Self::Interrupted => ("interrupted", None, "the app was stopped".to_owned()),
        };
        let (output, log) = (log.tail(), log.path());
        let more = format!("{}\nlog: {}", output.replace("\r\n", "\n").trim_end(), one_line(&log));
        let fault = Fault::of_kind(kind, cause).with("code", code);
        let fault = fault.with("output", output).with("log", log);
        Error::Explained(fault, more.trim_start_matches('\n').to_owned())
    }
}
