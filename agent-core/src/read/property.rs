//! What can be read of an element, by name.

use std::str::FromStr;

use serde::Serialize;

use crate::{Error, Quoted};

macro_rules! properties {
    ($($(#[$meta:meta])* $variant:ident $name:literal,)*) => {
        /// What can be read of an element.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
        #[non_exhaustive]
        pub enum Property {
            $($(#[$meta])* #[serde(rename = $name)] $variant,)*
        }

        impl Property {
            /// The name of each, in requests and on the command line.
            pub const NAMES: &[&str] = &[$($name),*];

            const ALL: &[Self] = &[$(Self::$variant),*];
        }
    };
}

properties! {
    /// A field's content, or else the words that it shows.
    #[default]
    Text "text",
    /// Its name.
    Name "name",
    /// Its text or number.
    Value "value",
    /// The part of it that is on screen.
    Rect "rect",
    /// Whether it takes input.
    Enabled "enabled",
    /// Whether any of it is on screen.
    Visible "visible",
    /// Whether it has the keyboard.
    Focused "focused",
    /// Whether it is ticked.
    Checked "checked",
    /// Whether it is picked.
    Selected "selected",
    /// What kind of thing it is.
    Role "role",
    /// All of these.
    Element "element",
}

impl FromStr for Property {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut known = Self::NAMES.iter().zip(Self::ALL);
        known.find_map(|(name, &it)| name.eq_ignore_ascii_case(text).then_some(it)).ok_or_else(
            || {
                let names = Self::NAMES.join(", ");
                Error::bad_params(format!("{} is not a property; use {names}", Quoted(text)))
            },
        )
    }
}
