//! Where a surface's futures run.

use std::sync::Arc;

use tokio::runtime::Handle;
use transom_core::Clock;
use transom_server::Runtime;

#[derive(Clone)]
pub(crate) struct Executor {
    pub(crate) clock: Arc<dyn Clock>,
    pub(crate) handle: Handle,
    /// A test's runtime has no thread, and serves no socket.
    pub(crate) runtime: Option<Runtime>,
}

impl Executor {
    pub(crate) fn on(runtime: Runtime) -> Self {
        Self { clock: runtime.clock(), handle: runtime.handle().clone(), runtime: Some(runtime) }
    }
}
