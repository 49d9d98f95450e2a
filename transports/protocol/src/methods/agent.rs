//! `agent.*`: what a caller can learn about itself.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use transom_core::{Grant, MAX_WAIT};

use super::{Context, Handler, Refusal};
use crate::params::List;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct GetGrant {
    /// Such as `read_protected`
    #[serde(default)]
    request: List<Grant>,
    /// How long to wait for the user's answer
    wait_ms: Option<u64>,
}

impl Handler for GetGrant {
    async fn run(self, context: Context) -> Result<impl Serialize, Refusal> {
        let wanted = self.request.joined();
        let patience = Duration::from_millis(self.wait_ms.unwrap_or(0)).min(MAX_WAIT);
        Ok(json!({ "grant": context.access.ask_for(wanted, patience).await? }))
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Activity {
    /// Only the latest so many. Default 50
    limit: Option<usize>,
}

impl Handler for Activity {
    async fn run(self, context: Context) -> Result<impl Serialize, Refusal> {
        let mut deeds = context.access.history();
        deeds.drain(..deeds.len().saturating_sub(self.limit.unwrap_or(50)));
        Ok(json!({ "activity": deeds }))
    }
}
