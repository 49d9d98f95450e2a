//! A launched program and whatever it starts: the app may be behind a script or `cargo run`.

use std::{
    ffi::OsString,
    io,
    process::{ExitStatus, Stdio},
};

#[cfg(unix)]
use rustix::process::{Pid, Signal, getpgid, kill_process_group};
use tokio::process::{Child, Command};

use super::Log;
use crate::console::Error;

/// A process group of its own, which Ctrl-C in this terminal does not reach. Dropping it leaves it
/// running.
pub(super) struct Family {
    leader: Child,
    #[cfg(unix)]
    group: Option<Pid>,
}

impl Family {
    pub(super) fn start(command_line: &[OsString], log: &Log) -> Result<Self, Error> {
        let mut words = command_line.iter();
        let program = words.next().cloned().unwrap_or_default();
        let cannot = |cause| Error::failed(format!("cannot start {}: {cause}", program.display()));
        let mut command = Command::new(&program);
        command.args(words).stdin(Stdio::null());
        command.stdout(log.writer().map_err(cannot)?).stderr(log.writer().map_err(cannot)?);
        #[cfg(unix)]
        command.process_group(0);
        #[cfg(windows)]
        {
            const DETACHED_PROCESS: u32 = 0x8;
            const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
            command.creation_flags(DETACHED_PROCESS | CREATE_NEW_PROCESS_GROUP);
        }
        let leader = command.spawn().map_err(cannot)?;
        Ok(Self {
            #[cfg(unix)]
            group: leader.id().and_then(as_pid),
            leader,
        })
    }

    pub(super) async fn exit(&mut self) -> io::Result<ExitStatus> {
        self.leader.wait().await
    }
}

#[cfg(unix)]
impl Family {
    /// Tells its processes from those of an app that someone else starts meanwhile.
    pub(super) fn recogniser(&self) -> impl Fn(u32) -> bool + use<> {
        let group = self.group;
        move |pid| as_pid(pid).is_some_and(|pid| getpgid(Some(pid)).ok() == group)
    }

    pub(super) fn stop(self) {
        // Once the leader is reaped, its number can become another's.
        if let Some(group) = self.leader.id().and(self.group) {
            _ = kill_process_group(group, Signal::TERM);
        }
    }
}

#[cfg(not(unix))]
impl Family {
    /// The system does not say which group a process is in.
    #[expect(clippy::unused_self, reason = "it is used on Unix")]
    pub(super) fn recogniser(&self) -> impl Fn(u32) -> bool + use<> {
        |_| true
    }

    pub(super) fn stop(mut self) {
        _ = self.leader.start_kill();
    }
}

#[cfg(unix)]
fn as_pid(pid: u32) -> Option<Pid> {
    Pid::from_raw(pid.try_into().ok()?)
}
