//! The queue of acts. Each caller has a line of its own, and the lines take turns.

use std::sync::Arc;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use tokio::sync::{OwnedRwLockWriteGuard, RwLock};

use crate::{Caller, Error};

/// The most acts that can wait for the app at once: of one caller, and of all.
const MAX_PER_CALLER: usize = 64;
const MAX_IN_ALL: usize = 256;

/// Acts lock to write. Reads pass through, to come after the acts that were sent before them.
#[derive(Default)]
pub(crate) struct Floor {
    lock: Arc<RwLock<()>>,
    lines: Mutex<FxHashMap<Caller, Line>>,
}

#[derive(Default)]
struct Line {
    front: Arc<RwLock<()>>,
    length: usize,
}

/// One act's place in its caller's line.
pub(crate) struct Place {
    floor: Arc<Floor>,
    caller: Caller,
    front: Arc<RwLock<()>>,
}

pub(crate) type Held = OwnedRwLockWriteGuard<()>;

impl Floor {
    pub(crate) fn join(self: &Arc<Self>, caller: &Caller) -> Result<Place, Error> {
        let mut lines = self.lines.lock();
        let own = lines.get(caller).map_or(0, |line| line.length);
        let all: usize = lines.values().map(|line| line.length).sum();
        if own >= MAX_PER_CALLER || all >= MAX_IN_ALL {
            return Err(Error::Busy);
        }
        let line = lines.entry(caller.clone()).or_default();
        line.length += 1;
        Ok(Place { floor: self.clone(), caller: caller.clone(), front: line.front.clone() })
    }

    /// Only the front of a line may ask, so this waits for one act of each other caller at most.
    pub(crate) async fn take(&self, _front: &Held) -> Held {
        self.lock.clone().write_owned().await
    }

    /// Waits for all of the caller's acts so far, and for those whose turn it is.
    pub(crate) async fn pass(&self, caller: &Caller) {
        let front = self.lines.lock().get(caller).map(|line| line.front.clone());
        if let Some(front) = front {
            drop(front.read().await);
        }
        drop(self.lock.read().await);
    }
}

impl Place {
    pub(crate) async fn reach_the_front(&self) -> Held {
        self.front.clone().write_owned().await
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        self.floor.lines.lock().retain(|caller, line| {
            line.length -= usize::from(*caller == self.caller);
            line.length > 0
        });
    }
}
