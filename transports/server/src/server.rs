//! The handle on running transports.

use std::{
    convert::Infallible,
    fmt, io,
    sync::{Arc, mpsc},
    time::Duration,
};

use parking_lot::Mutex;
use tokio::{sync::watch, task::JoinSet};
use transom_core::BoxFuture;
use transom_wire::{Endpoints, RuntimeFiles, Service};

use crate::Runtime;

/// The longest that a stopping server waits for peers to take their replies.
const FLUSH_LIMIT: Duration = Duration::from_secs(1);

/// Files that either the server's drop or a signal removes, whichever comes first.
pub(crate) type SharedFiles = Arc<Mutex<Option<RuntimeFiles>>>;

/// Running transports. It displays as its endpoints.
///
/// Dropping it removes the runtime files, sends the replies that are due and closes every
/// connection. That blocks for a second at most.
#[must_use = "dropping a server stops it"]
pub struct Server {
    service: Service,
    endpoints: Endpoints,
    files: SharedFiles,
    stdio_open: watch::Receiver<()>,
    /// Disconnects when the last transport has ended. The lock only makes the server `Sync`.
    running: Mutex<mpsc::Receiver<Infallible>>,
    runtime: Runtime,
}

impl Server {
    /// Where it listens.
    pub fn endpoints(&self) -> &Endpoints {
        &self.endpoints
    }

    /// The runtime that it runs on.
    pub fn runtime(&self) -> &Runtime {
        &self.runtime
    }

    /// Completes when standard input has ended and its last reply is written, or the server stops.
    /// Any executor may poll it, such as [`Runtime::block_on`].
    pub fn stdio_ended(&self) -> impl Future<Output = ()> + Send + use<> {
        let mut open = self.stdio_open.clone();
        // Nothing is ever sent: this waits for the sender to be dropped.
        async move { _ = open.changed().await }
    }

    pub(crate) fn start(
        runtime: Runtime,
        service: Service,
        endpoints: Endpoints,
        files: SharedFiles,
        mut transports: Vec<BoxFuture<'static, ()>>,
        stdio: Option<BoxFuture<'static, io::Result<()>>>,
    ) -> Self {
        let (stdio_is_open, stdio_open) = watch::channel(());
        let stopping = service.clone();
        transports.push(Box::pin(async move {
            match stdio {
                Some(stdio) => stdio.await.unwrap_or_else(|error| {
                    tracing::warn!(%error, "standard input or output has failed");
                }),
                None => stopping.stopped().await,
            }
            drop(stdio_is_open);
        }));

        let (is_running, running) = mpsc::channel();
        let (stopping, keep_alive) = (service.clone(), runtime.clone());
        runtime.spawn(async move {
            let mut tasks: JoinSet<()> = transports.into_iter().collect();
            stopping.stopped().await;
            let flushed = async { while tasks.join_next().await.is_some() {} };
            _ = tokio::time::timeout(FLUSH_LIMIT, flushed).await;
            // In this order, so that the endpoint is let go of before the server's drop returns.
            drop((tasks, stopping, is_running, keep_alive));
        });
        Self { service, endpoints, files, stdio_open, running: Mutex::new(running), runtime }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // While the port is still ours, so that the key file cannot be a successor's.
        self.files.lock().take();
        self.service.stop();
        // Waiting on the server's own thread would hold up the very work that is waited for.
        let on_own_thread = tokio::task::try_id().is_some()
            && tokio::runtime::Handle::try_current()
                .is_ok_and(|current| current.id() == self.runtime.handle().id());
        if !on_own_thread {
            _ = self.running.get_mut().recv_timeout(FLUSH_LIMIT);
        }
    }
}

impl fmt::Display for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.endpoints.fmt(f)
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server").field("endpoints", &self.endpoints).finish_non_exhaustive()
    }
}
