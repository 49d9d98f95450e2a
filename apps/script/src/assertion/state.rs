//! Assertions about the state of one element.

use clap::{Args, Subcommand};
use serde_json::{Value, json};
use transom_core::Target;
use transom_protocol::Fault;

use super::{census::Selection, failed, undecidable};
use crate::{
    Driver,
    element::{Element, Reading},
    parse_target,
    target::target_param,
};

/// A state that an element has to be in.
#[derive(Clone, Debug, Subcommand)]
pub enum State {
    /// The element is on screen
    Visible(Subject),
    /// The element is off screen, or does not exist
    Hidden(Subject),
    /// The element takes input
    Enabled(Subject),
    /// The element is greyed out
    Disabled(Subject),
    /// The element has the keyboard
    Focused(Subject),
    /// The element is ticked
    Checked(Subject),
    /// The element could be ticked, and is not
    Unchecked(Subject),
    /// The element is picked from its set
    Selected(Subject),
}

#[derive(Clone, Debug, Args)]
pub struct Subject {
    /// The element
    #[arg(value_parser = parse_target)]
    target: Target,
}

type Test = fn(&Element) -> bool;

impl State {
    pub(super) async fn check(&self, driver: &Driver) -> Result<(), Fault> {
        let (Subject { target }, state, holds): (_, _, Test) = match self {
            Self::Visible(it) => (it, "visible", |element| element.visible),
            Self::Hidden(it) => (it, "hidden", |element| !element.visible),
            Self::Enabled(it) => (it, "enabled", |element| element.enabled),
            Self::Disabled(it) => (it, "disabled", |element| !element.enabled),
            Self::Focused(it) => (it, "focused", |element| element.focused),
            Self::Checked(it) => (it, "checked", |element| element.checked == Some(true)),
            Self::Unchecked(it) => (it, "unchecked", |element| element.checked == Some(false)),
            Self::Selected(it) => (it, "selected", |element| element.selected == Some(true)),
        };
        let is_absence = matches!(self, Self::Hidden(_));
        match describe(driver, target_param(target)).await {
            Ok(element) if !self.can_be_read_from(&element, driver).await? => {
                return Err(undecidable(&element, "assert on what is open"));
            }
            Ok(element) if !holds(&element) => {
                let actual = element.to_string();
                return Err(failed(&format!("{target} to be {state}, and it is {actual}"), actual));
            }
            Ok(_) => {}
            Err(fault) if is_absence && matches!(fault.kind(), Some("not_found" | "stale_ref")) => {
            }
            Err(fault) => return Err(fault),
        }
        match target {
            Target::Text { text, role } if is_absence => {
                Selection::named(text, *role).withholds_nothing(driver).await
            }
            _ => Ok(()),
        }
    }

    /// What is withheld counts as enabled, has no ticks, and reports the place of its scope.
    async fn can_be_read_from(&self, element: &Element, driver: &Driver) -> Result<bool, Fault> {
        Ok(match (self, &element.parent) {
            _ if element.withheld.is_none() => true,
            (Self::Visible(_) | Self::Hidden(_), Some(parent)) if element.visible => {
                describe(driver, json!({ "ref": parent })).await?.withheld.is_none()
            }
            (Self::Visible(_) | Self::Hidden(_) | Self::Focused(_), _) => true,
            _ => false,
        })
    }
}

async fn describe(driver: &Driver, target: Value) -> Result<Element, Fault> {
    let params = json!({ "target": target, "what": "element" });
    driver.ask("ui.get", params).await.map(|Reading { value }| value)
}
