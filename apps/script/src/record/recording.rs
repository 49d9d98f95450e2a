//! What has been recorded, and its text as a script.

use std::fmt;

use transom_core::Ref;

use super::place::{Place, open_word};
use crate::{
    listing::{Listed, has_open_name},
    one_line,
};

/// What a [`Recorder`](super::Recorder) has made. It displays as a `.ui` script, and holds no
/// Protected or Private text.
#[derive(Clone, Debug, Default)]
pub struct Recording {
    pub(super) lines: Vec<Line>,
    /// Each one's name, and what it stands for.
    variables: Vec<(String, String)>,
    /// Some controls are withheld from the recorder.
    pub(super) is_partly_blind: bool,
}

#[derive(Clone, Debug)]
pub(super) enum Line {
    Step(Step),
    /// Something that happened and could not be recorded.
    Gap(String),
}

/// Its words are quoted already.
#[derive(Clone, Debug, Default)]
pub(super) struct Step {
    pub(super) verb: &'static str,
    /// The ref of its element in this run.
    pub(super) subject: Option<Ref>,
    pub(super) place: Place,
    pub(super) value: Option<String>,
    pub(super) opens: Option<Popup>,
}

/// What a click has opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Popup {
    Menu,
    Options,
}

impl Recording {
    /// How many steps it has. A script with none cannot be run.
    pub fn steps(&self) -> usize {
        self.lines.len() - self.gaps()
    }

    /// How many things could not be recorded. The script has a comment in the place of each.
    pub fn gaps(&self) -> usize {
        self.lines.iter().filter(|line| matches!(line, Line::Gap(_))).count()
    }

    /// The names of the variables that a replay has to be given.
    pub fn variables(&self) -> impl Iterator<Item = &str> {
        self.variables.iter().map(|(name, _)| name.as_str())
    }

    /// The word for a new variable, named after the author's words for the element.
    pub(super) fn new_variable(&mut self, element: &Listed, what: &str) -> String {
        let name = Some(&element.name).filter(|name| has_open_name(element) && !name.is_empty());
        let words = element.id.as_ref().or(name).map(String::as_str).unwrap_or_default();
        let parts = words.split(|c: char| !c.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
        let stem = format!("{:.40}", parts.collect::<Vec<_>>().join("_").to_ascii_lowercase());
        let stem = if stem.is_empty() { element.role.to_string() } else { stem };

        let (mut name, mut number) = (stem.clone(), 1);
        while self.variables().any(|taken| taken == name) {
            number += 1;
            name = format!("{stem}_{number}");
        }
        let owner = open_word(element);
        let owner = owner.unwrap_or_else(|| format!("a {}", element.role));
        let doubt = if element.read { "" } else { "; delete its step if nothing was typed there" };
        self.variables.push((name.clone(), format!("the {what} of {owner}{doubt}")));
        format!("${{{name}}}")
    }

    pub(super) fn last_step(&mut self) -> Option<&mut Step> {
        match self.lines.last_mut()? {
            Line::Step(step) => Some(step),
            Line::Gap(_) => None,
        }
    }

    /// The last step, if it does this to that element.
    pub(super) fn continued(&mut self, verb: &str, subject: Option<Ref>) -> Option<&mut Step> {
        self.last_step()
            .filter(|step| step.verb == verb && step.subject == subject && !step.submits())
    }

    /// Takes back the clicks that only opened a popup.
    pub(super) fn drop_openers(&mut self, popup: Popup) {
        while self.last_step().is_some_and(|step| step.opens == Some(popup)) {
            self.lines.pop();
        }
    }

    pub(super) fn gap(&mut self, what: &str) {
        if !matches!(self.lines.last(), Some(Line::Gap(last)) if last == what) {
            self.lines.push(Line::Gap(what.to_owned()));
        }
    }

    /// Adds a step that is about no element.
    pub(super) fn say(&mut self, verb: &'static str, words: String) {
        let place = Place { target: words, ..Place::default() };
        self.lines.push(Line::Step(Step { verb, place, ..Step::default() }));
    }
}

impl Step {
    pub(super) const SUBMIT: &str = "--submit";

    fn submits(&self) -> bool {
        self.place.options.iter().any(|option| option == Self::SUBMIT)
    }
}

impl fmt::Display for Recording {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_partly_blind {
            writeln!(
                f,
                "# Clicks and Enter in withheld controls were not seen, and are not here."
            )?;
        }
        for (name, meaning) in &self.variables {
            writeln!(f, "# ${{{name}}} is {}.", one_line(meaning))?;
        }
        self.lines.iter().try_for_each(|line| match line {
            Line::Step(step) => writeln!(f, "{step}"),
            Line::Gap(what) => writeln!(f, "# Not recorded: {}.", one_line(what)),
        })
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { verb, place: Place { target, options, .. }, value, .. } = self;
        let arguments = std::iter::once(target).chain(value).map(String::as_str);
        let options = options.iter().map(String::as_str);
        let looks_like_option = |word: &String| word.trim_start_matches('"').starts_with("--");
        let words: Vec<_> = if value.as_ref().is_some_and(looks_like_option) {
            options.chain(["--"]).chain(arguments).collect()
        } else {
            arguments.chain(options).collect()
        };
        write!(f, "{verb} {}", words.join(" "))
    }
}
