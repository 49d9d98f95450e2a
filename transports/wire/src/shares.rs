//! Each calling process's share of the server's thread.
//!
//! A share goes by the process and not by the credential, as tokens cost nothing to make.

use std::{
    collections::HashMap,
    future::poll_fn,
    pin::pin,
    sync::Arc,
    task::Poll,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use transom_core::{Channel, Error, Peer};

use crate::Limits;

/// How long one process's calls run before those of the others are looked for.
const SLICE: Duration = Duration::from_millis(1);

/// The time over which calls are counted.
const WINDOW: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(crate) struct Shares(Mutex<HashMap<Party, Arc<Share>>>);

/// A transport, and the id and start of the process on it, if the system names one.
type Party = (Channel, Option<(u32, u64)>);

/// What one process does on one transport.
#[derive(Default)]
pub(crate) struct Share {
    usage: Mutex<Usage>,
    /// Its calls line up here, so that they give way together and keep their order.
    line: tokio::sync::Mutex<()>,
}

#[derive(Default)]
struct Usage {
    under_way: usize,
    window_start: Option<Instant>,
    calls_in_window: usize,
    /// Its time on the thread since it last gave way.
    spent: Duration,
    has_used_a_grant: bool,
}

/// A call that is within its share.
pub(crate) struct Admitted<'a>(&'a Share);

impl Shares {
    pub(crate) fn of(&self, peer: &Peer) -> Arc<Share> {
        let party = (peer.channel, peer.process.as_ref().map(|it| (it.pid, it.started)));
        let mut shares = self.0.lock();
        if let Some(share) = shares.get(&party) {
            return share.clone();
        }
        shares.retain(|_, share| Arc::strong_count(share) > 1 || share.usage.lock().is_counting());
        shares.entry(party).or_default().clone()
    }
}

impl Share {
    pub(crate) fn admit(&self, limits: &Limits) -> Result<Admitted<'_>, Error> {
        let Limits { max_calls, max_calls_a_second, .. } = *limits;
        let mut usage = self.usage.lock();
        if !usage.is_counting() {
            (usage.window_start, usage.calls_in_window) = (Some(Instant::now()), 0);
        }
        if usage.calls_in_window >= max_calls_a_second {
            return Err(Error::limit(format!(
                "a process makes at most {max_calls_a_second} calls a second; pause, then retry"
            )));
        }
        if usage.under_way >= max_calls {
            return Err(Error::limit(format!(
                "a process has at most {max_calls} calls under way; let one end, then retry"
            )));
        }
        usage.calls_in_window += 1;
        usage.under_way += 1;
        Ok(Admitted(self))
    }

    pub(crate) fn has_used_a_grant(&self) -> bool {
        self.usage.lock().has_used_a_grant
    }

    pub(crate) fn note_grant(&self) {
        self.usage.lock().has_used_a_grant = true;
    }

    async fn give_way(&self) {
        let _front = self.line.lock().await;
        if self.usage.lock().spent >= SLICE {
            // Tokio looks at its sockets, and runs all else that is ready, before it comes back.
            tokio::task::yield_now().await;
            self.usage.lock().spent = Duration::ZERO;
        }
    }
}

impl Admitted<'_> {
    /// Runs `work`, and lets other processes go first whenever this one has had its slice.
    pub(crate) async fn run<T>(self, work: impl Future<Output = T>) -> T {
        let mut work = pin!(work);
        loop {
            self.0.give_way().await;
            let mut is_woken = false;
            let attempt = poll_fn(|cx| {
                if std::mem::replace(&mut is_woken, true) {
                    return Poll::Ready(None);
                }
                let start = Instant::now();
                let polled = work.as_mut().poll(cx);
                self.0.usage.lock().spent += start.elapsed();
                polled.map(Some)
            });
            if let Some(output) = attempt.await {
                return output;
            }
        }
    }
}

impl Drop for Admitted<'_> {
    fn drop(&mut self) {
        self.0.usage.lock().under_way -= 1;
    }
}

impl Usage {
    fn is_counting(&self) -> bool {
        self.window_start.is_some_and(|start| start.elapsed() < WINDOW)
    }
}
