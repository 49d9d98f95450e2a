//! An element, as a client reads it from a reply.

use serde::Deserialize;
pub(crate) use transom_core::Description as Element;
use transom_core::Role;

/// The result of `ui.get`.
#[derive(Deserialize)]
pub(crate) struct Reading<T> {
    pub(crate) value: T,
}

/// Whether it may have elements inside it that the caller is not told of.
pub(crate) fn may_hide_others(&Element { role, withheld, .. }: &Element) -> bool {
    let is_row = matches!(role, Role::ListItem | Role::TreeItem);
    let is_leaf = (role.is_control() && !is_row) || role == Role::Label;
    withheld.is_some() && !is_leaf
}
