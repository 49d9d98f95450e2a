//! The app that a script works on, as it opens, connects and closes.

use std::{ffi::OsString, sync::Arc, time::Duration};

use parking_lot::Mutex;
use serde::de::IgnoredAny;
use serde_json::json;
use transom_core::BoxFuture;
use transom_protocol::{Call, Endpoint, Fault, Reply, VersionInfo};
use transom_script::{Apps, Output, one_line};
use transom_wire::Selector;

use crate::{
    connection::{Connection, driver_of},
    console::{Console, Error},
    launch::Started,
};

/// How long an opened app has to quit by itself.
const GRACE: Duration = Duration::from_secs(5);

/// Dropping it stops an app that has been opened and not closed.
pub(super) struct Session {
    connection: Connection,
    console: Console,
    /// Or why there is none, which matters only once a step needs it.
    app: Mutex<Result<Arc<dyn Endpoint>, Fault>>,
    opened: Mutex<Option<Started>>,
}

impl Session {
    pub(super) fn new(connection: &Connection, console: Console) -> Self {
        let app = Mutex::new(connection.chosen().map_err(|error| error.fault()));
        Self { connection: connection.clone(), console, app, opened: Mutex::default() }
    }

    pub(super) fn leave_running(&self) {
        if let Some(started) = self.opened.lock().take() {
            started.leave_running();
        }
    }

    fn turn_to(&self, selector: &Selector) -> Result<Arc<dyn Endpoint>, Fault> {
        let app = self.connection.to(selector).map_err(|error| error.fault())?;
        *self.app.lock() = Ok(app.clone());
        Ok(app)
    }
}

impl Endpoint for Session {
    fn call(&self, call: Call) -> BoxFuture<'_, Reply> {
        let app = self.app.lock().clone();
        Box::pin(async move { app?.call(call).await })
    }
}

impl Apps for Session {
    fn open(&self, words: Vec<String>, timeout: Duration) -> BoxFuture<'_, Result<Output, Fault>> {
        Box::pin(async move {
            let command: Vec<_> = words.into_iter().map(OsString::from).collect();
            let started = Started::by(&command, None, timeout).await.map_err(|it| with_log(&it))?;
            self.turn_to(&Selector::Pid(started.app.pid))?;
            self.opened.lock().insert(started).report(self.console, "")
        })
    }

    fn connect(&self, port: u16) -> BoxFuture<'_, Result<Output, Fault>> {
        Box::pin(async move {
            let driver = driver_of(self.turn_to(&Selector::Port(port))?);
            let app: VersionInfo = driver.ask("app.version", json!({})).await?;
            let text = one_line(&format!("connected to {}", app.name));
            Output::new(&json!({ "port": port, "app": app }), &text)
        })
    }

    fn has_opened(&self) -> bool {
        self.opened.lock().is_some()
    }

    fn close(&self) -> BoxFuture<'_, ()> {
        // Not the app of the command line again: a later step could act on one that was not meant.
        let none =
            Fault::of_kind("app_gone", "the script has closed its app; open or connect first");
        let app = std::mem::replace(&mut *self.app.lock(), Err(none));
        let opened = self.opened.lock().take().zip(app.ok());
        Box::pin(async move {
            let Some((mut started, app)) = opened else { return };
            let quitting = async {
                if driver_of(app).ask::<IgnoredAny>("app.quit", json!({})).await.is_ok() {
                    started.exit().await;
                }
            };
            _ = tokio::time::timeout(GRACE, quitting).await;
        })
    }
}

/// A step's failure has one line, so it cannot quote what the app printed.
fn with_log(error: &Error) -> Fault {
    let mut fault = error.fault();
    if let Some(log) = fault.detail.as_ref().and_then(|detail| detail.get("log")?.as_str()) {
        fault.message = format!("{}; its output is in {log}", fault.message);
    }
    fault
}
