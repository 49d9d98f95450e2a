//! Which process to attach to.

use crate::AttachError;

/// The index of the one app among `running`, by name and process id, that `wanted` names.
pub(crate) fn choose(wanted: &str, mut running: Vec<(String, u32)>) -> Result<usize, AttachError> {
    let mut matches = running.iter().enumerate().filter(|(_, app)| is_named(app, wanted));
    match (matches.next(), matches.next()) {
        (Some((index, _)), None) => Ok(index),
        (None, _) => Err(AttachError::NotRunning { wanted: wanted.to_owned(), running }),
        (Some(_), Some(_)) => {
            running.retain(|app| is_named(app, wanted));
            Err(AttachError::Several(running))
        }
    }
}

pub(crate) fn is_named((name, pid): &(String, u32), wanted: &str) -> bool {
    name.to_lowercase() == wanted.trim().to_lowercase() || wanted.trim().parse() == Ok(*pid)
}

/// Refuses a process with the thread that Transom's runtime starts, whatever it listens on. Only
/// Linux lists threads so.
pub(crate) fn refuse_hosts(pid: u32) -> Result<(), AttachError> {
    let threads = std::fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    let mut names = threads.filter_map(|it| std::fs::read_to_string(it.path().join("comm")).ok());
    if names.any(|name| name.trim_end() == "transom") {
        Err(AttachError::HostsTransom)
    } else {
        Ok(())
    }
}
