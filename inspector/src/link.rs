//! Calls to the app. They run off the UI thread, and bring a frame when they are done.

use egui::Context;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::{runtime::Handle, sync::oneshot};
use transom_protocol::Fault;
use transom_script::Driver;

/// The way to the app that is inspected.
#[derive(Clone, Debug)]
pub struct Link {
    pub(crate) driver: Driver,
    pub(crate) runtime: Handle,
}

/// Work that is under way. Dropping it cancels the work.
pub(crate) struct Task<T>(oneshot::Receiver<T>);

/// The latest answer to a question that changes. It is asked only while somebody looks at the
/// answer, and never twice at once, so a busy app is not asked faster than it answers.
pub(crate) struct Query<K, T> {
    asked: Option<K>,
    task: Option<Task<Result<T, Fault>>>,
    answer: Option<Result<T, Fault>>,
}

impl Link {
    /// Calls go through `driver`, and run on `runtime`, which needs its timers.
    pub fn new(driver: Driver, runtime: Handle) -> Self {
        Self { driver, runtime }
    }

    pub(crate) fn spawn<T: Send + 'static>(
        &self,
        ctx: &Context,
        work: impl Future<Output = T> + Send + 'static,
    ) -> Task<T> {
        let ((mut done, result), wake) = (oneshot::channel(), waker(ctx));
        self.runtime.spawn(async move {
            let result = tokio::select! {
                biased;
                () = done.closed() => return,
                result = work => result,
            };
            if done.send(result).is_ok() {
                wake();
            }
        });
        Task(result)
    }

    pub(crate) fn ask<T: DeserializeOwned>(
        &self,
        method: &'static str,
        params: Value,
    ) -> impl Future<Output = Result<T, Fault>> + Send + use<T> {
        let driver = self.driver.clone();
        async move { driver.ask(method, params).await }
    }
}

/// Asks for one frame of the window whose pass this is.
pub(crate) fn waker(ctx: &Context) -> impl Fn() + Send + Sync + use<> {
    let (ctx, viewport) = (ctx.clone(), ctx.viewport_id());
    move || ctx.request_repaint_after_for(transom_egui::AT_ONCE, viewport)
}

impl<T> Task<T> {
    /// Empties the slot and gives the result, once there is one.
    pub(crate) fn finish(slot: &mut Option<Self>) -> Option<T> {
        let result = slot.as_mut()?.0.try_recv().ok()?;
        *slot = None;
        Some(result)
    }
}

impl<K: PartialEq, T: Send + 'static> Query<K, T> {
    /// Runs `work` unless it has been run for `key`. Meanwhile it gives the answer before.
    pub(crate) fn get<F: Future<Output = Result<T, Fault>> + Send + 'static>(
        &mut self,
        (ctx, link): (&Context, &Link),
        key: K,
        work: impl FnOnce() -> F,
    ) -> Option<&Result<T, Fault>> {
        if let Some(answer) = Task::finish(&mut self.task) {
            self.answer = Some(answer);
        }
        if self.task.is_none() && self.asked.as_ref() != Some(&key) {
            (self.asked, self.task) = (Some(key), Some(link.spawn(ctx, work())));
        }
        self.answer.as_ref()
    }

    /// Whether the answer is that to the last question.
    pub(crate) fn is_settled(&self) -> bool {
        self.task.is_none()
    }

    pub(crate) fn latest(&self) -> Option<&T> {
        self.answer.as_ref()?.as_ref().ok()
    }
}

impl<K, T> Default for Query<K, T> {
    fn default() -> Self {
        Self { asked: None, task: None, answer: None }
    }
}
