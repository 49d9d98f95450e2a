//! Asking the person whether a caller may come in, or may have more.

mod answers;
mod asking;
mod options;
mod prompts;

use std::{fmt, sync::Arc, time::Duration};

use parking_lot::Mutex;
use transom_core::{Clock, Grant};

pub(crate) use asking::Applicant;
pub use options::ConsentOptions;
pub use prompts::{Answer, Prompt, PromptId, Term};

use self::{
    answers::Answers,
    prompts::{Open, Prompts, Purpose, Question},
};
use crate::{
    Approval, ApprovalId, FileProblem,
    approvals::Approvals,
    identity::{Identity, TokenHash},
    signals::Signals,
};

/// The person's side of consent: the prompts, and the approvals that are remembered. It comes from
/// [`Oversight::consent`](crate::Oversight::consent). Of its methods, only [`Self::sync`] waits for
/// the disk.
pub struct Consent {
    clock: Arc<dyn Clock>,
    options: ConsentOptions,
    signals: Arc<Signals>,
    approvals: Option<Approvals>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    prompts: Prompts,
    answers: Answers,
}

impl Consent {
    /// The open prompts, oldest first.
    pub fn prompts(&self) -> Vec<Prompt> {
        let now = self.clock.now();
        let mut state = self.state.lock();
        self.sweep(&mut state, now);
        let shown = state.prompts.open().iter().map(|Open { id, question, expires_at }| Prompt {
            id: *id,
            who: question.who.clone(),
            wanted: question.wanted,
            is_first: question.purpose == Purpose::Admission,
            lasts: self.time_limit(question.wanted),
            can_remember: self.place_to_remember(question).is_some(),
            expires_in: expires_at.saturating_sub(now),
        });
        shown.collect()
    }

    /// Gives the person's answer. Returns `false`, and grants nothing, if the prompt is no longer
    /// open.
    pub fn answer(&self, id: PromptId, answer: Answer) -> bool {
        let now = self.clock.now();
        let mut state = self.state.lock();
        self.sweep(&mut state, now);
        let Some(question) = state.prompts.take(id) else { return false };
        let Question { identity, ref who, wanted, purpose, .. } = question;
        let given = answer.gives(wanted);

        let record = state.answers.of(identity);
        if given == Grant::NOTHING || (purpose == Purpose::More && given != wanted) {
            record.deny(now);
        } else if purpose == Purpose::Admission {
            record.start_afresh();
        }
        if given != Grant::NOTHING {
            let place = self.place_to_remember(&question).filter(|_| answer.is_remembered());
            match (place, purpose) {
                (Some((approvals, token)), _) => {
                    approvals.remember(token, record.take_admission() | given, who.clone());
                }
                (None, Purpose::Admission) => record.admit(given),
                (None, Purpose::More) => {
                    record.add(given, self.time_limit(wanted).map(|time| now.saturating_add(time)));
                }
            }
        }
        drop(state);

        tracing::info!(name = who.name, program = who.program, %wanted, %given, "consent answered");
        self.signals.grants_changed();
        true
    }

    /// The remembered approvals, oldest first.
    pub fn approvals(&self) -> Vec<Approval> {
        self.approvals.as_ref().map(Approvals::list).unwrap_or_default()
    }

    /// Ends an approval. Its holder is a stranger again, and may ask anew.
    pub fn forget(&self, id: ApprovalId) {
        self.withdraw(Identity::Pairing(id.0));
        tracing::info!("approval forgotten");
        self.signals.grants_changed();
    }

    /// What is wrong with the file of approvals, if anything.
    pub fn file_problem(&self) -> Option<FileProblem> {
        self.approvals.as_ref()?.problem()
    }

    /// Waits until this copy's changes are in the file and other copies' have been read. Returns
    /// `false` if there is a [problem](Self::file_problem), or if that takes longer than `limit`;
    /// the work then goes on in the background.
    ///
    /// Changes are written at once without this, and dropping the last clone of the policy waits
    /// for them. Call it before an exit that runs no destructor.
    pub fn sync(&self, limit: Duration) -> bool {
        self.approvals.as_ref().is_none_or(|approvals| approvals.sync(limit))
    }

    /// Reads the remembered approvals.
    pub(crate) fn new(
        clock: Arc<dyn Clock>,
        options: ConsentOptions,
        signals: Arc<Signals>,
    ) -> Self {
        let approvals = options.file.as_ref().map(|file| Approvals::open(file, signals.clone()));
        Self { clock, options, signals, approvals, state: Mutex::default() }
    }

    /// Drops the caller's prompt and all that it was given.
    pub(crate) fn withdraw(&self, identity: Identity) {
        let mut state = self.state.lock();
        state.prompts.retain(|question| question.identity != identity);
        state.answers.remove(identity);
        if let Some((approvals, token)) = self.approvals.as_ref().zip(identity.pairing_token()) {
            approvals.forget(token);
        }
    }

    pub(crate) fn lift_denial(&self, identity: Identity) {
        self.state.lock().answers.of(identity).lift_denial();
    }

    pub(crate) fn dismiss_prompts(&self) {
        self.state.lock().prompts.retain(|_| false);
    }

    /// Closes the prompts that have expired, or that were answered in another copy of the app.
    fn sweep(&self, state: &mut State, now: Duration) {
        state.prompts.expire(now);
        state.prompts.retain(|question| {
            question.purpose == Purpose::More
                || self.remembered(question.identity) & self.options.ceiling == Grant::NOTHING
        });
    }

    fn remembered(&self, identity: Identity) -> Grant {
        let place = self.approvals.as_ref().zip(identity.pairing_token());
        place.map_or(Grant::NOTHING, |(approvals, token)| approvals.grant(token))
    }

    fn place_to_remember(&self, question: &Question) -> Option<(&Approvals, TokenHash)> {
        let usable = self.approvals.as_ref().filter(|approvals| approvals.problem().is_none());
        usable.zip(question.remember_as)
    }

    fn time_limit(&self, wanted: Grant) -> Option<Duration> {
        (!Grant::OPERATOR.covers(wanted)).then_some(self.options.protected_for)
    }
}

impl fmt::Debug for Consent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Consent").field("options", &self.options).finish_non_exhaustive()
    }
}
