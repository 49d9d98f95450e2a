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

/// Which of an app's elements exist for agents.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Exposure {
    /// Every named or interactive widget.
    #[default]
    All,
    /// Marked elements and what they contain. The rest is as good as excluded.
    MarkedOnly,
}
