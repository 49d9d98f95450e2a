//! The command registry: what an app can do, declared once for its menus, its keys and its agents.

mod command;
mod manifest;
mod menu;
mod needs;
mod routine;

use std::{fmt, sync::Arc};

pub use command::{Command, Status};
pub(crate) use manifest::suggestions;
pub use manifest::{CommandInfo, Manifest, RegistryError};
pub use menu::MenuEntry;
pub use needs::Needs;
use routine::Routine;
pub(crate) use routine::Signature;
pub use routine::{Failure, NoParams};
use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};
use transom_core::{Capability, CommandError, Desk, Error, Grant, Order, Task, Tier};

/// The standard methods that come to the app as orders.
pub(crate) const SET_VIEW: &str = "ui.set";
pub(crate) const VIEW_STATE: &str = "ui.inspect";
pub(crate) const SCENE: &str = "ui.scene";
pub(crate) const PANEL: &str = "devtools.panel";
pub(crate) const STATUSES: &str = "engine.commands";

/// An app's commands and its own methods, over its state `S`. Clones are cheap.
///
/// ```
/// use transom_core::Tier;
/// use transom_protocol::{Command, Commands, Needs, NoParams};
///
/// let clear = |items: &mut Vec<String>, NoParams {}| Ok(items.clear());
/// let commands = Commands::new().command(
///     Command::new("list.clear", "Clear", Needs::to_act(Tier::Open), clear)
///         .menu("Edit")
///         .shortcut("Mod+K")
///         .enabled_if(|items| !items.is_empty(), "the list is empty"),
/// );
/// assert!(commands.manifest().is_ok());
/// ```
pub struct Commands<S> {
    list: Vec<Arc<Command<S>>>,
    methods: Vec<Arc<Routine<S>>>,
    /// Those behind `ui.set` and `ui.inspect`.
    view: Vec<Arc<Routine<S>>>,
    scenes: Vec<Arc<Routine<S>>>,
    panels: Vec<Arc<Routine<S>>>,
}

impl<S: 'static> Commands<S> {
    /// None yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a command. Menus list theirs in this order.
    #[must_use]
    pub fn command(mut self, command: Command<S>) -> Self {
        self.list.push(Arc::new(command));
        self
    }

    /// Adds a method of the app's own, such as `ui.timeline.hit`.
    #[must_use]
    pub fn method<P: DeserializeOwned + JsonSchema, R: Serialize>(
        mut self,
        name: &str,
        needs: Needs,
        run: impl Fn(&mut S, P) -> Result<R, Failure> + Send + Sync + 'static,
    ) -> Self {
        self.methods.push(Arc::new(Routine::new(name, needs, run)));
        self
    }

    /// Answers `ui.set` and `ui.inspect`: state such as the theme, which is open to every operator.
    #[must_use]
    pub fn view<P: DeserializeOwned + JsonSchema, R: Serialize>(
        mut self,
        get: impl Fn(&S) -> R + Send + Sync + 'static,
        set: impl Fn(&mut S, P) -> Result<(), Failure> + Send + Sync + 'static,
    ) -> Self {
        let get = move |state: &mut S, NoParams {}| Ok(get(state));
        self.view = vec![
            Arc::new(Routine::new(VIEW_STATE, Needs::to_read(Tier::Open), get)),
            Arc::new(Routine::new(SET_VIEW, Needs::to_act(Tier::Open), set)),
        ];
        self
    }

    /// Adds a prepared state, which a developer can enter with `ui.scene`.
    #[must_use]
    pub fn scene(mut self, name: &str, enter: impl Fn(&mut S) + Send + Sync + 'static) -> Self {
        let enter = move |state: &mut S, NoParams {}| {
            enter(state);
            Ok(())
        };
        self.scenes.push(Arc::new(Routine::new(name, Needs::to_act(Tier::Open), enter)));
        self
    }

    /// Adds a panel to the inspector: lines of text, which are content of this tier.
    #[must_use]
    pub fn panel(
        mut self,
        title: &str,
        tier: Tier,
        lines: impl Fn(&S) -> Vec<String> + Send + Sync + 'static,
    ) -> Self {
        let needs = Needs::to_read(tier).with(Capability::EditTree);
        let read =
            move |state: &mut S, NoParams {}| Ok(serde_json::json!({ "lines": lines(state) }));
        self.panels.push(Arc::new(Routine::new(title, needs, read)));
        self
    }

    /// All that can be known of them without the app's state.
    pub fn manifest(&self) -> Result<Manifest, RegistryError> {
        let signatures =
            |all: &[Arc<Routine<S>>]| all.iter().map(|it| it.signature.clone()).collect();
        Manifest::checked(
            self.list.iter().map(|command| command.declaration()).collect::<Result<_, _>>()?,
            signatures(&self.methods),
            signatures(&self.view),
            self.scenes.iter().map(|scene| scene.signature.name.clone()).collect(),
            signatures(&self.panels),
        )
    }

    /// Each command's status for the app's user, in the order of the manifest.
    pub fn statuses(&self, state: &S) -> Vec<Status> {
        self.statuses_for(state, Grant::EVERYTHING)
    }

    /// Runs a command with no params for the app's user, who needs no grant.
    pub fn run(&self, state: &mut S, id: &str) -> Result<(), Error> {
        self.find(id)?.run(state, "{}", Grant::EVERYTHING).map(drop)
    }

    /// Tells subscribers that the app's user has run a command with its shortcut.
    pub fn announce_shortcut(&self, desk: &Desk, id: &str) {
        if let Ok(command) = self.find(id) {
            command.announce(desk, "{}", true);
        }
    }

    /// Runs the orders that are due.
    pub fn serve(&self, desk: &Desk, state: &mut S) {
        desk.serve(|Order { task, params }, grant| match task {
            Task::Command(id) => {
                let command = self.find(id)?;
                command.run(state, params, grant).inspect(|_| command.announce(desk, params, false))
            }
            Task::Method { name, .. } if name == STATUSES => {
                Ok(serde_json::json!(self.statuses_for(state, grant)).to_string())
            }
            Task::Method { name, .. } if name == SCENE => {
                named(&self.scenes, params)?.run(state, "{}", grant)
            }
            Task::Method { name, .. } if name == PANEL => {
                named(&self.panels, params)?.run(state, "{}", grant)
            }
            Task::Method { name, .. } => {
                named(self.methods.iter().chain(&self.view), name)?.run(state, params, grant)
            }
        });
    }

    fn statuses_for(&self, state: &S, grant: Grant) -> Vec<Status> {
        self.list.iter().map(|command| command.status_for(state, grant)).collect()
    }

    fn find(&self, id: &str) -> Result<&Command<S>, Error> {
        let found = self.list.iter().find(|command| command.id() == id);
        found.map(Arc::as_ref).ok_or_else(|| unknown(id))
    }
}

fn named<'a, S: 'a>(
    routines: impl IntoIterator<Item = &'a Arc<Routine<S>>>,
    name: &str,
) -> Result<&'a Routine<S>, Error> {
    let found = routines.into_iter().find(|routine| routine.signature.name == name);
    found.map(Arc::as_ref).ok_or_else(|| unknown(name))
}

fn unknown(id: &str) -> Error {
    CommandError::Unknown { id: id.to_owned(), suggestions: Vec::new() }.into()
}

impl<S> Default for Commands<S> {
    fn default() -> Self {
        Self {
            list: Vec::new(),
            methods: Vec::new(),
            view: Vec::new(),
            scenes: Vec::new(),
            panels: Vec::new(),
        }
    }
}

impl<S> Clone for Commands<S> {
    fn clone(&self) -> Self {
        Self {
            list: self.list.clone(),
            methods: self.methods.clone(),
            view: self.view.clone(),
            scenes: self.scenes.clone(),
            panels: self.panels.clone(),
        }
    }
}

impl<S> fmt::Debug for Commands<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(&self.list).finish()
    }
}
