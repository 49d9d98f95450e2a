//! From a method's reply to what a model reads, in few bytes.

mod commands;
mod found;
mod steps;

use rmcp::model::{CallToolResult, ContentBlock};
use serde::{Deserialize, Serialize};
use serde_json::{Value, value::RawValue};
use transom_core::{Error, edit::Journal};
use transom_protocol::{Fault, Kind, Method, Reply};

use crate::{link::COMMANDS, outline};

const OK: &str = "ok";

/// The longest text that comes with a conflict. The message says to read a longer one.
const MAX_CONFLICT_BYTES: usize = 4000;

/// How to put a result.
#[derive(Debug)]
pub(crate) enum Shape {
    /// As it is.
    Json,
    Diff,
    Snapshot,
    Found,
    Picture,
    Page,
    Journal,
    Commands,
    /// The command with this id, out of a list.
    Command(String),
    /// Step by step. Steps beyond these are [`Self::Json`].
    Steps(Vec<Shape>),
}

#[derive(Default)]
pub(crate) struct Answer {
    pub(crate) text: String,
    /// Blocks that follow the text.
    attachments: Vec<ContentBlock>,
    is_error: bool,
}

impl Shape {
    pub(crate) fn of(method: &str) -> Self {
        match method {
            outline::METHOD => Self::Snapshot,
            "ui.find" => Self::Found,
            "ui.screenshot" => Self::Picture,
            "docs.read" => Self::Page,
            "tree.journal" => Self::Journal,
            COMMANDS => Self::Commands,
            "engine.batch" => Self::Steps(Vec::new()),
            _ if Method::named(method).is_some_and(|it| it.kind == Kind::Input) => Self::Diff,
            _ => Self::Json,
        }
    }
}

impl Answer {
    pub(crate) fn of_reply(shape: &Shape, reply: Reply) -> Self {
        match (reply, shape) {
            (Ok(result), _) => Self::of_result(shape, &result).unwrap_or_else(Self::from),
            (Err(fault), Shape::Steps(shapes)) => steps::failed(shapes, fault),
            (Err(fault), _) => fault.into(),
        }
    }

    pub(crate) fn of_result(shape: &Shape, result: &RawValue) -> Result<Self, Fault> {
        #[derive(Deserialize)]
        struct Acted {
            #[serde(default)]
            diff: String,
            moved: Option<bool>,
        }
        #[derive(Deserialize)]
        struct Page {
            content: String,
        }

        Ok(match shape {
            Shape::Json if matches!(result.get(), "{}" | "null") => Self::default(),
            Shape::Json => result.get().to_owned().into(),
            Shape::Diff => match read(result)? {
                Acted { diff, moved: Some(false) } if diff.is_empty() => {
                    "nothing moved".to_owned().into()
                }
                Acted { diff, .. } => diff.into(),
            },
            Shape::Snapshot => snapshot(read(result)?),
            Shape::Found => found::lines(read(result)?).into(),
            Shape::Picture => picture(read(result)?),
            Shape::Page => match read::<Page>(result)?.content {
                content if content.is_empty() => "the page is empty".to_owned().into(),
                content => content.into(),
            },
            Shape::Journal => match read::<Journal>(result)?.rust {
                rust if rust.is_empty() => {
                    "there are no edits that your grant may read".to_owned().into()
                }
                rust => rust.into(),
            },
            Shape::Commands => commands::compact(&read::<Vec<_>>(result)?).into(),
            Shape::Command(id) => commands::one(id, read(result)?)?.into(),
            Shape::Steps(shapes) => steps::succeeded(shapes, result)?,
        })
    }

    pub(crate) fn into_result(self) -> CallToolResult {
        let text = ContentBlock::text(if self.text.is_empty() { OK.to_owned() } else { self.text });
        let mut result =
            CallToolResult::success([text].into_iter().chain(self.attachments).collect());
        result.is_error = self.is_error.then_some(true);
        result
    }

    fn add_line(&mut self, line: &str) {
        if !self.text.is_empty() && !line.is_empty() {
            self.text.push('\n');
        }
        self.text.push_str(line);
    }
}

impl From<String> for Answer {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

/// Most of a detail repeats the message. These members do not.
impl From<Fault> for Answer {
    fn from(Fault { message, detail }: Fault) -> Self {
        let mut answer = Self { is_error: true, ..message.into() };
        let member = |name| detail.as_ref()?.get(name)?.as_str();
        if let Some(outcome) = member("outcome") {
            answer.add_line(&format!("outcome: {outcome}"));
        }
        if let Some(text) = member("text").filter(|text| text.len() <= MAX_CONFLICT_BYTES) {
            answer.add_line(&format!("current text: {}", Value::from(text)));
        }
        answer
    }
}

#[derive(Deserialize)]
struct Snapshot<'a> {
    generation: u64,
    since: Option<u64>,
    tree: String,
    #[serde(borrow)]
    elements: Option<&'a RawValue>,
}

fn snapshot(Snapshot { generation, since, mut tree, elements }: Snapshot<'_>) -> Answer {
    let heading = match since {
        None if tree.is_empty() => format!("generation {generation}"),
        None => format!("generation {generation}\n"),
        Some(since) if tree.is_empty() => format!("generation {generation}, the same as {since}"),
        Some(since) => format!("generation {generation}, changes since {since}\n"),
    };
    // In place, as a second buffer for a long outline costs a page fault for each 4 KiB.
    tree.insert_str(0, &heading);
    let mut answer = Answer::from(tree);
    answer.attachments.extend(elements.map(|elements| ContentBlock::text(elements.get())));
    answer
}

#[derive(Deserialize, Serialize)]
struct Picture<'a> {
    #[serde(skip_serializing)]
    png: String,
    width: usize,
    height: usize,
    scale: f32,
    #[serde(borrow, skip_serializing_if = "Option::is_none")]
    annotations: Option<&'a RawValue>,
}

fn picture(picture: Picture<'_>) -> Answer {
    let text = json_text(&picture);
    Answer { attachments: vec![ContentBlock::image(picture.png, "image/png")], ..text.into() }
}

fn read<'a, T: Deserialize<'a>>(result: &'a RawValue) -> Result<T, Fault> {
    serde_json::from_str(result.get()).map_err(|error| {
        Error::unsupported(format!("the app's reply cannot be read ({error}); update Transom"))
            .into()
    })
}

/// Unlike a `Value`, this keeps the members in their order.
fn json_text(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}
