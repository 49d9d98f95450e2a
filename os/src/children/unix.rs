//! Process groups and signals on Unix.

use std::io;

use rustix::process::{Pid, Signal, getpgid, kill_process_group};
use tokio::{
    process::{Child, Command},
    signal::unix::{SignalKind, signal},
};

/// Completes on Ctrl-C or SIGTERM. From this call on, neither ends the program by itself.
pub fn interruption() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! {
            _ = interrupt.recv() => {}
            _ = terminate.recv() => {}
        }
    })
}

pub(super) fn in_new_group(command: &mut Command) -> &mut Command {
    command.process_group(0)
}

pub(super) fn is_in_group(pid: u32, group: u32) -> bool {
    as_pid(pid).is_some_and(|pid| getpgid(Some(pid)).ok() == as_pid(group))
}

pub(super) fn stop(leader: &mut Child) -> io::Result<()> {
    // A leader that is reaped has no id, as its number can become another's.
    let Some(group) = leader.id().and_then(as_pid) else { return Ok(()) };
    Ok(kill_process_group(group, Signal::TERM)?)
}

fn as_pid(pid: u32) -> Option<Pid> {
    Pid::from_raw(pid.try_into().ok()?)
}
