//! The methods that run the app's own code: commands, view state and scenes.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json, value::RawValue};
use transom_core::{Access, Capability, CommandError, Error, Grant, Order, Quoted, Task};

use super::{
    Answer, Context, Done, Handler, Refusal,
    batch::{Finished, Name, conclude, within_limit},
};
use crate::{
    CommandInfo, Fault, Manifest, Object, Reply, Status,
    commands::{SCENE, SET_VIEW, STATUSES, Signature, suggestions},
    result_of,
};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct List {
    /// Part of an id, label or menu
    query: Option<String>,
}

impl Handler for List {
    async fn run(self, context: Context) -> Result<impl Serialize, Refusal> {
        let query = self.query.unwrap_or_default().to_lowercase();
        let fits = |info: &CommandInfo| {
            [&info.id, &info.label, &info.menu.join(" > ")]
                .iter()
                .any(|text| text.to_lowercase().contains(&query))
        };
        let commands = context.app.offer.manifest.commands.iter().zip(statuses(&context).await?);
        Ok(commands.map(|(command, status)| command.info(status)).filter(fits).collect::<Vec<_>>())
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Execute {
    command: String,
    params: Option<Object>,
}

impl Execute {
    pub(super) fn bare(command: String) -> Self {
        Self { command, params: None }
    }

    /// Params are checked here, so that bad ones never reach the UI thread.
    fn order(self, access: &Access, manifest: &Manifest) -> Result<Order, Error> {
        let Some(command) = manifest.commands.iter().find(|it| it.signature.name == self.command)
        else {
            let ids = manifest.commands.iter().map(|command| command.signature.name.as_str());
            let may_list = access.grant()?.covers(Grant::READER);
            let suggestions = suggestions(&self.command, ids.filter(|_| may_list));
            return Err(CommandError::Unknown { id: self.command, suggestions }.into());
        };
        let task = Task::Command(self.command);
        access.may_order(&task)?;
        Ok(Order { task, params: command.signature.check(self.params.unwrap_or_default())? })
    }
}

impl Handler for Execute {
    async fn run(self, Context { access, app }: Context) -> Result<impl Serialize, Refusal> {
        Ok(as_json(access.order(self.order(&access, &app.offer.manifest)?).await?)?)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Batch {
    commands: Vec<Execute>,
    #[serde(default, rename = "keepGoing", alias = "keep_going")]
    keep_going: bool,
}

impl Handler for Batch {
    async fn run(self, Context { access, app }: Context) -> Result<impl Serialize, Refusal> {
        within_limit(self.commands.len())?;
        let names: Vec<_> = self.commands.iter().map(|step| step.command.clone()).collect();
        let orders = self.commands.into_iter().map(|it| it.order(&access, &app.offer.manifest));
        let results = access.orders(orders.collect(), self.keep_going).await?;
        let total = names.len();
        let replies = results.into_iter().map(|result| as_json(result?));
        let finish = |(name, reply)| Finished::new(Name::Command(name), reply);
        Ok(conclude(names.into_iter().zip(replies).map(finish).collect(), total)?)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(transparent)]
pub(crate) struct SetView(Object);

impl Handler for SetView {
    async fn run(self, Context { access, app }: Context) -> Result<impl Serialize, Refusal> {
        if let Some(setter) = app.offer.manifest.routine(SET_VIEW) {
            run_own(&access, setter, self.0).await?;
        }
        Ok(Done {})
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Scene {
    name: Option<String>,
}

impl Handler for Scene {
    async fn run(self, Context { access, app }: Context) -> Result<impl Serialize, Refusal> {
        let scenes = &app.offer.manifest.scenes;
        let Some(name) = self.name else { return Ok(json!({ "scenes": scenes })) };
        if !scenes.contains(&name) {
            let cause = format!("{} is not a scene; use {}", Quoted(&name), scenes.join(", "));
            return Err(Error::bad_params(cause).into());
        }
        let needs = Grant::of(Capability::EditTree);
        let task = Task::Method { name: SCENE.to_owned(), needs, mutates: true };
        access.order(Order { task, params: name.clone() }).await?;
        Ok(json!({ "scene": name }))
    }
}

/// Has the app run one of its own methods.
pub(crate) async fn run_own(access: &Access, method: &Signature, params: Object) -> Answer {
    let (needs, mutates) = (method.needs.grant(), method.needs.mutates());
    let task = Task::Method { name: method.name.clone(), needs, mutates };
    access.may_order(&task)?;
    Ok(as_json(access.order(Order { task, params: method.check(params)? }).await?)?)
}

/// The app is asked only if some command's status depends on its state.
pub(super) async fn statuses(Context { access, app }: &Context) -> Result<Vec<Status>, Refusal> {
    let commands = &app.offer.manifest.commands;
    if !commands.iter().any(|command| command.has_status) {
        return Ok(vec![Status::default(); commands.len()]);
    }
    let task = Task::Method { name: STATUSES.to_owned(), needs: Grant::READER, mutates: false };
    let statuses = access.order(Order { task, params: Value::Null.to_string() }).await?;
    Ok(result_of(as_json(statuses))?)
}

pub(super) fn as_json(result: String) -> Reply {
    RawValue::from_string(result)
        .map_err(|error| Fault::new(format!("the app's result is not JSON: {error}")))
}
