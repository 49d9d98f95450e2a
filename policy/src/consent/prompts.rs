//! The questions that wait for the person, and the limits on putting them.

use std::{collections::VecDeque, time::Duration};

use transom_core::{Error, Grant};

use crate::{
    Who,
    identity::{Identity, TokenHash},
};

const LIFETIME: Duration = Duration::from_mins(2);
const MAX_OPEN: usize = 8;
/// One program that makes up tokens leaves room for the others.
const MAX_OPEN_PER_PROCESS: usize = 3;
const MAX_PER_WINDOW: usize = 12;
const WINDOW: Duration = Duration::from_mins(1);

/// A question for the person. What it asks for never changes while it is open.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Prompt {
    /// For [`Consent::answer`](crate::Consent::answer).
    pub id: PromptId,
    /// Who asks.
    pub who: Who,
    /// What it asks for, beyond what it holds.
    pub wanted: Grant,
    /// It holds nothing yet.
    pub is_first: bool,
    /// How long an approval would last, if it is limited. Protected access is.
    pub lasts: Option<Duration>,
    /// Whether to offer [`Term::Remembered`].
    pub can_remember: bool,
    /// How soon it closes unanswered. Nothing wakes the view then, so it should set a timer.
    pub expires_in: Duration,
}

impl Prompt {
    /// The answers to offer, from the least to the most that they give. Each gives something else.
    pub fn answers(&self, term: Term) -> Vec<Answer> {
        let mut answers = vec![Answer::Deny, Answer::ReadOnly(term), Answer::ReadAndAct(term)];
        answers.dedup_by_key(|answer| answer.gives(self.wanted));
        answers
    }
}

/// Names a [`Prompt`]. It is never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PromptId(u64);

/// What the person says to a [`Prompt`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    /// None of what it wants.
    Deny,
    /// The part of what it wants that only reads.
    ReadOnly(Term),
    /// All that it wants.
    ReadAndAct(Term),
}

impl Answer {
    pub(super) fn gives(self, wanted: Grant) -> Grant {
        match self {
            Self::Deny => Grant::NOTHING,
            Self::ReadOnly(_) => wanted & Grant::PROTECTED_READER,
            Self::ReadAndAct(_) => wanted,
        }
    }

    pub(super) fn is_remembered(self) -> bool {
        matches!(self, Self::ReadOnly(Term::Remembered) | Self::ReadAndAct(Term::Remembered))
    }
}

/// How long an approval lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Term {
    /// Until the app closes, or for [`Prompt::lasts`].
    ThisRun,
    /// Until it is forgotten. Without [`Prompt::can_remember`], this is [`Self::ThisRun`].
    Remembered,
}

pub(super) struct Question {
    pub(super) identity: Identity,
    pub(super) who: Who,
    pub(super) wanted: Grant,
    pub(super) purpose: Purpose,
    /// The token under which an approval may be remembered.
    pub(super) remember_as: Option<TokenHash>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Admission,
    More,
}

#[derive(Default)]
pub(super) struct Prompts {
    open: Vec<Open>,
    /// When each prompt of the last [`WINDOW`] was raised.
    recent: VecDeque<Duration>,
    raised: u64,
}

pub(super) struct Open {
    pub(super) id: PromptId,
    pub(super) question: Question,
    pub(super) expires_at: Duration,
}

impl Prompts {
    pub(super) fn raise(&mut self, question: Question, now: Duration) -> Result<(), Error> {
        self.recent.retain(|&raised_at| now < raised_at + WINDOW);
        let pid = question.who.pid;
        let from_process = self.open.iter().filter(|open| open.question.who.pid == pid).count();
        if self.open.len() >= MAX_OPEN
            || (pid.is_some() && from_process >= MAX_OPEN_PER_PROCESS)
            || self.recent.len() >= MAX_PER_WINDOW
        {
            return Err(Error::limit(
                "the user has been asked for consent too often; keep one token, and retry in a minute",
            ));
        }
        self.recent.push_back(now);
        self.raised += 1;
        self.open.push(Open { id: PromptId(self.raised), question, expires_at: now + LIFETIME });
        Ok(())
    }

    pub(super) fn open(&self) -> &[Open] {
        &self.open
    }

    pub(super) fn is_open_for(&self, identity: Identity) -> bool {
        self.open.iter().any(|open| open.question.identity == identity)
    }

    pub(super) fn take(&mut self, id: PromptId) -> Option<Question> {
        let index = self.open.iter().position(|open| open.id == id)?;
        Some(self.open.remove(index).question)
    }

    pub(super) fn expire(&mut self, now: Duration) {
        self.open.retain(|open| now < open.expires_at);
    }

    pub(super) fn retain(&mut self, keep: impl Fn(&Question) -> bool) {
        self.open.retain(|open| keep(&open.question));
    }
}
