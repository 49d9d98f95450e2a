//! Counting frames, and why they ran.

use std::{path::Path, time::Duration};

use egui::RepaintCause;
use rustc_hash::FxHashMap;
use transom_core::{Stats, Wakes};

#[derive(Default)]
pub(crate) struct Meter {
    stats: Stats,
    /// By file and line, each with the last of the `rounds` that it came up in.
    wakes: FxHashMap<(&'static str, u32), (Wakes, u64)>,
    rounds: u64,
}

impl Meter {
    pub(crate) fn count_pass(&mut self) {
        self.stats.passes += 1;
    }

    /// A cause's own words can be app text, so only its place in the source is kept.
    pub(crate) fn count_wakes(&mut self, causes: &[RepaintCause]) {
        self.rounds += 1;
        for cause in causes {
            let (wakes, last_round) = self.wakes.entry((cause.file, cause.line)).or_default();
            wakes.requests += 1;
            wakes.frames += u64::from(std::mem::replace(last_round, self.rounds) != self.rounds);
        }
    }

    #[expect(clippy::cast_precision_loss, reason = "it is a mean")]
    pub(crate) fn count_frame(&mut self, took: Duration) {
        let (stats, ms) = (&mut self.stats, took.as_secs_f64() * 1000.0);
        stats.frames += 1;
        stats.mean_frame_ms += (ms - stats.mean_frame_ms) / stats.frames as f64;
        stats.max_frame_ms = stats.max_frame_ms.max(ms);
    }

    pub(crate) fn read(&mut self, reset: bool) -> Stats {
        let mut stats = self.stats.clone();
        for (&(file, line), (own, _)) in &self.wakes {
            let file = Path::new(file).file_name().unwrap_or_default();
            let wakes = stats.wakes.entry(format!("{}:{line}", file.display())).or_default();
            wakes.requests += own.requests;
            wakes.frames += own.frames;
        }
        if reset {
            *self = Self::default();
        }
        stats
    }
}
