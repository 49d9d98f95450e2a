//! Where toolkits describe the same thing differently, one description for all.

use atspi_common::{State, StateSet};
use transom_core::{Rect, Role};

use super::{Toolkit, walk::Place};
use crate::{
    node::{Node, Plane, handle_of},
    secrets::names_a_secret,
};

/// Corrects a node before its children are read, and says whether they are worth reading.
pub(super) fn before(node: &mut Node, states: StateSet, place: Place, toolkit: Toolkit) -> bool {
    // Its own name is weighed here, as it gives way to a label's later.
    node.may_be_secret = node.is_entry()
        && (matches!(toolkit, Toolkit::Gtk4 | Toolkit::Other)
            || node.name.as_deref().is_some_and(names_a_secret));
    if place.depth == 0 {
        node.plane = match node.role {
            _ if states.contains(State::Modal) => Plane::Modal,
            Role::Window if node.class == "window" => Plane::Floating,
            Role::Window | Role::Dialog | Role::Alert => Plane::Same,
            _ if node.name.is_some() => Plane::Same,
            _ => Plane::Floating,
        };
        match node.plane {
            Plane::Modal => node.role = Role::Dialog,
            Plane::Same if node.role != Role::Dialog => node.role = Role::Window,
            _ => {}
        }
    }
    match toolkit {
        // The number of a scroll bar is in a part of it.
        Toolkit::Gtk4 if place.parent == Role::Scrollbar => {
            (node.role, node.name) = (Role::Scrollbar, None);
            return false;
        }
        Toolkit::Gtk4 => {
            drop_class_name(node);
            // Its menu bars hold nothing but menus.
            if place.parent == Role::MenuBar && node.role == Role::MenuItem {
                node.toggles.expanded = Some(false);
            }
        }
        // GTK 3 calls an item with a submenu a menu, and lists the closed submenu's items in it.
        Toolkit::Gtk3 if matches!(place.parent, Role::MenuBar | Role::Menu | Role::MenuItem) => {
            let is_current = states.contains(State::Selected);
            node.focused |= is_current;
            if node.role == Role::Menu {
                (node.role, node.toggles.expanded) = (Role::MenuItem, Some(false));
                return is_current;
            }
        }
        _ => {}
    }
    match node.role {
        Role::Menu => node.plane = Plane::Menu,
        // Qt says that a closed list is showing.
        Role::List if place.parent == Role::Combobox => {
            node.plane = Plane::Menu;
            return node.rect.has_area();
        }
        _ => {}
    }
    match node.role {
        // The parts of a field can repeat its text.
        Role::Textbox => node.traits.multiline && toolkit == Toolkit::Qt,
        Role::Label
        | Role::Image
        | Role::Separator
        | Role::Slider
        | Role::SpinButton
        | Role::ProgressBar => false,
        // In GTK 4, a button that takes no keyboard wraps another, and its menu.
        Role::Button | Role::Checkbox | Role::Radio => {
            node.name.is_none() || !node.traits.focusable
        }
        _ => true,
    }
}

/// Corrects a node whose children have been read. Gives `None` if nothing is left of it.
pub(super) fn after(mut node: Node, toolkit: Toolkit) -> Option<Node> {
    if node.role == Role::MenuItem && node.children.iter().any(|it| it.plane == Plane::Menu) {
        node.toggles.expanded = Some(true);
    }
    match (toolkit, node.role) {
        (Toolkit::Gtk4, Role::Scrollbar) if !node.children.is_empty() => node.role = Role::Group,
        (Toolkit::Gtk4, Role::Combobox) => {
            node.value = words(&node);
            node.traits.focusable = true;
            flatten_to_popups(&mut node);
        }
        (Toolkit::Gtk4, Role::Button) if node.children.iter().any(|it| it.role == Role::Button) => {
            let name = node.name.take();
            let inner = node.children.iter_mut().find(|it| it.role == Role::Button)?;
            inner.name = inner.name.take().or(name);
            node.role = Role::Group;
        }
        (Toolkit::Gtk3, Role::MenuItem) if node.toggles.expanded.is_some() => {
            gather_submenu(&mut node);
        }
        (Toolkit::Gtk3 | Toolkit::Qt, Role::Combobox) => {
            let has_entry = node.children.iter().any(|child| child.role.is_text_field());
            node.value = node.name.take().filter(|_| !has_entry);
        }
        (_, role) if role.is_pressed() => name_after_labels(&mut node),
        _ => {}
    }
    // A name that is copied from a label must not outlast a rule that withholds the label.
    if node.labelled_by.is_some() {
        node.name = None;
    }
    (node.plane == Plane::Same || node.rect.has_area()).then_some(node)
}

/// GTK 4 names what has no name after its class, and can say a label twice.
fn drop_class_name(node: &mut Node) {
    let Some(name) = node.name.take() else { return };
    let is_class =
        ["Gtk", "Adw"].iter().any(|prefix| name.starts_with(prefix)) && !name.contains(' ');
    if is_class && name.ends_with("Popover") {
        (node.role, node.plane) = (Role::Menu, Plane::Menu);
    }
    if name == "GtkListItemWidget" {
        node.role = Role::ListItem;
    }
    if !is_class && node.role != Role::Generic {
        let halves = name.split_at_checked(name.len() / 2);
        let half = halves.filter(|(one, other)| other.strip_prefix(' ') == Some(one));
        node.name = Some(half.map_or(name.as_str(), |(one, _)| one).to_owned());
    }
}

/// The first label inside, in the same plane.
fn words(node: &Node) -> Option<String> {
    let mut inside =
        node.children.iter().filter(|child| child.plane == Plane::Same && child.rect.has_area());
    inside.find_map(|child| match child.role {
        Role::Label | Role::Button => child.name.clone(),
        _ => words(child),
    })
}

fn name_after_labels(node: &mut Node) {
    fn drop_echoes(node: &mut Node, name: &str) {
        node.children
            .retain(|child| child.role != Role::Label || child.name.as_deref() != Some(name));
        let layout = |child: &&mut Node| matches!(child.role, Role::Group | Role::Generic);
        node.children.iter_mut().filter(layout).for_each(|child| drop_echoes(child, name));
    }
    if let Some(name) = node.name.take().or_else(|| words(node)) {
        drop_echoes(node, &name);
        node.name = Some(name);
    }
}

/// Leaves a combo box with only its list and its entry, if it has them.
fn flatten_to_popups(node: &mut Node) {
    for mut child in std::mem::take(&mut node.children) {
        if child.plane != Plane::Same || child.role.is_text_field() {
            node.children.push(child);
        } else {
            flatten_to_popups(&mut child);
            node.focused |= child.focused;
            node.children.append(&mut child.children);
        }
    }
}

/// Puts the showing items of a GTK 3 submenu in a menu, which its toolkit leaves out.
fn gather_submenu(item: &mut Node) {
    let children = std::mem::take(&mut item.children);
    let rect = children.iter().fold(Rect::default(), |all, child| all.union(child.rect));
    if rect.has_area() {
        let (handle, role, plane) = (handle_of(item.handle), Role::Menu, Plane::Menu);
        item.toggles.expanded = Some(true);
        item.children.push(Node {
            handle,
            role,
            class: "menu",
            rect,
            plane,
            children,
            ..Node::default()
        });
    }
}
