//! `devtools.*`: the inspector, as a caller may know it. What it shows is for the person alone.

use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use transom_core::{Ability, Caller, DevtoolsState, Error, Order, Quoted, Request, Task};

use super::{Context, Handler, Refusal, engine::as_json};
use crate::{Kind, Method, commands::PANEL, reply};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Toggle {
    open: Option<bool>,
}

impl Handler for Toggle {
    async fn run(self, context: Context) -> Result<impl Serialize, Refusal> {
        context.access.show_inspector(self.open).await?;
        State {}.run(context).await
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct State {}

#[derive(Serialize)]
struct Stated {
    #[serde(flatten)]
    state: DevtoolsState,
    pending: Pending,
}

/// Only the caller's own: the end of another's wait could tell of withheld text.
#[derive(Serialize)]
struct Pending {
    input_frames: usize,
    waits: usize,
    screenshots: usize,
}

impl Handler for State {
    async fn run(self, Context { access, app }: Context) -> Result<impl Serialize, Refusal> {
        let state = access.devtools().await?;
        Ok(Stated { state, pending: app.under_way.of(access.caller()) })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Panel {
    title: Option<String>,
}

impl Handler for Panel {
    async fn run(self, Context { access, app }: Context) -> Result<impl Serialize, Refusal> {
        let panels = &app.offer.manifest.panels;
        let titles: Vec<_> = panels.iter().map(|panel| panel.name.as_str()).collect();
        let Some(title) = self.title else { return Ok(reply(&json!({ "panels": titles }))?) };
        let panel = panels.iter().find(|panel| panel.name == title).ok_or_else(|| {
            let (title, titles) = (Quoted(&title), titles.join(", "));
            Error::bad_params(format!("{title} is not a panel; use {titles}"))
        })?;
        let needs = panel.needs.grant();
        let task = Task::Method { name: PANEL.to_owned(), needs, mutates: false };
        Ok(as_json(access.order(Order { task, params: title }).await?)?)
    }
}

/// The calls that have not been answered yet.
#[derive(Default)]
pub(crate) struct UnderWay(Mutex<Vec<(Caller, &'static Method)>>);

/// One of them, until this is dropped.
pub(crate) struct Counted<'a>(&'a UnderWay, Caller, &'static str);

impl UnderWay {
    pub(crate) fn count(&self, request: &Request) -> Option<Counted<'_>> {
        let (method, caller) = (Method::named(&request.method)?, request.peer.caller());
        self.0.lock().push((caller.clone(), method));
        Some(Counted(self, caller, method.name))
    }

    fn of(&self, caller: &Caller) -> Pending {
        let calls = self.0.lock();
        let count = |fits: fn(&Method) -> bool| {
            calls.iter().filter(|(whose, method)| whose == caller && fits(method)).count()
        };
        Pending {
            input_frames: count(|method| method.kind == Kind::Input),
            waits: count(|method| method.is_wait),
            screenshots: count(|method| method.ability == Some(Ability::Capture)),
        }
    }
}

impl Drop for Counted<'_> {
    fn drop(&mut self) {
        let Self(UnderWay(calls), caller, name) = self;
        let mut calls = calls.lock();
        if let Some(at) = calls.iter().position(|it| it.0 == *caller && it.1.name == *name) {
            calls.swap_remove(at);
        }
    }
}
