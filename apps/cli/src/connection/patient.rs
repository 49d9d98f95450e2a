//! A client that waits for the app's user, and does not wait for ever for the app.

use std::time::Duration;

use serde_json::{Value, json};
use transom_core::{BoxFuture, Outcome};
use transom_protocol::{Call, Endpoint, Fault, Object, Reply};
use transom_wire::Client;

use crate::console::note;

const GRANT: &str = "agent.grant";

/// Its timeouts are in milliseconds.
pub(super) struct Patient {
    pub(super) client: Client,
    pub(super) call_timeout: u64,
    pub(super) consent_timeout: u64,
}

impl Endpoint for Patient {
    fn call(&self, call: Call) -> BoxFuture<'_, Reply> {
        Box::pin(async move {
            let reply = self.send(call.clone()).await;
            if !reply.as_ref().is_err_and(awaits_consent) || self.consent_timeout == 0 {
                return reply;
            }
            note("The app is asking its user for access. Answer in its window; waiting…");
            let is_the_question = call.request.method == GRANT;
            let mut params = if is_the_question { call.params.clone() } else { Object::new() };
            params.insert("wait_ms".to_owned(), self.consent_timeout.into());
            let answer = self.send(Call::new(call.request.peer.clone(), GRANT, params)).await?;
            if is_the_question { Ok(answer) } else { self.send(call).await }
        })
    }
}

impl Patient {
    async fn send(&self, call: Call) -> Reply {
        let ms = self.call_timeout.saturating_add(waits_in(&call.params));
        let reply = tokio::time::timeout(Duration::from_millis(ms), self.client.call(call)).await;
        reply.unwrap_or_else(|_| {
            let cause = format!(
                "after {ms} ms, the app has not answered; check that it is not stopped, and take a \
                 snapshot before you retry"
            );
            let fault = Fault::of_kind("timeout", cause).with("elapsed_ms", ms);
            Err(fault.with("outcome", json!(Outcome::Unknown)))
        })
    }
}

/// Whether nothing has run for want of an answer. A batch that lists steps has begun.
fn awaits_consent(fault: &Fault) -> bool {
    let has_begun = fault.detail.as_ref().is_some_and(|detail| detail.get("steps").is_some());
    fault.kind() == Some("consent_pending") && !has_begun
}

/// The milliseconds that a call asks the app to wait, with those of its steps.
fn waits_in(params: &Object) -> u64 {
    let own = ["timeout_ms", "wait_ms"].into_iter().filter_map(|name| params.get(name)?.as_u64());
    let steps = params.get("steps").and_then(Value::as_array).into_iter().flatten();
    let of_steps = steps.filter_map(|step| step.get("params")?.as_object()).map(waits_in);
    own.chain(of_steps).fold(0, u64::saturating_add)
}
