//! The verbs that do what a person could.

mod choice;
mod scroll;

use clap::{Args, Subcommand, ValueEnum};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use transom_core::{Keys, Modifiers, Target};
use transom_protocol::Fault;

use self::choice::Choice;
use crate::{
    Driver, Output,
    output::DONE,
    parse_target,
    refined::Refined,
    target::{optional, spelling_of, target_param},
};

/// A verb that does what a person could.
#[derive(Clone, Debug, Subcommand)]
pub enum Input {
    /// Click an element
    Click(Diffed<Click>),
    /// Double-click an element
    Dblclick(Diffed<On>),
    /// Move the pointer over an element
    Hover(Diffed<On>),
    /// Give an element the keyboard
    Focus(Diffed<On>),
    /// Replace a field's text
    Fill(Diffed<Fill>),
    /// Type at the caret of the focused field
    Type(Diffed<Type>),
    /// Press a chord or several: Mod+Z, or Tab Tab Enter
    #[command(alias = "key")]
    Press(Diffed<Press>),
    /// Set a slider, checkbox or combo box
    SetValue(Diffed<SetValue>),
    /// Place a field's caret, or select text
    SetCaret(Diffed<SetCaret>),
    /// Scroll over an element, or in the middle of the window
    Scroll(Diffed<Refined<scroll::Scroll>>),
    /// Bring an element on screen
    #[command(name = "scrollintoview", alias = "scroll-into-view")]
    ScrollIntoView(Diffed<On>),
    /// Press on one target, move, and release on another
    Drag(Diffed<Drag>),
}

#[derive(Clone, Debug, Args)]
pub struct Diffed<T: Args> {
    #[command(flatten)]
    act: T,
    /// Print what has changed
    #[arg(long)]
    diff: bool,
}

#[derive(Clone, Debug, Args)]
pub struct On {
    /// The element
    #[arg(value_parser = parse_target)]
    target: Target,
    #[command(flatten)]
    choice: Choice,
}

#[derive(Clone, Debug, Args)]
pub struct Click {
    #[command(flatten)]
    on: On,
    /// The button of the pointer
    #[arg(long, ignore_case = true)]
    button: Option<Button>,
    /// How many clicks
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=3))]
    count: Option<u8>,
    /// Keys to hold, such as Shift+Mod
    #[arg(long, alias = "modifiers", value_parser = spelling_of::<Modifiers>)]
    mods: Option<String>,
}

#[derive(Clone, Copy, Debug, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
enum Button {
    #[value(alias = "left")]
    Primary,
    #[value(alias = "right")]
    Secondary,
    Middle,
}

#[derive(Clone, Debug, Args)]
pub struct Fill {
    #[command(flatten)]
    on: On,
    #[command(flatten)]
    write: Write,
    /// Then press Enter
    #[arg(long)]
    submit: bool,
}

#[derive(Clone, Debug, Args)]
pub struct Type {
    #[command(flatten)]
    write: Write,
    /// Type in this field instead
    #[arg(long, value_parser = parse_target)]
    target: Option<Target>,
}

#[derive(Clone, Debug, Args)]
struct Write {
    /// The text
    #[arg(allow_hyphen_values = true)]
    text: String,
    /// Write only if the field is at this version [default: the one that you last saw]
    #[arg(long, value_name = "N")]
    base_version: Option<u64>,
}

#[derive(Clone, Debug, Args)]
pub struct Press {
    /// The chords
    #[arg(required = true, value_parser = spelling_of::<Keys>)]
    keys: Vec<String>,
}

#[derive(Clone, Debug, Args)]
pub struct SetValue {
    #[command(flatten)]
    on: On,
    /// A number, true, false, or an option's name
    #[arg(allow_hyphen_values = true)]
    value: String,
}

#[derive(Clone, Debug, Args)]
pub struct SetCaret {
    #[command(flatten)]
    on: On,
    /// How many characters come before it
    at: usize,
    /// How many characters to select
    #[arg(long, value_name = "N")]
    length: Option<usize>,
}

#[derive(Clone, Debug, Args)]
pub struct Drag {
    /// Where to press
    #[arg(value_parser = parse_target)]
    from: Target,
    /// Where to release
    #[arg(value_parser = parse_target)]
    to: Target,
    /// How many moves
    #[arg(long, value_name = "N")]
    steps: Option<u16>,
    /// Keys to hold, such as Shift+Mod
    #[arg(long, alias = "modifiers", value_parser = spelling_of::<Modifiers>)]
    mods: Option<String>,
}

impl Input {
    pub(super) async fn run(&self, driver: &Driver) -> Result<Output, Fault> {
        #[derive(Deserialize)]
        struct Acted {
            diff: Option<String>,
            moved: Option<bool>,
        }

        let (method, mut params) = self.request();
        if let Some(On { target, choice }) = self.on()
            && let Some(chosen) = choice.make(driver, target).await?
        {
            params = adding(params, "target", json!({ "ref": chosen }));
        }
        let text = |acted: Acted| match acted.diff {
            None => DONE.to_owned(),
            Some(diff) if diff.is_empty() && acted.moved == Some(false) => {
                "nothing moved".to_owned()
            }
            Some(diff) if diff.is_empty() => "no change".to_owned(),
            Some(diff) => diff,
        };
        Output::of(driver.call(method, params).await, text)
    }

    fn on(&self) -> Option<&On> {
        match self {
            Self::Click(Diffed { act: Click { on, .. }, .. })
            | Self::Fill(Diffed { act: Fill { on, .. }, .. })
            | Self::SetValue(Diffed { act: SetValue { on, .. }, .. })
            | Self::SetCaret(Diffed { act: SetCaret { on, .. }, .. }) => Some(on),
            Self::Dblclick(verb)
            | Self::Hover(verb)
            | Self::Focus(verb)
            | Self::ScrollIntoView(verb) => Some(&verb.act),
            Self::Type(_) | Self::Press(_) | Self::Scroll(_) | Self::Drag(_) => None,
        }
    }

    fn request(&self) -> (&'static str, Value) {
        match self {
            Self::Click(verb) => verb.request("ui.click", |Click { on, button, count, mods }| {
                on.with(json!({ "button": button, "count": count, "modifiers": mods }))
            }),
            Self::Dblclick(verb) => verb.request("ui.click", |on| on.with(json!({ "count": 2 }))),
            Self::Hover(verb) => verb.request("ui.hover", On::params),
            Self::Focus(verb) => verb.request("ui.focus", On::params),
            Self::Fill(verb) => verb.request("ui.fill", |Fill { on, write, submit }| {
                on.with(adding(write.params(), "submit", *submit))
            }),
            Self::Type(verb) => verb.request("ui.type", |Type { write, target }| {
                adding(write.params(), "target", optional(target.as_ref()))
            }),
            Self::Press(verb) => {
                verb.request("ui.press", |Press { keys }| json!({ "keys": keys.join(" ") }))
            }
            Self::SetValue(verb) => verb.request("ui.set_value", |SetValue { on, value }| {
                on.with(json!({ "value": value }))
            }),
            Self::SetCaret(verb) => verb.request("ui.set_caret", |SetCaret { on, at, length }| {
                on.with(json!({ "at": at, "length": length }))
            }),
            Self::Scroll(verb) => verb.request("ui.scroll", |Refined(scroll)| scroll.params()),
            Self::ScrollIntoView(verb) => verb.request("ui.scroll_into_view", On::params),
            Self::Drag(verb) => verb.request("ui.drag", |Drag { from, to, steps, mods }| {
                let (from, to) = (target_param(from), target_param(to));
                json!({ "from": from, "to": to, "steps": steps, "modifiers": mods })
            }),
        }
    }
}

impl<T: Args> Diffed<T> {
    fn request(&self, method: &'static str, params: fn(&T) -> Value) -> (&'static str, Value) {
        (method, adding(params(&self.act), "diff", self.diff.then_some(true)))
    }
}

impl On {
    fn params(&self) -> Value {
        self.with(json!({}))
    }

    fn with(&self, params: Value) -> Value {
        adding(params, "target", target_param(&self.target))
    }
}

impl Write {
    fn params(&self) -> Value {
        json!({ "text": self.text, "base_version": self.base_version })
    }
}

fn adding(mut params: Value, name: &str, value: impl Into<Value>) -> Value {
    if let Some(members) = params.as_object_mut() {
        members.insert(name.to_owned(), value.into());
    }
    params
}
