//! From a tool call to a method call.

use serde_json::{Value, json};
use transom_core::Error;
use transom_protocol::{CommandInfo, Fault, Kind, Method, Object};

use crate::{
    ToolSet,
    answer::{Answer, Shape},
    arguments::{may_be_quoted, objects_in, unquote},
    link::{COMMANDS, Link, object},
    outline,
    tools::{self, DESCRIBE_COMMAND},
};

pub(crate) const BATCH: &str = "ui.batch";
pub(crate) const WAIT: &str = "ui.wait";
const EXECUTE: &str = "engine.execute";

/// A method call, and how to put its result.
pub(crate) struct Plan {
    method: &'static str,
    params: Object,
    shape: Shape,
}

/// Plans one tool call.
pub(crate) struct Planner<'a> {
    link: &'a Link,
    tools: ToolSet,
    /// Fetched at most once, and only if needed: it can cost the app a frame.
    commands: Option<Result<Vec<CommandInfo>, Fault>>,
}

impl Plan {
    pub(crate) async fn run(self, link: &Link) -> Answer {
        Answer::of_reply(&self.shape, link.call(self.method, self.params).await)
    }
}

impl<'a> Planner<'a> {
    pub(crate) fn new(link: &'a Link, tools: ToolSet) -> Self {
        Self { link, tools, commands: None }
    }

    /// `None` if there is no such tool.
    pub(crate) async fn plan(mut self, tool: &str, params: Object) -> Result<Option<Plan>, Fault> {
        let Some(mut plan) = self.of_tool(tool, params).await? else { return Ok(None) };
        if plan.method == BATCH {
            let mut shapes = Vec::new();
            for step in objects_in(&mut plan.params, "steps") {
                shapes.push(self.rewrite_step(step).await?);
            }
            plan.shape = Shape::Steps(shapes);
        }
        if Method::named(plan.method).is_some_and(|method| method.kind == Kind::Input) {
            fill_in(&mut plan.params, object(json!({ "diff": true })));
        }
        Ok(Some(plan))
    }

    async fn of_tool(&mut self, tool: &str, params: Object) -> Result<Option<Plan>, Fault> {
        if let Some(method) = tools::method_of(tool) {
            return Ok(Some(self.of_method(method.name, params).await));
        }
        if tool == DESCRIBE_COMMAND {
            return describe(&params).map(Some);
        }
        if self.tools != ToolSet::PerCommand || tool.contains('.') {
            return Ok(None);
        }
        let found = tools::named_commands(self.commands().await?).find(|(name, _)| name == tool);
        let Some(id) = found.map(|(_, command)| command.id.clone()) else { return Ok(None) };
        Ok(Some(self.of_method(EXECUTE, object(json!({ "command": id, "params": params }))).await))
    }

    async fn of_method(&mut self, method: &'static str, mut params: Object) -> Plan {
        if let Some(schema) = tools::schema_of(method) {
            unquote(&mut params, schema);
            if method == WAIT {
                objects_in(&mut params, "any").for_each(|condition| unquote(condition, schema));
            }
        }
        match method {
            outline::METHOD => fill_in(&mut params, outline::defaults()),
            EXECUTE => self.unquote_order(&mut params).await,
            "engine.batch" => {
                for order in objects_in(&mut params, "commands") {
                    self.unquote_order(order).await;
                }
            }
            _ => {}
        }
        Plan { method, params, shape: Shape::of(method) }
    }

    /// A step that names neither a tool nor a standard method is the app's to answer or refuse.
    async fn rewrite_step(&mut self, step: &mut Object) -> Result<Shape, Fault> {
        let params = match step.get("params") {
            None | Some(Value::Null) => Object::new(),
            Some(Value::Object(params)) => params.clone(),
            Some(_) => return Ok(Shape::Json),
        };
        let name = step.get("method").and_then(Value::as_str).unwrap_or_default();
        let plan = match Method::named(name) {
            Some(method) => Some(self.of_method(method.name, params).await),
            None => self.of_tool(name, params).await?,
        };
        let Some(Plan { method, params, shape }) = plan else { return Ok(Shape::Json) };
        step.extend([("method".to_owned(), method.into()), ("params".to_owned(), params.into())]);
        Ok(shape)
    }

    /// A caller that may run a command but not list it has to send the right types.
    async fn unquote_order(&mut self, order: &mut Object) {
        if !order.get("params").is_some_and(may_be_quoted) {
            return;
        }
        let Ok(commands) = self.commands().await else { return };
        let id = order.get("command").and_then(Value::as_str);
        let command = commands.iter().find(|command| Some(command.id.as_str()) == id);
        if let (Some(command), Some(Value::Object(params))) = (command, order.get_mut("params")) {
            unquote(params, &command.params_schema);
        }
    }

    async fn commands(&mut self) -> Result<&[CommandInfo], Fault> {
        let commands = match self.commands.take() {
            Some(known) => known,
            None => self.link.commands().await,
        };
        self.commands.insert(commands).as_deref().map_err(Fault::clone)
    }
}

fn describe(params: &Object) -> Result<Plan, Fault> {
    let id = params.get("command").and_then(Value::as_str).ok_or_else(|| {
        Error::bad_params(format!("{DESCRIBE_COMMAND} takes command, an id from list_commands"))
    })?;
    let params = object(json!({ "query": id }));
    Ok(Plan { method: COMMANDS, params, shape: Shape::Command(id.to_owned()) })
}

fn fill_in(params: &mut Object, defaults: Object) {
    for (name, default) in defaults {
        let value = params.entry(name).or_insert(Value::Null);
        if value.is_null() {
            *value = default;
        }
    }
}
