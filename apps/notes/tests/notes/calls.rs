//! One call, put in the three ways that an app can be asked: as a method, as a tool, and typed.

use std::time::Duration;

use serde_json::{Value, json};
use transom::{
    Error, Session,
    session::{
        Act, Condition, Filter, Property, ScreenshotQuery, Search, Setting, SnapshotQuery,
        Subscription, Target, Version,
    },
};

use crate::clients::{Carrier, tool_call};

/// The gist of a result, or the message of a refusal.
pub(crate) type Reply = Result<String, String>;

/// Targets are in their text form.
#[derive(Clone, Debug)]
pub(crate) enum Call {
    Grant,
    AskFor(&'static str),
    Snapshot,
    Find(&'static str),
    Get(&'static str),
    Wait(&'static str, u64),
    Screenshot,
    Click(String),
    Fill(&'static str, &'static str, Option<u64>),
    Type(&'static str),
    Press(&'static str),
    SetValue(&'static str, &'static str),
    Batch(Vec<Call>),
    Execute(&'static str, Value),
    Commands(Vec<&'static str>),
    Subscribe(&'static str),
    Poll(u64),
    Unsubscribe(u64),
}

impl Call {
    pub(crate) fn as_method(&self, app: &mut dyn Carrier) -> Reply {
        let (method, _, mut params) = self.spelled();
        if self.is_input() {
            params["diff"] = true.into();
        }
        let reply = app.exchange(json!({ "method": method, "params": params }));
        if reply["ok"] == false {
            return Err(text(&reply["error"]));
        }
        let result = &reply["result"];
        let each = |list: &Value| list.as_array().unwrap().clone().into_iter();
        Ok(match self {
            _ if self.is_input() => text(&result["diff"]),
            Self::Snapshot => text(&result["tree"]),
            Self::Find(_) => words(each(&result["elements"]).map(|it| text(&it["ref"]))),
            Self::Commands(_) => words(each(result).map(|step| step["result"].clone())),
            _ => self.gist(result),
        })
    }

    pub(crate) fn as_tool(&self, app: &mut dyn Carrier) -> Reply {
        let (_, tool, arguments) = self.spelled();
        let result = &app.exchange(tool_call(tool, &arguments))["result"];
        let answer = text(&result["content"][0]["text"]);
        if result["isError"] == true {
            return Err(answer.lines().next().unwrap().to_owned());
        }
        let after = |mark| answer.lines().map(move |line| line.split_once(mark).unwrap().1);
        Ok(match self {
            _ if answer == "ok" || answer == "nothing matches" => String::new(),
            _ if self.is_input() => answer.clone(),
            Self::Snapshot => answer.split_once('\n').unwrap().1.to_owned(),
            Self::Find(_) => words(after("[ref=").map(|rest| rest.split(']').next().unwrap())),
            Self::Commands(_) => words(after(": ").map(|result| result.parse::<Value>().unwrap())),
            _ => self.gist(&answer.parse().unwrap()),
        })
    }

    pub(crate) async fn typed(&self, app: &Session) -> Result<String, Error> {
        let patience = Duration::from_millis;
        let result = match self {
            _ if self.is_input() => {
                let (before, acts) = (app.moment().await?, self.acts()?);
                let all = |app: Session| async move {
                    for act in acts {
                        app.act(act).await?;
                    }
                    Ok::<_, Error>(())
                };
                app.in_one_frame(all).await?;
                return app.diff(&before).await;
            }
            Self::Snapshot => return Ok(app.snapshot(&SnapshotQuery::default()).await?.tree),
            Self::Find(text) => {
                let search = Search { text: Some((*text).to_owned()), ..Search::default() };
                return Ok(words(app.find(&search).await?.0.iter().map(|it| it.reference)));
            }
            Self::Commands(ids) => {
                let (ids, mut results) = (ids.clone(), Vec::new());
                let all = |app: Session| async move {
                    for id in ids {
                        results.push(app.execute(id, &json!({})).await?);
                    }
                    Ok(words(results))
                };
                return app.in_one_frame(all).await;
            }
            Self::Grant => json!({ "grant": app.grant()? }),
            Self::AskFor(more) => {
                json!({ "grant": app.ask_for(more.parse().unwrap(), patience(0)).await? })
            }
            Self::Get(target) => json!(app.get(&target.parse()?, Property::Text).await?),
            Self::Wait(text, ms) => {
                let condition = Condition::Text { text: (*text).to_owned(), scope: None };
                app.wait(&[condition], patience(*ms)).await.map(|_| json!({}))?
            }
            Self::Screenshot => {
                let picture = app.screenshot(ScreenshotQuery::default()).await?.picture;
                json!({ "width": picture.width, "height": picture.height() })
            }
            Self::Execute(id, params) => app.execute(id, params).await?,
            Self::Subscribe(target) => {
                let filter = Filter { target: Some(target.parse()?), ..Filter::default() };
                json!({ "subscription": app.subscribe(filter).await? })
            }
            Self::Poll(number) => {
                json!(app.poll(Subscription(*number), patience(0)).await?)
            }
            Self::Unsubscribe(number) => {
                app.unsubscribe(Subscription(*number)).map(|()| json!({}))?
            }
            _ => unreachable!("it is input"),
        };
        Ok(self.gist(&result))
    }

    /// Its method, its tool and their params.
    fn spelled(&self) -> (&'static str, &'static str, Value) {
        match self {
            Self::Grant => ("agent.grant", "agent_grant", json!({})),
            Self::AskFor(more) => ("agent.grant", "agent_grant", json!({ "request": more })),
            Self::Snapshot => ("ui.snapshot", "ui_snapshot", json!({})),
            Self::Find(text) => ("ui.find", "ui_find", json!({ "text": text })),
            Self::Get(target) => ("ui.get", "ui_get", json!({ "target": target })),
            Self::Wait(text, ms) => {
                ("ui.wait", "ui_wait", json!({ "text": text, "timeout_ms": ms }))
            }
            Self::Screenshot => ("ui.screenshot", "screenshot", json!({})),
            Self::Click(target) => ("ui.click", "ui_click", json!({ "target": target })),
            Self::Fill(target, text, base) => (
                "ui.fill",
                "ui_fill",
                json!({ "target": target, "text": text, "base_version": base }),
            ),
            Self::Type(text) => ("ui.type", "ui_type", json!({ "text": text })),
            Self::Press(keys) => ("ui.press", "ui_press", json!({ "keys": keys })),
            Self::SetValue(target, value) => {
                ("ui.set_value", "ui_set_value", json!({ "target": target, "value": value }))
            }
            Self::Batch(steps) => {
                let step = |(method, _, params)| json!({ "method": method, "params": params });
                let steps: Vec<_> = steps.iter().map(Self::spelled).map(step).collect();
                ("ui.batch", "ui_batch", json!({ "steps": steps }))
            }
            Self::Execute(id, params) => {
                ("engine.execute", "execute", json!({ "command": id, "params": params }))
            }
            Self::Commands(ids) => {
                let commands: Vec<_> = ids.iter().map(|id| json!({ "command": id })).collect();
                ("engine.batch", "batch", json!({ "commands": commands }))
            }
            Self::Subscribe(target) => {
                ("events.subscribe", "events_subscribe", json!({ "target": target }))
            }
            Self::Poll(number) => {
                ("events.poll", "events_poll", json!({ "subscription": number, "timeout_ms": 0 }))
            }
            Self::Unsubscribe(number) => {
                ("events.unsubscribe", "events_unsubscribe", json!({ "subscription": number }))
            }
        }
    }

    fn acts(&self) -> Result<Vec<Act>, Error> {
        let act = match self {
            Self::Click(target) => Act::click(target.parse()?),
            Self::Fill(target, text, base) => {
                let (target, text) = (Some(target.parse::<Target>()?), (*text).to_owned());
                Act::Fill { target, text, submit: false, base: base.map(Version) }
            }
            Self::Type(text) => Act::Type { target: None, text: (*text).to_owned(), base: None },
            Self::Press(keys) => Act::Press { keys: keys.parse()? },
            Self::SetValue(target, value) => {
                let value = Setting::Text((*value).to_owned());
                Act::SetValue { target: target.parse()?, value, base: None }
            }
            Self::Batch(steps) => {
                return Ok(steps.iter().map(Self::acts).collect::<Result<Vec<_>, _>>()?.concat());
            }
            _ => return Ok(Vec::new()),
        };
        Ok(vec![act])
    }

    fn is_input(&self) -> bool {
        self.acts() != Ok(Vec::new())
    }

    /// A result that is JSON on every channel, without what differs from run to run.
    fn gist(&self, result: &Value) -> String {
        match self {
            Self::Wait(..) | Self::Unsubscribe(_) => String::new(),
            Self::Screenshot => format!("{}×{}", result["width"], result["height"]),
            _ => result.to_string(),
        }
    }
}

fn text(value: &Value) -> String {
    value.as_str().unwrap().to_owned()
}

fn words(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
}
