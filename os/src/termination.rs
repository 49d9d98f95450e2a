//! Tidying up when a signal ends the process, which runs no destructor.

use std::io;

/// On SIGINT or SIGTERM, calls `tidy` on a thread of its own and then lets the signal end the
/// process. What `tidy` returns is kept until then. A handler cannot be taken back, so call this once.
#[cfg(unix)]
pub fn before_termination<T>(tidy: impl Fn() -> T + Send + 'static) -> io::Result<()> {
    use signal_hook::{
        consts::{SIGINT, SIGTERM},
        iterator::Signals,
        low_level::emulate_default_handler,
    };

    let mut signals = Signals::new([SIGINT, SIGTERM])?;
    let watch = move || {
        for signal in &mut signals {
            let _kept = tidy();
            _ = emulate_default_handler(signal);
        }
    };
    std::thread::Builder::new().name("transom-signals".into()).spawn(watch).map(drop)
}

/// Does nothing: Windows has no such signals.
#[cfg(windows)]
pub fn before_termination<T>(_tidy: impl Fn() -> T + Send + 'static) -> io::Result<()> {
    Ok(())
}
