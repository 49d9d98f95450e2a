//! Whether one run of an app is still on.

use crate::{App, Folders, held::FoundFile};

/// Follows one run of an app. A later run is another, even with the same id and process id.
#[derive(Debug)]
pub struct Presence(Option<FoundFile>);

impl Folders {
    /// Starts to follow an app that has just been found.
    pub fn follow(&self, app: &App) -> Presence {
        let found = App::read(&self.runtime.join(app.file_name("json")));
        Presence(found.and_then(|(read, file)| (read == *app).then_some(file)))
    }
}

impl Presence {
    /// It takes one system call.
    pub fn is_running(&self) -> bool {
        self.0.as_ref().is_some_and(FoundFile::is_held)
    }
}
