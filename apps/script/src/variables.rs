//! A script's variables. A line is parsed with a marker in each one's place, and the value goes in
//! only as a call is made, so no value is ever read as an option, a quote or JSON.

use std::{cmp::Reverse, collections::BTreeMap, fmt};

use serde_json::Value;
use transom_core::Quoted;
use transom_protocol::Fault;

use crate::{Output, one_line, plain};

/// Unicode keeps these for a program's own use. With no name between them, they stand for `OPEN`.
pub(crate) const OPEN: char = '\u{fdd0}';
pub(crate) const CLOSE: char = '\u{fdd1}';

/// The default is for a verb outside any script, whose text has no markers.
#[derive(Clone, Default)]
pub(crate) struct Variables {
    /// By names in lower case.
    pub(crate) values: BTreeMap<String, String>,
    are_marked: bool,
}

impl Variables {
    pub(crate) fn of_script() -> Self {
        Self { are_marked: true, ..Self::default() }
    }

    /// The text with its values in.
    pub(crate) fn expand(&self, text: &str) -> String {
        if self.are_marked {
            unmark(text, |name| self.values.get(name).cloned())
        } else {
            text.to_owned()
        }
    }

    pub(crate) fn expand_json(&self, value: &mut Value) {
        each_text(value, &|text| self.expand(text));
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.values.values().all(String::is_empty)
    }

    pub(crate) fn shows_in(&self, text: &str) -> bool {
        self.values.values().any(|value| !value.is_empty() && text.contains(value))
    }

    /// The text with `${name}` wherever a value shows: whole, escaped, or cut short by `…`.
    pub(crate) fn redact(&self, text: &str) -> String {
        if self.is_empty() {
            return as_written(text);
        }
        let mut forms: Vec<_> = (self.values.iter())
            .flat_map(|(name, value)| spellings(value).map(move |form| (form, name)))
            .filter(|(form, _)| !form.is_empty())
            .collect();
        forms.sort_by_key(|(form, _)| Reverse(form.len()));

        let (mut redacted, mut rest) = (String::with_capacity(text.len()), text);
        while let Some(first) = rest.chars().next() {
            let marker = (first == OPEN).then(|| rest.find(CLOSE)).flatten();
            let value =
                || forms.iter().find_map(|(form, name)| Some((shown_of(form, rest)?, name)));
            let length = if let Some(end) = marker {
                redacted.extend(rest.get(..end + CLOSE.len_utf8()));
                end + CLOSE.len_utf8()
            } else if let Some((length, name)) = value() {
                redacted.extend([OPEN].into_iter().chain(name.chars()).chain([CLOSE]));
                length
            } else {
                redacted.push(first);
                first.len_utf8()
            };
            rest = rest.get(length..).unwrap_or_default();
        }
        as_written(&redacted)
    }

    pub(crate) fn redact_output(&self, output: Output) -> Result<Output, Fault> {
        if self.values.is_empty() && !output.text().contains(OPEN) {
            return Ok(output);
        }
        let mut json = serde_json::from_str(output.json().get()).unwrap_or_default();
        each_text(&mut json, &|text| self.redact(text));
        Output::new(&json, &self.redact(output.text()))
    }

    pub(crate) fn redact_fault(&self, fault: Fault) -> Fault {
        let kind = fault.kind().map(str::to_owned);
        let Fault { message, mut detail } = fault;
        if let Some(detail) = &mut detail {
            each_text(detail, &|text| self.redact(text));
            if let Some((kind, place)) = kind.zip(detail.get_mut("kind")) {
                *place = kind.into();
            }
        }
        Fault { message: self.redact(&message), detail }
    }
}

/// Leaves the values out.
impl fmt::Debug for Variables {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.values.keys()).finish()
    }
}

/// The names that are marked in a word.
pub(crate) fn names_in(word: &str) -> impl Iterator<Item = &str> {
    let marked = word.split(OPEN).skip(1).filter_map(|piece| Some(piece.split_once(CLOSE)?.0));
    marked.filter(|name| !name.is_empty())
}

/// The text with each variable as a script spells it.
pub(crate) fn as_written(text: &str) -> String {
    unmark(text, |_| None)
}

fn unmark(text: &str, value_of: impl Fn(&str) -> Option<String>) -> String {
    let mut pieces = text.split(OPEN);
    let mut whole = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (name, rest) = piece.split_once(CLOSE).unwrap_or(("", piece));
        match name {
            "" => whole.push(OPEN),
            name => whole.push_str(&value_of(name).unwrap_or_else(|| format!("${{{name}}}"))),
        }
        whole.push_str(rest);
    }
    whole
}

/// The ways in which a value is printed.
fn spellings(value: &str) -> impl Iterator<Item = String> {
    let inner = |quoted: String| quoted.get(1..quoted.len() - 1).unwrap_or_default().to_owned();
    let quoted = value.chars().map(|c| inner(Quoted(c.encode_utf8(&mut [0; 4])).to_string()));
    let json = inner(Value::from(value).to_string());
    [value.to_owned(), quoted.collect(), json, plain(value), one_line(value)].into_iter()
}

/// How many bytes at the start of `text` are `form`, or as much of it as a cut has left.
fn shown_of(form: &str, text: &str) -> Option<usize> {
    let alike = form.chars().zip(text.chars()).take_while(|(one, other)| one == other);
    let length: usize = alike.map(|(c, _)| c.len_utf8()).sum();
    let is_cut = length > 0 && text.get(length..)?.starts_with('…');
    (length == form.len() || is_cut).then_some(length)
}

fn each_text(value: &mut Value, change: &impl Fn(&str) -> String) {
    match value {
        Value::String(text) => *text = change(text),
        Value::Array(items) => items.iter_mut().for_each(|item| each_text(item, change)),
        Value::Object(members) => members.values_mut().for_each(|it| each_text(it, change)),
        _ => {}
    }
}
