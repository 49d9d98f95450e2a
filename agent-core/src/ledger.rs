//! What the surface remembers between requests.

use std::{collections::VecDeque, sync::Arc};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    Caller, Grant, Role, Tree, Version, refs::Refs, sight::Neighbours, tree::Identity,
    versions::Versions,
};

/// Beyond this many callers, the one that has been away longest is forgotten.
const MAX_CALLERS: usize = 256;

/// Refs to elements that are gone are kept until there are this many, as a scrolled-out row or a
/// closed dialog can come back.
const MIN_KEPT_REFS: usize = 1 << 16;

/// How many of a caller's snapshots can be named in `since`.
const KEPT_SNAPSHOTS: u64 = 3;

/// The same for all callers together, as each snapshot keeps its tree alive.
const KEPT_IN_ALL: usize = 24;

#[derive(Debug, Default)]
pub(crate) struct Ledger {
    pub(crate) common: Common,
    callers: FxHashMap<Caller, Memory>,
    visits: u64,
    refs_after_pruning: usize,
}

/// The part that all callers share.
#[derive(Debug, Default)]
pub(crate) struct Common {
    pub(crate) refs: Refs,
    pub(crate) versions: Versions,
    snapshots: VecDeque<Taken>,
}

#[derive(Debug)]
struct Taken {
    generation: u64,
    caller: Caller,
    grant: Grant,
    tree: Arc<Tree>,
}

/// One caller's part.
#[derive(Debug, Default)]
pub(crate) struct Memory {
    pub(crate) seen: FxHashMap<Identity, Seen>,
    /// The versions that its writes are based on, unless it names others.
    pub(crate) bases: FxHashMap<Identity, Version>,
    /// Where its keys go.
    pub(crate) focus: Option<Identity>,
    pub(crate) clipboard: String,
    /// The number of its latest snapshot. One count for all would tell a caller how often another,
    /// who follows withheld content, has had cause to look.
    pub(crate) generation: u64,
    last_visit: u64,
}

/// An element as a caller last saw it.
#[derive(Debug)]
pub(crate) struct Seen {
    pub(crate) role: Role,
    pub(crate) name: Option<Box<str>>,
    pub(crate) withheld: bool,
    pub(crate) neighbours: Neighbours,
}

impl Ledger {
    pub(crate) fn open(&mut self, caller: &Caller, tree: &Tree) -> (&mut Common, &mut Memory) {
        self.prune(tree);
        if self.callers.len() >= MAX_CALLERS && !self.callers.contains_key(caller) {
            let longest_away = self.callers.values().map(|memory| memory.last_visit).min();
            self.callers.retain(|_, memory| Some(memory.last_visit) != longest_away);
        }
        self.visits += 1;
        let memory = self.callers.entry(caller.clone()).or_default();
        memory.last_visit = self.visits;
        (&mut self.common, memory)
    }

    /// Waits for the table to double, so that the cost is spread over the refs that were added.
    fn prune(&mut self, tree: &Tree) {
        if self.common.refs.len() < MIN_KEPT_REFS.max(2 * self.refs_after_pruning) {
            return;
        }
        let live: FxHashSet<_> = tree.nodes().iter().map(|node| node.identity).collect();
        self.common.refs.retain(&live);
        self.common.versions.retain(&live);
        for memory in self.callers.values_mut() {
            memory.seen.retain(|identity, _| live.contains(identity));
            memory.bases.retain(|identity, _| live.contains(identity));
        }
        self.refs_after_pruning = self.common.refs.len();
    }
}

impl Common {
    /// Keeps the tree of a snapshot for a while.
    pub(crate) fn keep(&mut self, caller: &Caller, grant: Grant, generation: u64, tree: Arc<Tree>) {
        let is_recent = |taken: &Taken| taken.generation + KEPT_SNAPSHOTS > generation;
        self.snapshots.retain(|taken| taken.caller != *caller || is_recent(taken));
        self.snapshots.truncate(KEPT_IN_ALL - 1);
        self.snapshots.push_front(Taken { generation, caller: caller.clone(), grant, tree });
    }

    /// The tree of a snapshot, for the caller that took it while its grant is still the same.
    pub(crate) fn kept(&self, caller: &Caller, grant: Grant, generation: u64) -> Option<Arc<Tree>> {
        let is_it = |taken: &&Taken| taken.generation == generation && taken.caller == *caller;
        let taken = self.snapshots.iter().find(is_it)?;
        (taken.grant == grant).then(|| taken.tree.clone())
    }
}
