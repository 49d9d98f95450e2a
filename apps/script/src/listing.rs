//! An app's elements and routines, as `ui.access` lists them. Asking leaves what the caller last
//! saw as it is, so a tool can share a credential with the agent that it watches.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::json;
pub(crate) use transom_core::ElementRights as Listed;
use transom_core::{Grant, Ref, Role, Target, Tier};
use transom_protocol::Fault;

use crate::Driver;

#[derive(Debug, Deserialize)]
pub(crate) struct Listing {
    /// What the answers are for.
    pub(crate) grant: Grant,
    pub(crate) elements: Vec<Listed>,
    pub(crate) commands: Vec<Routine>,
    pub(crate) custom_methods: Vec<Routine>,
    pub(crate) methods: Vec<Routine>,
    #[serde(skip)]
    by_ref: HashMap<Ref, usize>,
}

#[derive(Debug, Deserialize)]
pub(crate) struct Routine {
    pub(crate) name: String,
    pub(crate) run: bool,
    #[serde(default)]
    pub(crate) read: bool,
    #[serde(default)]
    pub(crate) returns: Tier,
}

impl Listing {
    /// What `grant` may do, or else the caller.
    pub(crate) async fn of(driver: &Driver, grant: Option<Grant>) -> Result<Self, Fault> {
        let mut listing: Self = driver.ask("ui.access", json!({ "as": grant })).await?;
        listing.by_ref = listing.elements.iter().map(|it| it.reference).zip(0..).collect();
        Ok(listing)
    }

    pub(crate) fn get(&self, reference: Ref) -> Option<&Listed> {
        self.elements.get(*self.by_ref.get(&reference)?)
    }

    pub(crate) fn get_mut(&mut self, reference: Ref) -> Option<&mut Listed> {
        self.elements.get_mut(*self.by_ref.get(&reference)?)
    }

    /// The element, and then those around it.
    pub(crate) fn outwards<'a>(&'a self, element: &'a Listed) -> impl Iterator<Item = &'a Listed> {
        let chain = std::iter::successors(Some(element), |it| self.get(it.parent?));
        // An app that lists a cycle must not hang its client.
        chain.take(self.elements.len() + 1)
    }

    /// Whether the element is `outer`, or inside that.
    pub(crate) fn is_within(&self, element: &Listed, outer: Ref) -> bool {
        self.outwards(element).any(|it| it.reference == outer)
    }

    /// All with exactly this id or name, in order.
    pub(crate) fn matches<'a>(&'a self, target: &Target) -> Vec<&'a Listed> {
        let bare = |name: &str| name.trim_end().trim_end_matches(':').to_owned();
        let fits = |it: &&Listed| match target {
            Target::Id(id) => it.id.as_ref() == Some(id),
            Target::Text { text, role } => {
                role.is_none_or(|role| role == it.role) && bare(&it.name) == bare(text)
            }
            Target::Ref(_) | Target::Point(_) => false,
        };
        self.elements.iter().filter(fits).collect()
    }

    /// What can tell an element from its look-alikes, best first: the names of what holds it, a
    /// nameless row going by its first label, and then the label before it.
    pub(crate) fn landmarks<'a>(&'a self, element: &'a Listed) -> Vec<&'a Listed> {
        let place = |it: &Listed| self.by_ref.get(&it.reference).copied().unwrap_or_default();
        let is_label = |it: &&Listed| it.role == Role::Label && !it.name.is_empty();
        let title = |outer: &'a Listed| {
            let is_inside = |it: &&Listed| self.is_within(it, outer.reference);
            let mut inside = self.elements.iter().skip(place(outer)).take_while(is_inside);
            if outer.name.is_empty() {
                inside.find(|it| outer.row && is_label(it))
            } else {
                Some(outer)
            }
        };
        let before = self.elements.iter().take(place(element)).rev();
        let label = before.take_while(|it| it.parent == element.parent).find(is_label);
        self.outwards(element).skip(1).filter_map(title).chain(label).collect()
    }

    pub(crate) fn is_near(&self, element: &Listed, text: &str) -> bool {
        self.landmarks(element).iter().any(|landmark| landmark.name == text)
    }
}

/// Whether its name could be written down without giving gated content away.
pub(crate) fn has_open_name(element: &Listed) -> bool {
    element.named || element.name_tier.unwrap_or_default().max(element.tier) == Tier::Open
}
