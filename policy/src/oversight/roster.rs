//! Who has called, and who is barred.

use std::{
    collections::{HashMap, HashSet},
    time::Duration,
};

use transom_core::{Deed, Grant, Peer};

use super::log::{Log, LogEntry};
use crate::{Who, identity::Identity};

/// How long a caller counts as active after a request of its is admitted.
const ACTIVE_FOR: Duration = Duration::from_secs(30);
const MAX_ADMITTED: usize = 64;
const MAX_STRANGERS: usize = 16;
/// Callers that were never admitted cannot make the app draw more often than this.
const STRANGER_NEWS_GAP: Duration = Duration::from_secs(1);

/// A caller, as the person's panel lists it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Agent {
    /// For [`Oversight::log`](crate::Oversight::log) and the controls.
    pub id: AgentId,
    /// Who it was at its latest request.
    pub who: Who,
    /// What its latest request was given, or nothing while it is barred.
    pub grant: Grant,
    /// It has been admitted in this run.
    pub was_admitted: bool,
    /// The person has revoked it, or a credential that it shares.
    pub is_revoked: bool,
    /// How long ago it last called.
    pub idle_for: Duration,
    /// How much longer it counts as active, if it does.
    pub active_for: Option<Duration>,
}

/// Names an [`Agent`]. It is never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AgentId(pub(super) u64);

/// What one request shows of its caller.
pub(super) struct Visitor {
    pub(super) who: Who,
    identity: Identity,
    /// Revoked along with it.
    aliases: HashSet<Identity>,
    /// Not revoked along with it, as one process may hold several callers' tokens. But once that
    /// is revoked, adding a token does not get round it.
    without_token: Identity,
}

#[derive(Default)]
pub(super) struct Roster {
    pub(super) stopped: bool,
    rows: HashMap<Identity, Row>,
    revoked: HashSet<Identity>,
    listed: u64,
    visits: u64,
    stranger_news_at: Option<Duration>,
}

struct Row {
    id: AgentId,
    /// As it last was, but with all the aliases that it has ever shown.
    visitor: Visitor,
    grant: Grant,
    admitted_at: Option<Duration>,
    seen_at: Duration,
    last_visit: u64,
    log: Log,
}

impl Visitor {
    pub(super) fn of(peer: &Peer) -> Self {
        Self {
            who: Who::of(peer),
            identity: Identity::of(peer),
            aliases: Identity::aliases(peer).collect(),
            without_token: Identity::without_token(peer),
        }
    }

    fn credentials(&self) -> impl Iterator<Item = &Identity> {
        self.aliases.iter().chain([&self.identity])
    }
}

impl Roster {
    pub(super) fn bars(&self, visitor: &Visitor) -> bool {
        self.stopped || self.is_revoked(visitor)
    }

    /// Notes what a request was given, and says whether the view should be woken.
    pub(super) fn decided(&mut self, visitor: Visitor, grant: Grant, now: Duration) -> bool {
        let (_, is_news) = self.visit(visitor, now, |row| {
            let was_active = row.active_for(now).is_some();
            row.grant = grant;
            if grant != Grant::NOTHING {
                row.admitted_at = Some(now);
            }
            !was_active && grant != Grant::NOTHING
        });
        is_news
    }

    /// Logs a deed. Returns whose it is, and whether the view should be woken.
    pub(super) fn record(
        &mut self,
        visitor: Visitor,
        deed: Deed,
        now: Duration,
    ) -> (AgentId, bool) {
        self.visit(visitor, now, |row| row.log.add(deed, now))
    }

    pub(super) fn active_for(&self, now: Duration) -> Option<Duration> {
        let let_in = self.rows.values().filter(|row| !self.bars(&row.visitor));
        let_in.filter_map(|row| row.active_for(now)).max()
    }

    pub(super) fn agents(&self, now: Duration) -> Vec<Agent> {
        let agent = |row: &Row| {
            let barred = self.bars(&row.visitor);
            Agent {
                id: row.id,
                who: row.visitor.who.clone(),
                grant: if barred { Grant::NOTHING } else { row.grant },
                was_admitted: row.admitted_at.is_some(),
                is_revoked: self.is_revoked(&row.visitor),
                idle_for: now.saturating_sub(row.seen_at),
                active_for: row.active_for(now).filter(|_| !barred),
            }
        };
        let mut agents: Vec<_> = self.rows.values().map(agent).collect();
        agents.sort_by_key(|agent| agent.id.0);
        agents
    }

    pub(super) fn log(&self, id: AgentId, now: Duration) -> Vec<LogEntry> {
        self.row(id).map(|row| row.log.entries(now)).unwrap_or_default()
    }

    pub(super) fn history(&self, identity: &Identity) -> Vec<Deed> {
        self.rows.get(identity).map(|row| row.log.history()).unwrap_or_default()
    }

    /// Returns the credentials that this revokes.
    pub(super) fn revoke(&mut self, id: AgentId) -> Option<Vec<Identity>> {
        let credentials: Vec<_> = self.row(id)?.visitor.credentials().cloned().collect();
        self.revoked.extend(credentials.iter().cloned());
        Some(credentials)
    }

    /// Returns the credentials that this restores.
    pub(super) fn restore(&mut self, id: AgentId) -> Option<Vec<Identity>> {
        let visitor = &self.row(id)?.visitor;
        let credentials: Vec<_> = visitor.credentials().cloned().collect();
        let without_token = visitor.without_token.clone();
        self.revoked.retain(|each| *each != without_token && !credentials.contains(each));
        Some(credentials)
    }

    fn row(&self, id: AgentId) -> Option<&Row> {
        self.rows.values().find(|row| row.id == id)
    }

    fn is_revoked(&self, visitor: &Visitor) -> bool {
        let mut shown = visitor.credentials().chain([&visitor.without_token]);
        shown.any(|credential| self.revoked.contains(credential))
    }

    /// Brings the caller's row up to date. `change` says whether what it did to the row is news.
    fn visit(
        &mut self,
        mut visitor: Visitor,
        now: Duration,
        change: impl FnOnce(&mut Row) -> bool,
    ) -> (AgentId, bool) {
        self.visits += 1;
        let known = self.rows.remove(&visitor.identity);
        let is_new = known.is_none();
        let mut row = if let Some(row) = known {
            visitor.aliases.extend(row.visitor.aliases);
            Row { visitor, ..row }
        } else {
            self.listed += 1;
            Row::new(AgentId(self.listed), visitor)
        };
        (row.seen_at, row.last_visit) = (now, self.visits);

        let was_admitted = row.admitted_at.is_some();
        let is_news = change(&mut row) || is_new;
        let (id, is_admitted) = (row.id, row.admitted_at.is_some());
        if is_new || is_admitted != was_admitted {
            self.make_room(is_admitted);
        }
        self.rows.insert(row.visitor.identity.clone(), row);
        (id, is_news && (is_admitted || self.allows_stranger_news(now)))
    }

    /// Drops the idlest caller of a full class. Revoked ones stay, for the person to restore.
    fn make_room(&mut self, admitted: bool) {
        let room = if admitted { MAX_ADMITTED } else { MAX_STRANGERS };
        let class = self.rows.iter().filter(|(identity, row)| {
            row.admitted_at.is_some() == admitted && !self.revoked.contains(identity)
        });
        if class.clone().count() >= room
            && let Some((idlest, _)) = class.min_by_key(|(_, row)| row.last_visit)
        {
            self.rows.remove(&idlest.clone());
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
    fn new(id: AgentId, visitor: Visitor) -> Self {
        Self {
            id,
            visitor,
            grant: Grant::NOTHING,
            admitted_at: None,
            seen_at: Duration::ZERO,
            last_visit: 0,
            log: Log::default(),
        }
    }

    fn active_for(&self, now: Duration) -> Option<Duration> {
        (self.admitted_at? + ACTIVE_FOR).checked_sub(now).filter(|left| !left.is_zero())
    }
}
