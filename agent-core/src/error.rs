//! Why a request was refused.

use serde::Serialize;

use crate::{Grant, Quoted, Ref, Version};

const GIVE_UP: &str = "do not retry, and leave it to the user";
const START_AGAIN: &str = "start it again and take a new snapshot";

/// A refusal. Its text starts with its kind, then gives the cause and the next step; it serialises
/// as the protocol's `detail`.
#[derive(Clone, Debug, PartialEq, Serialize, thiserror::Error)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Error {
    /// The policy gave this caller nothing.
    #[error("unauthorized")]
    Unauthorized,

    /// No element in the caller's view matches.
    #[error("not_found: {cause}; take a snapshot to see what is there")]
    NotFound {
        /// What was looked for.
        #[serde(skip)]
        cause: String,
        /// The number of the latest snapshot.
        generation: u64,
    },

    /// The ref's element is gone, or is no longer what the caller saw.
    #[error("stale_ref: @{reference} {change}; take a new snapshot")]
    StaleRef {
        /// The ref that was given.
        #[serde(rename = "ref")]
        reference: Ref,
        /// What became of its element.
        #[serde(skip)]
        change: String,
        /// The number of the latest snapshot.
        generation: u64,
    },

    /// An act's target matches several elements equally well.
    #[error("ambiguous: {count} elements match equally well; use a ref: {}", candidates.join("; "))]
    Ambiguous {
        /// How many match.
        count: usize,
        /// The first few, described.
        candidates: Vec<String>,
    },

    /// The caller lacks something that the user can give.
    #[error("needs_grant: {doing} needs {missing}; ask the user for it, then retry")]
    NeedsGrant {
        /// What the caller tried.
        #[serde(skip)]
        doing: String,
        /// What the grant lacks.
        missing: Grant,
    },

    /// The caller lacks a Private capability or `edit_tree`.
    #[error("forbidden: {doing} needs {missing}; {}", next_step.as_deref().unwrap_or(GIVE_UP))]
    Forbidden {
        /// What the caller tried.
        #[serde(skip)]
        doing: String,
        /// What the grant lacks.
        missing: Grant,
        /// What to do, if there is more to say than to stop.
        #[serde(skip)]
        next_step: Option<String>,
    },

    /// A person could not do this either, as the app stands.
    #[error("not_actionable: {cause}")]
    NotActionable {
        /// The obstacle, and the way round it.
        #[serde(skip)]
        cause: String,
    },

    /// The field changed since the version that the write was based on. Nothing was written.
    #[error(
        "version_conflict: {field} has changed and is at version {version}; read it, then write again"
    )]
    VersionConflict {
        /// The field, described.
        #[serde(skip)]
        field: String,
        /// Its current version.
        version: Version,
        /// Its current text, if the caller may read it.
        #[serde(skip_serializing_if = "Option::is_none")]
        text: Option<String>,
    },

    /// A wait ran out, or the app did not answer.
    #[error("timeout: after {elapsed_ms} ms{}, {cause}", if_unknown(*outcome))]
    Timeout {
        /// What did not happen, and the next step.
        #[serde(skip)]
        cause: String,
        /// How long it was waited for.
        elapsed_ms: u64,
        /// For an act, whether any of it reached the app.
        #[serde(skip_serializing_if = "Option::is_none")]
        outcome: Option<Outcome>,
    },

    /// This app or platform cannot do it.
    #[error("unsupported: {cause}")]
    Unsupported {
        /// What is missing.
        #[serde(skip)]
        cause: String,
    },

    /// The request makes no sense.
    #[error("bad_params: {cause}")]
    BadParams {
        /// What is wrong, and what would be right.
        #[serde(skip)]
        cause: String,
    },

    /// The user has been asked, and has not answered yet.
    #[error("consent_pending: the app is asking its user; retry once they have answered")]
    ConsentPending,

    /// The user said no.
    #[error("consent_denied: the user has refused; do not retry unless they ask you to")]
    ConsentDenied,

    /// The caller lost its grant while the request was under way.
    #[error("revoked: this caller's access has ended; ask the user before going on")]
    Revoked,

    /// Too much is queued already.
    #[error("busy: too many acts are waiting for the app; retry shortly")]
    Busy,

    /// The request is past a stated limit.
    #[error("limit: {cause}")]
    Limit {
        /// The limit.
        #[serde(skip)]
        cause: String,
    },

    /// The app has closed.
    #[error(
        "app_gone: the app has closed{}; {}",
        if_unknown(*outcome),
        next_step.as_deref().unwrap_or(START_AGAIN)
    )]
    AppGone {
        /// For an act, whether any of it reached the app.
        #[serde(skip_serializing_if = "Option::is_none")]
        outcome: Option<Outcome>,
        /// What to do, if starting it again is not enough.
        #[serde(skip)]
        next_step: Option<String>,
    },

    /// A command did not run, or failed.
    #[error(transparent)]
    #[serde(untagged)]
    Command(#[from] CommandError),
}

/// Why a command gave no result. `id` is the command's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[expect(missing_docs, reason = "the fields are named as on the wire")]
#[non_exhaustive]
pub enum CommandError {
    /// The app has no such command.
    #[error("unknown: there is no command {}; {}", Quoted(id), did_you_mean(suggestions))]
    Unknown { id: String, suggestions: Vec<String> },
    /// It cannot run as the app stands.
    #[error("disabled: {id} cannot run now: {reason}")]
    Disabled { id: String, reason: String },
    /// Its params do not fit its schema.
    #[error("bad_params: {id}: {msg}")]
    BadParams { id: String, msg: String },
    /// It ran, and reported an error.
    #[error("failed: {id}: {msg}")]
    Failed { id: String, msg: String },
    /// It panicked.
    #[error("panicked: {id} hit a bug in the app; check the app's state before going on")]
    Panicked { id: String },
}

fn if_unknown(outcome: Option<Outcome>) -> &'static str {
    if outcome == Some(Outcome::Unknown) { " (the call may have taken effect)" } else { "" }
}

fn did_you_mean(suggestions: &[String]) -> String {
    match suggestions {
        [] => "list the commands to see what there is".to_owned(),
        some => format!("did you mean {}?", some.join(" or ")),
    }
}

/// What became of an act that ended without an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// None of it reached the app, and none of it will.
    NotRun,
    /// Some of it reached the app.
    Unknown,
}

impl Error {
    /// An [`Error::BadParams`].
    pub fn bad_params(cause: impl Into<String>) -> Self {
        Self::BadParams { cause: cause.into() }
    }

    /// An [`Error::NotActionable`].
    pub fn not_actionable(cause: impl Into<String>) -> Self {
        Self::NotActionable { cause: cause.into() }
    }

    /// An [`Error::Unsupported`].
    pub fn unsupported(cause: impl Into<String>) -> Self {
        Self::Unsupported { cause: cause.into() }
    }

    /// An [`Error::Limit`].
    pub fn limit(cause: impl Into<String>) -> Self {
        Self::Limit { cause: cause.into() }
    }

    /// An [`Error::Forbidden`].
    pub fn forbidden(doing: impl Into<String>, missing: Grant) -> Self {
        Self::Forbidden { doing: doing.into(), missing, next_step: None }
    }

    /// An [`Error::AppGone`].
    pub const fn app_gone(outcome: Option<Outcome>) -> Self {
        Self::AppGone { outcome, next_step: None }
    }

    /// Says what became of the act that this error ends.
    pub(crate) fn with_outcome(mut self, known: Outcome) -> Self {
        if let Self::Timeout { outcome, .. } | Self::AppGone { outcome, .. } = &mut self {
            *outcome = Some(known);
        }
        self
    }
}
