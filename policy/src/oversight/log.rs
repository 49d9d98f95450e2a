//! What one caller did and was refused.

use std::{collections::VecDeque, iter, time::Duration};

use transom_core::Deed;

const MAX_ACTS: usize = 200;
const MAX_REFUSALS: usize = 50;
const MAX_READS: usize = 20;
/// A history has no counts, so it spells a run of repeats out, up to this many.
const MAX_REPEATS_IN_HISTORY: usize = 10;

/// A line of the activity log.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LogEntry {
    /// What happened. Its text is short, and has no control or direction characters.
    pub deed: Deed,
    /// How many repeats this line stands for.
    pub times: usize,
    /// How long ago the last of them was.
    pub age: Duration,
}

/// Each kind of deed has room of its own, so that none can push out another.
#[derive(Default)]
pub(super) struct Log {
    acts: VecDeque<Line>,
    refusals: VecDeque<Line>,
    reads: VecDeque<Line>,
    deeds: u64,
    /// The number of the latest act or refusal.
    latest_event: u64,
}

struct Line {
    deed: Deed,
    times: usize,
    at: Duration,
    number: u64,
}

impl Log {
    /// Adds a deed, and says whether it is worth a frame: an act, or a refusal not seen lately.
    pub(super) fn add(&mut self, deed: Deed, now: Duration) -> bool {
        let is_refusal = deed.refusal.is_some();
        let is_read = deed.read_only && !is_refusal;
        let (lines, room) = match deed.read_only {
            _ if is_refusal => (&mut self.refusals, MAX_REFUSALS),
            true => (&mut self.reads, MAX_READS),
            false => (&mut self.acts, MAX_ACTS),
        };
        let seen = lines.iter().rposition(|line| line.deed == deed);
        // The order of acts and refusals matters, so only those in a row are folded.
        let repeated = seen
            .filter(|&index| {
                is_read || lines.get(index).is_some_and(|line| line.number == self.latest_event)
            })
            .and_then(|index| lines.remove(index));
        let times = repeated.map_or(1, |line| line.times.saturating_add(1));

        self.deeds += 1;
        if !is_read {
            self.latest_event = self.deeds;
        }
        if lines.len() == room {
            lines.pop_front();
        }
        lines.push_back(Line { deed, times, at: now, number: self.deeds });
        if is_refusal { seen.is_none() } else { !is_read }
    }

    pub(super) fn entries(&self, now: Duration) -> Vec<LogEntry> {
        let entry = |line: &Line| LogEntry {
            deed: line.deed.clone(),
            times: line.times,
            age: now.saturating_sub(line.at),
        };
        in_order(&[&self.acts, &self.refusals, &self.reads]).map(entry).collect()
    }

    /// The acts and refusals.
    pub(super) fn history(&self) -> Vec<Deed> {
        in_order(&[&self.acts, &self.refusals])
            .flat_map(|line| iter::repeat_n(&line.deed, line.times.min(MAX_REPEATS_IN_HISTORY)))
            .cloned()
            .collect()
    }
}

fn in_order<'a>(kinds: &[&'a VecDeque<Line>]) -> impl Iterator<Item = &'a Line> + use<'a> {
    let mut lines: Vec<_> = kinds.iter().copied().flatten().collect();
    lines.sort_by_key(|line| line.number);
    lines.into_iter()
}
