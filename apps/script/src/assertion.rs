//! `assert`. One that withheld content could decide either way fails.

mod census;
mod filter;
mod state;

use clap::{Args, Subcommand};
use serde_json::{Value, json};
use transom_core::{Grant, Quoted, Target};
use transom_protocol::Fault;

use self::{
    census::{Comparison, Count, Selection},
    state::State,
};
use crate::{
    Driver, Output,
    element::{Element, Reading},
    output::DONE,
    parse_target,
    refined::Refined,
    target::target_param,
};

/// From here on, a difference may lie beyond what a message quotes.
const LONG_PREFIX_CHARS: usize = 60;

/// Something that has to hold now.
#[derive(Clone, Debug, Subcommand)]
pub enum Assertion {
    /// A field's content, or else the element's name, is this, but for white space at the ends
    Text(Expected),
    /// The element's value is this, but for white space at the ends
    Value(Expected),
    /// A field's content, or else the element's name, contains this
    Contains(Expected),
    /// The element's state.
    #[command(flatten)]
    State(State),
    /// So many elements fit the filters
    Count(Refined<Count>),
    /// Some element fits the filters
    Exists(Selection),
    /// No element fits the filters
    Missing(Selection),
}

#[derive(Clone, Debug, Args)]
pub struct Expected {
    /// The element
    #[arg(value_parser = parse_target)]
    target: Target,
    /// The text, in the same case
    #[arg(allow_hyphen_values = true)]
    expected: String,
}

impl Assertion {
    pub(crate) async fn check(&self, driver: &Driver) -> Result<Output, Fault> {
        match self {
            Self::Text(it) => it.equals(driver, "text").await,
            Self::Value(it) => it.equals(driver, "value").await,
            Self::Contains(it) => it.is_contained(driver).await,
            Self::State(state) => state.check(driver).await,
            Self::Count(Refined(count)) => count.check(driver).await,
            Self::Exists(selection) => selection.counts(driver, Comparison::Above, 0).await,
            Self::Missing(selection) => selection.counts(driver, Comparison::Equal, 0).await,
        }?;
        Output::new(&json!({}), DONE)
    }
}

impl Expected {
    async fn equals(&self, driver: &Driver, what: &str) -> Result<(), Fault> {
        let (target, actual) = (&self.target, self.read(driver, what).await?);
        let expected = &driver.variables().expand(&self.expected);
        if actual.trim() == expected.trim() {
            return Ok(());
        }
        // Untrimmed, or a variable's value that ends in a space would escape redaction.
        let (wanted, got) = (Quoted(expected), Quoted(&actual));
        let place = unseen_difference(expected.trim(), actual.trim());
        let place = place.filter(|_| *expected == self.expected).unwrap_or_default();
        let expectation = format!("the {what} of {target} to be {wanted}, and it is {got}{place}");
        Err(failed(&expectation, actual))
    }

    async fn is_contained(&self, driver: &Driver) -> Result<(), Fault> {
        let (target, actual) = (&self.target, self.read(driver, "text").await?);
        let expected = &driver.variables().expand(&self.expected);
        if actual.contains(expected) {
            return Ok(());
        }
        let (wanted, got) = (Quoted(expected), Quoted(&actual));
        Err(failed(&format!("the text of {target} to contain {wanted}, and it is {got}"), actual))
    }

    /// The app refuses to read what is withheld, so an absent value really is empty.
    async fn read(&self, driver: &Driver, what: &str) -> Result<String, Fault> {
        let params = json!({ "target": target_param(&self.target), "what": what });
        let Reading::<Option<String>> { value } = driver.ask("ui.get", params).await?;
        Ok(value.unwrap_or_default())
    }
}

/// Locates a difference that is cut from the quoted texts, or that could look like none.
fn unseen_difference(expected: &str, actual: &str) -> Option<String> {
    let alike = expected.chars().zip(actual.chars()).take_while(|(a, b)| a == b).count();
    let mut differing = [expected, actual].into_iter().filter_map(|text| text.chars().nth(alike));
    let odd = differing.find(|c| !c.is_ascii()).map(|c| format!(" (U+{:04X})", u32::from(c)));
    (alike >= LONG_PREFIX_CHARS || odd.is_some())
        .then(|| format!("; they differ from character {}{}", alike + 1, odd.unwrap_or_default()))
}

fn failed(expectation: &str, actual: impl Into<Value>) -> Fault {
    Fault::of_kind("assertion_failed", format!("expected {expectation}")).with("actual", actual)
}

/// `way_round` is what the script could do other than get a wider grant.
fn undecidable(withheld: &Element, way_round: &str) -> Fault {
    let needs = Grant::to_read(withheld.withheld.unwrap_or_default()) - Grant::READER;
    let cause = format!("the answer depends on {withheld}; {way_round}, or run with {needs}");
    Fault::of_kind("withheld", cause).with("ref", withheld.reference.to_string())
}
