//! One command.

use std::{
    fmt,
    panic::{AssertUnwindSafe, catch_unwind},
};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use transom_core::{CommandError, Desk, Error, Grant, Invocation, Keys};

use super::{
    Failure, Needs, RegistryError,
    manifest::Declaration,
    routine::{Routine, WITHHELD_REASON},
};

/// Something that an app can do to its state `S`. It runs on the app's own thread.
pub struct Command<S> {
    routine: Routine<S>,
    label: String,
    menu: Vec<String>,
    starts_group: bool,
    shortcut: Option<String>,
    conditions: Vec<(Test<S>, String)>,
    checked: Option<Test<S>>,
}

type Test<S> = Box<dyn Fn(&S) -> bool + Send + Sync>;

/// The part of a command that follows the app's state.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Status {
    /// Why it cannot run now.
    pub disabled_reason: Option<String>,
    /// For a command that toggles something, whether that is on.
    pub checked: Option<bool>,
}

impl<S: 'static> Command<S> {
    /// A command with a dotted `id` and a `label` for people. Its schema is derived from `P`, a
    /// struct whose field comments become the params' help.
    pub fn new<P: DeserializeOwned + JsonSchema, R: Serialize>(
        id: &str,
        label: &str,
        needs: Needs,
        run: impl Fn(&mut S, P) -> Result<R, Failure> + Send + Sync + 'static,
    ) -> Self {
        Self {
            routine: Routine::new(id, needs, run),
            label: label.to_owned(),
            menu: Vec::new(),
            starts_group: false,
            shortcut: None,
            conditions: Vec::new(),
            checked: None,
        }
    }

    /// Lists it in a menu, such as `File` or `View > Theme`.
    #[must_use]
    pub fn menu(self, path: &str) -> Self {
        Self { menu: path.split('>').map(|part| part.trim().to_owned()).collect(), ..self }
    }

    /// Puts a separator above it in its menu.
    #[must_use]
    pub fn after_separator(self) -> Self {
        Self { starts_group: true, ..self }
    }

    /// The keys that run it: `Mod+N`, a sequence as in `G G`, or alternatives split by ` / `.
    #[must_use]
    pub fn shortcut(self, keys: &str) -> Self {
        Self { shortcut: Some(keys.to_owned()), ..self }
    }

    /// It runs only while `test` holds. Callers are told `otherwise` when it does not.
    #[must_use]
    pub fn enabled_if(
        mut self,
        test: impl Fn(&S) -> bool + Send + Sync + 'static,
        otherwise: &str,
    ) -> Self {
        self.conditions.push((Box::new(test), otherwise.to_owned()));
        self
    }

    /// Its menu item has a tick while `test` holds.
    #[must_use]
    pub fn checked_if(self, test: impl Fn(&S) -> bool + Send + Sync + 'static) -> Self {
        Self { checked: Some(Box::new(test)), ..self }
    }

    pub(super) fn id(&self) -> &str {
        &self.routine.signature.name
    }

    pub(super) fn declaration(&self) -> Result<Declaration, RegistryError> {
        let shortcuts = self.shortcut.as_deref().map(Keys::alternatives).transpose();
        let shortcuts = shortcuts.map_err(|error| RegistryError::new(self.id(), error))?;
        Ok(Declaration {
            signature: self.routine.signature.clone(),
            label: self.label.clone(),
            menu: self.menu.clone(),
            starts_group: self.starts_group,
            shortcuts: shortcuts.unwrap_or_default(),
            has_status: !self.conditions.is_empty() || self.checked.is_some(),
        })
    }

    /// To a caller that may not read its tier it looks enabled, as being disabled can follow content.
    pub(super) fn status_for(&self, state: &S, grant: Grant) -> Status {
        if !self.routine.signature.needs.is_readable_by(grant) {
            return Status::default();
        }
        Status {
            disabled_reason: self.obstacle(state).map(str::to_owned),
            checked: self.checked.as_ref().and_then(|test| holds(test, state)),
        }
    }

    pub(super) fn run(&self, state: &mut S, params: &str, grant: Grant) -> Result<String, Error> {
        let Some(reason) = self.obstacle(state).filter(|_| !self.routine.is_closed_to(grant))
        else {
            return self.routine.run(state, params, grant);
        };
        let is_readable = self.routine.signature.needs.is_readable_by(grant);
        let reason = if is_readable { reason } else { WITHHELD_REASON }.to_owned();
        Err(CommandError::Disabled { id: self.id().to_owned(), reason }.into())
    }

    /// Tells subscribers that it has run, if it can change the app.
    pub(super) fn announce(&self, desk: &Desk, params: &str, by_shortcut: bool) {
        let needs = self.routine.signature.needs;
        let shortcut = || Keys::alternatives(self.shortcut.as_deref()?).ok()?.into_iter().next();
        if needs.mutates() {
            desk.announce(|| Invocation {
                id: self.id().to_owned(),
                tier: needs.tier(),
                params: params.to_owned(),
                shortcut: by_shortcut.then(shortcut).flatten(),
            });
        }
    }

    fn obstacle(&self, state: &S) -> Option<&str> {
        self.conditions.iter().find_map(|(test, reason)| match holds(test, state) {
            Some(true) => None,
            Some(false) => Some(reason.as_str()),
            None => Some("the check of whether it can run hit a bug in the app"),
        })
    }
}

/// An agent's question must not bring the app down, so a panic gives `None`.
fn holds<S>(test: &Test<S>, state: &S) -> Option<bool> {
    catch_unwind(AssertUnwindSafe(|| test(state))).ok()
}

impl<S> fmt::Debug for Command<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Command").field("id", &self.routine.signature.name).finish_non_exhaustive()
    }
}
