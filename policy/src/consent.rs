//! Asking the person whether a caller may come in, or may have more.

mod answers;
mod deciding;
mod options;
mod prompts;

use std::{fmt, sync::Arc, time::Duration};

use parking_lot::Mutex;
use transom_core::{Clock, Grant, Policy};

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

/// A policy that asks the person about callers to whom an inner policy gives nothing, and lets
/// admitted callers ask for more. Clones share one state: give one to the surface, and one to the
/// view.
#[derive(Clone)]
pub struct Consent(Arc<Shared>);

struct Shared {
    inner: Box<dyn Policy>,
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
    /// Puts consent around `inner`, and reads the remembered approvals.
    pub fn new(inner: impl Policy, clock: Arc<dyn Clock>, options: ConsentOptions) -> Self {
        let signals = Arc::<Signals>::default();
        let approvals = options.file.clone().map(|file| Approvals::open(file, signals.clone()));
        let (inner, state) = (Box::new(inner), Mutex::default());
        Self(Arc::new(Shared { inner, clock, options, signals, approvals, state }))
    }

    /// Sets what to call, from any thread, when the prompts, the approvals or the file's problem
    /// have changed. Time alone does not call it: see [`Prompt::expires_in`].
    pub fn on_change(&self, wake: impl Fn() + Send + Sync + 'static) {
        self.0.signals.set_wake(wake);
    }

    /// The open prompts, oldest first.
    pub fn prompts(&self) -> Vec<Prompt> {
        let now = self.0.clock.now();
        let mut state = self.0.state.lock();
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
        let now = self.0.clock.now();
        let mut state = self.0.state.lock();
        self.sweep(&mut state, now);
        let Some(question) = state.prompts.take(id) else { return false };
        let Question { identity, who, wanted, purpose, .. } = &question;
        let (given, term) = match answer {
            Answer::Deny => (Grant::NOTHING, Term::ThisRun),
            Answer::ReadOnly(term) => (*wanted & Grant::PROTECTED_READER, term),
            Answer::ReadAndAct(term) => (*wanted, term),
        };

        let record = state.answers.of(identity);
        if given == Grant::NOTHING || (*purpose == Purpose::More && given != *wanted) {
            record.deny(now);
        } else if *purpose == Purpose::Admission {
            record.start_afresh();
        }
        if given != Grant::NOTHING {
            match (term, self.place_to_remember(&question), purpose) {
                (Term::Remembered, Some((approvals, token)), _) => {
                    approvals.remember(token, record.admitted_with() | given, who.clone());
                }
                (.., Purpose::Admission) => record.admit(given),
                (.., Purpose::More) => {
                    record.add(given, self.time_limit(*wanted).map(|t| now.saturating_add(t)));
                }
            }
        }
        drop(state);

        tracing::info!(name = who.name, program = who.program, %wanted, %given, "consent answered");
        self.0.signals.grants_changed();
        true
    }

    /// The remembered approvals, oldest first.
    pub fn approvals(&self) -> Vec<Approval> {
        self.0.approvals.as_ref().map(Approvals::list).unwrap_or_default()
    }

    /// Ends an approval. Its holder is a stranger again, and may ask anew.
    pub fn forget(&self, id: ApprovalId) {
        self.withdraw(&Identity::Token(id.0));
        self.0.signals.grants_changed();
    }

    /// What is wrong with the file of approvals, if anything.
    pub fn file_problem(&self) -> Option<FileProblem> {
        self.0.approvals.as_ref()?.problem()
    }

    /// Waits until this copy's changes are in the file and other copies' have been read. Returns
    /// `false` if there is a [problem](Self::file_problem), or if that takes longer than `limit`.
    ///
    /// Changes are written at once without this, and dropping the last clone waits for them.
    pub fn sync(&self, limit: Duration) -> bool {
        self.0.approvals.as_ref().is_none_or(|approvals| approvals.sync(limit))
    }

    pub(crate) fn signals(&self) -> Arc<Signals> {
        Arc::clone(&self.0.signals)
    }

    /// Drops the caller's prompt and all that it was given.
    pub(crate) fn withdraw(&self, identity: &Identity) {
        let mut state = self.0.state.lock();
        state.prompts.retain(|question| question.identity != *identity);
        state.answers.remove(identity);
        if let Some((approvals, token)) = self.0.approvals.as_ref().zip(identity.token()) {
            approvals.forget(token);
        }
    }

    pub(crate) fn lift_denial(&self, identity: &Identity) {
        self.0.state.lock().answers.of(identity).lift_denial();
    }

    pub(crate) fn dismiss_prompts(&self) {
        self.0.state.lock().prompts.retain(|_| false);
    }

    /// Closes the prompts that have expired, or that were answered in another copy of the app.
    fn sweep(&self, state: &mut State, now: Duration) {
        state.prompts.expire(now);
        if let Some(approvals) = &self.0.approvals {
            state.prompts.retain(|question| {
                question.purpose == Purpose::More
                    || !question.remember_as.is_some_and(|token| approvals.holds(token))
            });
        }
    }

    fn place_to_remember(&self, question: &Question) -> Option<(&Approvals, TokenHash)> {
        let usable = self.0.approvals.as_ref().filter(|approvals| approvals.problem().is_none());
        usable.zip(question.remember_as)
    }

    fn time_limit(&self, wanted: Grant) -> Option<Duration> {
        (!Grant::OPERATOR.covers(wanted)).then_some(self.0.options.protected_for)
    }
}

impl fmt::Debug for Consent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Consent").field("options", &self.0.options).finish_non_exhaustive()
    }
}
