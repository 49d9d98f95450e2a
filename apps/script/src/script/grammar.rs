//! From a line to what it does.

use std::path::{Path, PathBuf};

use clap::{Command, FromArgMatches, Subcommand};

use crate::{Verb, apps::Switch, usage_line, variables::names_in, verb::milliseconds};

/// The most of an error that is kept. It can quote a whole line.
const MAX_CAUSE_CHARS: usize = 600;

#[derive(Clone, Debug, Subcommand)]
pub(super) enum Action {
    Echo {
        #[arg(allow_hyphen_values = true)]
        words: Vec<String>,
    },
    Sleep {
        #[arg(value_parser = milliseconds)]
        ms: u64,
    },
    Version,
    #[command(subcommand)]
    Trace(Trace),
    #[command(flatten)]
    Switch(Switch),
    #[command(flatten)]
    Verb(Verb),
}

#[derive(Clone, Debug, Subcommand)]
pub(super) enum Trace {
    Start { folder: PathBuf },
    Stop,
}

/// Built once for a whole script.
pub(super) struct Grammar(Command);

impl Grammar {
    pub(super) fn new() -> Self {
        let line = Command::new("line").multicall(true).subcommand_required(true);
        let line = line.disable_help_flag(true).disable_help_subcommand(true);
        Self(
            Action::augment_subcommands(line)
                .mut_subcommands(|it| it.arg_required_else_help(false)),
        )
    }

    /// Gives `None` for a line with no words.
    pub(super) fn parse(&mut self, mut words: Vec<String>) -> Result<Option<Action>, String> {
        let Some((first, rest)) = words.split_first_mut() else { return Ok(None) };
        let Some(verb) = self.0.find_subcommand(first.to_ascii_lowercase()) else {
            return Err(self.no_such_verb(first));
        };
        first.make_ascii_lowercase();
        if let Some(second) = rest.first_mut().filter(|_| verb.has_subcommands()) {
            second.make_ascii_lowercase();
        }

        let matches = self.0.try_get_matches_from_mut(&words);
        let action = matches.and_then(|matches| Action::from_arg_matches(&matches));
        match action.map_err(|error| cause(&error, &words))? {
            Action::Verb(verb) if verb.reads_standard_input() => {
                Err("a script has no standard input; write the JSON here, in single quotes".into())
            }
            action if action.file().is_some_and(|it| has_variable(&it.to_string_lossy())) => {
                Err("a file's name would show the variable's value; write it out".into())
            }
            Action::Switch(_) if words.iter().any(|word| has_variable(word)) => {
                Err("an app's arguments would show the variable's value; write it out".into())
            }
            action => Ok(Some(action)),
        }
    }

    fn no_such_verb(&self, word: &str) -> String {
        let next_step = match word {
            "transom" => "write each line without it".to_owned(),
            "launch" => "a script starts an app with open".to_owned(),
            "run" | "batch" => "a script cannot run another".to_owned(),
            _ => {
                let verbs: Vec<_> = self.0.get_subcommands().map(Command::get_name).collect();
                format!("use {}", verbs.join(", "))
            }
        };
        let word = crate::variables::as_written(word);
        // Escapes show a character that cannot be seen, in a verb that looks right.
        format!("\"{:.80}\" is not a verb; {next_step}", word.escape_debug().to_string())
    }
}

impl Action {
    /// Where it writes.
    fn file(&self) -> Option<&Path> {
        match self {
            Self::Trace(Trace::Start { folder }) => Some(folder),
            Self::Verb(Verb::Screenshot(screenshot)) => screenshot.path.as_deref(),
            _ => None,
        }
    }
}

fn has_variable(word: &str) -> bool {
    names_in(word).next().is_some()
}

/// What clap says, and the slips that it cannot know of.
fn cause(error: &clap::Error, words: &[String]) -> String {
    let mut cause = format!("{:.MAX_CAUSE_CHARS$}", usage_line(error));
    if words.iter().any(|word| word.starts_with(['–', '—'])) {
        cause += "; an option starts with two hyphens, not a dash";
    }
    if words.iter().any(|word| has_variable(word)) {
        cause += "; a variable stands only for text, as in button=${name} or a field's";
    }
    cause
}
