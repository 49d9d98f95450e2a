//! Process groups and Ctrl-C on Windows.

use std::io;

use tokio::process::{Child, Command};

const DETACHED_PROCESS: u32 = 0x8;
const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

/// Completes on Ctrl-C. From this call on, that does not end the program by itself.
pub fn interruption() -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { _ = interrupt.recv().await })
}

pub(super) fn in_new_group(command: &mut Command) -> &mut Command {
    command.creation_flags(DETACHED_PROCESS | CREATE_NEW_PROCESS_GROUP)
}

pub(super) fn is_in_group(_pid: u32, _group: u32) -> bool {
    true
}

pub(super) fn stop(leader: &mut Child) -> io::Result<()> {
    leader.start_kill()
}
