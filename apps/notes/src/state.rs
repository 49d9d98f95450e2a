//! All that the app knows.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use transom::Job;

use crate::{Data, autofill::Autofill, notebook::Notebook};

pub(crate) struct State {
    pub(crate) notebook: Notebook,
    pub(crate) account: Account,
    pub(crate) search: String,
    /// The last thing that happened. Every reader sees it, so it never tells of the account.
    pub(crate) status: String,
    pub(crate) theme: Theme,
    pub(crate) text_size: f32,
    pub(crate) is_confirming_delete: bool,
    pub(crate) shows_preview: bool,
    pub(crate) sync: Option<Syncing>,
    pub(crate) autofill: Autofill,
}

pub(crate) struct Account {
    pub(crate) card: String,
    pub(crate) cvc: String,
    pub(crate) password: String,
    pub(crate) staff_note: String,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Theme {
    Light,
    Dark,
}

/// A slow job. It only pretends, as the sample has no server.
pub(crate) struct Syncing {
    pub(crate) since: f64,
    pub(crate) _job: Job,
}

impl State {
    pub(crate) fn new(Data { notes, card, cvc, password, staff_note }: Data) -> Self {
        Self {
            notebook: Notebook::new(notes),
            account: Account { card, cvc, password, staff_note },
            search: String::new(),
            status: "Ready".to_owned(),
            theme: Theme::Light,
            text_size: 15.0,
            is_confirming_delete: false,
            shows_preview: false,
            sync: None,
            autofill: Autofill::Idle,
        }
    }

    pub(crate) fn report(&mut self, status: impl Into<String>) {
        self.status = status.into();
        tracing::info!("{}", self.status);
    }
}

/// Leaves out the secrets.
impl fmt::Debug for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("State").field("status", &self.status).finish_non_exhaustive()
    }
}
