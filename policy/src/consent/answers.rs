//! What the person has said about each caller in this run.

use std::{collections::HashMap, mem, time::Duration};

use transom_core::{Admission, Grant};

use crate::identity::Identity;

/// A first denial is short, as the person may have slipped. Each further one lasts longer.
const FIRST_DENIAL: Duration = Duration::from_mins(1);
const DENIAL_GROWTH: u32 = 4;

/// Only the person adds to this, so callers cannot make it grow.
#[derive(Default)]
pub(super) struct Answers(HashMap<Identity, Record>);

#[derive(Default)]
pub(super) struct Record {
    admitted_with: Grant,
    /// These count only while something else admits the caller.
    additions: Vec<Addition>,
    denials: u32,
    denied_until: Duration,
}

struct Addition {
    grant: Grant,
    until: Option<Duration>,
}

impl Answers {
    pub(super) fn get(&self, identity: Identity) -> Option<&Record> {
        self.0.get(&identity)
    }

    pub(super) fn is_denied(&self, identity: Identity, now: Duration) -> bool {
        self.get(identity).is_some_and(|record| now < record.denied_until)
    }

    pub(super) fn of(&mut self, identity: Identity) -> &mut Record {
        self.0.entry(identity).or_default()
    }

    pub(super) fn remove(&mut self, identity: Identity) {
        self.0.remove(&identity);
    }
}

impl Record {
    pub(super) fn admitted_with(&self) -> Grant {
        self.admitted_with
    }

    /// `admission`, with the additions that have not run out.
    pub(super) fn added_to(&self, mut admission: Admission, now: Duration) -> Admission {
        for Addition { grant, until } in &self.additions {
            let left = until.map(|until| until.saturating_sub(now));
            if left != Some(Duration::ZERO) {
                admission.grant = admission.grant | *grant;
                admission.expires_in = admission.expires_in.into_iter().chain(left).min();
            }
        }
        admission
    }

    /// Drops what was added to an admission that has since ended.
    pub(super) fn start_afresh(&mut self) {
        *self = Self::default();
    }

    pub(super) fn admit(&mut self, grant: Grant) {
        self.admitted_with = grant;
    }

    /// Hands the admission over to the file, so that forgetting it there ends all of it.
    pub(super) fn take_admission(&mut self) -> Grant {
        mem::take(&mut self.admitted_with)
    }

    pub(super) fn add(&mut self, grant: Grant, until: Option<Duration>) {
        self.additions.push(Addition { grant, until });
    }

    pub(super) fn deny(&mut self, now: Duration) {
        let lasts = FIRST_DENIAL.saturating_mul(DENIAL_GROWTH.saturating_pow(self.denials));
        self.denied_until = now.saturating_add(lasts);
        self.denials += 1;
    }

    pub(super) fn lift_denial(&mut self) {
        (self.denials, self.denied_until) = (0, Duration::ZERO);
    }
}
