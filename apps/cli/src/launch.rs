//! `transom launch`.

mod log;
mod start;

use std::{ffi::OsString, time::Duration};

use clap::Args;
use serde::de::IgnoredAny;
use serde_json::json;
use transom_script::Output;
use transom_wire::{App, Selector};

pub(crate) use self::start::Started;
use crate::{
    connection::{Connection, driver_of},
    console::{Console, Error},
};

/// The app is ready, whether or not it answers in this time.
const PING_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Debug, Args)]
#[command(after_help = "\
The app outlives this program, and its output goes to a log file. Warnings that it prints while it
starts are repeated here. `transom quit` closes it.

Examples:
  transom launch -- transom-notes --headless --control 0
  transom launch --timeout 600000 -- cargo run")]
pub(crate) struct Launch {
    /// Stop it if it is not ready after so many milliseconds
    #[arg(long, value_name = "MS", default_value_t = 120_000)]
    timeout: u64,
    /// The program and its arguments
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
}

impl Launch {
    pub(crate) async fn run(
        self,
        connection: &Connection,
        console: Console,
    ) -> Result<Output, Error> {
        let (timeout, id) = (Duration::from_millis(self.timeout), connection.choice.app.as_ref());
        let started = Started::by(&self.command, id, timeout).await?;
        let next_step = format!("\nnext: {}", next_step(&started.app, connection).await);
        let output = started.report(console, &next_step);
        started.leave_running();
        Ok(output?)
    }
}

/// A ping raises no prompt, and is refused only if nobody could let this program in.
async fn next_step(app: &App, connection: &Connection) -> String {
    let snapshot = format!("transom --pid {} snapshot", app.pid);
    let Ok(driver) = connection.to(&Selector::Pid(app.pid)).map(driver_of) else { return snapshot };
    let ping = driver.ask::<IgnoredAny>("app.ping", json!({}));
    match tokio::time::timeout(PING_TIMEOUT, ping).await {
        Ok(Err(fault)) if fault.is_unauthorized() => format!(
            "this app will not let transom in, and has nobody to ask. Set TRANSOM_TOKEN to a JWT \
             that it accepts, or end process {} and launch it with a control port",
            app.pid
        ),
        _ => snapshot,
    }
}
