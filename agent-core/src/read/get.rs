//! One fact about one element.

use serde::{Deserialize, Serialize};

use super::{Description, Property};
use crate::{
    Access, Content, Element, Error, Grant, Rect, Role, Target, Version,
    sight::{Reach, Sight, Use},
};

/// The value of a [`Property`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[expect(missing_docs, reason = "each is named after its type")]
#[non_exhaustive]
pub enum Value {
    /// The element has no such property.
    Absent,
    Text(String),
    Flag(bool),
    Rect(Rect),
    Role(Role),
    Element(Box<Description>),
}

/// A property, as it was read.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Reading {
    /// Its value.
    pub value: Value,
    /// For a text field, the version to base a write on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<Version>,
}

/// What the pointer would find at a target.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Hit {
    /// The element, unless the target is an empty point.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub element: Option<Description>,
    /// Whether it is on screen with nothing in the way.
    pub reachable: bool,
    /// What is in the way.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub covered_by: Option<Description>,
}

impl Access {
    /// Reads one property of an element. Asking for a withheld one is refused.
    pub async fn get(&self, target: &Target, property: Property) -> Result<Reading, Error> {
        self.read(|sight| {
            let element = sight.find(target)?;
            let value = read(sight, element, property)?;
            // Only a caller that has seen the text may overwrite it without saying which version.
            let version = match property {
                Property::Text | Property::Value | Property::Element => sight.show_version(element),
                _ => (element.is_versioned())
                    .then(|| sight.common.versions.current(sight.tree, element.index())),
            };
            Ok(Reading { value, version })
        })
        .await
    }

    /// Says whether the pointer could get to a target, without moving it.
    pub async fn hit_test(&self, target: &Target) -> Result<Hit, Error> {
        self.read(|sight| {
            let element = match (sight.find(target), target) {
                (Err(Error::NotFound { .. }), Target::Point(_)) => {
                    return Ok(Hit { element: None, reachable: false, covered_by: None });
                }
                (found, _) => found?,
            };
            let shown = sight.view.outermost_withheld(element);
            let cover = sight.layer_over(shown);
            let reachable = match (target, shown.withheld()) {
                (Target::Point(_), _) => true,
                (_, Some(_)) => shown.is_visible() && cover.is_none(),
                (_, None) => matches!(sight.reach(shown, Use::Look), Ok(Reach::At(_))),
            };
            let cover =
                cover.filter(|_| !reachable).and_then(|top| sight.cover(shown.window(), top));
            Ok(Hit {
                element: Some(sight.describe(element)),
                reachable,
                covered_by: cover.map(|cover| sight.describe(cover)),
            })
        })
        .await
    }
}

fn read<'a>(
    sight: &mut Sight<'a>,
    element: Element<'a>,
    property: Property,
) -> Result<Value, Error> {
    let text = |text: Option<&str>| text.map_or(Value::Absent, |text| Value::Text(text.to_owned()));
    let flag = |flag: Option<bool>| flag.map_or(Value::Absent, Value::Flag);
    let grant = sight.grant;
    Ok(match property {
        Property::Text => {
            let has_content = element.role().is_text_field() || element.role() == Role::Label;
            let value = opened(grant, element, element.value())?;
            let words =
                if has_content { value.or(element.name()) } else { element.name().or(value) };
            text(words.or(Some("")))
        }
        Property::Name => text(element.name().or(Some(""))),
        Property::Value => text(opened(grant, element, element.value())?),
        Property::Checked => {
            flag(opened(grant, element, element.toggles())?.and_then(|it| it.checked))
        }
        Property::Selected => {
            flag(opened(grant, element, element.toggles())?.and_then(|it| it.selected))
        }
        Property::Rect => Value::Rect(element.rect()),
        Property::Enabled => Value::Flag(element.is_enabled()),
        Property::Visible => Value::Flag(element.is_visible()),
        Property::Focused => Value::Flag(element.is_focused()),
        Property::Role => Value::Role(element.role()),
        Property::Element => Value::Element(Box::new(sight.describe(element))),
    })
}

/// The content, or the refusal that says what it would take to read it.
fn opened<T>(grant: Grant, element: Element<'_>, content: Content<T>) -> Result<Option<T>, Error> {
    if let Content::Withheld(tier) = content {
        grant.require(Grant::to_read(tier), format_args!("reading {element}"))?;
    }
    Ok(content.shown())
}
