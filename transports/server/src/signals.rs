//! Removing runtime files when a signal ends the process, which runs no destructor.

use std::{
    io,
    sync::{Arc, Weak},
};

use parking_lot::{Mutex, MutexGuard};
use transom_wire::RuntimeFiles;

use crate::server::SharedFiles;

type WeakFiles = Weak<Mutex<Option<RuntimeFiles>>>;

/// `None` until the thread that waits for signals has started.
static REGISTERED: Mutex<Option<Vec<WeakFiles>>> = Mutex::new(None);

pub(crate) fn remove_on_signal(files: &SharedFiles) -> io::Result<()> {
    let mut registered = REGISTERED.lock();
    if registered.is_none() {
        transom_os::before_termination(remove_all)?;
    }
    let registered = registered.get_or_insert_default();
    registered.retain(|files| files.strong_count() > 0);
    registered.push(Arc::downgrade(files));
    Ok(())
}

/// While its result is held, no server can start and write more.
fn remove_all() -> MutexGuard<'static, Option<Vec<WeakFiles>>> {
    let registered = REGISTERED.lock();
    for files in registered.iter().flatten().filter_map(Weak::upgrade) {
        files.lock().take();
    }
    registered
}
