//! Naming a widget after it has been added.

use egui::{Response, accesskit::Role};

use crate::record::{Note, Recorder};

/// Names a widget for agents. To restrict one, put a [`mark`](crate::mark) around it: by the time
/// there is a response, the widget has been painted.
#[expect(clippy::return_self_not_must_use, reason = "a response can be ignored")]
pub trait AgentExt: sealed::Sealed {
    /// Gives it an id, such as `notes.add`. The id is shown whatever the tier.
    fn agent_id(self, id: impl AsRef<str>) -> Self;

    /// Gives it a name in place of the words that it shows. This too is shown whatever the tier,
    /// so it must not be made from content.
    fn agent_name(self, name: impl AsRef<str>) -> Self;

    /// Says what kind of thing it is, in place of what egui says.
    fn agent_role(self, role: Role) -> Self;

    /// Says that it runs the command with this id, so that using it takes that command's grant.
    fn agent_command(self, id: impl AsRef<str>) -> Self;
}

impl AgentExt for Response {
    fn agent_id(self, id: impl AsRef<str>) -> Self {
        noted(self, |note| note.id = Some(id.as_ref().to_owned()))
    }

    fn agent_name(self, name: impl AsRef<str>) -> Self {
        noted(self, |note| note.name = Some(name.as_ref().to_owned()))
    }

    fn agent_role(self, role: Role) -> Self {
        noted(self, |note| note.role = Some(role))
    }

    fn agent_command(self, id: impl AsRef<str>) -> Self {
        noted(self, |note| note.command = Some(id.as_ref().to_owned()))
    }
}

/// So that the trait can gain methods.
mod sealed {
    pub trait Sealed {}

    impl Sealed for egui::Response {}
}

fn noted(response: Response, write: impl FnOnce(&mut Note)) -> Response {
    Recorder::write(&response.ctx, |records| write(records.note(response.id)));
    response
}
