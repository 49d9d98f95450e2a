//! The recorder, against an app that is slow to answer. The suite records real ones.

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;
use serde_json::{Value, json};
use transom_core::{BoxFuture, Channel, Peer};
use transom_protocol::{Call, Endpoint, Reply, reply};
use transom_script::{Driver, Recorder};
use transom_server::TokioClock;

/// Each poll gives the next of these events, and each listing takes a second.
struct Slow(Mutex<std::vec::IntoIter<Value>>);

impl Endpoint for Slow {
    fn call(&self, call: Call) -> BoxFuture<'_, Reply> {
        Box::pin(async move {
            reply(&match call.request.method.as_str() {
                "events.poll" => {
                    json!({ "events": Vec::from_iter(self.0.lock().next()), "dropped": 0 })
                }
                "ui.access" => {
                    tokio::time::sleep(Duration::from_secs(1)).await;
                    json!({
                        "grant": ["read"], "elements": [], "commands": [], "custom_methods": [],
                        "methods": [],
                    })
                }
                _ => json!({ "subscription": 1 }),
            })
        })
    }
}

#[tokio::test(start_paused = true)]
async fn stopping_in_the_middle_of_a_step_loses_neither_that_nor_the_next() {
    let clicks = [(1, "add"), (2, "save")].map(|(seq, id)| {
        json!({
            "seq": seq, "turn": seq, "verb": "clicked", "ref": format!("e{seq}"), "id": id,
            "role": "button", "by": "person",
        })
    });
    let app = Arc::new(Slow(Mutex::new(Vec::from(clicks).into_iter())));
    let clock = Arc::new(TokioClock::new(tokio::runtime::Handle::current()));
    let driver = Driver::new(app, Peer::new(Channel::InApp), clock);
    let mut recorder = Recorder::start(driver).await.unwrap();

    let step = recorder.follow(Duration::MAX);
    tokio::time::timeout(Duration::from_millis(500), step).await.unwrap_err();
    assert_eq!(recorder.stop().await.to_string(), "click id=add\nclick id=save\n");
}
