//! From a call to its method, for one app.

use std::{fmt, sync::Arc};

use serde::{Deserialize, Serialize};
use serde_json::{Value, value::RawValue};
use transom_core::{Ability, BoxFuture, Error, Grant, Quoted, Surface};

use crate::{
    Call, Endpoint, Fault, Kind, Library, Logs, METHODS, Manifest, Method, Object, PROTOCOL, Part,
    Reply,
    commands::{SET_VIEW, suggestions},
    methods::{Context, devtools::UnderWay, engine},
    reply,
};

/// What an app has to offer besides its surface.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct App {
    /// Its name.
    pub name: String,
    /// Its version.
    pub version: String,
    /// It has an interface, and not only commands.
    pub has_ui: bool,
    /// It has the inspector built in.
    pub has_inspector: bool,
    /// Its commands and its own methods.
    pub manifest: Manifest,
    /// Its manual.
    pub docs: Option<Library>,
    /// Its recent log lines.
    pub logs: Option<Logs>,
    /// For an app whose user cannot be asked for more: the next step for a caller that lacks a
    /// capability.
    pub advice: Option<Advice>,
    /// The next step once it has closed, if starting it again is not enough.
    pub once_gone: Option<&'static str>,
}

/// Gives a next step, if there is one.
type Advice = fn(method: &str, missing: Grant, ceiling: Grant) -> Option<String>;

impl App {
    /// An app with an interface and nothing else.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            version: String::new(),
            has_ui: true,
            has_inspector: false,
            manifest: Manifest::default(),
            docs: None,
            logs: None,
            advice: None,
            once_gone: None,
        }
    }
}

/// The result of `app.version`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct VersionInfo {
    /// The app's name.
    pub name: String,
    /// The app's version.
    pub version: String,
    /// [`PROTOCOL`].
    pub protocol: u32,
    /// Every method that the app answers.
    pub methods: Vec<String>,
}

/// Answers the protocol for one app. Clones share it.
#[derive(Clone)]
pub struct Dispatcher(Arc<Served>);

pub(crate) struct Served {
    pub(crate) surface: Surface,
    pub(crate) offer: App,
    pub(crate) under_way: UnderWay,
}

impl Dispatcher {
    /// The surface's catalog has to be [that of the app's manifest](Manifest::rules).
    pub fn new(surface: Surface, app: App) -> Self {
        Self(Arc::new(Served { surface, offer: app, under_way: UnderWay::default() }))
    }
}

impl Endpoint for Dispatcher {
    fn call(&self, Call { request, params }: Call) -> BoxFuture<'_, Reply> {
        let method = request.method.clone();
        let counted = self.0.offer.has_inspector.then(|| self.0.under_way.count(&request));
        let context = Context { access: self.0.surface.access(request), app: self.0.clone() };
        Box::pin(async move {
            let _counted = counted;
            dispatch(context, &method, params).await
        })
    }
}

/// Runs one method, and has the policy record what came of it.
pub(crate) async fn dispatch(context: Context, name: &str, params: Object) -> Reply {
    let (access, app) = (context.access.clone(), context.app.clone());
    let (reply, is_read_only) = if let Some(method) = Method::named(name) {
        if method.kind == Kind::Greeting {
            access.greet()?;
            return method.start(context, params)?.await;
        }
        (answer(method, context, params).await, method.is_read_only())
    } else if let Some(own) = context.app.offer.manifest.method(name) {
        (engine::run_own(&access, own, params).await, !own.needs.mutates())
    } else {
        access.greet()?;
        return Err(context.app.unknown(name));
    };
    let reply = reply.map_err(|fault| app.advised(name, &fault).unwrap_or(fault));
    let refusal = reply.as_ref().err().map(|fault| match fault.kind() {
        None if fault.is_unauthorized() => "unauthorized",
        kind => kind.unwrap_or("failed"),
    });
    access.record(is_read_only, refusal);
    reply
}

async fn answer(method: &Method, context: Context, mut params: Object) -> Reply {
    let access = context.access.clone();
    if method.kind == Kind::Petition {
        access.greet()?;
        return method.start(context, params)?.await;
    }
    let grant = access.grant()?;
    if !context.app.answers(method) {
        return Err(context.app.lacks(method));
    }
    if method.kind != Kind::Input {
        grant.require(method.requires, method.name)?;
        return method.start(context, params)?.await;
    }

    // For input the core checks the grant, once it has found the target.
    let wants_diff = match params.remove("diff") {
        Some(Value::Bool(wanted)) => wanted,
        None | Some(Value::Null) => false,
        Some(_) => return Err(Error::bad_params("diff is true or false").into()),
    };
    let work = method.start(context, params)?;
    if !wants_diff || !grant.covers(Grant::READER) {
        return work.await;
    }
    let before = access.moment().await?;
    let result = work.await?;
    // It has happened, and must not be reported as failed because the app has since closed.
    let Ok(diff) = access.diff(&before).await else { return Ok(result) };
    // No error, as a wheel can also zoom or turn what the app paints itself.
    let is_stuck = method.ability == Some(Ability::Scroll)
        && access.has_moved(&before).await.is_ok_and(|moved| !moved);
    with_diff(&result, &diff, is_stuck)
}

fn with_diff(result: &RawValue, diff: &str, is_stuck: bool) -> Reply {
    let diff = reply(&diff)?;
    let mut members: std::collections::BTreeMap<&str, &RawValue> =
        serde_json::from_str(result.get()).unwrap_or_default();
    members.insert("diff", &diff);
    members.extend(is_stuck.then_some(("moved", RawValue::FALSE)));
    reply(&members)
}

impl Served {
    pub(crate) fn version(&self) -> VersionInfo {
        let ceiling = self.surface.ceiling();
        let standard = METHODS.iter().filter(|it| self.answers(it) && ceiling.covers(it.requires));
        let methods = standard.map(|method| method.name).chain(self.offer.manifest.own_methods());
        VersionInfo {
            name: self.offer.name.clone(),
            version: self.offer.version.clone(),
            protocol: PROTOCOL,
            methods: methods.map(str::to_owned).collect(),
        }
    }

    fn answers(&self, method: &Method) -> bool {
        self.has(method.part) && method.ability.is_none_or(|ability| self.surface.can(ability))
    }

    fn has(&self, part: Part) -> bool {
        let App { has_ui, manifest, docs, logs, .. } = &self.offer;
        match part {
            Part::App => true,
            Part::Ui => *has_ui,
            Part::Commands => !manifest.commands.is_empty(),
            Part::View => *has_ui && manifest.routine(SET_VIEW).is_some(),
            Part::Scenes => *has_ui && !manifest.scenes.is_empty(),
            Part::Inspector => *has_ui && self.offer.has_inspector,
            Part::Panels => !manifest.panels.is_empty(),
            Part::Instruments => self.surface.has_instruments(),
            Part::Logs => logs.is_some(),
            Part::Docs => docs.is_some(),
            Part::UserDocs => docs.as_ref().is_some_and(Library::has_user_folder),
        }
    }

    /// The refusal with the app's own next step. As nobody can be asked, a lack is `forbidden`.
    fn advised(&self, method: &str, fault: &Fault) -> Option<Fault> {
        if fault.kind() == Some("app_gone") {
            let ((cause, _), step) = (fault.message.rsplit_once("; ")?, self.offer.once_gone?);
            return Some(Fault {
                message: format!("{cause}; {step}"),
                detail: fault.detail.clone(),
            });
        }
        let missing = Grant::deserialize(fault.detail.as_ref()?.get("missing")?).ok()?;
        let step = self.offer.advice?(method, missing, self.surface.ceiling())?;
        let (cause, _) = fault.message.split_once(": ")?.1.rsplit_once("; ")?;
        let detail = serde_json::json!({ "kind": "forbidden", "missing": missing });
        Some(Fault { message: format!("forbidden: {cause}; {step}"), detail: Some(detail) })
    }

    fn lacks(&self, method: &Method) -> Fault {
        let hint = match method.part {
            Part::Ui | Part::View | Part::Scenes | Part::Instruments if !self.offer.has_ui => {
                "it has no interface here; use engine.commands and engine.execute, or attach to \
                 its window"
            }
            Part::Inspector => "build it with the inspector feature, or run transom inspect",
            _ => "app.version lists the methods that it has",
        };
        Error::unsupported(format!("this app does not answer {}: {hint}", method.name)).into()
    }

    fn unknown(&self, name: &str) -> Fault {
        let known = self.version().methods;
        let hint = match suggestions(name, known.iter().map(String::as_str)).as_slice() {
            [] => "app.version lists the methods".to_owned(),
            some => format!("did you mean {}?", some.join(" or ")),
        };
        Fault {
            message: format!("unknown method {}; {hint}", Quoted(name)),
            detail: Some(serde_json::json!({ "kind": "unknown_method" })),
        }
    }
}

impl fmt::Debug for Dispatcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Dispatcher").field("app", &self.0.offer.name).finish_non_exhaustive()
    }
}
