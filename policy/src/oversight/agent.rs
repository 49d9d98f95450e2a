//! A caller, as the person's panel lists it.

use std::time::Duration;

use transom_core::Grant;

use crate::Who;

/// Somebody who has called.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Agent {
    /// For [`Oversight::log`](crate::Oversight::log) and the controls.
    pub id: AgentId,
    /// Who it was at its latest request.
    pub who: Who,
    /// Where it stands now.
    pub standing: Standing,
    /// How long ago it last called.
    pub idle_for: Duration,
}

/// Names an [`Agent`]. It is never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AgentId(pub(super) u64);

/// What an [`Agent`] would meet if it called now.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    /// It holds this grant, before the surface's ceiling is applied.
    Admitted(Grant),
    /// Its first prompt is open.
    Asking,
    /// The person said no, and it may not ask again yet.
    Denied,
    /// It holds nothing: its token is bad or has expired, or nobody has approved it.
    Stranger,
    /// The person has revoked it, or a credential that it shares.
    Revoked,
    /// The person has stopped everybody.
    Stopped,
}

impl Standing {
    pub(crate) fn holding(grant: Grant) -> Self {
        if grant == Grant::NOTHING { Self::Stranger } else { Self::Admitted(grant) }
    }
}
