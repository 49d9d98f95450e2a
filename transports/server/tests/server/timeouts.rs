//! An app that does not answer.

use std::{sync::Arc, time::Duration};

use serde_json::json;
use tokio::{runtime::Handle, time::Instant};
use transom_core::{
    Act, Backend, BoxFuture, Channel, Clock, Error, Feed, Grant, Outcome, Peer, Request, Surface,
    Target, Terms,
};
use transom_protocol::{App, Dispatcher};
use transom_server::{Runtime, TokioClock};

use crate::app::{port_in, reply_on, send};

struct Stuck {
    _feed: Feed,
}

impl Backend for Stuck {
    fn wake(&self, _: Option<transom_core::Handle>) {}
}

/// An app that hangs after it has done `first`.
fn stuck(clock: Arc<dyn Clock>, first: impl FnOnce(&Feed)) -> Surface {
    Surface::new(clock, Terms::new(|_: &Request| Grant::OPERATOR), |feed| {
        first(&feed);
        Stuck { _feed: feed }
    })
}

/// A minute of it passes in 60 ms.
struct Hurried(Arc<dyn Clock>);

impl Clock for Hurried {
    fn now(&self) -> Duration {
        self.0.now() * 1000
    }

    fn sleep(&self, duration: Duration) -> BoxFuture<'static, ()> {
        self.0.sleep(duration / 1000)
    }
}

#[test]
fn a_call_on_a_socket_to_an_app_that_never_opens_times_out_after_a_minute() {
    let (runtime, folder) = (Runtime::new().unwrap(), tempfile::tempdir().unwrap());
    let surface = stuck(Arc::new(Hurried(runtime.clock())), |_| ());
    let endpoint = Arc::new(Dispatcher::new(surface, App::new("late")));
    let server = runtime.serve("late", endpoint, port_in(folder.path())).unwrap();

    let detail = &reply_on(send(&server, folder.path()))["detail"];
    assert_eq!((&detail["kind"], &detail["outcome"]), (&json!("timeout"), &json!("not_run")));
    assert!(detail["elapsed_ms"].as_u64() >= Some(60_000), "{detail}");
}

#[tokio::test(start_paused = true)]
async fn each_act_that_is_queued_on_a_stuck_app_says_so_four_seconds_after_it_came() {
    let clock = Arc::new(TokioClock::new(Handle::current()));
    let surface = stuck(clock, |feed| feed.publish(Arc::default()));
    let send = async |after_ms, act: Option<Act>| {
        tokio::time::sleep(Duration::from_millis(after_ms)).await;
        let (access, start) =
            (surface.access(Request::new(Peer::new(Channel::Stdio), "")), Instant::now());
        let reply = match act {
            Some(act) => access.act(act).await,
            None => access.quit(false).await.map(drop),
        };
        assert!(
            matches!(reply, Err(Error::Timeout { outcome: Some(Outcome::NotRun), .. })),
            "{reply:?}"
        );
        start.elapsed().as_secs()
    };
    // It first waits for its target, which never shows.
    let late = Act::click(Target::id("late"));
    let seconds =
        tokio::join!(send(0, None), send(500, None), send(400, Some(late)), send(3900, None));
    assert_eq!(seconds, (4, 4, 4, 4));
}
