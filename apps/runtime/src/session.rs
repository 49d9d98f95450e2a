//! Callers inside the app, and their typed requests and replies.

use std::{fmt, time::Duration};

use egui::Context;
use futures_util::{Stream, StreamExt, stream};
use tokio::{runtime::Handle, sync::oneshot, task::AbortHandle};
use transom_core::{Access, Error, Grant, Order, Peer, Request, Surface, Task};
pub use transom_core::{
    Act, Actor, Button, Click, CommandError, Condition, Description, Detail, Event, Filter, Keys,
    Modifiers, Moment, Outcome, Picture, Point, Polled, Property, Reading, Rect, Ref, Role,
    Screenshot, ScreenshotQuery, Search, Setting, Snapshot, SnapshotQuery, Subscription, Target,
    Value, Verb, Version, Waited,
};
use transom_protocol::Fault;

/// A caller inside the app. It calls the same surface as any other, with no socket, and the user
/// sees what it does in the activity panel.
///
/// Its calls are asynchronous, since an act needs the UI thread to go on: start them with
/// [`spawn`](Self::spawn), and look for the result in later passes.
///
/// ```no_run
/// use transom::session::{Act, Target};
///
/// # fn run(agents: &transom::Agents) {
/// let session = agents.session("Autofill", transom::Grant::OPERATOR);
/// let filling = session.spawn(async |app| app.act(Act::fill(Target::id("city"), "Oslo")).await);
/// # }
/// ```
#[derive(Clone)]
pub struct Session {
    access: Access,
    runtime: Handle,
    ctx: Context,
}

/// Work that a [`Session`] has started. Dropping it cancels what has not reached the app.
#[must_use = "dropping this cancels the work"]
pub struct Pending<T> {
    result: oneshot::Receiver<T>,
    task: AbortHandle,
}

/// Ends its subscription when it is dropped.
struct Subscribed(Access, Subscription);

#[derive(PartialEq)]
enum Kind {
    Read,
    Act,
}

impl Session {
    pub(crate) fn new(surface: &Surface, peer: Peer, runtime: Handle, ctx: Context) -> Self {
        Self { access: surface.access(Request::new(peer, "session")), runtime, ctx }
    }

    /// Runs `work` off the UI thread, and asks for a frame when it is done.
    pub fn spawn<F>(&self, work: impl FnOnce(Self) -> F) -> Pending<F::Output>
    where
        F: Future<Output: Send> + Send + 'static,
    {
        let ((done, result), ctx, work) =
            (oneshot::channel(), self.ctx.clone(), work(self.clone()));
        let task = self.runtime.spawn(async move {
            if done.send(work.await).is_ok() {
                ctx.request_repaint();
            }
        });
        Pending { result, task: task.abort_handle() }
    }

    /// What it may do now.
    pub fn grant(&self) -> Result<Grant, Error> {
        self.access.grant()
    }

    /// Gets `wanted` on top of what it has, if the user agrees within `patience`.
    pub async fn ask_for(&self, wanted: Grant, patience: Duration) -> Result<Grant, Error> {
        self.call("agent.grant", Kind::Read, async |it| it.ask_for(wanted, patience).await).await
    }

    /// An outline of the interface.
    pub async fn snapshot(&self, query: &SnapshotQuery) -> Result<Snapshot, Error> {
        self.call("ui.snapshot", Kind::Read, async |it| it.snapshot(query).await).await
    }

    /// The elements that match, up to the search's limit, and how many more there are.
    pub async fn find(&self, search: &Search) -> Result<(Vec<Description>, usize), Error> {
        self.call("ui.find", Kind::Read, async |it| it.find(search).await).await
    }

    /// One property of one element.
    pub async fn get(&self, target: &Target, property: Property) -> Result<Reading, Error> {
        self.call("ui.get", Kind::Read, async |it| it.get(target, property).await).await
    }

    /// Waits until any of these holds.
    pub async fn wait(&self, any: &[Condition], timeout: Duration) -> Result<Waited, Error> {
        self.call("ui.wait", Kind::Read, async |it| it.wait(any, timeout).await).await
    }

    /// A picture, with what is withheld masked.
    pub async fn screenshot(&self, query: ScreenshotQuery) -> Result<Screenshot, Error> {
        self.call("ui.screenshot", Kind::Read, async |it| it.screenshot(query).await).await
    }

    /// The interface as it is now, for [`Self::diff`].
    pub async fn moment(&self) -> Result<Moment, Error> {
        self.call("ui.snapshot", Kind::Read, async |it| it.moment().await).await
    }

    /// An outline of what has changed since then.
    pub async fn diff(&self, before: &Moment) -> Result<String, Error> {
        self.call("ui.snapshot", Kind::Read, async |it| it.diff(before).await).await
    }

    /// Does what a person could do with the pointer or the keyboard.
    pub async fn act(&self, act: Act) -> Result<(), Error> {
        self.call(act.method(), Kind::Act, async |it| it.act(act).await).await
    }

    /// Runs one of the app's commands, and gives its result.
    pub async fn execute(
        &self,
        command: &str,
        params: &serde_json::Value,
    ) -> Result<serde_json::Value, Error> {
        let order = Order { task: Task::Command(command.to_owned()), params: params.to_string() };
        let result = self.call("engine.execute", Kind::Act, async |it| it.order(order).await);
        serde_json::from_str(&result.await?).map_err(|error| {
            Error::limit(format!("{command} ran, but its result cannot be read: {error}"))
        })
    }

    /// Asks the app to close, and says whether it will.
    pub async fn quit(&self) -> Result<bool, Error> {
        self.call("app.quit", Kind::Act, async |it| it.quit(false).await).await
    }

    /// Runs several calls so that they can share a frame. `steps` must use the session that it is
    /// given, and must not block: the UI thread runs it between one act and the next.
    pub async fn in_one_frame<F>(&self, steps: impl FnOnce(Self) -> F) -> F::Output
    where
        F: Future<Output: Send> + Send + 'static,
    {
        self.access.in_one_frame(|access| steps(Self { access, ..self.clone() })).await
    }

    /// The events from now on, as they come. The stream ends after its first error. If it is not
    /// read for five minutes, an error is what comes next.
    pub async fn events(
        &self,
        filter: Filter,
    ) -> Result<impl Stream<Item = Result<Polled, Error>> + Send + use<>, Error> {
        let subscribed = self.call("events.subscribe", Kind::Read, async |it| {
            Ok(Subscribed(it.clone(), it.subscribe(filter).await?))
        });
        let polls = stream::unfold(Some(subscribed.await?), async |subscribed| {
            let Subscribed(access, subscription) = subscribed.as_ref()?;
            let polled = access.poll(*subscription, Duration::from_mins(1), usize::MAX, None).await;
            let goes_on = polled.is_ok();
            Some((polled, subscribed.filter(|_| goes_on)))
        });
        Ok(polls.filter(|polled| std::future::ready(*polled != Ok(Polled::default()))))
    }

    /// Starts to queue events, for a caller that would rather [poll](Self::poll) than have a stream.
    pub async fn subscribe(&self, filter: Filter) -> Result<Subscription, Error> {
        self.call("events.subscribe", Kind::Read, async |it| it.subscribe(filter).await).await
    }

    /// Takes the queued events, waiting up to `timeout` for the first. A subscription that is not
    /// polled for five minutes ends.
    pub async fn poll(&self, of: Subscription, timeout: Duration) -> Result<Polled, Error> {
        let poll = async |it: &Access| it.poll(of, timeout, usize::MAX, None).await;
        self.call("events.poll", Kind::Read, poll).await
    }

    /// Ends a subscription.
    pub fn unsubscribe(&self, subscription: Subscription) -> Result<(), Error> {
        self.access.unsubscribe(subscription)
    }

    /// Each call is a request of its own, which the log shows under the protocol's name for it.
    async fn call<T>(
        &self,
        method: &str,
        kind: Kind,
        work: impl AsyncFnOnce(&Access) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let access = self.access.for_method(method);
        let result = work(&access).await;
        let fault = result.as_ref().err().cloned().map(Fault::from);
        let refusal = fault.as_ref().map(|fault| fault.kind().unwrap_or("unauthorized"));
        access.record(kind == Kind::Read, refusal);
        result
    }
}

impl<T> Pending<T> {
    /// The result, once: in the first call after the work is done. It never blocks. Work that
    /// panics gives none.
    pub fn take(&mut self) -> Option<T> {
        self.result.try_recv().ok()
    }
}

impl<T> Drop for Pending<T> {
    fn drop(&mut self) {
        self.task.abort();
    }
}

impl Drop for Subscribed {
    fn drop(&mut self) {
        // It may have ended already.
        let _ = self.0.unsubscribe(self.1);
    }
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
