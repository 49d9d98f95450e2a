//! The core reads no clock and starts no timer of its own.

use std::{pin::Pin, time::Duration};

/// A future that can cross threads, for traits that are used as objects.
pub type BoxFuture<'a, T> = Pin<Box<dyn Future<Output = T> + Send + 'a>>;

/// Real or virtual time.
pub trait Clock: Send + Sync + 'static {
    /// The time since the clock was made.
    fn now(&self) -> Duration;

    /// A future that completes once `duration` has passed. Any executor may poll it.
    fn sleep(&self, duration: Duration) -> BoxFuture<'static, ()>;
}

impl dyn Clock {
    /// Runs `future` for at most `limit`. One that is ready at once starts no timer.
    pub async fn within<T>(&self, limit: Duration, future: impl Future<Output = T>) -> Option<T> {
        tokio::select! {
            biased;
            value = future => Some(value),
            () = async { self.sleep(limit).await } => None,
        }
    }
}

pub(crate) fn millis(duration: Duration) -> u64 {
    duration.as_millis().try_into().unwrap_or(u64::MAX)
}
