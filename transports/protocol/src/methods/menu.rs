//! `ui.menu.*`: an app's commands by their menus, or else the menu bar that it shows.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use transom_core::{Ability, MenuLine, Tier};

use super::{
    Context, Done, Handler, Refusal,
    engine::{Execute, statuses},
};
use crate::{MenuEntry, reply};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct List {}

#[derive(Serialize)]
struct MenuBar {
    menus: Vec<MenuEntry>,
}

impl Handler for List {
    async fn run(self, context: Context) -> Result<impl Serialize, Refusal> {
        let menus = if context.app.surface.can(Ability::Errand) {
            context.app.offer.manifest.menus(&statuses(&context).await?)
        } else {
            entries(context.access.menu_bar().await?, "")
        };
        Ok(MenuBar { menus })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Invoke {
    id: String,
}

impl Handler for Invoke {
    async fn run(self, context: Context) -> Result<impl Serialize, Refusal> {
        if context.app.surface.can(Ability::Errand) {
            return Ok(reply(&Execute::bare(self.id).run(context).await?)?);
        }
        let path = self.id.split('>').map(|label| label.trim().to_owned()).collect();
        context.access.pick_from_menu(path).await?;
        Ok(reply(&Done {})?)
    }
}

/// With no command behind it, an item's id is its path, such as `File > Save`.
fn entries(lines: Vec<MenuLine>, prefix: &str) -> Vec<MenuEntry> {
    let entry = |line| match line {
        MenuLine::Separator => MenuEntry::Separator,
        MenuLine::Submenu { label, enabled, lines } => {
            let children = entries(lines, &format!("{prefix}{label} > "));
            MenuEntry::Submenu { label, enabled, children }
        }
        MenuLine::Item { label, enabled, checked } => MenuEntry::Item {
            id: format!("{prefix}{label}"),
            label,
            accelerator: None,
            enabled,
            disabled_reason: None,
            checked,
            tier: Tier::Open,
        },
    };
    lines.into_iter().map(entry).collect()
}
