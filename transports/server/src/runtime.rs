//! The thread on which transports run.

use std::sync::Arc;

use tokio::{runtime::Handle, task::JoinHandle};
use transom_core::Clock;

use crate::{StartError, TokioClock};

/// A tokio runtime with one thread, which sleeps while there is nothing to do.
///
/// Clones share it. It ends, without blocking, when the last clone, clock and server are dropped.
#[derive(Clone, Debug)]
pub struct Runtime {
    handle: Handle,
    _thread: Arc<Thread>,
}

#[derive(Debug)]
struct Thread(Option<tokio::runtime::Runtime>);

impl Runtime {
    /// Starts the thread.
    pub fn new() -> Result<Self, StartError> {
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(1)
            .thread_name("transom")
            .enable_all()
            .build()
            .map_err(StartError::Thread)?;
        Ok(Self { handle: runtime.handle().clone(), _thread: Arc::new(Thread(Some(runtime))) })
    }

    /// A clock that starts now, for a surface and its policy to share.
    pub fn clock(&self) -> Arc<dyn Clock> {
        Arc::new(TokioClock::of(self))
    }

    /// Runs `future` on the runtime's thread.
    pub fn spawn<T: Send + 'static>(
        &self,
        future: impl Future<Output = T> + Send + 'static,
    ) -> JoinHandle<T> {
        self.handle.spawn(future)
    }

    /// Runs `future` on the calling thread, with the runtime's timers and sockets.
    ///
    /// # Panics
    ///
    /// If called from asynchronous code.
    pub fn block_on<T>(&self, future: impl Future<Output = T>) -> T {
        self.handle.block_on(future)
    }

    /// Tokio's own handle. It does not keep the runtime alive.
    pub fn handle(&self) -> &Handle {
        &self.handle
    }
}

impl Drop for Thread {
    fn drop(&mut self) {
        // A plain drop would wait for a read of standard input, and panics in asynchronous code.
        if let Some(runtime) = self.0.take() {
            runtime.shutdown_background();
        }
    }
}
