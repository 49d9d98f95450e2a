//! A future that the backend's thread can move on as well as its caller's.
//!
//! An act is written as plain async code that awaits one permit after another. If each answer had
//! to cross to the caller's thread and the next step cross back, the frame would be over by then.
//! So the backend's thread polls the act itself when it reports, and finds the next step ready.

use std::{
    future::poll_fn,
    panic::{AssertUnwindSafe, catch_unwind, resume_unwind},
    sync::{Arc, Weak},
    task::{Context, Poll, Waker},
    thread,
};

use parking_lot::Mutex;

use crate::BoxFuture;

pub(crate) trait Resume: Send + Sync {
    /// Polls the work on this thread, on behalf of the task that awaits it.
    fn resume(&self);
}

struct Relay<T>(Mutex<State<T>>);

struct State<T> {
    work: Option<BoxFuture<'static, T>>,
    /// A panic in the work belongs to the task that awaits it, and never to the backend.
    output: Option<thread::Result<T>>,
    waker: Waker,
}

/// Runs the future that `start` makes. It is given the handle by which it can be resumed.
pub(crate) async fn run<T, F>(start: impl FnOnce(Weak<dyn Resume>) -> F) -> T
where
    T: Send + 'static,
    F: Future<Output = T> + Send + 'static,
{
    let relay = Arc::new_cyclic(|relay: &Weak<Relay<T>>| {
        let work = Box::pin(start(relay.clone()));
        Relay(Mutex::new(State { work: Some(work), output: None, waker: Waker::noop().clone() }))
    });
    poll_fn(|cx| {
        let mut state = relay.0.lock();
        state.waker.clone_from(cx.waker());
        state.advance();
        state.output.take().map_or(Poll::Pending, Poll::Ready)
    })
    .await
    .unwrap_or_else(|panic| resume_unwind(panic))
}

impl<T: Send> Resume for Relay<T> {
    fn resume(&self) {
        let mut state = self.0.lock();
        state.advance();
        if state.output.is_some() {
            state.waker.wake_by_ref();
        }
    }
}

impl<T> State<T> {
    fn advance(&mut self) {
        let Some(work) = &mut self.work else { return };
        let mut cx = Context::from_waker(&self.waker);
        self.output = match catch_unwind(AssertUnwindSafe(|| work.as_mut().poll(&mut cx))) {
            Ok(Poll::Pending) => return,
            Ok(Poll::Ready(output)) => Some(Ok(output)),
            Err(panic) => Some(Err(panic)),
        };
        self.work = None;
    }
}
