//! The kinds of element, the same for every toolkit.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Error, Quoted};

macro_rules! roles {
    ($($variant:ident $name:literal)*) => {
        /// What kind of thing an element is.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Role {
            $(#[doc = concat!("`", $name, "`")] $variant,)*
            /// `generic`: none of the others.
            #[default]
            Generic,
        }

        impl Role {
            const ALL: &[Self] = &[$(Self::$variant,)* Self::Generic];

            /// The name in outlines and targets.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                    Self::Generic => "generic",
                }
            }
        }
    };
}

roles! {
    Button "button" Checkbox "checkbox" Switch "switch" Radio "radio" RadioGroup "radiogroup"
    Textbox "textbox" Searchbox "searchbox" Slider "slider" SpinButton "spinbutton"
    Combobox "combobox" Link "link" Label "label" Image "image" ColorWell "colorwell"
    Panel "panel" Window "window" Dialog "dialog" Scrollbar "scrollbar" Separator "separator"
    ProgressBar "progressbar" Menu "menu" MenuBar "menubar" MenuItem "menuitem" Tab "tab"
    TabList "tablist" List "list" ListItem "listitem" Tree "tree" TreeItem "treeitem"
    Table "table" Row "row" Cell "cell" ColumnHeader "columnheader" Toolbar "toolbar"
    Status "status" Alert "alert" Tooltip "tooltip" Group "group"
}

impl Role {
    /// Whether a person operates elements of this role.
    pub const fn is_control(self) -> bool {
        self.is_pressed() || self.is_text_field() || matches!(self, Self::Slider | Self::SpinButton)
    }

    /// Whether a click means the same wherever on the element it lands.
    pub const fn is_pressed(self) -> bool {
        matches!(
            self,
            Self::Button
                | Self::Checkbox
                | Self::Switch
                | Self::Radio
                | Self::Combobox
                | Self::Link
                | Self::ColorWell
                | Self::MenuItem
                | Self::Tab
                | Self::ListItem
                | Self::TreeItem
        )
    }

    /// Whether its value is text that can be edited.
    pub const fn is_text_field(self) -> bool {
        matches!(self, Self::Textbox | Self::Searchbox)
    }

    /// Whether it only lays other things out, and so says nothing without a name.
    pub(crate) const fn is_layout(self) -> bool {
        matches!(
            self,
            Self::Generic
                | Self::Group
                | Self::Panel
                | Self::Label
                | Self::Separator
                | Self::Scrollbar
        )
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Role {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let mut roles = Self::ALL.iter().copied();
        roles.find(|role| role.name().eq_ignore_ascii_case(name)).ok_or_else(|| {
            let known: Vec<_> = Self::ALL.iter().map(|role| role.name()).collect();
            Error::bad_params(format!("{} is not a role; use {}", Quoted(name), known.join(", ")))
        })
    }
}

impl Serialize for Role {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// In an app's reply, a role that this version does not know is as good as none.
impl<'de> Deserialize<'de> for Role {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(String::deserialize(deserializer)?.parse().unwrap_or_default())
    }
}
