//! Tokio's time, as the core's clock.

use std::time::Duration;

use tokio::{runtime::Handle, time::Instant};
use transom_core::{BoxFuture, Clock};

use crate::Runtime;

/// The time of one tokio runtime: virtual if that is paused. Any executor may poll its sleeps.
#[derive(Clone, Debug)]
pub struct TokioClock {
    handle: Handle,
    start: Instant,
    /// A timer panics once its runtime is gone, so the clock and its sleeps keep ours alive.
    runtime: Option<Runtime>,
}

impl TokioClock {
    /// The clock of a runtime that has time enabled, and outlives every sleep.
    pub fn new(handle: Handle) -> Self {
        Self { start: now_in(&handle), handle, runtime: None }
    }

    pub(crate) fn of(runtime: &Runtime) -> Self {
        Self { runtime: Some(runtime.clone()), ..Self::new(runtime.handle().clone()) }
    }
}

impl Clock for TokioClock {
    fn now(&self) -> Duration {
        now_in(&self.handle) - self.start
    }

    fn sleep(&self, duration: Duration) -> BoxFuture<'static, ()> {
        let _context = self.handle.enter();
        let (sleep, runtime) = (tokio::time::sleep(duration), self.runtime.clone());
        Box::pin(async move {
            sleep.await;
            drop(runtime);
        })
    }
}

fn now_in(handle: &Handle) -> Instant {
    let _context = handle.enter();
    Instant::now()
}
