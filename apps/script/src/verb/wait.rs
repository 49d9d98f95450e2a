//! `wait`, and the plain pause that it shares with a script's `sleep`.

use clap::{ArgGroup, Args};
use serde::{Deserialize, Serialize};
use serde_json::json;
use transom_core::{MAX_WAIT, Target};
use transom_protocol::{Fault, reply};

use crate::{Driver, Output, parse_target, target::optional};

#[derive(Clone, Debug, Args)]
#[command(group = ArgGroup::new("condition").required(true))]
pub struct Wait {
    /// Until this element exists, or for so many milliseconds
    #[arg(group = "condition", value_name = "TARGET|MS", value_parser = Awaited::parse)]
    awaited: Option<Awaited>,
    #[arg(long, alias = "ref", group = "condition", hide = true, value_parser = parse_target)]
    element: Option<Target>,
    /// Until a name or value contains this text, in the same case
    #[arg(long, group = "condition", allow_hyphen_values = true)]
    text: Option<String>,
    /// Until this element does not exist
    #[arg(long, group = "condition", value_name = "TARGET", value_parser = parse_target)]
    gone: Option<Target>,
    /// Until this element takes input
    #[arg(long, group = "condition", value_name = "TARGET", value_parser = parse_target)]
    enabled: Option<Target>,
    /// Until the app has nothing left to draw or do
    #[arg(long, group = "condition")]
    idle: bool,
    /// Fail after so many milliseconds [default: 5000]
    #[arg(short, long, value_name = "MS", value_parser = milliseconds)]
    timeout: Option<u64>,
}

#[derive(Clone, Debug)]
enum Awaited {
    Element(Target),
    Time(u64),
}

#[derive(Serialize, Deserialize)]
struct Waited {
    elapsed_ms: u64,
}

impl Wait {
    pub(super) async fn run(&self, driver: &Driver) -> Result<Output, Fault> {
        let (state, target) = match (&self.awaited, &self.gone, &self.enabled) {
            (Some(Awaited::Time(ms)), ..) => return pause(driver, *ms).await,
            (Some(Awaited::Element(target)), ..) => ("element", Some(target)),
            (_, Some(target), _) => ("gone", Some(target)),
            (.., Some(target)) => ("enabled", Some(target)),
            _ if self.element.is_some() => ("element", self.element.as_ref()),
            _ if self.idle => ("idle", None),
            _ => ("text", None),
        };
        let params = json!({
            "for": state,
            "target": optional(target),
            "text": self.text,
            "timeout_ms": self.timeout,
        });
        Output::of(driver.call("ui.wait", params).await, Waited::text)
    }
}

impl Awaited {
    fn parse(word: &str) -> Result<Self, String> {
        if word.starts_with(|first: char| first.is_ascii_digit()) && !word.contains(',') {
            milliseconds(word).map(Self::Time)
        } else {
            parse_target(word).map(Self::Element)
        }
    }
}

impl Waited {
    fn text(self) -> String {
        format!("waited {} ms", self.elapsed_ms)
    }
}

pub(crate) async fn pause(driver: &Driver, ms: u64) -> Result<Output, Fault> {
    driver.sleep(ms).await;
    Output::of(reply(&Waited { elapsed_ms: ms }), Waited::text)
}

pub(crate) fn milliseconds(word: &str) -> Result<u64, String> {
    let most = MAX_WAIT.as_millis();
    let ms = word.parse().ok().filter(|&ms| u128::from(ms) <= most);
    ms.ok_or_else(|| format!("give a whole number of milliseconds, up to {most}, with no unit"))
}
