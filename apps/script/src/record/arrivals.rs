//! What came or was enabled while the person waited. A replay is faster, and has to wait for it.

use std::{collections::HashMap, time::Duration};

use transom_core::{Event, Ref, Verb};

use super::{event::Told, place::Place};
use crate::listing::{Listed, Listing};

/// How long a `wait` lasts by itself.
const DEFAULT_WAIT: Duration = Duration::from_secs(5);

/// How many times as long as in the recording the app's work may take in a replay.
const SLACK: u32 = 3;

pub(super) struct Arrivals {
    pub(super) now: Duration,
    last_step: Duration,
    steps: u64,
    by_ref: HashMap<Ref, Arrival>,
    /// Elements have come and gone with no gesture, as they do when a lazy list is scrolled.
    has_scrolled: bool,
}

struct Arrival {
    /// The number of steps before it.
    steps: u64,
    /// How long after the last of those it came, unless it came at once.
    delay: Option<Duration>,
    was_enabled: bool,
}

impl Arrivals {
    pub(super) fn new(now: Duration) -> Self {
        Self { now, last_step: now, steps: 0, by_ref: HashMap::new(), has_scrolled: false }
    }

    pub(super) fn stepped(&mut self) {
        self.steps += 1;
        self.last_step = self.now;
    }

    pub(super) fn note(&mut self, event: &Event, is_gesture: bool, is_unexplained: bool) {
        let Some(reference) = event.reference else { return };
        let is_renamed = event.is(&[Verb::Changed]) && event.id.is_none() && event.value.is_none();
        if event.is(&[Verb::Added, Verb::Enabled]) || is_renamed {
            let delay = (!is_gesture).then(|| self.now.saturating_sub(self.last_step));
            let arrival =
                Arrival { steps: self.steps, delay, was_enabled: event.is(&[Verb::Enabled]) };
            self.by_ref.insert(reference, arrival);
            self.has_scrolled |= is_unexplained && event.is(&[Verb::Added]);
        } else if event.is(&[Verb::Removed]) {
            self.by_ref.remove(&reference);
        }
    }

    pub(super) fn came_with_last_step(&self, reference: Ref) -> bool {
        self.by_ref.get(&reference).is_some_and(|arrival| arrival.steps == self.steps)
    }

    /// The words of the `wait` that comes before a step on the element, if it needs one.
    pub(super) fn wait_for(
        &mut self,
        element: &Listed,
        listing: &Listing,
        place: &mut Place,
    ) -> Option<String> {
        let Arrival { delay, was_enabled, .. } = self.by_ref.remove(&element.reference)?;
        let delay = delay.filter(|_| place.is_named)?;
        if self.has_scrolled && !was_enabled && place.seek(element, listing) {
            return None;
        }
        Some(words(if was_enabled { "--enabled " } else { "" }, &place.target, delay))
    }

    /// The words of a `wait` for what has just happened.
    pub(super) fn wait(&self, option: &str, target: &str) -> String {
        words(option, target, self.now.saturating_sub(self.last_step))
    }
}

fn words(option: &str, target: &str, delay: Duration) -> String {
    let patience = delay.saturating_mul(SLACK).min(transom_core::MAX_WAIT);
    if patience > DEFAULT_WAIT {
        format!("{option}{target} --timeout {}000", patience.as_secs())
    } else {
        format!("{option}{target}")
    }
}
