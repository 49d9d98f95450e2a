//! The time that the app's frames see, which a developer can hold still.

use transom_core::{AppTime, TimeChange};

#[derive(Default)]
pub(crate) struct Timeline {
    /// The host's time at the latest pass.
    host: f64,
    /// How far the app's time is behind that.
    lag: f64,
    held: Option<f64>,
}

impl Timeline {
    /// Notes the host's time.
    pub(crate) fn advance(&mut self, host: f64) {
        self.host = host;
    }

    pub(crate) fn change(&mut self, change: TimeChange) {
        let now = self.read().time;
        self.lag = self.host - now;
        self.held = match change {
            TimeChange::Pause => Some(now),
            TimeChange::Step(step) => Some(now + step.as_secs_f64()),
            TimeChange::Resume => None,
        };
    }

    pub(crate) fn read(&self) -> AppTime {
        AppTime { paused: self.held.is_some(), time: self.held.unwrap_or(self.host - self.lag) }
    }
}
