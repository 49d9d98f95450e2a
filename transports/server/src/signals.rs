//! Removing runtime files when a signal ends the process, which runs no destructor.

use std::{
    io,
    sync::{Arc, Weak},
    thread,
};

use parking_lot::Mutex;
use signal_hook::{
    consts::{SIGINT, SIGTERM},
    iterator::Signals,
    low_level::emulate_default_handler,
};
use transom_wire::RuntimeFiles;

use crate::server::SharedFiles;

type WeakFiles = Weak<Mutex<Option<RuntimeFiles>>>;

/// `None` until the thread that waits for signals has started.
static REGISTERED: Mutex<Option<Vec<WeakFiles>>> = Mutex::new(None);

pub(crate) fn remove_on_signal(files: &SharedFiles) -> io::Result<()> {
    let mut registered = REGISTERED.lock();
    if registered.is_none() {
        let signals = Signals::new([SIGINT, SIGTERM])?;
        // A handler cannot be taken back, so the thread outlives every server.
        thread::Builder::new().name("transom-signals".into()).spawn(|| watch(signals))?;
    }
    let registered = registered.get_or_insert_default();
    registered.retain(|files| files.strong_count() > 0);
    registered.push(Arc::downgrade(files));
    Ok(())
}

fn watch(mut signals: Signals) {
    for signal in &mut signals {
        let registered = REGISTERED.lock();
        for files in registered.iter().flatten().filter_map(Weak::upgrade) {
            files.lock().take();
        }
        _ = emulate_default_handler(signal);
    }
}
