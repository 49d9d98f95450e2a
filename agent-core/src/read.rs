//! What a caller can learn about an app. No read runs a frame.

mod description;
mod diff;
mod get;
mod outline;
mod property;
mod rights;
mod screenshot;
mod snapshot;
mod wait;

pub use description::Description;
pub use diff::Moment;
pub use get::{Hit, Reading, Value};
pub use property::Property;
pub use rights::{Cause, ElementRights, Obstacle, Rights};
pub use screenshot::{Screenshot, ScreenshotQuery};
pub use snapshot::{Detail, Search, Snapshot, SnapshotQuery};
pub use wait::{Condition, MAX_WAIT, Waited};

use crate::{Access, Error, Grant, sight::Sight};

impl Access {
    /// Runs `read` on the current tree, for a caller that may read.
    pub(crate) async fn read<T>(
        &self,
        read: impl FnOnce(&mut Sight<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.look(&*self.readable_tree().await?, |sight| {
            may_read(sight.grant).and_then(|()| read(sight))
        })
    }

    async fn readable_tree(&self) -> Result<std::sync::Arc<crate::Tree>, Error> {
        may_read(self.grant()?)?;
        self.tree().await
    }
}

pub(crate) fn may_read(grant: Grant) -> Result<(), Error> {
    grant.require(Grant::READER, "reading the app")
}
