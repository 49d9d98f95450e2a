//! `transom watch`.

use std::{num::NonZeroUsize, time::Duration};

use clap::Args;
use serde::Deserialize;
use serde_json::{Value, json};
use transom_core::{Quoted, Role, Target, Verb};
use transom_os::interruption;
use transom_script::{Driver, Output, one_line, parse_target, target_param};

use crate::{
    connection::Connection,
    console::{Console, Error, Reader, fault, note},
};

/// Well inside the five minutes after which a subscription that is not polled ends.
const POLL_MS: u64 = 240_000;

/// How long to try to unsubscribe. A subscription that is left ends by itself.
const FAREWELL: Duration = Duration::from_secs(1);

#[derive(Debug, Args)]
#[command(after_help = "\
It ends on Ctrl-C, or when the app closes.

Examples:
  transom watch --verb clicked,changed
  transom --json watch id=notes.list --count 1 --timeout 10000")]
pub(crate) struct Watch {
    /// Only events of this element and what is inside it
    #[arg(value_parser = parse_target)]
    target: Option<Target>,
    /// Only these verbs, such as clicked,changed
    #[arg(long, value_delimiter = ',')]
    verb: Vec<Verb>,
    /// Only events of elements with these roles
    #[arg(long, value_delimiter = ',')]
    role: Vec<Role>,
    /// End after so many events, and fail if it ends with fewer
    #[arg(short = 'n', long, value_name = "N")]
    count: Option<NonZeroUsize>,
    /// End after so many milliseconds
    #[arg(long, value_name = "MS")]
    timeout: Option<u64>,
}

#[derive(Deserialize)]
struct Subscribed {
    subscription: u64,
}

#[derive(Deserialize)]
struct Polled {
    events: Vec<Value>,
    dropped: u64,
}

#[derive(Deserialize)]
struct Event {
    seq: u64,
    verb: String,
    r#ref: Option<String>,
    id: Option<String>,
    role: Option<String>,
    name: Option<String>,
    value: Option<String>,
    by: String,
}

impl Watch {
    pub(crate) async fn run(self, connection: &Connection, console: Console) -> Result<(), Error> {
        let driver = connection.driver(console)?;
        let target = self.target.as_ref().map(target_param);
        let filter = json!({ "target": target, "verb": self.verb, "role": self.role });
        let Subscribed { subscription } = driver.ask("events.subscribe", filter).await?;
        let interrupted = interruption().map_err(Error::failed)?;
        note("Watching; Ctrl-C ends it.");

        let limit = self.timeout.map_or(Duration::MAX, Duration::from_millis);
        let result = tokio::select! {
            result = self.follow(&driver, subscription, console) => result,
            () = tokio::time::sleep(limit) => self.cut_short(fault("timeout", "too few events came")),
            () = interrupted => self.cut_short(fault("interrupted", "too few events came")),
        };
        // A caller has only so many subscriptions.
        let farewell = driver.ask("events.unsubscribe", json!({ "subscription": subscription }));
        let _: Result<Result<Value, _>, _> = tokio::time::timeout(FAREWELL, farewell).await;
        result
    }

    async fn follow(
        &self,
        driver: &Driver,
        subscription: u64,
        console: Console,
    ) -> Result<(), Error> {
        let (mut after, mut seen) = (None, 0);
        loop {
            let poll =
                json!({ "subscription": subscription, "timeout_ms": POLL_MS, "after": after });
            let Polled { events, dropped } = match driver.ask("events.poll", poll).await {
                Err(fault) if fault.kind() == Some("app_gone") => return self.cut_short(fault),
                polled => polled?,
            };
            if dropped > 0 {
                note(&format!(
                    "{dropped} events were dropped: they came faster than they were read."
                ));
            }
            for exact in events {
                let event = Event::deserialize(&exact).map_err(Error::failed)?;
                after = Some(event.seq);
                seen += 1;
                let reader = console.show(&Output::new(&exact, &event.line())?)?;
                if reader == Reader::Gone || self.count == NonZeroUsize::new(seen) {
                    return Ok(());
                }
            }
        }
    }

    /// An early end is a failure only if a number of events was asked for.
    fn cut_short(&self, reason: transom_protocol::Fault) -> Result<(), Error> {
        self.count.map_or(Ok(()), |_| Err(reason.into()))
    }
}

impl Event {
    fn line(self) -> String {
        let quoted = |text: String| Quoted(&text).to_string();
        let parts = [
            Some(self.verb),
            self.role,
            self.name.map(quoted),
            self.r#ref.map(|reference| format!("[ref={reference}]")),
            self.id.map(|id| format!("[id={}]", if id.contains(']') { quoted(id) } else { id })),
            self.value.map(|value| format!("[value={}]", quoted(value))),
            Some(format!("by {}", self.by)),
        ];
        one_line(&parts.into_iter().flatten().collect::<Vec<_>>().join(" "))
    }
}
