//! An element, copied out of a view.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::outline::{Line, State};
use crate::{Element, Rect, Ref, Role, Tier, Toggles, sight::Sight};

/// An element as a caller is shown it. It serialises as the protocol's element, and displays as
/// a line of an outline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Description {
    /// Its ref.
    #[serde(rename = "ref")]
    pub reference: Ref,
    /// The id that its author gave it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// What kind of thing it is.
    pub role: Role,
    /// Its name, or nothing.
    #[serde(default)]
    pub name: String,
    /// Its text or number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    /// Whether it takes input.
    pub enabled: bool,
    /// Whether it has the keyboard.
    pub focused: bool,
    /// For things that are picked from a set.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selected: Option<bool>,
    /// For checkboxes, switches and radio buttons.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checked: Option<bool>,
    /// For things that fold open.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expanded: Option<bool>,
    /// Whether any of it is on screen.
    pub visible: bool,
    /// The part of it that is on screen.
    pub rect: Rect,
    /// The nearest listed element around it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent: Option<Ref>,
    /// The tier of its content, if the caller may not read that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub withheld: Option<Tier>,
    /// The toolkit's own word for it, in full snapshots.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub class: Option<String>,
}

impl Description {
    /// The flags of its line, such as `disabled`.
    pub fn flags(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.state().flags()
    }

    fn state(&self) -> State {
        let Self { enabled, focused, visible, checked, selected, expanded, .. } = *self;
        let (withheld, toggles) =
            (self.withheld.is_some(), Toggles { checked, selected, expanded });
        State { withheld, enabled, read_only: false, focused, visible, toggles }
    }

    pub(super) fn new(element: Element<'_>, reference: Ref, parent: Option<Ref>) -> Self {
        let toggles = element.toggles().shown().unwrap_or_default();
        Self {
            reference,
            id: element.id().map(str::to_owned),
            role: element.role(),
            name: element.name().unwrap_or_default().to_owned(),
            value: element.value().shown().map(str::to_owned),
            enabled: element.is_enabled(),
            focused: element.is_focused(),
            selected: toggles.selected,
            checked: toggles.checked,
            expanded: toggles.expanded,
            visible: element.is_visible(),
            rect: element.rect(),
            parent,
            withheld: element.withheld(),
            class: None,
        }
    }
}

impl fmt::Display for Description {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = Line {
            role: self.role,
            name: Some(self.name.as_str()).filter(|name| !name.is_empty()),
            reference: self.reference,
            id: self.id.as_deref(),
            class: self.class.as_deref(),
            value: self.value.as_deref(),
            state: self.state(),
        };
        line.write_to(f)
    }
}

impl<'a> Sight<'a> {
    /// Shows the caller one element on its own.
    pub(super) fn describe(&mut self, element: Element<'a>) -> Description {
        let reference = self.show(element);
        let parent = element.parent().map(|parent| self.common.refs.of(parent));
        Description::new(element, reference, parent)
    }
}
