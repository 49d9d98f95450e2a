//! The verbs that edit the interface.

use std::collections::HashMap;

use clap::{Subcommand, ValueEnum};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use transom_core::{
    Quoted, Target,
    edit::{EditPoint, Inspection, Journal, Kind, Property},
};
use transom_protocol::{Fault, Object};

use crate::{
    Driver, Output,
    output::{DONE, lines},
    target::{optional, parse_target, parsed, target_param},
};

/// A verb that edits the interface, or tells how it can be edited.
#[derive(Clone, Debug, Subcommand)]
pub enum Tree {
    /// List the edit points, with what has been set on each
    Describe {
        /// Only inside this
        #[arg(value_parser = parse_target)]
        target: Option<Target>,
    },

    /// Print how an element can be edited, or why it cannot
    Inspect {
        /// The element
        #[arg(value_parser = parse_target)]
        target: Target,
    },

    /// Set a property of a marked scope or an inserted element
    Set {
        /// The edit point
        #[arg(value_parser = parse_target)]
        target: Target,
        /// Such as visible, width, opacity or text-color
        #[arg(value_parser = parsed::<Property>)]
        property: Property,
        /// true, false, a number, '#rrggbb' or a text
        #[arg(allow_hyphen_values = true)]
        value: String,
    },

    /// Give a property back to the app, or all of them
    Reset {
        /// The edit point
        #[arg(value_parser = parse_target)]
        target: Target,
        /// The property
        #[arg(value_parser = parsed::<Property>)]
        property: Option<Property>,
    },

    /// Put a new element into a marked scope or an inserted group, and print its id
    Insert {
        /// The scope or group
        #[arg(value_parser = parse_target)]
        target: Target,
        /// label, button, separator or group
        #[arg(value_parser = parsed::<Kind>)]
        element: Kind,
        /// Of a label or button
        text: Option<String>,
        /// Where in it
        #[arg(long, ignore_case = true, default_value = "end")]
        at: End,
    },

    /// Take a marked scope or an inserted element out
    Remove {
        /// The edit point
        #[arg(value_parser = parse_target)]
        target: Target,
    },

    /// Move an inserted element
    Move {
        /// The element
        #[arg(value_parser = parse_target)]
        target: Target,
        /// The scope or group to put it into
        #[arg(value_parser = parse_target)]
        parent: Target,
        /// Where in that
        #[arg(long, ignore_case = true, default_value = "end")]
        at: End,
    },

    /// Take back the latest edit
    Undo,

    /// Print the Rust that would make the edits
    Journal,

    /// List the properties, the elements and the limits
    Vocabulary,
}

/// One end of a scope.
#[derive(Clone, Copy, Debug, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum End {
    Start,
    End,
}

impl Tree {
    pub(super) async fn run(&self, driver: &Driver) -> Result<Output, Fault> {
        let (method, mut params, target) = self.request();
        if let Some(params) = params.as_object_mut() {
            params.insert("target".to_owned(), optional(target));
        }
        let reply = driver.call(method, params).await;
        match self {
            Self::Describe { .. } => Output::of(reply, points),
            Self::Inspect { .. } => Output::of(reply, inspection),
            Self::Journal => Output::of(reply, journal),
            Self::Vocabulary => Output::of(reply, vocabulary),
            _ => Output::of(reply, edited),
        }
    }

    pub(super) fn may_change_the_app(&self) -> bool {
        !matches!(
            self,
            Self::Describe { .. } | Self::Inspect { .. } | Self::Journal | Self::Vocabulary
        )
    }

    fn request(&self) -> (&'static str, Value, Option<&Target>) {
        match self {
            Self::Describe { target } => ("tree.describe", json!({}), target.as_ref()),
            Self::Inspect { target } => ("tree.inspect", json!({}), Some(target)),
            Self::Set { target, property, value } => {
                ("tree.set", json!({ "property": property, "value": value }), Some(target))
            }
            Self::Reset { target, property } => {
                ("tree.reset", json!({ "property": property }), Some(target))
            }
            Self::Insert { target, element, text, at } => {
                ("tree.insert", json!({ "element": element, "text": text, "at": at }), Some(target))
            }
            Self::Remove { target } => ("tree.remove", json!({}), Some(target)),
            Self::Move { target, parent, at } => {
                ("tree.move", json!({ "parent": target_param(parent), "at": at }), Some(target))
            }
            Self::Undo => ("tree.undo", json!({}), None),
            Self::Journal => ("tree.journal", json!({}), None),
            Self::Vocabulary => ("tree.vocabulary", json!({}), None),
        }
    }
}

#[derive(Deserialize)]
struct Edited {
    id: Option<String>,
}

fn edited(edited: Edited) -> String {
    lines([edited.id.map_or_else(|| DONE.to_owned(), |id| format!("id={id}"))])
}

#[derive(Deserialize)]
struct Points {
    points: Vec<EditPoint>,
}

fn point_line(EditPoint { reference, id, name, kind, set, .. }: &EditPoint) -> String {
    let words = [
        Some(format!("@{reference} {}", kind.name())),
        (!name.is_empty()).then(|| Quoted(name).to_string()),
        id.as_ref().map(|id| format!("id={}", Quoted(id))),
    ];
    let set = set.iter().map(|(property, value)| format!("{}={value}", property.name()));
    words.into_iter().flatten().chain(set).collect::<Vec<_>>().join(" ")
}

fn points(Points { points }: Points) -> String {
    let mut depths = HashMap::new();
    lines(points.iter().map(|point| {
        let depth = point.parent.and_then(|it| depths.get(&it)).map_or(0, |it| it + 1);
        depths.insert(point.reference, depth);
        format!("{}{}", "  ".repeat(depth), point_line(point))
    }))
}

fn inspection(Inspection { point, properties, verbs, refusal, .. }: Inspection) -> String {
    let properties: Vec<_> = properties.into_iter().map(Property::name).collect();
    match refusal {
        Some(refusal) => lines([refusal]),
        None => lines(point.iter().map(point_line).chain([
            format!("verbs: {}", verbs.join(", ")),
            format!("properties: {}", properties.join(", ")),
        ])),
    }
}

fn journal(Journal { rust, .. }: Journal) -> String {
    let none = "// There are no edits that this grant may read.";
    if rust.is_empty() { none } else { rust.trim_end() }.to_owned()
}

#[derive(Deserialize)]
struct Vocabulary {
    properties: Vec<Word>,
    elements: Vec<String>,
    limits: Object,
}

#[derive(Deserialize)]
struct Word {
    name: String,
    r#type: String,
    min: Option<f32>,
    max: Option<f32>,
    help: String,
}

fn vocabulary(Vocabulary { properties, elements, limits }: Vocabulary) -> String {
    let properties = properties.into_iter().map(|Word { name, r#type, min, max, help }| {
        let takes = min.zip(max).map_or(r#type, |(min, max)| format!("{min} to {max}"));
        format!("{name:18}{takes:11}{help}")
    });
    let limits: Vec<_> = limits.iter().map(|(name, most)| format!("{name}={most}")).collect();
    let rest =
        [format!("elements: {}", elements.join(", ")), format!("limits: {}", limits.join(" "))];
    lines(properties.chain(rest))
}
