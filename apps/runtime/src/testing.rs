//! UI tests for an app: in process, headless, and on virtual time.
//!
//! ```
//! use transom::{Host, testing::Harness};
//!
//! let mut count = 0;
//! let counter = move |ui: &mut egui::Ui| {
//!     count += i32::from(ui.button("More").clicked());
//!     ui.label(format!("Count: {count}"));
//! };
//! let mut app = Harness::new(Host::new([320.0, 240.0], |_| Ok(counter)))?;
//! app.run_text("click button=More\nassert exists 'name=Count: 1'")?;
//! # Ok::<(), transom::AppError>(())
//! ```

mod trial;

use std::{fmt, path::Path, sync::Arc, time::Duration};

use egui::{Context, Event};
use serde_json::Value;
use transom_core::{Grant, Peer};
pub use transom_protocol::Fault;
pub use transom_script::{Driver, Exposure, Failure as ScriptFailure, Recorder, Recording, Script};
use transom_server::TokioClock;

pub use self::trial::{Breach, Outcomes, Tally, Trial, Twin};
use crate::{
    AppError, Host,
    executor::Executor,
    host::{Hosted, Role},
    in_app,
};

/// An app under test. It opens no socket, whatever its own set-up says, and time passes only while
/// everything waits.
pub struct Harness<'a> {
    hosted: Hosted<'a>,
    caller: Caller,
    runtime: tokio::runtime::Runtime,
}

/// One of a test's callers. Each has its own grant, refs in mind, focus and clipboard.
#[derive(Clone, Debug)]
pub struct Caller(Peer);

impl Caller {
    /// A new caller with this grant. The app's ceiling does not apply in a test.
    pub fn new(grant: Grant) -> Self {
        Self(in_app::peer("test", grant))
    }
}

impl<'a> Harness<'a> {
    /// Makes the app. Calls come from a caller with every capability, until [`Self::act_as`].
    pub fn new(host: Host<'a>) -> Result<Self, AppError> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_time()
            .start_paused(true)
            .build()?;
        let handle = runtime.handle().clone();
        let executor =
            Executor { clock: Arc::new(TokioClock::new(handle.clone())), handle, runtime: None };
        Ok(Self {
            hosted: host.make(Role::Tested, executor)?,
            caller: Caller::new(Grant::EVERYTHING),
            runtime,
        })
    }

    /// Makes the next calls as this caller.
    pub fn act_as(&mut self, caller: &Caller) -> &mut Self {
        self.caller = caller.clone();
        self
    }

    /// Calls a method of the protocol.
    pub fn call(&mut self, method: &str, params: Value) -> Result<Value, Fault> {
        let driver = self.driver();
        self.block_on(driver.ask(method, params))
    }

    /// Runs a `.ui` script. A failed step saves the outline and a screenshot, and says where.
    pub fn run_script(&mut self, path: impl AsRef<Path>) -> Result<(), ScriptFailure> {
        self.run(&Script::read(path)?)
    }

    /// Runs the text of a script.
    pub fn run_text(&mut self, script: &str) -> Result<(), ScriptFailure> {
        self.run(&Script::parse("script", script)?)
    }

    /// Gives the app this input as its user's, and lets the result show.
    pub fn person(&mut self, events: impl IntoIterator<Item = Event>) {
        self.hosted.screen.hands().send(events);
        self.pass(Duration::from_millis(50));
    }

    /// Lets virtual time pass.
    pub fn pass(&mut self, time: Duration) {
        let sleep = self.hosted.executor.clock.sleep(time);
        self.block_on(sleep);
    }

    /// The app's context.
    pub fn context(&self) -> &Context {
        self.hosted.screen.context()
    }

    /// The current caller's way to the app, for calls that overlap. See [`Self::block_on`].
    pub fn driver(&self) -> Driver {
        let Hosted { dispatcher, executor, .. } = &self.hosted;
        Driver::new(dispatcher.clone(), self.caller.0.clone(), executor.clock.clone())
    }

    /// Runs the app until `work` is done.
    pub fn block_on<T>(&mut self, work: impl Future<Output = T>) -> T {
        self.runtime.block_on(self.hosted.beside(work))
    }

    fn run(&mut self, script: &Script) -> Result<(), ScriptFailure> {
        let driver = self.driver();
        self.block_on(script.run(&driver))
    }
}

impl fmt::Debug for Harness<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Harness").finish_non_exhaustive()
    }
}
