//! The handle that an app keeps.

use std::{fmt, sync::Arc, time::Duration};

use egui::{Context, Ui};
use parking_lot::Mutex;
use transom_core::{CommandError, Error, Grant, Job, Surface};
use transom_policy::Oversight;
use transom_protocol::{Commands, Fault, Manifest};
use transom_server::{Endpoints, Server};

use crate::{
    Session, executor::Executor, in_app, menu_bar, overlay::Overlay, shortcuts::Shortcuts,
};

/// How long a closing app waits for its user's last answers to be stored.
const SAVING_TIME: Duration = Duration::from_secs(2);

/// An app's open surface. Dropping it closes the surface and every connection.
#[must_use = "dropping this closes the app's surface"]
pub struct Agents<S = ()> {
    ctx: Context,
    running: Running,
    commands: Commands<S>,
    manifest: Manifest,
    shortcuts: Mutex<Shortcuts>,
}

pub(crate) struct Running {
    pub(crate) server: Option<Server>,
    pub(crate) surface: Surface,
    pub(crate) oversight: Oversight,
    pub(crate) executor: Executor,
    /// A host holds it weakly, to tell whether the app has kept its surface.
    pub(crate) alive: Arc<()>,
    #[cfg(feature = "inspector")]
    pub(crate) _inspector: Arc<Mutex<transom_inspector::Panel>>,
}

impl<S: 'static> Agents<S> {
    pub(crate) fn new(
        ctx: Context,
        running: Running,
        commands: Commands<S>,
        manifest: Manifest,
    ) -> Self {
        let shortcuts = Mutex::new(Shortcuts::new(manifest.rules()));
        Self { ctx, running, commands, manifest, shortcuts }
    }

    /// Runs the commands that agents have sent, and those whose shortcuts the user has pressed.
    /// Call it at the start of every pass.
    pub fn serve(&self, state: &mut S) {
        let desk = self.running.surface.desk();
        self.commands.serve(&desk, state);
        let pressed = self.shortcuts.lock().take_pressed(&self.ctx);
        for id in pressed {
            if self.run(state, &id) {
                self.commands.announce_shortcut(&desk, &id);
            }
        }
    }

    /// Draws the menus of the app's commands, and runs the one that is picked.
    pub fn menu_bar(&self, ui: &mut Ui, state: &mut S) {
        let menus = self.manifest.menus(&self.commands.statuses(state));
        if let Some(id) = menu_bar::show(ui, &menus) {
            self.run(state, id);
        }
    }

    /// Runs a command with no params, as a button of the app does, and says whether it succeeded.
    /// Give that button [`agent_command`](crate::AgentExt::agent_command), so that agents need the
    /// command's grant.
    pub fn run(&self, state: &mut S, id: &str) -> bool {
        self.ctx.request_repaint();
        let Err(error) = self.commands.run(state, id) else { return true };
        if matches!(error, Error::Command(CommandError::Unknown { .. })) {
            tracing::warn!(id, "the app has run a command that it does not declare");
        } else {
            // Its text can hold content.
            let fault = Fault::from(error);
            tracing::debug!(id, kind = fault.kind(), "a command did not run");
        }
        false
    }
}

impl<S> Agents<S> {
    /// A caller inside the app, with `grant` up to the app's ceiling. The user sees it by `name`
    /// in the activity panel, and can stop it there.
    pub fn session(&self, name: &str, grant: Grant) -> Session {
        let Running { surface, executor, .. } = &self.running;
        Session::new(surface, in_app::peer(name, grant), executor.handle.clone(), self.ctx.clone())
    }

    /// Reports work of the app's own. Until the job is dropped, a wait for `idle` goes on.
    pub fn job(&self) -> Job {
        self.running.surface.job()
    }

    /// Opens the panel that shows who is connected, what they did, and how to connect another.
    /// The indicator in the window's corner opens it too. An agent's input or command opens nothing.
    pub fn open_panel(&self) {
        Overlay::open_panel(&self.ctx);
    }

    /// The callers, the log and the controls behind that panel, for a view of the app's own. In a
    /// window, a change there asks for a frame already: [`Oversight::on_change`] would replace that.
    pub fn oversight(&self) -> &Oversight {
        &self.running.oversight
    }

    /// Where the app listens.
    pub fn endpoints(&self) -> Endpoints {
        self.running.server.as_ref().map(|server| server.endpoints().clone()).unwrap_or_default()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // First, so that calls under way are answered before their connections close.
        self.surface.close();
        self.server.take();
        // The callback holds the context, which holds the policy.
        self.oversight.on_change(|| ());
        if let Some(consent) = self.oversight.consent() {
            consent.sync(SAVING_TIME);
        }
    }
}

impl<S> fmt::Debug for Agents<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Agents").field("endpoints", &self.endpoints()).finish_non_exhaustive()
    }
}
