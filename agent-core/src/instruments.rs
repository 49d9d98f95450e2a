//! The developer's view of an app's frames.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Access, Capability, Clearance, Error, Grant};

/// What a backend that runs an app's frames can tell about them. No method may block.
pub trait Instruments {
    /// The counters. With `reset` they start again from zero afterwards.
    fn stats(&self, reset: Option<Clearance>) -> Stats;

    /// The time that the next frame sees.
    fn time(&self) -> AppTime;

    /// The state of the app's inspector. One that it does not have is closed.
    fn inspector(&self) -> InspectorState {
        InspectorState::default()
    }
}

/// What an app has done since its first caller came, or since the last reset.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stats {
    /// Frames, each of one or more passes.
    pub frames: u64,
    /// Runs of the app's interface code.
    pub passes: u64,
    /// The time of a frame without its painting.
    pub mean_frame_ms: f64,
    /// The longest such time.
    pub max_frame_ms: f64,
    /// Jobs that the app reports as under way now.
    pub jobs: usize,
    /// What has asked for frames, by reason.
    pub wakes: BTreeMap<String, Wakes>,
}

/// How often one reason has woken an app.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Wakes {
    /// The frames that it has caused.
    pub frames: u64,
    /// Its requests. One frame can answer several.
    pub requests: u64,
}

/// The time that an app's frames see.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AppTime {
    /// It is being held still.
    pub paused: bool,
    /// In seconds.
    pub time: f64,
}

/// The inspector inside an app.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct InspectorState {
    /// It is showing.
    pub open: bool,
    /// The app's frames since it was last opened, and until it was closed.
    pub repaints_while_open: u64,
}

/// The inspector, and the app as one caller knows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct DevtoolsState {
    /// The inspector.
    #[serde(flatten)]
    pub inspector: InspectorState,
    /// The number of the caller's latest snapshot.
    pub generation: u64,
    /// How many elements it can find.
    pub elements: usize,
}

impl Access {
    /// Whether the inspector is open. It tells nothing of what the inspector shows.
    pub async fn devtools(&self) -> Result<DevtoolsState, Error> {
        let inspector = self.instruments("asking about the inspector").await?.inspector();
        self.look(&*self.any_tree().await?, |sight| {
            let readable = sight.view.elements().filter(|_| sight.grant.covers(Grant::READER));
            Ok(DevtoolsState {
                inspector,
                generation: sight.memory.generation,
                elements: readable.filter(|element| !element.is_structural()).count(),
            })
        })
    }

    /// The app's counters. With `reset` they start again from zero afterwards.
    pub async fn stats(&self, reset: bool) -> Result<Stats, Error> {
        let instruments = self.instruments("reading the app's counters").await?;
        let clear = || self.clear(Grant::of(Capability::EditTree), "resetting the app's counters");
        let stats = instruments.stats(reset.then(clear).transpose()?);
        Ok(Stats { jobs: self.surface.0.stage.shown.borrow().jobs, ..stats })
    }

    /// The time that the app's next frame sees.
    pub async fn time(&self) -> Result<AppTime, Error> {
        Ok(self.instruments("reading the app's clock").await?.time())
    }

    async fn instruments(&self, doing: &str) -> Result<&dyn Instruments, Error> {
        self.grant()?.require(Grant::of(Capability::EditTree), doing)?;
        self.any_tree().await?;
        let instruments = self.surface.0.backend.instruments();
        instruments.ok_or_else(|| Error::unsupported("this app's frames are out of reach"))
    }
}
