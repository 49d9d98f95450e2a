//! The kinds of event.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize, Serializer};

use crate::{Error, Quoted};

/// What happened to an element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verb {
    /// It was clicked.
    Clicked,
    /// Its name or value is another.
    Changed,
    /// Enter was pressed in it.
    Submitted,
    /// It was picked from its set.
    Selected,
    /// It was ticked or unticked.
    Toggled,
    /// It is a dialog or menu that is new, or it folded open.
    Opened,
    /// It is a dialog or menu that is gone, or it folded shut.
    Closed,
    /// It takes input again.
    Enabled,
    /// It takes no input any more.
    Disabled,
    /// It is new.
    Added,
    /// It is gone.
    Removed,
    /// It came on screen.
    Appeared,
    /// It went off screen.
    Disappeared,
    /// It is a window that is new.
    WindowOpened,
    /// It is a window that is gone.
    WindowClosed,
    /// Any of the changes above has happened. A queue holds only the latest of these.
    UiChanged,
    /// It took the keyboard. Only a subscription with `detail` is told.
    Focused,
    /// A command ran, by its shortcut or for an agent. Only a subscription with `detail` is told.
    Invoked,
}

const NAMES: [(Verb, &str); 18] = [
    (Verb::Clicked, "clicked"),
    (Verb::Changed, "changed"),
    (Verb::Submitted, "submitted"),
    (Verb::Selected, "selected"),
    (Verb::Toggled, "toggled"),
    (Verb::Opened, "opened"),
    (Verb::Closed, "closed"),
    (Verb::Enabled, "enabled"),
    (Verb::Disabled, "disabled"),
    (Verb::Added, "added"),
    (Verb::Removed, "removed"),
    (Verb::Appeared, "appeared"),
    (Verb::Disappeared, "disappeared"),
    (Verb::WindowOpened, "window_opened"),
    (Verb::WindowClosed, "window_closed"),
    (Verb::UiChanged, "ui_changed"),
    (Verb::Focused, "focused"),
    (Verb::Invoked, "invoked"),
];

impl fmt::Display for Verb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        NAMES.iter().filter(|(verb, _)| verb == self).try_for_each(|(_, name)| f.write_str(name))
    }
}

impl FromStr for Verb {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let known = NAMES.iter().find(|(_, name)| name.eq_ignore_ascii_case(text));
        known.map(|&(verb, _)| verb).ok_or_else(|| {
            let names = NAMES.map(|(_, name)| name).join(", ");
            Error::bad_params(format!("{} is not a verb; use {names}", Quoted(text)))
        })
    }
}

impl Serialize for Verb {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
