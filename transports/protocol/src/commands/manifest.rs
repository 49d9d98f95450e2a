//! What can be known of an app's commands without its state.

use std::{collections::HashSet, fmt};

use serde::{Deserialize, Serialize};
use transom_core::{CommandRule, Keys, Quoted};

use super::{Signature, Status};
use crate::{Method, Object, schema};

/// An app's commands and own methods, for any thread. [`Commands`](super::Commands) makes it.
#[derive(Clone, Debug, Default)]
pub struct Manifest {
    pub(crate) commands: Vec<Declaration>,
    pub(crate) scenes: Vec<String>,
    pub(crate) panels: Vec<Signature>,
    methods: Vec<Signature>,
    view: Vec<Signature>,
}

#[derive(Clone, Debug)]
pub(crate) struct Declaration {
    pub(crate) signature: Signature,
    pub(super) label: String,
    pub(super) menu: Vec<String>,
    pub(super) starts_group: bool,
    pub(super) shortcuts: Vec<Keys>,
    pub(crate) has_status: bool,
}

/// One entry of `engine.commands`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CommandInfo {
    /// Its id.
    pub id: String,
    /// Its name for people.
    pub label: String,
    /// The menu that it is in, outermost first.
    pub menu: Vec<String>,
    /// The keys that run it.
    pub shortcut: Option<String>,
    /// The JSON Schema of its params.
    pub params_schema: Object,
    /// Its params in a line.
    pub params_text: Option<String>,
    /// Whether it can run now.
    pub enabled: bool,
    /// Why it cannot.
    pub disabled_reason: Option<String>,
    /// Whether it can change the app.
    pub mutates: bool,
    /// The capabilities that it needs.
    #[serde(default)]
    pub needs: Vec<String>,
}

/// A mistake in how an app declares its commands.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the command or method {} is declared wrongly: {cause}", Quoted(name))]
pub struct RegistryError {
    name: String,
    cause: String,
}

impl RegistryError {
    pub(super) fn new(name: &str, cause: impl fmt::Display) -> Self {
        Self { name: name.to_owned(), cause: cause.to_string() }
    }
}

impl Manifest {
    /// What the core has to know of the commands.
    pub fn rules(&self) -> Vec<CommandRule> {
        let rule = |Declaration { signature, shortcuts, .. }: &Declaration| CommandRule {
            id: signature.name.clone(),
            needs: signature.needs.grant(),
            mutates: signature.needs.mutates(),
            shortcuts: shortcuts.clone(),
        };
        self.commands.iter().map(rule).collect()
    }

    pub(super) fn checked(
        commands: Vec<Declaration>,
        methods: Vec<Signature>,
        view: Vec<Signature>,
        scenes: Vec<String>,
        panels: Vec<Signature>,
    ) -> Result<Self, RegistryError> {
        check_each(commands.iter().map(|command| &command.signature))?;
        check_each(&methods)?;
        if let Some(method) = methods.iter().find(|method| Method::named(&method.name).is_some()) {
            return Err(RegistryError::new(&method.name, "that is a method of the protocol"));
        }
        let mut titles = HashSet::new();
        if let Some(panel) = panels.iter().find(|panel| !titles.insert(&panel.name)) {
            return Err(RegistryError::new(&panel.name, "another panel has that title"));
        }
        let mut names = HashSet::new();
        if let Some(scene) = scenes.iter().find(|&scene| !names.insert(scene)) {
            return Err(RegistryError::new(scene, "another scene has that name"));
        }
        let mut taken = HashSet::new();
        for Declaration { signature, shortcuts, menu, .. } in &commands {
            let refuse = |cause: &dyn fmt::Display| Err(RegistryError::new(&signature.name, cause));
            if let Some(keys) = shortcuts.iter().find(|&keys| !taken.insert(keys)) {
                return refuse(&format_args!("{keys} runs another command already"));
            }
            let is_run_bare = !shortcuts.is_empty() || !menu.is_empty();
            if is_run_bare && signature.check(Object::new()).is_err() {
                return refuse(&"a menu item or shortcut gives no params, so make them optional");
            }
        }
        Ok(Self { commands, scenes, panels, methods, view })
    }

    pub(crate) fn own_methods(&self) -> impl Iterator<Item = &str> {
        self.methods.iter().map(|method| method.name.as_str())
    }

    /// One of the app's own methods.
    pub(crate) fn method(&self, name: &str) -> Option<&Signature> {
        self.methods.iter().find(|method| method.name == name)
    }

    /// The app's part of a standard method.
    pub(crate) fn routine(&self, name: &str) -> Option<&Signature> {
        self.view.iter().find(|routine| routine.name == name)
    }
}

impl Declaration {
    pub(crate) fn info(&self, Status { disabled_reason, .. }: Status) -> CommandInfo {
        let Signature { name, needs, schema, .. } = &self.signature;
        CommandInfo {
            id: name.clone(),
            label: self.label.clone(),
            menu: self.menu.clone(),
            shortcut: self.shortcut_text(),
            params_schema: schema.clone(),
            params_text: schema::summary(schema),
            enabled: disabled_reason.is_none(),
            disabled_reason,
            mutates: needs.mutates(),
            needs: needs.grant().capabilities().map(|it| it.name().to_owned()).collect(),
        }
    }

    pub(super) fn shortcut_text(&self) -> Option<String> {
        let texts: Vec<_> = self.shortcuts.iter().map(Keys::to_string).collect();
        (!texts.is_empty()).then(|| texts.join(" / "))
    }
}

fn check_each<'a>(all: impl IntoIterator<Item = &'a Signature>) -> Result<(), RegistryError> {
    let mut taken = HashSet::new();
    for Signature { name, schema, .. } in all {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"._-".contains(&byte);
        let cause = match () {
            () if name.is_empty() || !name.bytes().all(is_plain) => {
                "a name is made of letters, digits, dots, dashes and underscores"
            }
            () if !taken.insert(name) => "that name is taken",
            () if schema.get("type").is_none_or(|it| it != "object") => {
                "its params have to be a struct with named fields"
            }
            () => continue,
        };
        return Err(RegistryError::new(name, cause));
    }
    Ok(())
}

/// Up to three of `known` that a mistyped name may have meant, best first.
pub(crate) fn suggestions<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Vec<String> {
    let name: String = name.chars().take(64).collect::<String>().to_lowercase().replace('_', ".");
    let likeness = |known: &str| match known.to_lowercase().replace('_', ".") {
        known if known != name && known.rsplit('.').next() == Some(&name) => 0.9,
        known => strsim::normalized_damerau_levenshtein(&name, &known),
    };
    let mut close: Vec<_> = known.map(|it| (likeness(it), it)).filter(|it| it.0 >= 0.65).collect();
    close.sort_by(|one, other| other.0.total_cmp(&one.0));
    close.into_iter().take(3).map(|(_, known)| known.to_owned()).collect()
}
