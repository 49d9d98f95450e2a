//! `events.*`.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use transom_core::{Filter, Role, Subscription, Verb};

use super::{Context, Done, Handler, Refusal};
use crate::params::{List, TargetParam};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Subscribe {
    target: Option<TargetParam>,
    /// Such as clicked,changed
    #[serde(default)]
    verb: List<Verb>,
    #[serde(default)]
    role: List<Role>,
    capacity: Option<usize>,
    /// Also focused and invoked, and each event's turn and tier
    #[serde(default)]
    #[schemars(extend("unlisted" = true))]
    detail: bool,
}

impl Handler for Subscribe {
    const HAS_TARGET: bool = true;

    async fn run(self, context: Context) -> Result<impl Serialize, Refusal> {
        let Self { target, verb, role, capacity, detail } = self;
        let target = target.map(|target| target.0);
        let filter = Filter { target, verbs: verb.0, roles: role.0, capacity, detail };
        Ok(json!({ "subscription": context.access.subscribe(filter).await? }))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Poll {
    subscription: u64,
    timeout_ms: Option<u64>,
    max: Option<std::num::NonZeroUsize>,
    /// The last seq that you got
    after: Option<u64>,
}

impl Handler for Poll {
    async fn run(self, context: Context) -> Result<impl Serialize, Refusal> {
        let timeout = Duration::from_millis(self.timeout_ms.unwrap_or(5000));
        let (subscription, max) =
            (Subscription(self.subscription), self.max.map_or(100, usize::from));
        Ok(context.access.poll(subscription, timeout, max, self.after).await?)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Unsubscribe {
    subscription: u64,
}

impl Handler for Unsubscribe {
    async fn run(self, context: Context) -> Result<impl Serialize, Refusal> {
        context.access.unsubscribe(Subscription(self.subscription))?;
        Ok(Done {})
    }
}
