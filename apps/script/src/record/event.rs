//! An event, as a recorder reads it from a poll.

use serde::{Deserialize, Deserializer};
use transom_core::{Role, Tier, Verb};

use crate::listing::Listed;

/// After so many characters an event ends a text with `…`.
const CUT_AT: usize = 256;

#[derive(Deserialize)]
pub(super) struct Event {
    pub(super) seq: u64,
    #[serde(deserialize_with = "verb")]
    pub(super) verb: Option<Verb>,
    #[serde(default)]
    pub(super) r#ref: String,
    pub(super) id: Option<String>,
    #[serde(default)]
    pub(super) role: Role,
    pub(super) name: Option<String>,
    pub(super) value: Option<String>,
    pub(super) by: Actor,
    pub(super) turn: u64,
    #[serde(default)]
    pub(super) tier: Tier,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Actor {
    Person,
    Agent,
    App,
}

impl Event {
    pub(super) fn is(&self, verbs: &[Verb]) -> bool {
        self.verb.is_some_and(|verb| verbs.contains(&verb))
    }

    /// Whether it could be somebody's typing.
    pub(super) fn is_edit(&self) -> bool {
        self.is(&[Verb::Changed]) && self.role.is_text_field() && self.by != Actor::App
    }

    /// The start of its value, if that is all it has.
    pub(super) fn cut_value(&self) -> Option<&str> {
        start_of(self.value.as_ref()?)
    }

    /// Whether the element has this name, as far as the event says.
    pub(super) fn calls_it(&self, name: &str) -> bool {
        let own = self.name.as_deref().unwrap_or_default();
        start_of(own).map_or(name == own, |start| name.starts_with(start))
    }

    /// Its element, for when no listing has that. A target also matches the start of a name.
    pub(super) fn element(&self) -> Listed {
        let name = self.name.as_deref().unwrap_or_default();
        Listed {
            r#ref: self.r#ref.clone(),
            id: self.id.clone(),
            role: self.role,
            name: start_of(name).unwrap_or(name).to_owned(),
            tier: self.tier,
            ..Listed::default()
        }
    }
}

fn start_of(text: &str) -> Option<&str> {
    text.strip_suffix('…').filter(|start| start.chars().count() == CUT_AT)
}

fn verb<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Verb>, D::Error> {
    Ok(String::deserialize(deserializer)?.parse().ok())
}
