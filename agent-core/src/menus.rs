//! The menu bar of an app that declares no commands: listed from its widgets, and run by clicks.

use crate::{
    Access, Element, Error, Grant, Key, Quoted, Role,
    act::{Turn, click_on},
    patience::Silence,
    read::may_read,
    sight::Sight,
};

/// How many of a menu's items an error lists.
const MAX_LISTED: usize = 30;

/// One line of a menu that is made of widgets.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each variant's text names its fields")]
pub enum MenuLine {
    /// An item with this `label`. It is `checked` or not, if it is known to have a tick.
    Item { label: String, enabled: bool, checked: Option<bool> },
    /// A line between groups.
    Separator,
    /// A menu with this `label`, and those of its `lines` that can be read.
    Submenu { label: String, enabled: bool, lines: Vec<Self> },
}

impl Access {
    /// The first menu bar, as the caller may see it. No menu is opened.
    pub async fn menu_bar(&self) -> Result<Vec<MenuLine>, Error> {
        may_read(self.grant()?)?;
        let mut tree = self.tree().await?;
        if let Some(unfolded) = self.surface.0.backend.unfolded() {
            tree = self.patiently(self.clock().now(), || Silence::MeansStuck, unfolded).await??;
        }
        self.look(&tree, |sight| {
            may_read(sight.grant)?;
            Ok(bar(sight).map(describe).unwrap_or_default())
        })
    }

    /// Clicks the items with these labels in turn, starting in the menu bar. Each click is checked
    /// like any other.
    pub async fn pick_from_menu(&self, path: Vec<String>) -> Result<(), Error> {
        self.grant()?.require(Grant::OPERATOR, "using a menu")?;
        let turn = Turn::take(self.clone()).await?;
        for (depth, label) in path.into_iter().enumerate() {
            let click = move |sight: &mut Sight<'_>| click_on(sight, item(sight, depth, &label)?);
            if let Err(error) = turn.perform(click).await {
                turn.close_menus(depth).await;
                return Err(error);
            }
        }
        Ok(())
    }
}

impl Turn {
    /// The reason why a pick failed matters more than whether its menus close.
    async fn close_menus(&self, at_most: usize) {
        for _ in 0..at_most {
            if self.look(|sight| Ok(open_menu(sight).is_some())).await == Ok(true) {
                let _ = self.press(&[Key::Escape.into()]).await;
            }
        }
    }
}

/// A label without what does not count in a menu's path: case, outer spaces and a final ellipsis.
pub fn plain_label(label: &str) -> String {
    label.trim().trim_end_matches(['.', '…', ' ']).to_lowercase()
}

fn bar<'a>(sight: &Sight<'a>) -> Option<Element<'a>> {
    sight.view.elements().find(|element| element.role() == Role::MenuBar)
}

/// The topmost menu in the menu bar's window.
fn open_menu<'a>(sight: &Sight<'a>) -> Option<Element<'a>> {
    let window = bar(sight)?.window();
    let layer = sight.tree.window(window).layers.iter().rposition(|layer| layer.popup)?;
    sight.view.element(sight.tree.layer_root(window, layer)?)
}

/// A menu's own items and separators, without those of its submenus.
fn lines(menu: Element<'_>) -> Vec<Element<'_>> {
    let mut lines: Vec<Element<'_>> = Vec::new();
    for element in menu.subtree().skip(1) {
        let is_nested = lines.last().is_some_and(|line| line.contains(element));
        if !is_nested && matches!(element.role(), Role::MenuItem | Role::Separator) {
            lines.push(element);
        }
    }
    lines
}

fn describe(menu: Element<'_>) -> Vec<MenuLine> {
    let line = |line: Element<'_>| {
        if line.role() == Role::Separator {
            return Some(MenuLine::Separator);
        }
        let (label, enabled) = (line.name()?.to_owned(), line.is_enabled());
        let opens =
            menu.role() == Role::MenuBar || line.subtree().any(|it| it.role() == Role::Menu);
        Some(if opens {
            MenuLine::Submenu { label, enabled, lines: describe(line) }
        } else {
            let checked = line.toggles().shown().and_then(|toggles| toggles.checked);
            MenuLine::Item { label, enabled, checked }
        })
    };
    lines(menu).into_iter().filter_map(line).collect()
}

fn item<'a>(sight: &Sight<'a>, depth: usize, label: &str) -> Result<Element<'a>, Error> {
    let menu = if depth == 0 { bar(sight) } else { open_menu(sight) };
    let items = menu.map(lines).unwrap_or_default();
    let named = |fits: &dyn Fn(&str) -> bool| items.iter().find(|it| it.name().is_some_and(fits));
    let plain = plain_label(label);
    let found = named(&|name| name == label).or_else(|| named(&|name| plain_label(name) == plain));
    found.copied().ok_or_else(|| {
        let known = items.iter().filter_map(|item| item.name()).take(MAX_LISTED);
        let known: Vec<_> = known.map(|name| Quoted(name).to_string()).collect();
        let among = if known.is_empty() { "no menu".to_owned() } else { known.join(", ") };
        let cause = format!("no menu item is called {}: there is {among}", Quoted(label));
        Error::NotFound { cause, generation: sight.memory.generation }
    })
}
