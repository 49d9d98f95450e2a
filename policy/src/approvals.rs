//! Remembered approvals: a copy in memory, which a thread keeps in step with the file.

mod file;

use std::{
    path::Path,
    sync::{Arc, mpsc},
    thread,
    time::{Duration, SystemTime},
};

use parking_lot::{Condvar, Mutex};
use transom_core::Grant;

pub use file::FileProblem;

use crate::{Who, identity::TokenHash, signals::Signals};

/// How long the copy in memory is used before a request has the file read again.
const FRESH_FOR: Duration = Duration::from_millis(250);
/// How long an approved token waits for that reading, before the copy in memory has to do.
const READING_WAIT: Duration = Duration::from_millis(250);
/// How long a closing app waits for its last edits to be written.
const CLOSING_WAIT: Duration = Duration::from_secs(2);

/// An answer that lasts across restarts. Its text is as it was in the prompt.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Approval {
    /// For [`Consent::forget`](crate::Consent::forget).
    pub id: ApprovalId,
    /// What it gives: never more than read and act.
    pub grant: Grant,
    /// The name that the client claimed.
    pub name: Option<String>,
    /// The path of the client's executable.
    pub program: Option<String>,
    /// The path of its parent's executable.
    pub parent_program: Option<String>,
    /// When the person gave it, to the second.
    pub approved_at: SystemTime,
}

/// Names an [`Approval`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ApprovalId(pub(crate) TokenHash);

/// Only [`Self::open`], [`Self::sync`] and, briefly, [`Self::refresh_if_stale`] wait for the disk.
pub(crate) struct Approvals {
    shared: Arc<Shared>,
    nudges: mpsc::SyncSender<()>,
}

struct Shared {
    state: Mutex<State>,
    synced: Condvar,
}

#[derive(Default)]
struct State {
    /// The file as last read, with `unsaved` applied.
    approvals: Vec<Approval>,
    unsaved: Vec<Edit>,
    problem: Option<FileProblem>,
    refreshed_at: Duration,
    /// When a request last waited for a reading, and for which.
    awaited_at: Duration,
    awaited_sync: u64,
    syncs_wanted: u64,
    syncs_done: u64,
}

/// Copies write their edits and never their whole list, so none undoes the work of another.
#[derive(Clone)]
enum Edit {
    Remember(Approval),
    Forget(ApprovalId),
}

impl Approvals {
    pub(crate) fn open(path: &Path, signals: Arc<Signals>) -> Self {
        let mut state = State::default();
        state.adopt(file::read(path));
        let shared = Arc::new(Shared { state: Mutex::new(state), synced: Condvar::new() });
        let (nudges, inbox) = mpsc::sync_channel(1);
        let spawned = thread::Builder::new().name("transom-approvals".to_owned()).spawn({
            let (shared, path) = (Arc::clone(&shared), path.to_owned());
            move || {
                for () in inbox {
                    shared.sync_with(&path, &signals);
                }
            }
        });
        if let Err(error) = spawned {
            shared.state.lock().adopt(Err(FileProblem::inaccessible(path, &error)));
        }
        Self { shared, nudges }
    }

    /// What the token is approved for.
    pub(crate) fn grant(&self, token: TokenHash) -> Grant {
        let state = self.shared.state.lock();
        let approval = state.approvals.iter().find(|approval| approval.id.0 == token);
        approval.map_or(Grant::NOTHING, |approval| approval.grant)
    }

    pub(crate) fn list(&self) -> Vec<Approval> {
        self.shared.state.lock().approvals.clone()
    }

    pub(crate) fn problem(&self) -> Option<FileProblem> {
        self.shared.state.lock().problem.clone()
    }

    /// Adds `more` to what the token is approved for.
    pub(crate) fn remember(&self, token: TokenHash, more: Grant, who: Who) {
        let grant = self.grant(token) | more;
        self.edit(Edit::Remember(Approval {
            id: ApprovalId(token),
            grant,
            name: who.name,
            program: who.program,
            parent_program: who.parent_program,
            approved_at: file::whole_seconds(SystemTime::now()),
        }));
    }

    pub(crate) fn forget(&self, token: TokenHash) {
        self.edit(Edit::Forget(ApprovalId(token)));
    }

    /// Starts to write the edits and read the file again.
    pub(crate) fn refresh(&self) {
        self.nudge(&mut self.shared.state.lock());
    }

    /// Lets requests bring in what other copies have changed, so that nothing has to poll. An
    /// approved token waits for the reading, as another copy may have revoked it.
    pub(crate) fn refresh_if_stale(&self, token: TokenHash, now: Duration) {
        let mut state = self.shared.state.lock();
        let is_approved = state.approvals.iter().any(|approval| approval.id.0 == token);
        let last = if is_approved { &mut state.awaited_at } else { &mut state.refreshed_at };
        if now.saturating_sub(*last) < FRESH_FOR {
            return;
        }
        *last = now;
        self.nudge(&mut state);
        let is_owed = |state: &mut State| state.syncs_done < state.awaited_sync;
        // A disk that still owes the last reading is not waited for again.
        if is_approved && !is_owed(&mut state) {
            state.awaited_sync = state.syncs_wanted;
            self.shared.synced.wait_while_for(&mut state, is_owed, READING_WAIT);
        }
    }

    /// Refreshes, and says whether that was done within `limit`, with no problem.
    pub(crate) fn sync(&self, limit: Duration) -> bool {
        let mut state = self.shared.state.lock();
        self.nudge(&mut state);
        let wanted = state.syncs_wanted;
        self.shared.synced.wait_while_for(&mut state, |state| state.syncs_done < wanted, limit);
        state.syncs_done >= wanted && state.problem.is_none()
    }

    fn edit(&self, edit: Edit) {
        let mut state = self.shared.state.lock();
        edit.apply(&mut state.approvals);
        state.unsaved.push(edit);
        self.nudge(&mut state);
    }

    fn nudge(&self, state: &mut State) {
        state.syncs_wanted += 1;
        // A full queue already holds a nudge, and that one serves for both.
        let _ = self.nudges.try_send(());
    }
}

impl Drop for Approvals {
    fn drop(&mut self) {
        let all_saved = self.shared.state.lock().unsaved.is_empty();
        if !all_saved && !self.sync(CLOSING_WAIT) {
            tracing::warn!("the latest changes to remembered approvals were not saved");
        }
    }
}

impl Shared {
    fn sync_with(&self, path: &Path, signals: &Signals) {
        let (edits, wanted) = {
            let state = self.state.lock();
            (state.unsaved.clone(), state.syncs_wanted)
        };
        let outcome = if edits.is_empty() {
            file::read(path)
        } else {
            file::update(path, |approvals| edits.iter().for_each(|edit| edit.apply(approvals)))
        };
        let changed = {
            let mut state = self.state.lock();
            if outcome.is_ok() {
                state.unsaved.drain(..edits.len());
            }
            state.adopt(outcome)
        };
        if changed {
            signals.grants_changed();
        }
        self.state.lock().syncs_done = wanted;
        self.synced.notify_all();
    }
}

impl State {
    /// Takes in what the file holds, and says whether that is news.
    fn adopt(&mut self, outcome: Result<Vec<Approval>, FileProblem>) -> bool {
        let (mut approvals, problem) = match outcome {
            Ok(approvals) => (approvals, None),
            // A full disk is no reason to doubt what was read before.
            Err(problem @ FileProblem::Inaccessible { .. }) => {
                (self.approvals.clone(), Some(problem))
            }
            Err(problem) => (Vec::new(), Some(problem)),
        };
        for edit in &self.unsaved {
            edit.apply(&mut approvals);
        }
        if let Some(problem) = problem.as_ref().filter(|&new| self.problem.as_ref() != Some(new)) {
            tracing::warn!("{problem}");
        }
        let changed = approvals != self.approvals || problem != self.problem;
        (self.approvals, self.problem) = (approvals, problem);
        changed
    }
}

impl Edit {
    fn apply(&self, approvals: &mut Vec<Approval>) {
        let (Self::Remember(Approval { id, .. }) | Self::Forget(id)) = self;
        approvals.retain(|approval| approval.id != *id);
        if let Self::Remember(approval) = self {
            approvals.push(approval.clone());
        }
    }
}
