//! The menu tree that follows from the commands' menu paths.

use serde::Serialize;
use transom_core::Tier;

use super::{Manifest, Status, manifest::Declaration};

/// One line of a menu.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case", rename_all_fields = "camelCase")]
pub enum MenuEntry {
    /// A command.
    Item {
        /// The command's id.
        id: String,
        /// Its name for people.
        label: String,
        /// The keys that run it.
        #[serde(skip_serializing_if = "Option::is_none")]
        accelerator: Option<String>,
        /// Whether it can run now.
        enabled: bool,
        /// Why it cannot.
        #[serde(skip_serializing_if = "Option::is_none")]
        disabled_reason: Option<String>,
        /// Whether it has a tick, if it can have one.
        #[serde(skip_serializing_if = "Option::is_none")]
        checked: Option<bool>,
        /// The tier of its status.
        #[serde(skip)]
        tier: Tier,
    },
    /// A line between groups.
    Separator,
    /// A menu.
    Submenu {
        /// Its name.
        label: String,
        /// Whether it can be opened. A menu of commands always can.
        enabled: bool,
        /// Its lines.
        children: Vec<Self>,
    },
}

impl Manifest {
    /// The menu bar, given each command's status.
    pub fn menus(&self, statuses: &[Status]) -> Vec<MenuEntry> {
        let mut bar = Vec::new();
        for (command, status) in self.commands.iter().zip(statuses) {
            if !command.menu.is_empty() {
                insert(&mut bar, &command.menu, command, status.clone());
            }
        }
        bar
    }
}

fn insert(menu: &mut Vec<MenuEntry>, path: &[String], command: &Declaration, status: Status) {
    let Some((name, rest)) = path.split_first() else {
        menu.extend((command.starts_group && !menu.is_empty()).then_some(MenuEntry::Separator));
        menu.push(MenuEntry::Item {
            id: command.signature.name.clone(),
            label: command.label.clone(),
            accelerator: command.shortcut_text(),
            enabled: status.disabled_reason.is_none(),
            disabled_reason: status.disabled_reason,
            checked: status.checked,
            tier: command.signature.needs.returns(),
        });
        return;
    };
    for entry in menu.iter_mut() {
        if let MenuEntry::Submenu { label, children, .. } = entry
            && label == name
        {
            return insert(children, rest, command, status);
        }
    }
    let mut children = Vec::new();
    insert(&mut children, rest, command, status);
    menu.push(MenuEntry::Submenu { label: name.clone(), enabled: true, children });
}
