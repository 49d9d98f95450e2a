//! Waiting for the app, and knowing when to stop.

use std::{pin::pin, sync::Arc, time::Duration};

use tokio::sync::Notify;

use crate::{Access, Error, Tree, clock::millis, sight::Sight, stage::Shown};

/// The longest that a request waits for the app. A wait has its own timeout instead.
const REPLY_TIMEOUT: Duration = Duration::from_mins(1);

/// An app that runs no pass for this long, though it has been woken, is stuck.
const STUCK_AFTER: Duration = Duration::from_secs(4);

/// How long a read waits for acts that came before it. After that the latest tree has to do, so
/// that reads work while the app is stuck.
const CATCH_UP: Duration = Duration::from_secs(1);

/// Whether it is a bad sign that the app runs no pass.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Silence {
    MeansStuck,
    /// It may be running one of its own commands, which can take a while.
    IsExpected,
}

impl Access {
    /// The tree that a read is answered from.
    pub(crate) async fn tree(&self) -> Result<Arc<Tree>, Error> {
        self.grant()?;
        let shared = &self.surface.0;
        self.clock().within(CATCH_UP, shared.floor.pass(self.caller())).await;
        self.fresh_tree(self.clock().now()).await
    }

    /// The latest tree, once the backend has looked for changes that it was not told of.
    pub(crate) async fn fresh_tree(&self, since: Duration) -> Result<Arc<Tree>, Error> {
        if let Some(refresh) = self.surface.0.backend.refresh() {
            self.patiently(since, || Silence::MeansStuck, refresh).await??;
        }
        self.any_tree().await
    }

    /// The latest tree, waiting only if there has been none yet.
    pub(crate) async fn any_tree(&self) -> Result<Arc<Tree>, Error> {
        let shared = &self.surface.0;
        let mut shown = shared.stage.shown.subscribe();
        let first = async {
            if shown.borrow().tree.is_none() {
                shared.stage.want();
                shared.backend.wake(None);
            }
            shown.wait_for(|shown| shown.tree.is_some()).await.ok()?.tree.clone()
        };
        let tree = self.patiently(self.clock().now(), || Silence::MeansStuck, first).await?;
        tree.filter(|_| !shared.stage.shown.borrow().gone).ok_or(Error::app_gone(None))
    }

    /// Awaits `work` unless the app closes or is stuck, or the caller loses its grant. The request
    /// has been waiting for the app from `start` on.
    pub(crate) async fn patiently<T>(
        &self,
        start: Duration,
        silence: impl Fn() -> Silence,
        work: impl Future<Output = T>,
    ) -> Result<T, Error> {
        let (stage, clock) = (&self.surface.0.stage, self.clock());
        let stuck = async {
            loop {
                let (now, end) = (clock.now(), start + REPLY_TIMEOUT);
                // An app that has not run its first pass may still be opening its window.
                let pulse = stage.last_pulse().filter(|_| silence() == Silence::MeansStuck);
                let deadline = pulse.map_or(end, |pulse| end.min(pulse.max(start) + STUCK_AFTER));
                match deadline.checked_sub(now).filter(|left| !left.is_zero()) {
                    Some(left) => clock.sleep(left.min(STUCK_AFTER)).await,
                    None => return now.saturating_sub(start),
                }
            }
        };
        let gone = async { drop(stage.shown.subscribe().wait_for(|shown| shown.gone).await) };
        tokio::select! {
            biased;
            value = work => Ok(value),
            () = gone => Err(Error::app_gone(None)),
            refusal = self.until_refused(|| ()) => Err(refusal),
            waited = stuck => Err(Error::Timeout {
                cause: "the app has not answered: it is busy, shows a system dialog, or the person \
                        is using the pointer; take a snapshot before you retry".to_owned(),
                elapsed_ms: millis(waited),
                outcome: None,
            }),
        }
    }

    /// Calls `check` on the tree, and again whenever the tree or the grant changes, until it gives
    /// something or `limit` is up.
    pub(crate) async fn watch<T>(
        &self,
        limit: Duration,
        check: impl Fn(&mut Sight<'_>, &Shown) -> Result<Option<T>, Error>,
    ) -> Result<Option<T>, Error> {
        let mut changes = self.surface.0.stage.shown.subscribe();
        self.tree().await?;
        let regranted = Notify::new();
        let watching = async {
            let mut refused = pin!(self.until_refused(|| regranted.notify_one()));
            loop {
                let shown = changes.borrow_and_update().clone();
                let tree = shown.tree.as_ref().filter(|_| !shown.gone);
                let tree = tree.ok_or(Error::app_gone(None))?;
                if let Some(found) = self.look(tree, |sight| check(sight, &shown))? {
                    return Ok(found);
                }
                tokio::select! {
                    _ = changes.changed() => {}
                    () = regranted.notified() => {}
                    refusal = &mut refused => return Err(refusal),
                }
            }
        };
        self.clock().within(limit, watching).await.transpose()
    }
}
