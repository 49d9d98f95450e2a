//! Socket owners on macOS, Windows and the BSDs, from the system's tables of sockets and processes.

use std::{io, net::SocketAddr};

use listeners::{Protocol, SocketState};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System, Uid, UpdateKind};
use transom_core::Process;

use super::Owner;

pub(super) fn of_connection(from: SocketAddr, _to: SocketAddr) -> io::Result<Owner> {
    // The tables leave out the far end, so sockets that share an address cannot be told apart.
    Ok(match holders(from, |state| state != SocketState::Listen)?.as_slice() {
        &[pid] if is_ours(pid) => Owner::ThisUser(process(pid)),
        _ => Owner::Stranger,
    })
}

pub(super) fn listens_as_this_user(address: SocketAddr) -> io::Result<bool> {
    let pids = holders(address, |state| state == SocketState::Listen)?;
    Ok(!pids.is_empty() && pids.into_iter().all(is_ours))
}

pub(crate) fn process(pid: u32) -> Option<Process> {
    let program = |entry: &sysinfo::Process| Some(entry.exe()?.to_string_lossy().into_owned());
    inspect(pid, |entry| {
        Some(Process {
            pid,
            started: entry.start_time(),
            program: program(entry)?,
            parent_program: entry.parent().and_then(|parent| inspect(parent.as_u32(), program)),
        })
    })
}

/// The processes with a TCP socket at `address`, in a state that is `wanted`.
fn holders(address: SocketAddr, wanted: fn(SocketState) -> bool) -> io::Result<Vec<u32>> {
    let sockets = listeners::get_all().map_err(|error| io::Error::other(error.to_string()))?;
    let mut pids: Vec<u32> = sockets
        .into_iter()
        .filter(|entry| entry.protocol == Protocol::TCP && wanted(entry.state))
        .filter(|entry| entry.socket.port() == address.port())
        .filter(|entry| entry.socket.ip().to_canonical() == address.ip())
        .map(|entry| entry.process.pid)
        .collect();
    pids.sort_unstable();
    pids.dedup();
    Ok(pids)
}

fn is_ours(pid: u32) -> bool {
    let user = |pid| -> Option<Uid> { inspect(pid, |entry| entry.user_id().cloned()) };
    user(pid).is_some_and(|theirs| user(std::process::id()) == Some(theirs))
}

fn inspect<T>(pid: u32, read: impl FnOnce(&sysinfo::Process) -> Option<T>) -> Option<T> {
    let (pid, mut system) = (Pid::from_u32(pid), System::new().ok()?);
    let facts =
        ProcessRefreshKind::nothing().with_exe(UpdateKind::Always).with_user(UpdateKind::Always);
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[pid]), false, facts);
    read(system.process(pid)?)
}
