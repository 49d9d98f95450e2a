//! An app's recent log lines, kept for `app.logs`.

use std::{
    collections::VecDeque,
    fmt::{self, Write},
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
    time::{SystemTime, UNIX_EPOCH},
};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use tracing::{Event, Level, Subscriber, field::Field};
use tracing_subscriber::{Layer, layer::Context};
use transom_core::{Grant, Tier};

const KEPT_LINES: usize = 1000;
const MAX_LINE_BYTES: usize = 4096;

/// A `tracing` layer that keeps the latest lines of the sources that it is told of. Lines from any
/// other source are not kept, as nothing says what they hold. Clones share the lines.
///
/// ```
/// use transom_core::Tier;
/// use transom_protocol::Logs;
///
/// let logs = Logs::of("notes", Tier::Open).and("notes::billing", Tier::Protected);
/// ```
#[derive(Clone)]
pub struct Logs {
    sources: Vec<(String, Tier)>,
    /// One queue for each tier, so that withheld lines cannot push out others.
    lines: Arc<Mutex<Kept>>,
}

#[derive(Default)]
struct Kept {
    by_tier: std::collections::BTreeMap<Tier, VecDeque<(u64, Level, LogLine)>>,
    count: u64,
}

/// One of the lines that `app.logs` gives.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LogLine {
    /// When it was logged, in seconds since 1970.
    pub unix: f64,
    /// `error`, `warn`, `info`, `debug` or `trace`.
    pub level: String,
    /// The module that logged it.
    pub target: String,
    /// Its text.
    pub message: String,
}

impl Logs {
    /// Keeps the lines whose target is `source` or a module inside it, as content of `tier`.
    pub fn of(source: impl Into<String>, tier: Tier) -> Self {
        Self { sources: vec![(source.into(), tier)], lines: Arc::default() }
    }

    /// Adds a source. Where sources overlap, the strictest tier holds.
    #[must_use]
    pub fn and(mut self, source: impl Into<String>, tier: Tier) -> Self {
        self.sources.push((source.into(), tier));
        self
    }

    /// The latest lines that `grant` may read, oldest first.
    pub(crate) fn latest(&self, grant: Grant, level: Level, limit: usize) -> Vec<LogLine> {
        let kept = self.lines.lock();
        let readable = kept.by_tier.iter().filter(|(tier, _)| grant.covers(Grant::to_read(**tier)));
        let mut lines: Vec<_> =
            readable.flat_map(|(_, lines)| lines).filter(|(_, own, _)| *own <= level).collect();
        lines.sort_by_key(|(number, ..)| number);
        let skipped = lines.len().saturating_sub(limit);
        lines.into_iter().skip(skipped).map(|(.., line)| line.clone()).collect()
    }
}

impl<S: Subscriber> Layer<S> for Logs {
    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        let (target, level) = (event.metadata().target(), *event.metadata().level());
        let is_inside = |source: &str| {
            target
                .strip_prefix(source)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
        };
        let tiers = self.sources.iter().filter(|(source, _)| is_inside(source));
        let Some(tier) = tiers.map(|&(_, tier)| tier).max() else { return };

        let mut message = String::new();
        event.record(&mut |field: &Field, value: &dyn fmt::Debug| {
            // Without this layer, the app might never have run that `Debug`.
            let written = catch_unwind(AssertUnwindSafe(|| match field.name() {
                "message" => write!(message, "{value:?} "),
                name => write!(message, "{name}={value:?} "),
            }));
            if written.is_err() {
                message.push_str("(panicked) ");
            }
        });
        message.pop();
        message.truncate(message.floor_char_boundary(MAX_LINE_BYTES));
        message.shrink_to_fit();
        let line = LogLine {
            unix: SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs_f64(),
            level: level.as_str().to_ascii_lowercase(),
            target: target.to_owned(),
            message,
        };

        let Kept { by_tier, count } = &mut *self.lines.lock();
        let lines = by_tier.entry(tier).or_default();
        if lines.len() == KEPT_LINES {
            lines.pop_front();
        }
        *count += 1;
        lines.push_back((*count, level, line));
    }
}

impl fmt::Debug for Logs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Logs").field("sources", &self.sources).finish_non_exhaustive()
    }
}
