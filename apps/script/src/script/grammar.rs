//! From a line to what it does.

use std::path::PathBuf;

use clap::{Command, FromArgMatches, Subcommand};

use crate::{Verb, variables::names_in, verb::milliseconds};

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
    #[command(subcommand)]
    Trace(Trace),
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
            Action::Trace(_) | Action::Verb(Verb::Screenshot(_))
                if words.iter().any(|it| names_a_file(it)) =>
            {
                Err("a file's name would show the variable's value; write it out".into())
            }
            action => Ok(Some(action)),
        }
    }

    fn no_such_verb(&self, word: &str) -> String {
        let next_step = match word {
            "open" | "connect" | "close" | "launch" | "transom" | "run" | "batch" => {
                "a script holds only steps in one app, which is chosen when it is run".to_owned()
            }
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

/// Whether the word has a variable, and is no target.
fn names_a_file(word: &str) -> bool {
    names_in(word).next().is_some() && !word.contains('=')
}

/// What clap says, on one line.
fn cause(error: &clap::Error, words: &[String]) -> String {
    let text = error.to_string();
    let paragraphs = text.trim_start_matches("error: ").split("\n\n");
    let mut parts: Vec<_> = (paragraphs.filter(|it| !it.starts_with("For more information")))
        .map(|it| it.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect();
    if words.iter().any(|word| word.starts_with(['–', '—'])) {
        parts.insert(1, "an option starts with two hyphens, not a dash".to_owned());
    }
    if words.iter().any(|word| names_in(word).next().is_some()) {
        parts.insert(
            1,
            "a variable stands only for text, as in button=${name} or a field's".to_owned(),
        );
    }
    format!("{:.MAX_CAUSE_CHARS$}", parts.join("; "))
}
