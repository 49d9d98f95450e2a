//! Consent as callers meet it: what each holds, and when the person is asked.

use std::time::Duration;

use parking_lot::MutexGuard;
use transom_core::{Admission, Capability, Channel, Error, Grant, Peer, Tier};

use super::{
    Consent, State,
    answers::Record,
    prompts::{Purpose, Question},
};
use crate::{
    Credential, PairingToken, Standing, Who, combinators::forbid_beyond, identity::Identity,
};

/// A caller, and what the app's own policy gives it.
#[derive(Clone, Copy)]
pub(crate) struct Applicant<'a> {
    pub(crate) peer: &'a Peer,
    pub(crate) identity: Identity,
    pub(crate) base: Admission,
}

impl Consent {
    /// Whether the peer has something that an approval could be bound to.
    pub(crate) fn could_admit(&self, peer: &Peer) -> bool {
        let is_bindable = match &peer.token {
            Some(token) => PairingToken::recognises(token),
            // The protocol promises `unauthorized` to whoever comes to the port with nothing.
            None => peer.process.is_some() && peer.channel != Channel::ControlPort,
        };
        is_bindable && self.first_offer() != Grant::NOTHING
    }

    /// What the caller holds now. If that is nothing, the person is asked, where possible.
    pub(crate) fn admit(&self, caller: Applicant<'_>, now: Duration) -> Result<Admission, Error> {
        let Applicant { peer, identity, base } = caller;
        if let (Some(approvals), Identity::Pairing(token)) = (&self.approvals, identity) {
            approvals.refresh_if_stale(token, now);
        }
        let state = self.state.lock();
        let held = self.held(&state, identity, base, now);
        if held.grant != Grant::NOTHING || !self.could_admit(peer) {
            return Ok(held);
        }
        let question = Question {
            identity,
            who: Who::of(peer),
            wanted: self.first_offer(),
            purpose: Purpose::Admission,
            remember_as: identity.pairing_token(),
        };
        Err(self.raise(state, question, now))
    }

    /// Asks the person for whatever an admitted caller lacks of `wanted`.
    pub(crate) fn ask_for(
        &self,
        caller: Applicant<'_>,
        wanted: Grant,
        now: Duration,
    ) -> Result<(), Error> {
        let Applicant { peer, identity, base } = caller;
        let state = self.state.lock();
        let held = self.held(&state, identity, base, now).grant;
        if held == Grant::NOTHING {
            return Err(Error::Unauthorized);
        }
        let wanted = with_prerequisites(wanted) - held;
        if wanted == Grant::NOTHING {
            return Ok(());
        }
        forbid_beyond(self.options.ceiling, wanted)?;
        let who = Who::of(peer);
        if who.credential == Credential::Anonymous {
            return Err(Error::unsupported(
                "nothing tells this caller from others; send a pairing token, then ask again",
            ));
        }
        // A remembered token gets in alone, which is more than one that came with a key asked for.
        let can_remember = base.grant == Grant::NOTHING && Grant::OPERATOR.covers(wanted);
        let remember_as = identity.pairing_token().filter(|_| can_remember);
        let question = Question { identity, who, wanted, purpose: Purpose::More, remember_as };
        Err(self.raise(state, question, now))
    }

    /// Where a caller stands if the app's own policy gives it `base`. This raises no prompt.
    pub(crate) fn standing(&self, identity: Identity, base: Grant, now: Duration) -> Standing {
        let mut state = self.state.lock();
        self.sweep(&mut state, now);
        match self.held(&state, identity, base.into(), now).grant {
            Grant::NOTHING if state.prompts.is_open_for(identity) => Standing::Asking,
            Grant::NOTHING if state.answers.is_denied(identity, now) => Standing::Denied,
            grant => Standing::holding(grant),
        }
    }

    /// `base`, and all that the person has given on top of it.
    fn held(&self, state: &State, identity: Identity, base: Admission, now: Duration) -> Admission {
        let record = state.answers.get(identity);
        let approved = record.map_or(Grant::NOTHING, Record::admitted_with);
        let approved = (approved | self.remembered(identity)) & self.options.ceiling;
        let admission = Admission { grant: base.grant | approved, ..base };
        match record {
            Some(record) if admission.grant != Grant::NOTHING => record.added_to(admission, now),
            _ => admission,
        }
    }

    /// Puts the question unless it is open already, and returns what to tell the caller. The lock
    /// is the one under which the caller was found wanting, so no answer can come in between.
    fn raise(&self, mut state: MutexGuard<'_, State>, question: Question, now: Duration) -> Error {
        if state.answers.is_denied(question.identity, now) {
            return Error::ConsentDenied;
        }
        self.sweep(&mut state, now);
        if state.prompts.is_open_for(question.identity) {
            return Error::ConsentPending;
        }
        let (who, wanted) = (question.who.clone(), question.wanted);
        if let Err(limit) = state.prompts.raise(question, now) {
            return limit;
        }
        drop(state);

        tracing::info!(name = who.name, program = who.program, %wanted, "consent asked");
        if let Some(approvals) = &self.approvals {
            // Another copy may have approved this token, or the file may have been repaired.
            approvals.refresh();
        }
        self.signals.wake_view();
        Error::ConsentPending
    }

    fn first_offer(&self) -> Grant {
        Grant::OPERATOR & self.options.ceiling
    }
}

/// A Protected capability opens nothing without the plain one.
fn with_prerequisites(wanted: Grant) -> Grant {
    wanted.capabilities().fold(wanted, |grant, capability| match capability {
        Capability::ReadProtected => grant | Grant::to_read(Tier::Protected),
        Capability::ActProtected => grant | Grant::to_act(Tier::Protected),
        _ => grant,
    })
}
