//! What a recorder reads from an event.

use transom_core::{Actor, Event, Role, Tier, Verb};

/// After so many characters an event ends a text with `…`.
const CUT_AT: usize = 256;

pub(super) trait Told {
    fn is(&self, verbs: &[Verb]) -> bool;

    fn role(&self) -> Role;

    fn tier(&self) -> Tier;

    /// Whether it could be somebody's typing.
    fn is_edit(&self) -> bool;

    /// The start of its value, if that is all it has.
    fn cut_value(&self) -> Option<&str>;

    /// As much of its element's name as it has. A target also matches the start of a name.
    fn known_name(&self) -> &str;

    /// Whether the element has this name, as far as the event says.
    fn calls_it(&self, name: &str) -> bool;
}

impl Told for Event {
    fn is(&self, verbs: &[Verb]) -> bool {
        verbs.contains(&self.verb)
    }

    fn role(&self) -> Role {
        self.role.unwrap_or_default()
    }

    fn tier(&self) -> Tier {
        self.tier.unwrap_or_default()
    }

    fn is_edit(&self) -> bool {
        self.verb == Verb::Changed && self.role().is_text_field() && self.by != Actor::App
    }

    fn cut_value(&self) -> Option<&str> {
        start_of(self.value.as_ref()?)
    }

    fn known_name(&self) -> &str {
        let name = self.name.as_deref().unwrap_or_default();
        start_of(name).unwrap_or(name)
    }

    fn calls_it(&self, name: &str) -> bool {
        let own = self.name.as_deref().unwrap_or_default();
        start_of(own).map_or(name == own, |start| name.starts_with(start))
    }
}

fn start_of(text: &str) -> Option<&str> {
    text.strip_suffix('…').filter(|start| start.chars().count() == CUT_AT)
}
