//! What a caller can learn about edit points and edits.

use std::collections::BTreeMap;

use serde::{Deserialize, Deserializer, Serialize, de};

use super::{Kind, Property, Sheet, Value, checks::may_look};
use crate::{Access, Element, Error, Grant, Ref, Role, Setting, Target, Tier, sight::Sight};

/// A marked scope or an inserted element.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct EditPoint {
    /// Its ref.
    #[serde(rename = "ref")]
    pub reference: Ref,
    /// Its id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// Its role.
    pub role: Role,
    /// Its name, or nothing.
    pub name: String,
    /// What it is.
    pub kind: Kind,
    /// The nearest edit point around it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parent: Option<Ref>,
    /// What has been set on it.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty", deserialize_with = "settings")]
    pub set: BTreeMap<Property, Value>,
}

/// What a caller can do to one element.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Inspection {
    /// The element if it is an edit point, or else the nearest one around it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub point: Option<EditPoint>,
    /// What the caller can set on the element.
    pub properties: Vec<Property>,
    /// Which of `set`, `reset`, `remove`, `insert` and `move` it takes.
    pub verbs: Vec<String>,
    /// What an edit of it would be refused with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub refusal: Option<String>,
}

/// The edits in force, but for those in scopes that are withheld from the caller.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Journal {
    /// A line for each, oldest first.
    pub steps: Vec<String>,
    /// The code that would make them.
    pub rust: String,
}

impl Access {
    /// The edit points that the caller may read, in document order.
    pub async fn edit_points(&self, inside: Option<&Target>) -> Result<Vec<EditPoint>, Error> {
        may_look(self.grant()?)?;
        self.read(|sight| {
            sight.edits()?;
            let elements: Vec<_> = match inside {
                Some(target) => sight.find(target)?.subtree().collect(),
                None => sight.view.elements().collect(),
            };
            Ok(elements.into_iter().filter_map(|element| sight.show_point(element)).collect())
        })
        .await
    }

    /// How an element has been edited, and how it can be.
    pub async fn inspect_edits(&self, target: &Target) -> Result<Inspection, Error> {
        may_look(self.grant()?)?;
        self.read(|sight| {
            sight.edits()?;
            let element = sight.find(target)?;
            let point = sight.show_point(element);
            let point = point.or_else(|| sight.show_point(element.edit_point_around()?));
            let (kind, refusal) = match sight.may_edit(element) {
                Ok(part) => (Some(part.kind), None),
                Err(refusal) => (None, Some(refusal.to_string())),
            };
            let has = |property: &Property| kind.is_some_and(|kind| kind.has(*property));
            let properties = Property::ALL.into_iter().filter(has).collect();
            Ok(Inspection {
                point,
                properties,
                verbs: kind.map(verbs).unwrap_or_default(),
                refusal,
            })
        })
        .await
    }

    /// The edits in force, and the code that would make them.
    pub async fn journal(&self) -> Result<Journal, Error> {
        may_look(self.grant()?)?;
        let read = self.read(|sight| {
            let edits = sight.edits()?;
            let reads = |tier: Tier| sight.grant.covers(Grant::to_read(tier));
            let steps = edits.entries().filter(|entry| reads(entry.subject.tier));
            let parts = edits.sheet().parts().iter().filter(|part| reads(part.tier));
            Ok((steps.map(ToString::to_string).collect(), parts.cloned().collect()))
        });
        let (steps, parts) = read.await?;
        Ok(Journal { steps, rust: self.surface.0.backend.code_for(&Sheet { parts }) })
    }
}

impl<'a> Sight<'a> {
    fn show_point(&mut self, element: Element<'a>) -> Option<EditPoint> {
        let (_, kind) = element.edit_point()?;
        Some(EditPoint {
            reference: self.show(element),
            id: element.id().map(str::to_owned),
            role: element.role(),
            name: element.name().unwrap_or_default().to_owned(),
            kind,
            parent: element.edit_point_around().map(|outer| self.common.refs.of(outer)),
            set: element.edited_part().map(|part| part.settings.clone()).unwrap_or_default(),
        })
    }
}

impl Element<'_> {
    pub(super) fn edit_point_around(self) -> Option<Self> {
        std::iter::successors(self.parent(), |outer| outer.parent())
            .find(|outer| outer.edit_point().is_some())
    }
}

/// Only its property tells a colour from a text.
fn settings<'de, D: Deserializer<'de>>(from: D) -> Result<BTreeMap<Property, Value>, D::Error> {
    (BTreeMap::<Property, Setting>::deserialize(from)?.into_iter())
        .map(|(property, given)| Ok((property, property.read(&given).map_err(de::Error::custom)?)))
        .collect()
}

fn verbs(kind: Kind) -> Vec<String> {
    let some = [kind.holds_elements().then_some("insert"), kind.is_inserted().then_some("move")];
    let all = ["set", "reset", "remove"].into_iter().chain(some.into_iter().flatten());
    all.map(str::to_owned).collect()
}
