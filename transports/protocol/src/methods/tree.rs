//! `tree.*`: editing the interface at its marked scopes.
//!
//! The results are [`Edited`](transom_core::edit::Edited) for every edit, and
//! [`EditPoint`](transom_core::edit::EditPoint), [`Inspection`](transom_core::edit::Inspection)
//! and [`Journal`](transom_core::edit::Journal) for the reads.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;
use transom_core::edit::{
    self, Edit, End, Kind, MAX_EDITS, MAX_NESTING, MAX_TEXT_CHARS, Property, Type,
};

use super::{Context, Handler, Refusal};
use crate::params::{Parsed, SettingParam, TargetParam};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Describe {
    /// Only inside this
    target: Option<TargetParam>,
}

#[derive(Serialize)]
struct Points {
    points: Vec<edit::EditPoint>,
}

impl Handler for Describe {
    const HAS_TARGET: bool = true;

    async fn run(self, context: Context) -> Result<impl Serialize, Refusal> {
        let inside = self.target.map(|target| target.0);
        Ok(Points { points: context.access.edit_points(inside.as_ref()).await? })
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Inspect {
    target: TargetParam,
}

impl Handler for Inspect {
    const HAS_TARGET: bool = true;

    async fn run(self, context: Context) -> Result<impl Serialize, Refusal> {
        Ok(context.access.inspect_edits(&self.target.0).await?)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Set {
    target: TargetParam,
    /// Such as visible, width, opacity or `text_color`
    property: Parsed<Property>,
    /// true, false, a number, #rrggbb or a text
    value: SettingParam,
}

impl Handler for Set {
    const HAS_TARGET: bool = true;

    async fn run(self, context: Context) -> Result<impl Serialize, Refusal> {
        let (target, property, value) = (self.target.0, self.property.0, self.value.0);
        Ok(context.access.edit(Edit::Set { target, property, value }).await?)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Reset {
    target: TargetParam,
    /// Default: all
    property: Option<Parsed<Property>>,
}

impl Handler for Reset {
    const HAS_TARGET: bool = true;

    async fn run(self, context: Context) -> Result<impl Serialize, Refusal> {
        let (target, property) = (self.target.0, self.property.map(|property| property.0));
        Ok(context.access.edit(Edit::Reset { target, property }).await?)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Insert {
    target: TargetParam,
    /// label, button, separator or group
    element: Parsed<Kind>,
    /// Of a label or button
    text: Option<String>,
    /// start or end (default)
    at: Option<Parsed<End>>,
}

impl Handler for Insert {
    const HAS_TARGET: bool = true;

    async fn run(self, context: Context) -> Result<impl Serialize, Refusal> {
        let (target, element, at) = (self.target.0, self.element.0, end(self.at));
        Ok(context.access.edit(Edit::Insert { target, element, text: self.text, at }).await?)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Remove {
    target: TargetParam,
}

impl Handler for Remove {
    const HAS_TARGET: bool = true;

    async fn run(self, context: Context) -> Result<impl Serialize, Refusal> {
        Ok(context.access.edit(Edit::Remove { target: self.target.0 }).await?)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Move {
    target: TargetParam,
    parent: TargetParam,
    /// start or end (default)
    at: Option<Parsed<End>>,
}

impl Handler for Move {
    const HAS_TARGET: bool = true;

    async fn run(self, context: Context) -> Result<impl Serialize, Refusal> {
        let (target, parent, at) = (self.target.0, self.parent.0, end(self.at));
        Ok(context.access.edit(Edit::Move { target, parent, at }).await?)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Undo {}

impl Handler for Undo {
    async fn run(self, context: Context) -> Result<impl Serialize, Refusal> {
        Ok(context.access.edit(Edit::Undo).await?)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Journal {}

impl Handler for Journal {
    async fn run(self, context: Context) -> Result<impl Serialize, Refusal> {
        Ok(context.access.journal().await?)
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Vocabulary {}

/// `{name, type: boolean | number | color | text, min?, max?, help}`
#[derive(Serialize)]
struct Word {
    name: Property,
    #[serde(flatten)]
    takes: Type,
    help: &'static str,
}

impl Handler for Vocabulary {
    async fn run(self, _: Context) -> Result<impl Serialize, Refusal> {
        let word = |name: Property| Word { name, takes: name.takes(), help: name.help() };
        Ok(json!({
            "properties": Property::ALL.map(word),
            "elements": Kind::INSERTABLE,
            "limits": { "edits": MAX_EDITS, "nesting": MAX_NESTING, "text_chars": MAX_TEXT_CHARS },
        }))
    }
}

fn end(at: Option<Parsed<End>>) -> End {
    at.map(|at| at.0).unwrap_or_default()
}
