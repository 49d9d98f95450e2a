//! Who has called, and who is barred.

use std::{
    collections::{HashMap, HashSet, hash_map::Entry},
    time::Duration,
};

use transom_core::{Admission, Deed, Grant, Peer};

use super::{Agent, AgentId, LogEntry, Standing, log::Log};
use crate::{
    Who,
    identity::{Credentials, Identity},
};

/// How long a caller counts as active after a request of its is admitted.
const ACTIVE_FOR: Duration = Duration::from_secs(30);
const MAX_ADMITTED: usize = 64;
const MAX_STRANGERS: usize = 16;
/// Callers that were never admitted cannot make the app draw more often than this.
const STRANGER_NEWS_GAP: Duration = Duration::from_secs(1);

/// One look at one request.
pub(super) struct Visit<'a> {
    pub(super) peer: &'a Peer,
    pub(super) credentials: Credentials,
    pub(super) now: Duration,
}

#[derive(Default)]
pub(super) struct Roster {
    pub(super) stopped: bool,
    /// A view has listed the callers or a log since it was last told of a deed.
    is_watched: bool,
    rows: HashMap<Identity, Row>,
    revoked: HashSet<Identity>,
    listed: u64,
    visits: u64,
    stranger_news_at: Option<Duration>,
}

struct Row {
    id: AgentId,
    who: Who,
    credentials: Credentials,
    /// What the inner policy last gave it, and until when. With no token kept, it cannot be asked.
    base: (Grant, Duration),
    admitted_at: Option<Duration>,
    seen_at: Duration,
    last_visit: u64,
    log: Log,
}

impl Roster {
    pub(super) fn bars(&self, credentials: Credentials) -> bool {
        self.stopped || self.is_revoked(credentials)
    }

    /// Notes what the inner policy gave a request, and whether it was admitted in the end. Says
    /// whether the view should be woken.
    pub(super) fn decided(&mut self, visit: &Visit<'_>, base: Admission, admitted: bool) -> bool {
        let now = visit.now;
        let until = base.expires_in.map_or(Duration::MAX, |left| now.saturating_add(left));
        let (_, is_news) = self.update(visit, |row| {
            row.base = (base.grant, until);
            let wakes_up = admitted && row.active_for(now).is_none();
            if admitted {
                row.admitted_at = Some(now);
            }
            wakes_up
        });
        is_news
    }

    /// Logs a deed. Returns whose it is, and whether the view should be woken.
    pub(super) fn record(&mut self, visit: &Visit<'_>, who: &Who, deed: Deed) -> (AgentId, bool) {
        let (id, is_news) = self.update(visit, |row| {
            if row.who != *who {
                row.who = who.clone();
            }
            row.log.add(deed, visit.now)
        });
        (id, is_news && std::mem::take(&mut self.is_watched))
    }

    pub(super) fn active_for(&self, now: Duration) -> Option<Duration> {
        let let_in = self.rows.values().filter(|row| !self.bars(row.credentials));
        let_in.filter_map(|row| row.active_for(now)).max()
    }

    /// `standing` is told what the inner policy gives a caller that is not barred.
    pub(super) fn agents(
        &mut self,
        now: Duration,
        standing: impl Fn(Identity, Grant) -> Standing,
    ) -> Vec<Agent> {
        self.is_watched = true;
        let agent = |(&identity, row): (&Identity, &Row)| Agent {
            id: row.id,
            who: row.who.clone(),
            standing: match row.base {
                _ if self.is_revoked(row.credentials) => Standing::Revoked,
                _ if self.stopped => Standing::Stopped,
                (grant, until) if now < until => standing(identity, grant),
                _ => standing(identity, Grant::NOTHING),
            },
            idle_for: now.saturating_sub(row.seen_at),
        };
        let mut agents: Vec<_> = self.rows.iter().map(agent).collect();
        agents.sort_by_key(|agent| agent.id.0);
        agents
    }

    pub(super) fn log(&mut self, id: AgentId, now: Duration) -> Vec<LogEntry> {
        self.is_watched = true;
        self.row(id).map(|row| row.log.entries(now)).unwrap_or_default()
    }

    pub(super) fn history(&self, identity: Identity) -> Vec<Deed> {
        self.rows.get(&identity).map(|row| row.log.history()).unwrap_or_default()
    }

    pub(super) fn revoke(&mut self, id: AgentId) -> Option<Credentials> {
        let credentials = self.row(id)?.credentials;
        self.revoked.extend(credentials.own());
        Some(credentials)
    }

    pub(super) fn restore(&mut self, id: AgentId) -> Option<Identity> {
        let credentials = self.row(id)?.credentials;
        for credential in credentials.shown() {
            self.revoked.remove(&credential);
        }
        Some(credentials.identity)
    }

    fn row(&self, id: AgentId) -> Option<&Row> {
        self.rows.values().find(|row| row.id == id)
    }

    fn is_revoked(&self, credentials: Credentials) -> bool {
        credentials.shown().any(|credential| self.revoked.contains(&credential))
    }

    /// Brings the caller's row up to date. `change` says whether what it did to the row is news.
    fn update(
        &mut self,
        visit: &Visit<'_>,
        change: impl FnOnce(&mut Row) -> bool,
    ) -> (AgentId, bool) {
        self.visits += 1;
        let entry = self.rows.entry(visit.credentials.identity);
        let is_new = matches!(entry, Entry::Vacant(_));
        self.listed += u64::from(is_new);
        let row = entry.or_insert_with(|| Row::new(AgentId(self.listed), visit));
        (row.seen_at, row.last_visit) = (visit.now, self.visits);
        row.credentials.update(&visit.credentials);

        let was_admitted = row.admitted_at.is_some();
        let is_news = change(row) || is_new;
        let (id, is_admitted) = (row.id, row.admitted_at.is_some());
        if is_new || is_admitted != was_admitted {
            self.make_room(is_admitted);
        }
        (id, is_news && (is_admitted || self.allows_stranger_news(visit.now)))
    }

    /// Drops the idlest caller of an overfull class. Revoked ones stay, for the person to restore.
    fn make_room(&mut self, admitted: bool) {
        let room = if admitted { MAX_ADMITTED } else { MAX_STRANGERS };
        let class = self.rows.iter().filter(|(identity, row)| {
            row.admitted_at.is_some() == admitted && !self.revoked.contains(identity)
        });
        if class.clone().count() > room
            && let Some((&idlest, _)) = class.min_by_key(|(_, row)| row.last_visit)
        {
            self.rows.remove(&idlest);
        }
    }

    fn allows_stranger_news(&mut self, now: Duration) -> bool {
        let allowed = self.stranger_news_at.is_none_or(|at| now >= at + STRANGER_NEWS_GAP);
        if allowed {
            self.stranger_news_at = Some(now);
        }
        allowed
    }
}

impl Row {
    fn new(id: AgentId, visit: &Visit<'_>) -> Self {
        Self {
            id,
            who: Who::of(visit.peer),
            credentials: visit.credentials,
            base: (Grant::NOTHING, Duration::ZERO),
            admitted_at: None,
            seen_at: visit.now,
            last_visit: 0,
            log: Log::default(),
        }
    }

    fn active_for(&self, now: Duration) -> Option<Duration> {
        (self.admitted_at? + ACTIVE_FOR).checked_sub(now).filter(|left| !left.is_zero())
    }
}
