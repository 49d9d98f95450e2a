//! The methods that describe the interface.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use transom_core::{
    Access, Condition, Description, Detail, Error, Grant, Property, Role, Search, SnapshotQuery,
};

use super::{Context, Handler, Refusal, engine};
use crate::{
    Object,
    commands::VIEW_STATE,
    params::{self, List, Parsed, TargetParam},
    result_of,
};

/// The most conditions in one wait. Each is checked after every frame.
const MAX_CONDITIONS: usize = 32;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Snapshot {
    /// Only controls on screen
    #[serde(default)]
    interactive: bool,
    /// Only controls and named elements on screen
    #[serde(default)]
    compact: bool,
    /// Structural nodes too
    #[serde(default)]
    full: bool,
    /// A target: only what is inside it
    scope: Option<TargetParam>,
    depth: Option<usize>,
    /// Only changes since this generation
    since: Option<u64>,
    max_chars: Option<usize>,
    /// Also as JSON
    elements: Option<bool>,
    /// Show what this grant would get, within your own
    #[schemars(extend("unlisted" = true))]
    r#as: Option<List<Grant>>,
}

impl Handler for Snapshot {
    async fn run(self, context: Context) -> Result<impl Serialize, Refusal> {
        let detail = match (self.interactive, self.compact, self.full) {
            (true, _, false) => Detail::Interactive,
            (false, true, false) => Detail::Compact,
            (false, false, false) => Detail::Normal,
            (false, false, true) => Detail::Full,
            _ => return Err(Error::bad_params("full goes without interactive and compact").into()),
        };
        let Self { scope, depth, since, max_chars, elements, r#as, .. } = self;
        let (scope, elements) = (scope.map(|scope| scope.0), elements.unwrap_or(true));
        let query = SnapshotQuery { detail, scope, depth, since, max_chars, elements };
        Ok(viewer(context.access, r#as).snapshot(&query).await?)
    }
}

/// The caller, or the caller as it views the app with another grant.
pub(super) fn viewer(access: Access, r#as: Option<List<Grant>>) -> Access {
    match r#as {
        Some(grant) => access.viewing_as(grant.joined()),
        None => access,
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Find {
    /// Part of a name, value or id
    text: Option<String>,
    role: Option<Parsed<Role>>,
    scope: Option<TargetParam>,
    limit: Option<usize>,
}

#[derive(Serialize)]
struct Found {
    elements: Vec<Description>,
    #[serde(skip_serializing_if = "Option::is_none")]
    more: Option<usize>,
}

impl Handler for Find {
    async fn run(self, context: Context) -> Result<impl Serialize, Refusal> {
        let search = Search {
            text: self.text,
            role: self.role.map(|role| role.0),
            scope: self.scope.map(|scope| scope.0),
            with_id: false,
            limit: self.limit.or(Some(20)),
        };
        let (elements, more) = context.access.find(&search).await?;
        Ok(Found { elements, more: Some(more).filter(|&more| more > 0) })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Get {
    target: TargetParam,
    #[schemars(extend("enum" = Property::NAMES))]
    what: Option<Parsed<Property>>,
}

impl Handler for Get {
    const HAS_TARGET: bool = true;

    async fn run(self, context: Context) -> Result<impl Serialize, Refusal> {
        let property = self.what.map(|what| what.0).unwrap_or_default();
        Ok(context.access.get(&self.target.0, property).await?)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Wait {
    r#for: Option<State>,
    target: Option<TargetParam>,
    text: Option<String>,
    /// Several {for, target, text}; the first to hold ends the wait
    any: Option<Vec<Object>>,
    timeout_ms: Option<u64>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum State {
    Element,
    Gone,
    Text,
    Enabled,
    Idle,
}

impl Wait {
    fn condition(self) -> Result<Condition, Error> {
        Ok(match (self.r#for, self.target.map(|target| target.0), self.text) {
            (None | Some(State::Text), scope, Some(text)) => Condition::Text { text, scope },
            (None | Some(State::Element), Some(target), None) => Condition::Element(target),
            (Some(State::Gone), Some(target), None) => Condition::Gone(target),
            (Some(State::Enabled), Some(target), None) => Condition::Enabled(target),
            (Some(State::Idle), None, None) => Condition::Idle,
            _ => {
                return Err(Error::bad_params(
                    "wait for element, gone or enabled with a target, for text with a text, or for \
                     idle with neither",
                ));
            }
        })
    }

    fn conditions(mut self) -> Result<Vec<Condition>, Error> {
        let Some(any) = self.any.take() else { return Ok(vec![self.condition()?]) };
        let is_alone = self.r#for.is_none() && self.target.is_none() && self.text.is_none();
        if !is_alone || !(1..=MAX_CONDITIONS).contains(&any.len()) {
            let cause = format!("any holds all the conditions, from 1 to {MAX_CONDITIONS}");
            return Err(Error::bad_params(cause));
        }
        let one = |mut params| {
            let wait = params::gather_target(&mut params).and_then(|()| params::parse(params));
            wait.map_err(|cause| Error::bad_params(format!("any: {cause}")))
                .and_then(Self::condition)
        };
        any.into_iter().map(one).collect()
    }
}

#[derive(Serialize)]
struct Waited {
    elapsed_ms: u128,
    #[serde(skip_serializing_if = "Option::is_none")]
    matched: Option<usize>,
}

impl Handler for Wait {
    const HAS_TARGET: bool = true;

    async fn run(self, context: Context) -> Result<impl Serialize, Refusal> {
        let timeout = Duration::from_millis(self.timeout_ms.unwrap_or(5000));
        let has_choice = self.any.is_some();
        let waited = context.access.wait(&self.conditions()?, timeout).await?;
        let matched = has_choice.then_some(waited.matched);
        Ok(Waited { elapsed_ms: waited.elapsed.as_millis(), matched })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct HitTest {
    target: TargetParam,
}

impl Handler for HitTest {
    const HAS_TARGET: bool = true;

    async fn run(self, context: Context) -> Result<impl Serialize, Refusal> {
        Ok(context.access.hit_test(&self.target.0).await?)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Inspect {}

impl Handler for Inspect {
    async fn run(self, Context { access, app }: Context) -> Result<impl Serialize, Refusal> {
        let state: Value = match app.offer.manifest.routine(VIEW_STATE) {
            Some(state) => result_of(Ok(engine::run_own(&access, state, Object::new()).await?))?,
            None => json!({}),
        };
        let (elements, _) = access.find(&Search { with_id: true, ..Search::default() }).await?;
        let elements = elements.into_iter().map(|it| Inspected {
            id: it.id,
            label: it.name,
            role: it.role,
            rect: it.rect,
            enabled: it.enabled,
            value: it.value,
            selected: it.selected.or(it.checked),
            withheld: it.withheld,
        });
        Ok(Inspection { state, elements: elements.collect() })
    }
}

#[derive(Serialize)]
struct Inspection {
    state: Value,
    elements: Vec<Inspected>,
}

#[derive(Serialize)]
struct Inspected {
    id: Option<String>,
    label: String,
    role: Role,
    rect: transom_core::Rect,
    enabled: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    selected: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    withheld: Option<transom_core::Tier>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Highlight {
    target: TargetParam,
    ms: Option<u64>,
}

#[derive(Serialize)]
struct Highlighted {
    rect: transom_core::Rect,
}

impl Handler for Highlight {
    const HAS_TARGET: bool = true;

    async fn run(self, context: Context) -> Result<impl Serialize, Refusal> {
        let duration = Duration::from_millis(self.ms.unwrap_or(1500));
        Ok(Highlighted { rect: context.access.highlight(self.target.0, duration).await? })
    }
}
