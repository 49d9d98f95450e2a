//! One condition on an element, such as `role=button` or `name~=Save`.

use std::{fmt, str::FromStr};

use transom_core::{Quoted, Role};

use crate::{element::Element, target::parsed};

#[derive(Clone, Debug)]
pub(super) struct Filter {
    pub(super) field: Field,
    /// A part is enough.
    pub(super) is_partial: bool,
    pub(super) text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Field {
    Role,
    Name,
    Id,
    Value,
}

/// In this order, the least of several filters' answers is their joint one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    No,
    Withheld,
    Yes,
}

impl Filter {
    pub(super) fn fit(&self, element: &Element) -> Fit {
        let is_withheld = element.withheld.is_some();
        let own = match self.field {
            Field::Role => Some(element.role.name()),
            Field::Id => element.id.as_deref(),
            // A withheld element keeps a name that its author gave it.
            Field::Name if is_withheld && element.name.is_empty() => return Fit::Withheld,
            Field::Name => Some(element.name.as_str()),
            Field::Value if is_withheld => return Fit::Withheld,
            Field::Value => element.value.as_deref(),
        };
        let fits = |own: &str| own == self.text || self.is_partial && own.contains(&self.text);
        if own.is_some_and(fits) { Fit::Yes } else { Fit::No }
    }
}

impl Field {
    const fn name(self) -> &'static str {
        match self {
            Self::Role => "role",
            Self::Name => "name",
            Self::Id => "id",
            Self::Value => "value",
        }
    }
}

impl FromStr for Filter {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        let unknown =
            || format!("{} is not a filter; use role=, name=, id= or value=, or ~=", Quoted(word));
        let (key, text) = word.split_once('=').ok_or_else(unknown)?;
        let (key, is_partial) = key.strip_suffix('~').map_or((key, false), |key| (key, true));
        let mut fields = [Field::Role, Field::Name, Field::Id, Field::Value].into_iter();
        let field = fields.find(|it| it.name().eq_ignore_ascii_case(key)).ok_or_else(unknown)?;
        let text = match field {
            Field::Role if is_partial => text.to_ascii_lowercase(),
            // A misspelt role would be missing from every app.
            Field::Role => parsed::<Role>(text)?.name().to_owned(),
            _ => text.to_owned(),
        };
        Ok(Self { field, is_partial, text })
    }
}

impl fmt::Display for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.is_partial { "~=" } else { "=" };
        write!(f, "{}{sign}{}", self.field.name(), Quoted(&self.text))
    }
}
