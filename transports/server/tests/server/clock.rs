//! The clock that a surface is given.

use std::time::Duration;

use tokio::runtime::{Builder, Handle};
use transom_core::Clock;
use transom_server::{Runtime, TokioClock};

#[tokio::test(start_paused = true)]
async fn on_a_paused_runtime_time_is_virtual() {
    let clock = TokioClock::new(Handle::current());
    clock.sleep(Duration::from_hours(1)).await;
    assert_eq!(clock.now(), Duration::from_hours(1));
}

#[test]
fn a_sleep_ends_under_another_executor_after_its_runtime_was_dropped() {
    let sleep = Runtime::new().unwrap().clock().sleep(Duration::from_millis(20));
    // This one has no timers of its own.
    Builder::new_current_thread().build().unwrap().block_on(sleep);
}
