//! What a verb gives, for programs and for terminals.

use std::fmt::{Display, Write};

use serde::{Serialize, de::DeserializeOwned};
use serde_json::{json, value::RawValue};
use transom_core::is_invisible_control;
use transom_protocol::{Fault, Reply, reply, result_of};

/// The result of a verb, in two forms.
#[derive(Clone, Debug)]
pub struct Output {
    json: Box<RawValue>,
    text: String,
}

impl Output {
    /// A result that the caller has made. `text` is made [`plain`].
    pub fn new(result: &impl Serialize, text: &str) -> Result<Self, Fault> {
        Ok(Self { json: reply(result)?, text: plain(text) })
    }

    /// The result exactly as the app gave it.
    pub fn json(&self) -> &RawValue {
        &self.json
    }

    /// The result for people. It is [`plain`], and has no line end of its own.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The app's result, and what `describe` makes of it.
    pub(crate) fn of<T: DeserializeOwned>(
        reply: Reply,
        describe: impl FnOnce(T) -> String,
    ) -> Result<Self, Fault> {
        let json = reply?;
        let text = plain(&describe(result_of(Ok(json.clone()))?));
        Ok(Self { json, text })
    }

    /// A result whose shape only the app knows.
    pub(crate) fn of_any(reply: Reply) -> Result<Self, Fault> {
        let json = reply?;
        let text = if matches!(json.get(), "null" | "{}") { DONE.into() } else { json_line(&json) };
        Ok(Self { json, text })
    }
}

/// What the `version` verb gives: that of Transom, and not of an app.
pub fn version() -> Result<Output, Fault> {
    let version = env!("CARGO_PKG_VERSION");
    Output::new(&json!({ "version": version }), &format!("transom {version}"))
}

/// The text of a verb that has worked and has nothing more to say.
pub(crate) const DONE: &str = "ok";

/// Text with control and direction characters escaped, but for line feeds and tabs.
pub fn plain(text: &str) -> String {
    escaped(text, |c| is_invisible_control(c) && !matches!(c, '\n' | '\t'))
}

/// Text with all control and direction characters escaped, so that it cannot forge a line.
pub fn one_line(text: &str) -> String {
    escaped(text, is_invisible_control)
}

/// A reply as a command line prints it for programs: `{"ok":true,"result":…}`, or
/// `{"ok":false,"error":…}`. It is one line, with no control or direction character.
pub fn reply_line(reply: Result<&RawValue, &Fault>) -> String {
    #[derive(Serialize)]
    struct Line<'a> {
        ok: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        result: Option<&'a RawValue>,
        #[serde(flatten)]
        fault: Option<&'a Fault>,
    }

    let line = Line { ok: reply.is_ok(), result: reply.ok(), fault: reply.err() };
    json_line(&serde_json::to_string(&line).unwrap_or_default())
}

/// All that clap says of bad usage, on one line.
pub fn usage_line(error: &clap::Error) -> String {
    let text = error.to_string();
    let paragraphs = text.trim_start_matches("error: ").split("\n\n");
    let parts: Vec<_> = (paragraphs.filter(|it| !it.starts_with("For more information")))
        .map(|it| it.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect();
    parts.join("; ")
}

/// The same JSON value, spelled with no control or direction character.
pub(crate) fn json_line(json: &impl Display) -> String {
    let mut line = String::new();
    for c in json.to_string().chars() {
        match c {
            // Valid JSON has these only between its tokens.
            '\t' | '\n' | '\r' => line.push(' '),
            c if is_invisible_control(c) => _ = write!(line, "\\u{:04x}", u32::from(c)),
            c => line.push(c),
        }
    }
    line
}

/// One line for each item.
pub(crate) fn lines(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().map(|item| one_line(&item)).collect::<Vec<_>>().join("\n")
}

fn escaped(text: &str, is_escaped: impl Fn(char) -> bool) -> String {
    let mut out = String::with_capacity(text.len());
    for c in text.chars() {
        if is_escaped(c) {
            out.extend(c.escape_default());
        } else {
            out.push(c);
        }
    }
    out
}
