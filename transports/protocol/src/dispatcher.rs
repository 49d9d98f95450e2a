//! From a call to its method, for one app.

use std::{fmt, sync::Arc};

use serde_json::{Value, value::RawValue};
use transom_core::{Ability, BoxFuture, Error, Grant, Surface};

use crate::{
    App, Call, Endpoint, Kind, Method, Object, Reply,
    app::Served,
    methods::{Answer, Context, Refusal, devtools::UnderWay, engine},
    reply,
};

/// Answers the protocol for one app. Clones share it.
#[derive(Clone)]
pub struct Dispatcher(Arc<Served>);

impl Dispatcher {
    /// The surface's catalog has to be [that of the app's manifest](crate::Manifest::rules).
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
            return Ok(method.start(context, params)?.await?);
        }
        (answer(method, context, params).await, method.is_read_only())
    } else if let Some(own) = context.app.offer.manifest.method(name) {
        (engine::run_own(&access, own, params).await, !own.needs.mutates())
    } else {
        access.greet()?;
        return Err(context.app.unknown(name));
    };
    let reply = reply.map_err(|refusal| match refusal {
        Refusal::Typed(error) => app.advised(name, error).into(),
        Refusal::Worded(fault) => fault,
    });
    let refusal = reply.as_ref().err().map(|fault| match fault.kind() {
        None if fault.is_unauthorized() => "unauthorized",
        kind => kind.unwrap_or("failed"),
    });
    access.record(is_read_only, refusal);
    reply
}

async fn answer(method: &Method, context: Context, mut params: Object) -> Answer {
    let access = context.access.clone();
    if method.kind == Kind::Petition {
        access.greet()?;
        return method.start(context, params)?.await;
    }
    let grant = access.grant()?;
    if !context.app.answers(method) {
        return Err(context.app.lacks(method).into());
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
    Ok(with_diff(&result, &diff, is_stuck)?)
}

fn with_diff(result: &RawValue, diff: &str, is_stuck: bool) -> Reply {
    let diff = reply(&diff)?;
    let mut members: std::collections::BTreeMap<&str, &RawValue> =
        serde_json::from_str(result.get()).unwrap_or_default();
    members.insert("diff", &diff);
    members.extend(is_stuck.then_some(("moved", RawValue::FALSE)));
    reply(&members)
}

impl fmt::Debug for Dispatcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Dispatcher").field("app", &self.0.offer.name).finish_non_exhaustive()
    }
}
