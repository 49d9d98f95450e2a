//! What an app chooses about consent.

use std::{path::PathBuf, time::Duration};

use transom_core::Grant;

/// How an app asks for consent.
#[derive(Clone, Debug)]
#[must_use]
pub struct ConsentOptions {
    pub(super) file: Option<PathBuf>,
    pub(super) ceiling: Grant,
    pub(super) protected_for: Duration,
}

impl ConsentOptions {
    /// Nothing is remembered, and Protected access lasts ten minutes.
    pub fn new() -> Self {
        Self {
            file: None,
            ceiling: Grant::PROTECTED_OPERATOR,
            protected_for: Duration::from_mins(10),
        }
    }

    /// Lets the person have approvals remembered, in this file.
    pub fn remember_in(self, file: impl Into<PathBuf>) -> Self {
        Self { file: Some(file.into()), ..self }
    }

    /// Keeps prompts from offering what the app would not give. Whatever the ceiling, none offers
    /// a Private capability or `edit_tree`.
    pub fn ceiling(self, ceiling: Grant) -> Self {
        Self { ceiling: ceiling & Grant::PROTECTED_OPERATOR, ..self }
    }

    /// How long an approval of Protected access lasts.
    pub fn protected_for(self, protected_for: Duration) -> Self {
        Self { protected_for, ..self }
    }
}

impl Default for ConsentOptions {
    fn default() -> Self {
        Self::new()
    }
}
