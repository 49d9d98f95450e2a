//! What an app's author declares about content.

use serde::{Deserialize, Serialize};

/// How sensitive content is. Later tiers are stricter.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "snake_case")]
pub enum Tier {
    /// Any reader sees it.
    #[default]
    Open,
    /// Withheld until the user agrees.
    Protected,
    /// Withheld unless the app's policy deliberately opens it.
    Private,
}

/// The restrictions on a node. Its descendants inherit them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Marks {
    /// What a grant needs to read or use it.
    pub tier: Tier,
    /// No grant learns that it exists.
    pub excluded: bool,
    /// No grant acts on it.
    pub observe_only: bool,
}

impl Marks {
    /// Whether no grant acts on what has them.
    pub(crate) fn bar_every_act(self) -> bool {
        self.excluded || self.observe_only
    }

    /// The stricter of the two, in each respect.
    #[must_use]
    pub fn strictest(self, other: Self) -> Self {
        Self {
            tier: self.tier.max(other.tier),
            excluded: self.excluded || other.excluded,
            observe_only: self.observe_only || other.observe_only,
        }
    }
}

/// What it takes to use a control that does something unknown, beside content that is marked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Guard<'a> {
    /// The marks of what it could reach. Using it takes what acting on that would.
    pub marks: Marks,
    /// What would lift the guard. A refusal says so, whatever the grant.
    pub remedy: &'a str,
}

/// Which of an app's elements exist for agents.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Exposure {
    /// Every named or interactive widget.
    #[default]
    All,
    /// Marked elements and what they contain. The rest is as good as excluded.
    MarkedOnly,
}
