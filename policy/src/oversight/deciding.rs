//! Oversight as the surface meets it. This runs for every request, and on the UI thread before
//! every effect, so it waits for the disk only to see that a remembered approval still stands.

use tokio::sync::watch;
use transom_core::{Admission, Deed, Error, Grant, Policy, Request};

use super::{AgentId, Oversight, roster::Visit};
use crate::{
    Who,
    consent::Applicant,
    identity::{Credentials, Identity},
    who::legible,
};

const MAX_DEED_CHARS: usize = 160;

impl Policy for Oversight {
    fn decide(&self, request: &Request) -> Result<Admission, Error> {
        if request.is_survey {
            return self.0.inner.decide(request);
        }
        let visit = self.visit(request);
        self.refuse_if_barred(request, visit.credentials)?;
        let base = self.0.inner.decide(request);
        let decision = match (self.consent(), &base) {
            (Some(consent), Ok(base)) => consent.admit(visit.applicant(*base), visit.now),
            _ => base.clone(),
        };
        let is_admitted = decision.as_ref().is_ok_and(|given| given.grant != Grant::NOTHING);
        let is_news = self.0.roster.lock().decided(&visit, base.unwrap_or_default(), is_admitted);
        if is_news {
            self.0.signals.wake_view();
        }
        decision
    }

    /// A barred caller is still greeted: clients give up for good on a refused handshake, and the
    /// person may let it back in.
    fn greets(&self, request: &Request) -> bool {
        let could_ask = self.consent().is_some_and(|consent| consent.could_admit(&request.peer));
        self.0.inner.greets(request) || (could_ask && self.0.inner.decide(request).is_ok())
    }

    fn ask_for(&self, request: &Request, wanted: Grant) -> Result<(), Error> {
        let visit = self.visit(request);
        self.refuse_if_barred(request, visit.credentials)?;
        let Some(consent) = self.consent() else { return self.0.inner.ask_for(request, wanted) };
        consent.ask_for(visit.applicant(self.0.inner.decide(request)?), wanted, visit.now)
    }

    fn announce_changes(&self, changes: &watch::Sender<()>) {
        self.0.signals.add_surface(changes);
        self.0.inner.announce_changes(changes);
    }

    fn record(&self, request: &Request, deed: Deed) {
        let line = |text: &str| legible(text, MAX_DEED_CHARS);
        let safe = Deed {
            method: line(&deed.method),
            subject: deed.subject.as_deref().map(line),
            read_only: deed.read_only,
            refusal: deed.refusal.as_deref().map(line),
        };
        let (visit, who) = (self.visit(request), Who::of(&request.peer));
        let (id, is_news) = self.0.roster.lock().record(&visit, &who, safe.clone());
        trace(id, &who, &safe);
        if is_news {
            self.0.signals.wake_view();
        }
        self.0.inner.record(request, deed);
    }

    fn history(&self, request: &Request) -> Vec<Deed> {
        let identity = Identity::of(&request.peer);
        self.0.roster.lock().history(identity)
    }
}

impl Oversight {
    fn visit<'a>(&self, Request { peer, .. }: &'a Request) -> Visit<'a> {
        Visit { peer, credentials: Credentials::of(peer), now: self.0.clock.now() }
    }

    /// This comes before consent, so that a barred caller raises no prompt.
    fn refuse_if_barred(&self, request: &Request, credentials: Credentials) -> Result<(), Error> {
        if !self.0.roster.lock().bars(credentials) {
            Ok(())
        } else if self.greets(request) {
            Err(Error::Revoked)
        } else {
            Err(Error::Unauthorized)
        }
    }
}

impl<'a> Visit<'a> {
    fn applicant(&self, base: Admission) -> Applicant<'a> {
        Applicant { peer: self.peer, identity: self.credentials.identity, base }
    }
}

fn trace(AgentId(agent): AgentId, who: &Who, deed: &Deed) {
    let Who { name, program, channel, .. } = who;
    let Deed { method, subject, read_only, refusal } = deed;
    match (refusal, read_only) {
        (None, true) => tracing::debug!(agent, name, program, ?channel, method, subject, "read"),
        (None, false) => tracing::info!(agent, name, program, ?channel, method, subject, "acted"),
        _ => tracing::info!(agent, name, program, ?channel, method, subject, refusal, "refused"),
    }
}
