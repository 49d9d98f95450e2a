//! The recorder: from an app's events to a script. It is a caller like any other, and knows only
//! what its grant is told.

mod event;
mod place;
mod recording;
mod transcript;

use std::time::Duration;

use serde::Deserialize;
use serde_json::json;
use transom_core::{Grant, Tier, Verb};
use transom_protocol::Fault;

pub use self::recording::Recording;
use self::{event::Event, transcript::Transcript};
use crate::{Driver, element::Element, listing::Listing};

/// The most that a queue holds. A poll takes it all, so that no turn comes in two halves.
const CAPACITY: usize = 4096;

/// Well inside the five minutes after which a subscription that is not polled ends.
const LONGEST_POLL: Duration = Duration::from_mins(4);

/// Turns what a person or an agent does in an app into a `.ui` script.
///
/// ```
/// use std::time::Duration;
///
/// use transom_protocol::Fault;
/// use transom_script::{Driver, Recorder};
///
/// async fn record_three_steps(driver: Driver) -> Result<String, Fault> {
///     let mut recorder = Recorder::start(driver).await?;
///     while recorder.recording().steps() < 3 {
///         recorder.follow(Duration::MAX).await?;
///     }
///     Ok(recorder.stop().await.to_string())
/// }
/// ```
#[derive(Debug)]
pub struct Recorder {
    driver: Driver,
    subscription: u64,
    /// The last event that is in the transcript.
    after: u64,
    transcript: Transcript,
}

#[derive(Deserialize)]
struct Polled {
    events: Vec<Event>,
    dropped: u64,
}

#[derive(Deserialize)]
struct Snapshot {
    focused: Option<String>,
    #[serde(default)]
    elements: Vec<Element>,
}

impl Recorder {
    /// Starts to record. It needs `read`, and changes nothing in the app.
    pub async fn start(driver: Driver) -> Result<Self, Fault> {
        #[derive(Deserialize)]
        struct Subscribed {
            subscription: u64,
        }

        let listing = Listing::of(&driver, None).await?;
        let params = json!({ "as": listing.grant, "depth": 0, "elements": false });
        let Snapshot { focused, .. } = driver.ask("ui.snapshot", params).await?;
        let filter = json!({ "detail": true, "capacity": CAPACITY });
        let Subscribed { subscription } = driver.ask("events.subscribe", filter).await?;
        let transcript = Transcript::new(listing, focused, driver.now());
        Ok(Self { driver, subscription, after: 0, transcript })
    }

    /// Waits up to `timeout` for something to happen, and records it. Call it again at once.
    /// Dropping the future loses nothing, and after an error the recording so far is still there.
    pub async fn follow(&mut self, timeout: Duration) -> Result<(), Fault> {
        let params = json!({
            "subscription": self.subscription,
            "timeout_ms": timeout.min(LONGEST_POLL).as_millis(),
            "max": CAPACITY + 1,
            "after": self.after,
        });
        let Polled { mut events, dropped } = self.driver.ask("events.poll", params).await?;
        let Some(last) = events.last().map(|event| event.seq) else { return Ok(()) };

        let only_words_changed = events.iter().all(|it| it.is(&[Verb::Changed, Verb::UiChanged]));
        // The last act may have closed the app, and is still to be recorded.
        let listing =
            if only_words_changed { None } else { Listing::of(&self.driver, None).await.ok() };
        self.complete(&mut events).await;
        self.transcript.take(&events, dropped, listing, self.driver.now());
        self.after = last;
        Ok(())
    }

    /// The script so far. Its last steps can still change, as typing goes on.
    pub fn recording(&self) -> &Recording {
        self.transcript.recording()
    }

    /// Records what is still queued, and ends the subscription.
    pub async fn stop(mut self) -> Recording {
        // An app that has closed has no more events, and no subscription.
        if self.follow(Duration::ZERO).await.is_ok() {
            let params = json!({ "subscription": self.subscription });
            _ = self.driver.call("events.unsubscribe", params).await;
        }
        self.recording().clone()
    }

    /// An event cuts a long text, so the field is read for the rest.
    async fn complete(&self, events: &mut [Event]) {
        let mut read = std::collections::HashMap::new();
        for event in events.iter_mut().filter(|it| it.is_edit() && it.tier == Tier::Open) {
            let Some(start) = event.cut_value().map(str::to_owned) else { continue };
            if !read.contains_key(&event.r#ref) {
                read.insert(event.r#ref.clone(), self.text_of(&event.r#ref).await);
            }
            let whole = read.get(&event.r#ref).cloned().flatten();
            event.value = whole.filter(|whole| whole.starts_with(&start));
        }
    }

    async fn text_of(&self, field: &str) -> Option<String> {
        let params = json!({ "as": Grant::READER, "scope": field, "depth": 0 });
        let Snapshot { elements, .. } = self.driver.ask("ui.snapshot", params).await.ok()?;
        elements.into_iter().next()?.value
    }
}
