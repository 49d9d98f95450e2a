//! Programs that outlive the command that starts them, and that command being told to stop.

#[cfg_attr(unix, path = "children/unix.rs")]
#[cfg_attr(windows, path = "children/windows.rs")]
mod system;

use std::{io, process::ExitStatus};

use tokio::process::{Child, Command};

pub use self::system::interruption;

/// A program and whatever it starts, as a process group that Ctrl-C in this terminal does not
/// reach. Dropping it leaves it running.
#[derive(Debug)]
pub struct Family {
    leader: Child,
    /// Tokio forgets it once the leader has ended.
    id: Option<u32>,
}

impl Family {
    /// Starts `command` as the leader.
    pub fn start(command: &mut Command) -> io::Result<Self> {
        let leader = system::in_new_group(command).spawn()?;
        Ok(Self { id: leader.id(), leader })
    }

    /// Waits for the leader to end.
    pub async fn exit(&mut self) -> io::Result<ExitStatus> {
        self.leader.wait().await
    }

    /// Tells its processes from others, by their ids. Windows does not say, so there all pass.
    pub fn recogniser(&self) -> impl Fn(u32) -> bool + use<> {
        let group = self.id;
        move |pid| group.is_some_and(|group| system::is_in_group(pid, group))
    }

    /// Ends the whole group, or on Windows its leader.
    pub fn stop(mut self) {
        _ = system::stop(&mut self.leader);
    }
}
