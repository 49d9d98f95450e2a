//! `auth` and `app.*`.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use transom_core::{Capability, Error, TimeChange};

use super::{Context, Done, Handler, Refusal};
use crate::{Method, params::Parsed};

/// The transport has read these already, and the policy has judged them.
#[derive(Deserialize, JsonSchema)]
#[expect(dead_code, reason = "they are here for the schema")]
pub(crate) struct Auth {
    /// The control key.
    key: Option<String>,
    /// A JWT or a pairing token.
    token: Option<String>,
    /// A name to show the user.
    client: Option<String>,
}

impl Handler for Auth {
    async fn run(self, _: Context) -> Result<impl Serialize, Refusal> {
        Ok(Done {})
    }
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Ping {}

impl Handler for Ping {
    async fn run(self, _: Context) -> Result<impl Serialize, Refusal> {
        Ok("pong")
    }
}

#[derive(Deserialize, JsonSchema)]
pub(crate) struct Version {}

impl Handler for Version {
    async fn run(self, context: Context) -> Result<impl Serialize, Refusal> {
        let mut version = context.app.version();
        // Each would be a tool that costs a model tokens, and that it could never use.
        if !context.access.standing().has(Capability::EditTree) {
            version.methods.retain(|name| !Method::named(name).is_some_and(Method::is_for_editors));
        }
        Ok(version)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Quit {
    /// Close even with unsaved work. Needs `edit_tree`.
    #[serde(default)]
    discard: bool,
}

impl Handler for Quit {
    async fn run(self, context: Context) -> Result<impl Serialize, Refusal> {
        Ok(json!({ "closing": context.access.quit(self.discard).await? }))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Stats {
    #[serde(default)]
    reset: bool,
}

impl Handler for Stats {
    async fn run(self, context: Context) -> Result<impl Serialize, Refusal> {
        Ok(context.access.stats(self.reset).await?)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Logs {
    limit: Option<usize>,
    /// error, warn, info, debug or trace
    level: Option<Parsed<tracing::Level>>,
}

impl Handler for Logs {
    async fn run(self, context: Context) -> Result<impl Serialize, Refusal> {
        let level = self.level.map_or(tracing::Level::TRACE, |level| level.0);
        let (grant, limit) = (context.access.grant()?, self.limit.unwrap_or(200));
        let lines = context.app.offer.logs.as_ref().map(|logs| logs.latest(grant, level, limit));
        Ok(json!({ "lines": lines.unwrap_or_default() }))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Clock {
    #[serde(default)]
    pause: bool,
    step_ms: Option<f64>,
    #[serde(default)]
    resume: bool,
}

impl Handler for Clock {
    async fn run(self, Context { access, .. }: Context) -> Result<impl Serialize, Refusal> {
        let change = match (self.pause, self.step_ms, self.resume) {
            (false, None, false) => None,
            (true, None, false) => Some(TimeChange::Pause),
            (false, None, true) => Some(TimeChange::Resume),
            (false, Some(ms), false) if ms > 0.0 && ms <= 60_000.0 => {
                Some(TimeChange::Step(Duration::from_secs_f64(ms / 1000.0)))
            }
            _ => {
                let cause = "give at most one of pause, resume and step_ms (above 0, up to 60000)";
                return Err(Error::bad_params(cause).into());
            }
        };
        if let Some(change) = change {
            access.set_time(change).await?;
        }
        Ok(access.time().await?)
    }
}
