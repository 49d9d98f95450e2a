//! Menu items and toolbar buttons. Nothing says what one does, so it is taken to reach all that its
//! window holds.

use rustc_hash::FxHashMap;
use transom_core::{Handle, Marks, Role};

use crate::{
    Rules,
    node::Plane,
    pane::{Item, Pane},
};

/// The strictest marks that rules have given to the content of each window and dialog. Nothing is
/// forgotten, as a document in a tab that is not showing is still there.
#[derive(Default)]
pub(crate) struct Stakes(FxHashMap<Handle, Marks>);

impl Stakes {
    /// Tells each command what it could reach.
    pub(crate) fn weigh(&mut self, panes: &mut [Pane], rules: &Rules) {
        if !rules.restricts() {
            return;
        }
        for pane in &*panes {
            for (item, ruling) in pane.items.iter().zip(rules.apply(pane)) {
                if ruling.marks != Marks::default() && pane.is_content(item) {
                    let stake = self.0.entry(pane.top_of(item).node.handle).or_default();
                    *stake = stake.strictest(ruling.marks);
                }
            }
        }
        let anywhere = self.strictest(panes.iter().flat_map(Pane::roots));
        for pane in panes {
            let here = self.strictest(pane.roots());
            // Which window a popup of its own belongs to is only a guess.
            let reach = |item: &Item| match pane.top_of(item).node.plane {
                _ if !pane.is_command(item) => Marks::default(),
                Plane::Same | Plane::Modal => here,
                Plane::Floating | Plane::Menu => anywhere,
            };
            let reaches: Vec<_> = pane.items.iter().map(reach).collect();
            pane.items.iter_mut().zip(reaches).for_each(|(item, marks)| item.reaches = marks);
        }
    }

    fn strictest<'p>(&self, tops: impl Iterator<Item = &'p Item>) -> Marks {
        let stakes = tops.filter_map(|top| self.0.get(&top.node.handle).copied());
        stakes.fold(Marks::default(), Marks::strictest)
    }
}

impl Pane {
    /// Opening a submenu does nothing, and the options of a combo box are its value.
    fn is_command(&self, item: &Item) -> bool {
        let role = item.node.role;
        let opens_menu = role == Role::MenuItem && item.node.toggles.expanded.is_some();
        role.is_pressed()
            && (role == Role::MenuItem || self.is_among_commands(item))
            && !opens_menu
            && role != Role::Combobox
            && self.combo_around(item).is_none()
    }

    /// A rule about one command says nothing of the others.
    fn is_content(&self, item: &Item) -> bool {
        let role = item.node.role;
        let has_value = role == Role::Combobox || (role.is_control() && !role.is_pressed());
        has_value || !self.is_among_commands(item)
    }

    fn is_among_commands(&self, item: &Item) -> bool {
        std::iter::once(item).chain(self.around(item)).any(|it| {
            matches!(it.node.role, Role::MenuBar | Role::Menu | Role::MenuItem | Role::Toolbar)
        })
    }
}
