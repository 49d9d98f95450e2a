//! The four ways to say which element is meant.

use std::{fmt, str::FromStr};

use crate::{Error, Point, Quoted, Ref, Role};

/// The element that a request is about.
///
/// In text: `@e3` or `e3`, `id=notes.add`, `text=Save`, a role as in `button=Save`, or `120,40`.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    /// An element of a snapshot.
    Ref(Ref),
    /// The first element with this id, visible ones first.
    Id(String),
    /// The element whose name fits best: exactly, then ignoring case, then containing the text.
    Text {
        /// The name, or a part of it.
        text: String,
        /// Only elements of this role.
        role: Option<Role>,
    },
    /// This point, and whatever is there.
    Point(Point),
}

impl Target {
    /// The element with this id.
    pub fn id(id: impl Into<String>) -> Self {
        Self::Id(id.into())
    }

    /// The element of any role with this name.
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text { text: text.into(), role: None }
    }
}

impl FromStr for Target {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        if let Some(id) = text.trim().strip_prefix('#').filter(|id| !id.is_empty()) {
            return Ok(Self::id(id));
        }
        if let Some((kind, rest)) = text.split_once('=') {
            let kind = kind.trim().to_ascii_lowercase();
            return match kind.strip_prefix("role:").unwrap_or(&kind) {
                _ if rest.trim().is_empty() => Err(not_a_target(text)),
                "id" => Ok(Self::id(rest.trim())),
                "ref" => rest.parse().map(Self::Ref),
                "text" => Ok(Self::text(rest)),
                // Every backend lists a heading as a label.
                "heading" => Ok(Self::Text { text: rest.to_owned(), role: Some(Role::Label) }),
                role => match role.parse() {
                    Ok(role) => Ok(Self::Text { text: rest.to_owned(), role: Some(role) }),
                    Err(_) => Err(not_a_target(text)),
                },
            };
        }
        let coordinate = |text: &str| text.trim().parse().ok().filter(|n: &f32| n.is_finite());
        let point = || {
            let (x, y) = text.split_once(',')?;
            Some(Point { x: coordinate(x)?, y: coordinate(y)? })
        };
        (text.parse().ok().map(Self::Ref))
            .or_else(|| point().map(Self::Point))
            .ok_or_else(|| not_a_target(text))
    }
}

fn not_a_target(text: &str) -> Error {
    Error::bad_params(format!(
        "{} is not a target; use a ref (@e3), id=notes.add, text=Save, button=Save or a point (120,40)",
        Quoted(text)
    ))
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Ref(reference) => write!(f, "@{reference}"),
            Self::Id(id) => write!(f, "id={}", Quoted(id)),
            Self::Text { text, role: None } => write!(f, "text={}", Quoted(text)),
            Self::Text { text, role: Some(role) } => write!(f, "{role}={}", Quoted(text)),
            Self::Point(Point { x, y }) => write!(f, "{x},{y}"),
        }
    }
}
