//! An element, as a client reads it from a reply.

use std::fmt;

use serde::Deserialize;
use transom_core::{Quoted, Role};

#[derive(Deserialize)]
pub(crate) struct Element {
    pub(crate) r#ref: String,
    pub(crate) id: Option<String>,
    pub(crate) role: String,
    #[serde(default)]
    pub(crate) name: String,
    pub(crate) value: Option<String>,
    pub(crate) enabled: bool,
    pub(crate) focused: bool,
    pub(crate) visible: bool,
    pub(crate) selected: Option<bool>,
    pub(crate) checked: Option<bool>,
    pub(crate) parent: Option<String>,
    /// The tier of its content, if the caller may not read that.
    pub(crate) withheld: Option<String>,
}

/// The result of `ui.get`.
#[derive(Deserialize)]
pub(crate) struct Reading<T> {
    pub(crate) value: T,
}

impl Element {
    /// Whether it may have elements inside it that the caller is not told of.
    pub(crate) fn may_hide_others(&self) -> bool {
        let is_leaf = |role: Role| {
            let is_row = matches!(role, Role::ListItem | Role::TreeItem);
            (role.is_control() && !is_row) || role == Role::Label
        };
        self.withheld.is_some() && !self.role.parse().is_ok_and(is_leaf)
    }
}

/// A line in the manner of an outline's.
impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.role)?;
        if !self.name.is_empty() {
            write!(f, " {}", Quoted(&self.name))?;
        }
        write!(f, " [ref={}]", self.r#ref)?;
        match &self.id {
            // An id can be made of app text, and must not be able to close its bracket.
            Some(id) if id.contains(']') => write!(f, " [id={}]", Quoted(id))?,
            Some(id) => write!(f, " [id={id}]")?,
            None => {}
        }
        if let Some(value) = &self.value {
            write!(f, " [value={}]", Quoted(value))?;
        }
        let flags = [
            (self.withheld.is_some(), "withheld"),
            (!self.enabled, "disabled"),
            (self.focused, "focused"),
            (self.selected == Some(true), "selected"),
            (self.checked == Some(true), "checked"),
            (self.checked == Some(false), "unchecked"),
            (!self.visible, "offscreen"),
        ];
        flags.iter().filter(|(is_set, _)| *is_set).try_for_each(|(_, flag)| write!(f, " [{flag}]"))
    }
}
