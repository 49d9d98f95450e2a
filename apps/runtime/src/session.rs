//! Callers inside the app.

use std::{
    fmt,
    ops::Deref,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use egui::Context;
use futures_util::{Stream, StreamExt, stream};
use tokio::{runtime::Handle, sync::oneshot, task::AbortHandle};
use transom_core::{
    Access, Channel, Clock, Error, Filter, Grant, Peer, Polled, Request, Subscription,
};
use transom_server::Runtime;

/// A caller inside the app. It calls the same surface as any other, with no socket.
///
/// Its reads and acts are those of [`Access`]. They are asynchronous, since an act needs the UI
/// thread to go on: start them with [`spawn`](Self::spawn), and look for the result in later passes.
///
/// ```no_run
/// use transom::core::{Act, Target};
///
/// # fn run(agents: &transom::Agents) {
/// let session = agents.session("Autofill", transom::Grant::OPERATOR);
/// let filling = session.spawn(async |app| app.act(Act::fill(Target::id("city"), "Oslo")).await);
/// # }
/// ```
#[derive(Clone)]
pub struct Session {
    access: Access,
    executor: Executor,
    ctx: Context,
}

/// Work that a [`Session`] has started. Dropping it cancels what has not reached the app.
#[must_use = "dropping this cancels the work"]
pub struct Pending<T> {
    result: oneshot::Receiver<T>,
    task: AbortHandle,
}

/// Where a surface's futures run.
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

impl Session {
    pub(crate) fn new(access: Access, executor: Executor, ctx: Context) -> Self {
        Self { access, executor, ctx }
    }

    /// Runs `work` off the UI thread, and asks for a frame when it is done.
    pub fn spawn<F>(&self, work: impl FnOnce(Self) -> F) -> Pending<F::Output>
    where
        F: Future<Output: Send> + Send + 'static,
    {
        let ((done, result), ctx, work) =
            (oneshot::channel(), self.ctx.clone(), work(self.clone()));
        let task = self.executor.handle.spawn(async move {
            if done.send(work.await).is_ok() {
                ctx.request_repaint();
            }
        });
        Pending { result, task: task.abort_handle() }
    }

    /// The events from now on, as they come. The stream ends after its first error.
    pub async fn events(
        &self,
        filter: Filter,
    ) -> Result<impl Stream<Item = Result<Polled, Error>> + Send + use<>, Error> {
        let subscription = Subscribed(self.access.clone(), self.access.subscribe(filter).await?);
        let polls = stream::unfold(Some(subscription), async |subscribed| {
            let Subscribed(access, subscription) = subscribed.as_ref()?;
            let polled = access.poll(*subscription, Duration::from_mins(1), usize::MAX, None).await;
            let goes_on = polled.is_ok();
            Some((polled, subscribed.filter(|_| goes_on)))
        });
        Ok(polls.filter(|polled| std::future::ready(*polled != Ok(Polled::default()))))
    }
}

impl Deref for Session {
    type Target = Access;

    fn deref(&self) -> &Access {
        &self.access
    }
}

struct Subscribed(Access, Subscription);

impl Drop for Subscribed {
    fn drop(&mut self) {
        // It may have ended already.
        let _ = self.0.unsubscribe(self.1);
    }
}

impl<T> Pending<T> {
    /// The result, once: in the first call after the work is done. It never blocks.
    pub fn take(&mut self) -> Option<T> {
        self.result.try_recv().ok()
    }
}

impl<T> Drop for Pending<T> {
    fn drop(&mut self) {
        self.task.abort();
    }
}

/// A new caller. Its token carries its grant, and counts only on the channel that no socket has.
pub(crate) fn peer(name: &str, grant: Grant) -> Peer {
    static SESSIONS: AtomicU64 = AtomicU64::new(0);
    let mut peer = Peer::new(Channel::InApp);
    peer.client = Some(name.to_owned());
    peer.token = Some(format!("{}:{grant}", SESSIONS.fetch_add(1, Ordering::Relaxed)));
    peer
}

pub(crate) fn request(name: &str, grant: Grant) -> Request {
    Request::new(peer(name, grant), "session")
}

pub(crate) fn policy(Request { peer, .. }: &Request) -> Grant {
    let token = peer.token.as_deref().filter(|_| peer.channel == Channel::InApp);
    token.and_then(|token| token.split_once(':')?.1.parse().ok()).unwrap_or_default()
}

impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session").finish_non_exhaustive()
    }
}

impl<T> fmt::Debug for Pending<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pending").field("is_done", &self.task.is_finished()).finish_non_exhaustive()
    }
}
