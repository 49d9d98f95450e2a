//! What it takes to run a piece of the app's code.

use transom_core::{Capability, Grant, Tier};

/// The grant that a command or method needs, and the tier of what it returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Needs {
    grant: Grant,
    returns: Tier,
    mutates: bool,
}

impl Needs {
    /// It changes nothing, and returns content of this tier.
    pub const fn to_read(tier: Tier) -> Self {
        Self { grant: Grant::to_read(tier), returns: tier, mutates: false }
    }

    /// It acts on content of this tier, and what it returns is of that tier too.
    pub const fn to_act(tier: Tier) -> Self {
        Self { grant: Grant::to_act(tier), returns: tier, mutates: true }
    }

    /// The tier of its result, its errors, and whether it is enabled or checked. A caller that may
    /// run it but not read that tier gets `{"withheld": tier}`. If it acts, that caller still
    /// learns whether it ran.
    #[must_use]
    pub const fn returning(self, tier: Tier) -> Self {
        Self { returns: tier, ..self }
    }

    /// It needs this capability as well.
    #[must_use]
    pub const fn with(self, capability: Capability) -> Self {
        Self { grant: self.grant.with(capability), ..self }
    }

    /// The grant that it needs.
    pub const fn grant(self) -> Grant {
        self.grant
    }

    /// The tier of what it returns.
    pub const fn returns(self) -> Tier {
        self.returns
    }

    /// Whether it can change the app.
    pub const fn mutates(self) -> bool {
        self.mutates
    }

    /// The strictest tier that it touches or returns.
    pub(super) fn tier(self) -> Tier {
        let touches = |&tier: &Tier| {
            self.grant & ((Grant::to_read(tier) | Grant::to_act(tier)) - Grant::OPERATOR)
                != Grant::NOTHING
        };
        [Tier::Protected, Tier::Private].into_iter().filter(touches).fold(self.returns, Ord::max)
    }

    pub(super) const fn is_readable_by(self, grant: Grant) -> bool {
        grant.covers(Grant::to_read(self.returns))
    }
}
