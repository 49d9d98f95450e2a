//! The recorder: from an app's events to a script. It is a caller like any other, and knows only
//! what its grant is told.

mod arrivals;
mod event;
mod place;
mod recording;
mod scene;
mod transcript;
mod writer;

use std::{
    collections::{HashMap, hash_map::Entry},
    fmt,
    time::Duration,
};

use serde::Deserialize;
use serde_json::json;
use transom_core::{Event, Filter, Grant, Polled, Ref, Tier, Verb};
use transom_protocol::Fault;

pub use self::recording::Recording;
use self::{event::Told, transcript::Transcript};
use crate::{Driver, Subscription, element::Element, listing::Listing};

/// The most events that an app will queue.
const CAPACITY: usize = 4096;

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
pub struct Recorder {
    driver: Driver,
    subscription: Subscription,
    /// Events that have come, and are not in the transcript yet.
    in_hand: Option<Polled>,
    transcript: Transcript,
}

#[derive(Deserialize)]
struct Snapshot {
    focused: Option<Ref>,
    #[serde(default)]
    elements: Vec<Element>,
}

impl Recorder {
    /// Starts to record. It needs `read`, and changes nothing in the app.
    pub async fn start(driver: Driver) -> Result<Self, Fault> {
        let listing = Listing::of(&driver, None).await?;
        let params = json!({ "as": listing.grant, "depth": 0, "elements": false });
        let Snapshot { focused, .. } = driver.ask("ui.snapshot", params).await?;
        let filter = Filter { detail: true, capacity: Some(CAPACITY), ..Filter::default() };
        let subscription = Subscription::start(driver.clone(), &filter).await?;
        let transcript = Transcript::new(listing, focused, driver.now());
        Ok(Self { driver, subscription, in_hand: None, transcript })
    }

    /// Waits up to `timeout` for something to happen, and records it. Call it again at once.
    /// Dropping the future loses nothing, and after an error the recording so far is still there.
    pub async fn follow(&mut self, timeout: Duration) -> Result<(), Fault> {
        let Polled { events, dropped, .. } = match &mut self.in_hand {
            Some(polled) => polled,
            none => none.insert(self.subscription.poll(timeout).await?),
        };
        if !events.is_empty() {
            let only_words = events.iter().all(|it| it.is(&[Verb::Changed, Verb::UiChanged]));
            // The last act may have closed the app, and is still to be recorded.
            let listing =
                if only_words { None } else { Listing::of(&self.driver, None).await.ok() };
            complete(&self.driver, events).await;
            self.transcript.take(events, *dropped, listing, self.driver.now());
        }
        self.in_hand = None;
        Ok(())
    }

    /// The script so far. Its last steps can still change, as typing goes on.
    pub fn recording(&self) -> &Recording {
        self.transcript.recording()
    }

    /// Records what is still queued, and ends the subscription.
    pub async fn stop(mut self) -> Recording {
        if self.in_hand.is_some() {
            _ = self.follow(Duration::ZERO).await;
        }
        // An app that has closed has no more events, and no subscription.
        if self.follow(Duration::ZERO).await.is_ok() {
            self.subscription.end().await;
        }
        self.recording().clone()
    }
}

/// Leaves out the text that is being typed.
impl fmt::Debug for Recorder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recorder").field("recording", self.recording()).finish_non_exhaustive()
    }
}

/// An event cuts a long text, so the field is read for the rest.
async fn complete(driver: &Driver, events: &mut [Event]) {
    let mut read = HashMap::new();
    for event in events.iter_mut().filter(|it| it.is_edit() && it.tier() == Tier::Open) {
        let Some((field, start)) = event.reference.zip(event.cut_value()) else { continue };
        let whole = match read.entry(field) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(text_of(driver, field).await),
        };
        event.value = whole.clone().filter(|whole| whole.starts_with(start));
    }
}

async fn text_of(driver: &Driver, field: Ref) -> Option<String> {
    let params = json!({ "as": Grant::READER, "scope": field, "depth": 0 });
    let Snapshot { elements, .. } = driver.ask("ui.snapshot", params).await.ok()?;
    elements.into_iter().next()?.value
}
