//! Counting frames, and why they ran.

use std::{collections::HashSet, path::Path, time::Duration};

use egui::RepaintCause;
use transom_core::Stats;

#[derive(Default)]
pub(crate) struct Meter {
    stats: Stats,
}

impl Meter {
    pub(crate) fn count_pass(&mut self) {
        self.stats.passes += 1;
    }

    /// A cause's own words can be app text, so only its place in the source is kept.
    pub(crate) fn count_wakes(&mut self, causes: &[RepaintCause]) {
        let place = |cause: &RepaintCause| {
            let file = Path::new(cause.file).file_name().unwrap_or_default();
            format!("{}:{}", file.display(), cause.line)
        };
        let mut counted = HashSet::new();
        for place in causes.iter().map(place) {
            let wakes = self.stats.wakes.entry(place.clone()).or_default();
            wakes.requests += 1;
            wakes.frames += u64::from(counted.insert(place));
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
        if reset { std::mem::take(&mut self.stats) } else { self.stats.clone() }
    }
}
