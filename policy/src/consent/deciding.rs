//! Consent as callers meet it: what each holds, and when the person is asked.

use std::time::Duration;

use parking_lot::MutexGuard;
use tokio::sync::watch;
use transom_core::{Admission, Capability, Deed, Error, Grant, Policy, Request, Tier};

use super::{
    Consent, State,
    answers::Record,
    prompts::{Purpose, Question},
};
use crate::{
    Credential, PairingToken, Who,
    combinators::{forbid_beyond, lacking},
    identity::{Identity, TokenHash},
};

impl Policy for Consent {
    fn decide(&self, request: &Request) -> Result<Admission, Error> {
        self.admit(request, self.0.inner.decide(request)?)
    }

    fn greets(&self, request: &Request) -> bool {
        self.0.inner.greets(request)
            || (self.may_prompt_for(request) && self.0.inner.decide(request).is_ok())
    }

    fn ask_for(&self, request: &Request, wanted: Grant) -> Result<(), Error> {
        let wanted = with_prerequisites(wanted);
        forbid_beyond(self.0.options.ceiling, wanted)?;
        let base = self.0.inner.decide(request)?;
        let held = self.admit(request, base)?;
        if held.grant == Grant::NOTHING {
            return Err(Error::Unauthorized);
        }

        let (identity, now) = (Identity::of(&request.peer), self.0.clock.now());
        let state = self.0.state.lock();
        // Again under this lock: the person may have answered since `admit`.
        let held = state.answers.get(&identity).map_or(held, |record| record.added_to(held, now));
        let wanted = lacking(held.grant, wanted);
        if wanted == Grant::NOTHING {
            return Ok(());
        }
        let who = Who::of(&request.peer);
        if who.credential == Credential::Anonymous {
            return Err(Error::unsupported(
                "nothing tells this caller from others; send a pairing token, then ask again",
            ));
        }
        // A remembered token gets in alone, which is more than one that came with a key asked for.
        let can_remember = base.grant == Grant::NOTHING && Grant::OPERATOR.covers(wanted);
        let remember_as = pairing_token(request, &identity).filter(|_| can_remember);
        let question = Question { identity, who, wanted, purpose: Purpose::More, remember_as };
        Err(self.raise(state, question, now))
    }

    fn announce_changes(&self, changes: &watch::Sender<()>) {
        self.0.signals.add_surface(changes);
        self.0.inner.announce_changes(changes);
    }

    fn record(&self, request: &Request, deed: Deed) {
        self.0.inner.record(request, deed);
    }

    fn history(&self, request: &Request) -> Vec<Deed> {
        self.0.inner.history(request)
    }
}

impl Consent {
    /// What the caller holds now. If that is nothing, the person is asked, where possible.
    fn admit(&self, request: &Request, base: Admission) -> Result<Admission, Error> {
        let (peer, now) = (&request.peer, self.0.clock.now());
        let identity = Identity::of(peer);
        let state = self.0.state.lock();

        let record = state.answers.get(&identity);
        let remembered = match (&self.0.approvals, pairing_token(request, &identity)) {
            (Some(approvals), Some(token)) => approvals.grant(token, now),
            _ => Grant::NOTHING,
        };
        let approved = record.map_or(Grant::NOTHING, Record::admitted_with) | remembered;
        let grant = base.grant | (approved & self.0.options.ceiling);
        if grant != Grant::NOTHING {
            let admission = Admission { grant, ..base };
            return Ok(record.map_or(admission, |record| record.added_to(admission, now)));
        }
        if !self.may_prompt_for(request) {
            return Ok(base);
        }
        let question = Question {
            remember_as: pairing_token(request, &identity),
            identity,
            who: Who::of(peer),
            wanted: Grant::OPERATOR & self.0.options.ceiling,
            purpose: Purpose::Admission,
        };
        Err(self.raise(state, question, now))
    }

    /// Puts the question unless it is open already, and returns what to tell the caller. The lock
    /// is the one under which the caller was found wanting, so no answer can come in between.
    fn raise(&self, mut state: MutexGuard<'_, State>, question: Question, now: Duration) -> Error {
        if state.answers.get(&question.identity).is_some_and(|record| record.is_denied(now)) {
            return Error::ConsentDenied;
        }
        self.sweep(&mut state, now);
        if state.prompts.is_open_for(&question.identity) {
            return Error::ConsentPending;
        }
        let (who, wanted) = (question.who.clone(), question.wanted);
        if let Err(limit) = state.prompts.raise(question, now) {
            return limit;
        }
        drop(state);

        tracing::info!(name = who.name, program = who.program, %wanted, "consent asked");
        if let Some(approvals) = &self.0.approvals {
            // Another copy may have approved this token, or the file may have been repaired.
            approvals.refresh();
        }
        self.0.signals.wake_view();
        Error::ConsentPending
    }

    fn may_prompt_for(&self, request: &Request) -> bool {
        let peer = &request.peer;
        let bindable =
            peer.token.as_deref().map_or(peer.process.is_some(), PairingToken::recognises);
        bindable && Grant::OPERATOR & self.0.options.ceiling != Grant::NOTHING
    }
}

fn pairing_token(request: &Request, identity: &Identity) -> Option<TokenHash> {
    identity.token().filter(|_| request.peer.token.as_deref().is_some_and(PairingToken::recognises))
}

/// A Protected capability opens nothing without the plain one.
fn with_prerequisites(wanted: Grant) -> Grant {
    wanted.capabilities().fold(wanted, |grant, capability| match capability {
        Capability::ReadProtected => grant | Grant::to_read(Tier::Protected),
        Capability::ActProtected => grant | Grant::to_act(Tier::Protected),
        _ => grant,
    })
}
