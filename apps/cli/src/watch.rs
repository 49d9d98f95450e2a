//! `transom watch`.

use std::{num::NonZeroUsize, time::Duration};

use clap::Args;
use transom_core::{Event, Filter, Polled, Quoted, Role, Target, Verb};
use transom_os::interruption;
use transom_protocol::Fault;
use transom_script::{Output, Subscription, one_line, parse_target};

use crate::{
    connection::Connection,
    console::{Console, Error, Reader, note},
};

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

impl Watch {
    pub(crate) async fn run(self, connection: &Connection, console: Console) -> Result<(), Error> {
        let (target, verbs, roles) = (self.target.clone(), self.verb.clone(), self.role.clone());
        let filter = Filter { target, verbs, roles, ..Filter::default() };
        let mut subscription = Subscription::start(connection.driver(console)?, &filter).await?;
        let interrupted = interruption().map_err(Error::failed)?;
        note("Watching; Ctrl-C ends it.");

        let limit = self.timeout.map_or(Duration::MAX, Duration::from_millis);
        let too_few = |kind| self.cut_short(Fault::of_kind(kind, "too few events came"));
        let result = tokio::select! {
            result = self.follow(&mut subscription, console) => result,
            () = tokio::time::sleep(limit) => too_few("timeout"),
            () = interrupted => too_few("interrupted"),
        };
        _ = tokio::time::timeout(FAREWELL, subscription.end()).await;
        result
    }

    async fn follow(&self, subscription: &mut Subscription, console: Console) -> Result<(), Error> {
        let mut seen = 0;
        loop {
            let Polled { events, dropped, .. } = match subscription.poll(Duration::MAX).await {
                Err(fault) if fault.kind() == Some("app_gone") => return self.cut_short(fault),
                polled => polled?,
            };
            if dropped > 0 {
                note(&format!(
                    "{dropped} events were dropped: they came faster than they were read."
                ));
            }
            for event in &events {
                seen += 1;
                let reader = console.show(&Output::new(event, &line(event))?)?;
                if reader == Reader::Gone || self.count == NonZeroUsize::new(seen) {
                    return Ok(());
                }
            }
        }
    }

    /// An early end is a failure only if a number of events was asked for.
    fn cut_short(&self, reason: Fault) -> Result<(), Error> {
        self.count.map_or(Ok(()), |_| Err(reason.into()))
    }
}

fn line(Event { verb, reference, id, role, name, value, by, .. }: &Event) -> String {
    let quoted = |text: &str| Quoted(text).to_string();
    let id = id.as_deref().map(|id| if id.contains(']') { quoted(id) } else { id.to_owned() });
    let parts = [
        Some(verb.to_string()),
        role.map(|role| role.to_string()),
        name.as_deref().map(quoted),
        reference.map(|reference| format!("[ref={reference}]")),
        id.map(|id| format!("[id={id}]")),
        value.as_deref().map(|value| format!("[value={}]", quoted(value))),
        Some(format!("by {}", by.name())),
    ];
    one_line(&parts.into_iter().flatten().collect::<Vec<_>>().join(" "))
}
