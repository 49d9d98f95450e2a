//! Waiting for an app to reach a state. A wait runs no frame: it looks at those that run anyway.

use std::{fmt, time::Duration};

use super::may_read;
use crate::{Access, Element, Error, Quoted, Target, clock::millis, sight::Sight, stage::Shown};

/// The longest that a wait can be.
pub const MAX_WAIT: Duration = Duration::from_mins(10);

/// A state to wait for.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Condition {
    /// The element exists.
    Element(Target),
    /// It does not.
    Gone(Target),
    /// It exists and takes input.
    Enabled(Target),
    /// Some name or value contains the text, in the same case.
    Text {
        /// The text.
        text: String,
        /// Only in this element and what is inside it.
        scope: Option<Target>,
    },
    /// Nothing is about to be redrawn, no act is under way, and the app reports no work.
    Idle,
}

/// A wait that has ended well.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Waited {
    /// The index of the first condition that holds.
    pub matched: usize,
    /// How long it took.
    pub elapsed: Duration,
}

impl Access {
    /// Waits until any of the conditions holds.
    pub async fn wait(&self, any: &[Condition], timeout: Duration) -> Result<Waited, Error> {
        if timeout > MAX_WAIT {
            let cause = format!("a wait is at most {} ms; wait again after that", millis(MAX_WAIT));
            return Err(Error::limit(cause));
        }
        may_read(self.grant()?)?;
        let start = self.clock().now();
        let matched = self.watch(timeout, |sight, shown| {
            may_read(sight.grant)?;
            for (index, condition) in any.iter().enumerate() {
                if holds(condition, sight, shown)? {
                    return Ok(Some(index));
                }
            }
            Ok(None)
        });
        let matched = matched.await?;
        let elapsed = self.clock().now().saturating_sub(start);
        matched.map(|matched| Waited { matched, elapsed }).ok_or_else(|| {
            let unmet: Vec<_> = any.iter().map(Condition::to_string).collect();
            let unmet = unmet.join(" or ");
            let cause = format!("still waiting for {unmet}; take a snapshot to see why");
            Error::Timeout { cause, elapsed_ms: millis(elapsed), outcome: None }
        })
    }
}

fn holds(condition: &Condition, sight: &Sight<'_>, shown: &Shown) -> Result<bool, Error> {
    let find = |target| match sight.find(target) {
        Ok(element) => Ok(Some(element)),
        Err(Error::NotFound { .. } | Error::StaleRef { .. }) => Ok(None),
        Err(other) => Err(other),
    };
    Ok(match condition {
        Condition::Element(target) => find(target)?.is_some(),
        Condition::Gone(target) => find(target)?.is_none(),
        Condition::Enabled(target) => find(target)?.is_some_and(Element::is_enabled),
        Condition::Text { text, scope: None } => sight.view.elements().any(|it| it.mentions(text)),
        Condition::Text { text, scope: Some(scope) } => {
            find(scope)?.is_some_and(|scope| scope.subtree().any(|it| it.mentions(text)))
        }
        Condition::Idle => shown.jobs == 0 && !shown.acting && sight.tree.is_at_rest(),
    })
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Element(target) => write!(f, "{target} to appear"),
            Self::Gone(target) => write!(f, "{target} to go"),
            Self::Enabled(target) => write!(f, "{target} to be enabled"),
            Self::Text { text, scope: None } => write!(f, "the text {}", Quoted(text)),
            Self::Text { text, scope: Some(scope) } => {
                write!(f, "the text {} in {scope}", Quoted(text))
            }
            Self::Idle => f.write_str("the app to be idle"),
        }
    }
}
