//! The next steps that an app puts in place of the usual ones.

use std::{sync::Arc, time::Duration};

use futures_util::FutureExt;
use serde_json::{Value, json};
use transom_core::{
    Backend, BoxFuture, Channel, Clock, Grant, Handle, Peer, Request, Surface, Terms,
};
use transom_protocol::{App, Call, Dispatcher, Endpoint, Fault};

/// An app that has closed, and whose time stands still.
struct Closed;

impl Backend for Closed {
    fn wake(&self, _: Option<Handle>) {}
}

impl Clock for Closed {
    fn now(&self) -> Duration {
        Duration::ZERO
    }

    fn sleep(&self, _: Duration) -> BoxFuture<'static, ()> {
        Box::pin(std::future::pending())
    }
}

fn refusal(grant: &str, method: &str, params: Value) -> Fault {
    let grant: Grant = grant.parse().unwrap();
    let surface = Surface::new(Arc::new(Closed), Terms::new(move |_: &Request| grant), |_| Closed);
    let mut app = App::new("closed");
    app.advice = Some(|_, missing, _| Some(format!("stop it; start it with {missing}")));
    app.once_gone = Some("attach again");
    let call =
        Call::new(Peer::new(Channel::InApp), method, serde_json::from_value(params).unwrap());
    Dispatcher::new(surface, app).call(call).now_or_never().unwrap().unwrap_err()
}

#[test]
fn a_lack_that_no_user_can_be_asked_for_is_forbidden_with_the_apps_next_step() {
    let fault = refusal("act", "ui.snapshot", json!({}));
    assert_eq!(fault.message, "forbidden: ui.snapshot needs read; stop it; start it with read");
    assert_eq!(fault.detail, Some(json!({ "kind": "forbidden", "missing": ["read"] })));
}

#[test]
fn a_batch_on_a_closed_app_gives_its_next_step_and_still_says_which_step_failed() {
    let fault = refusal("read", "ui.batch", json!({ "steps": [{ "method": "ui.snapshot" }] }));
    let expected = r#"app_gone: the app has closed; attach again (step 1 of 1, "ui.snapshot")"#;
    assert_eq!(fault.message, expected);
}
