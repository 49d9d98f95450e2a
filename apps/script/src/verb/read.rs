//! The verbs that describe the interface.

use clap::{
    Subcommand,
    builder::{PossibleValuesParser, TypedValueParser},
};
use serde::Deserialize;
use serde_json::{Value, json};
use transom_core::{Grant, Hit, Property, Role, Target};
use transom_protocol::Fault;

use crate::{
    Driver, Output,
    element::{Element, Reading},
    output::{json_line, lines},
    parse_target,
    target::{optional, parsed, target_param},
};

/// A verb that describes the interface.
#[derive(Clone, Debug, Subcommand)]
pub enum Read {
    /// Outline the interface, with a ref for each element
    Snapshot {
        /// Only controls on screen
        #[arg(short, long)]
        interactive: bool,
        /// Only controls and named elements on screen
        #[arg(short, long)]
        compact: bool,
        /// Structural nodes and class names too
        #[arg(long, conflicts_with_all = ["interactive", "compact"])]
        full: bool,
        /// Only this element and what is inside it
        #[arg(short, long, value_name = "TARGET", value_parser = parse_target)]
        scope: Option<Target>,
        /// Only so many levels below the top
        #[arg(short, long, value_name = "N")]
        depth: Option<usize>,
        /// Only what has changed since the snapshot of this generation
        #[arg(long, value_name = "GENERATION")]
        since: Option<u64>,
        /// The longest that the outline may be; what is on screen goes in first
        #[arg(long, value_name = "N")]
        max_chars: Option<usize>,
        /// Show what this grant would get, within your own
        #[arg(long = "as", value_name = "GRANT")]
        view_as: Option<Grant>,
    },

    /// Search for elements
    Find {
        /// Part of a name, value or id, in any case
        text: Option<String>,
        /// Only elements of this role, such as button
        #[arg(long, value_parser = parsed::<Role>)]
        role: Option<Role>,
        /// Only inside this element
        #[arg(short, long, value_name = "TARGET", value_parser = parse_target)]
        scope: Option<Target>,
        /// The most to list
        #[arg(long, value_name = "N")]
        limit: Option<usize>,
    },

    /// Read one property of an element, uncut
    Get {
        /// The property
        #[arg(ignore_case = true)]
        #[arg(value_parser = PossibleValuesParser::new(Property::NAMES).try_map(|it| parsed::<Property>(&it)))]
        what: Property,
        /// The element
        #[arg(value_parser = parse_target)]
        target: Target,
    },

    /// Say whether the pointer could reach a target, and what covers it
    HitTest {
        /// The element or point
        #[arg(value_parser = parse_target)]
        target: Target,
    },

    /// Outline an element in the app's window
    Highlight {
        /// The element
        #[arg(value_parser = parse_target)]
        target: Target,
        /// For how many milliseconds
        #[arg(long)]
        ms: Option<u64>,
    },
}

impl Read {
    pub(super) async fn run(&self, driver: &Driver) -> Result<Output, Fault> {
        match self {
            Self::Snapshot {
                interactive,
                compact,
                full,
                scope,
                depth,
                since,
                max_chars,
                view_as,
            } => {
                let params = json!({
                    "interactive": interactive,
                    "compact": compact,
                    "full": full,
                    "scope": optional(scope.as_ref()),
                    "depth": depth,
                    "since": since,
                    "max_chars": max_chars,
                    "as": view_as,
                    "elements": driver.wants_json(),
                });
                Output::of(driver.call("ui.snapshot", params).await, Snapshot::text)
            }
            Self::Find { text, role, scope, limit } => {
                let scope = optional(scope.as_ref());
                let params = json!({ "text": text, "role": role, "scope": scope, "limit": limit });
                Output::of(driver.call("ui.find", params).await, Found::text)
            }
            Self::Get { what, target } => {
                let params = json!({ "what": what, "target": target_param(target) });
                Output::of(driver.call("ui.get", params).await, |Reading { value }| match value {
                    Value::String(text) => text,
                    other => json_line(&other),
                })
            }
            Self::HitTest { target } => {
                let params = json!({ "target": target_param(target) });
                Output::of(driver.call("ui.hit_test", params).await, hit)
            }
            Self::Highlight { target, ms } => {
                let params = json!({ "target": target_param(target), "ms": ms });
                Output::of_any(driver.call("ui.highlight", params).await)
            }
        }
    }
}

#[derive(Deserialize)]
struct Snapshot {
    generation: u64,
    since: Option<u64>,
    tree: String,
}

impl Snapshot {
    /// The first line gives the number that `--since` takes.
    fn text(self) -> String {
        let since = self.since.map(|since| format!(", changes since {since}")).unwrap_or_default();
        format!("# generation {}{since}\n{}", self.generation, self.tree).trim_end().to_owned()
    }
}

#[derive(Deserialize)]
struct Found {
    elements: Vec<Element>,
    more: Option<usize>,
}

impl Found {
    fn text(self) -> String {
        let more = self.more.map(|more| format!("… {more} more; raise --limit"));
        lines(self.elements.iter().map(|element| format!("- {element}")).chain(more))
    }
}

fn hit(Hit { element, reachable, covered_by, .. }: Hit) -> String {
    let verdict = if reachable { "reachable" } else { "unreachable" };
    let element = element.map_or_else(|| "nothing is there".into(), |it| it.to_string());
    let cover = covered_by.map(|cover| format!("covered by: {cover}"));
    lines(std::iter::once(format!("{verdict}: {element}")).chain(cover))
}
