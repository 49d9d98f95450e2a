//! Hearing of apps that start and stop.

use std::io;

use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use crate::{FileError, Folders};

/// Watches until it is dropped.
#[derive(Debug)]
pub struct Watch {
    _watcher: RecommendedWatcher,
}

impl Folders {
    /// Calls `changed`, on a thread of its own, whenever [`Self::apps`] may have changed. An app
    /// that is killed leaves its files as they are, so nothing tells of that.
    pub fn watch(&self, mut changed: impl FnMut() + Send + 'static) -> Result<Watch, FileError> {
        let folder = self.runtime()?;
        let unusable =
            |cause| FileError::Unusable { path: folder.into(), cause: io::Error::other(cause) };
        let mut watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            // Reading the folder is an event too.
            if !event.is_ok_and(|event| event.kind.is_access()) {
                changed();
            }
        })
        .map_err(unusable)?;
        watcher.watch(folder, RecursiveMode::NonRecursive).map_err(unusable)?;
        Ok(Watch { _watcher: watcher })
    }
}
