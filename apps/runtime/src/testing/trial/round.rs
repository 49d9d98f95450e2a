//! Fresh apps, and what is checked after each move.

use std::{fmt, time::Duration};

use serde_json::{Value, json};
use transom_core::Grant;

use super::{Trial, Twin, verdict::Finding};
use crate::{
    AppError, Host,
    testing::{Caller, Fault, Harness},
};

/// The time between moves. Fades and tooltips are over by then, however the frames fell.
const REST: Duration = Duration::from_millis(700);

/// The members of replies that tell the time, or count frames.
const TIMES: [&str; 9] = [
    "elapsed_ms",
    "frames",
    "max_frame_ms",
    "mean_frame_ms",
    "passes",
    "repaints_while_open",
    "time",
    "unix",
    "wakes",
];

pub(super) type Reply = Result<Value, Fault>;
pub(super) type Meanwhile<'a> = dyn Fn(&mut Harness<'_>, Twin, u32) + 'a;

/// One step of a trial.
#[derive(Clone)]
pub(super) enum Move {
    /// A request of the caller on trial.
    Call { method: String, params: Value },
    /// A caller with every capability reads all, and so takes refs and versions.
    Look,
    /// The author's own step.
    Meanwhile(u32),
}

pub(super) struct Round<'t, 'h> {
    apps: Vec<Harness<'h>>,
    /// The state that the caller may not change.
    gated: Box<dyn Fn() -> String + 'h>,
    meanwhile: Option<&'t Meanwhile<'t>>,
    caller: Caller,
    insider: Caller,
    /// Has the caller's grant, and a subscription that no request can end.
    watcher: Caller,
    subscription: Option<Value>,
}

impl<'t, 'h> Round<'t, 'h> {
    pub(super) fn new(
        trial: &'t Trial<'_>,
        hosts: impl IntoIterator<Item = Host<'h>>,
        gated: impl Fn() -> String + 'h,
    ) -> Result<Self, AppError> {
        let mut round = Self {
            apps: hosts.into_iter().map(Harness::new).collect::<Result<_, _>>()?,
            gated: Box::new(gated),
            meanwhile: trial.meanwhile.as_deref(),
            caller: Caller::new(trial.grant),
            insider: Caller::new(Grant::EVERYTHING),
            watcher: Caller::new(trial.grant),
            subscription: None,
        };
        round.rest();
        if trial.grant.covers(Grant::READER) {
            let params = json!({ "capacity": 4096, "detail": true });
            for reply in call(&mut round.apps, &round.watcher, "events.subscribe", &params) {
                round.subscription = reply?.get("subscription").cloned();
            }
        }
        round.rest();
        Ok(round)
    }

    /// Gives each app's reply.
    pub(super) fn play(&mut self, next: &Move) -> Result<Vec<Reply>, Finding> {
        let replies = match next {
            Move::Call { method, params } => {
                let before = (self.gated)();
                let replies = call(&mut self.apps, &self.caller, method, params);
                self.rest();
                Finding::unless_same("gated state changed", &before, &(self.gated)())?;
                agree("the replies differ", &replies)?;
                replies
            }
            Move::Look => {
                call(&mut self.apps, &self.insider, "ui.snapshot", &json!({ "full": true }))
            }
            &Move::Meanwhile(number) => {
                if let Some(happen) = self.meanwhile {
                    for (app, twin) in self.apps.iter_mut().zip([Twin::One, Twin::Other]) {
                        happen(app.act_as(&self.insider), twin, number);
                    }
                    self.rest();
                }
                Vec::new()
            }
        };
        if let Some(subscription) = &self.subscription {
            let params = json!({ "subscription": subscription, "timeout_ms": 0, "max": 4096 });
            let events = call(&mut self.apps, &self.watcher, "events.poll", &params);
            agree("the events differ", &events)?;
        }
        Ok(replies)
    }

    /// Brings the apps to one moment, a while after the later one's.
    fn rest(&mut self) {
        let now = |app: &Harness<'_>| app.hosted.executor.clock.now();
        let until = self.apps.iter().map(now).max().unwrap_or_default() + REST;
        for app in &mut self.apps {
            app.pass(until.saturating_sub(now(app)));
        }
    }
}

fn call(apps: &mut [Harness<'_>], caller: &Caller, method: &str, params: &Value) -> Vec<Reply> {
    apps.iter_mut().map(|app| app.act_as(caller).call(method, params.clone())).collect()
}

fn agree(what: &'static str, replies: &[Reply]) -> Result<(), Finding> {
    match replies {
        [one, other] if one != other => {
            let [one, other] = [one, other].map(|reply| {
                let mut reply = reply.clone().unwrap_or_else(|fault| json!(fault));
                forget_times(&mut reply);
                reply
            });
            Finding::unless_equal(what, &one, &other)
        }
        _ => Ok(()),
    }
}

fn forget_times(value: &mut Value) {
    match value {
        Value::Object(members) => {
            // An app's own result can use these words for text, which is compared.
            members.retain(|key, value| value.is_string() || !TIMES.contains(&key.as_str()));
            members.values_mut().for_each(forget_times);
        }
        Value::Array(items) => items.iter_mut().for_each(forget_times),
        _ => {}
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Call { method, params } => write!(f, "{method} {params}"),
            Self::Look => f.write_str("(a caller with every capability takes a full snapshot)"),
            Self::Meanwhile(number) => write!(f, "(meanwhile, with the number {number})"),
        }
    }
}
