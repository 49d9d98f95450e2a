//! The calls that one accessible object answers.

use std::collections::HashMap;

use atspi_common::{Role, StateSet};
use serde::{Serialize, de::DeserializeOwned};
use transom_core::{Error, Rect};
use zbus::zvariant::{DynamicType, OwnedObjectPath, OwnedValue, Type, Value};

use super::line::Line;
use crate::node::rect_of;

pub(super) const ROOT: &str = "/org/a11y/atspi/accessible/root";

pub(super) const ACCESSIBLE: &str = "org.a11y.atspi.Accessible";
pub(super) const ACTION: &str = "org.a11y.atspi.Action";
pub(super) const APPLICATION: &str = "org.a11y.atspi.Application";
pub(super) const COMPONENT: &str = "org.a11y.atspi.Component";
pub(super) const EDITABLE: &str = "org.a11y.atspi.EditableText";
pub(super) const TABLE: &str = "org.a11y.atspi.Table";
pub(super) const TEXT: &str = "org.a11y.atspi.Text";
pub(super) const VALUE: &str = "org.a11y.atspi.Value";
const PROPERTIES: &str = "org.freedesktop.DBus.Properties";

/// What an object's coordinates are measured from.
pub(super) const SCREEN: u32 = 0;
pub(super) const WINDOW: u32 = 1;

const LABELLED_BY: u32 = 2;

/// A role that is newer than `atspi-common`'s list.
const SWITCH: u32 = 130;

/// An object of some app: the app's name on the bus, and the object's path.
pub(super) type Reference = (String, OwnedObjectPath);

#[derive(Clone, Copy)]
pub(super) struct Object<'a> {
    line: &'a Line,
    pub(super) path: &'a str,
}

impl<'a> Object<'a> {
    pub(super) fn new(line: &'a Line, path: &'a str) -> Self {
        Self { line, path }
    }

    pub(super) async fn call<T: DeserializeOwned + Type>(
        self,
        interface: &str,
        method: &str,
        arguments: &(impl Serialize + DynamicType),
    ) -> Result<Option<T>, Error> {
        self.line.call((self.path, interface, method), arguments).await
    }

    /// One at a time, as asking for all of them can crash Qt 5.
    pub(super) async fn get<T: TryFrom<OwnedValue>>(
        self,
        interface: &str,
        property: &str,
    ) -> Result<Option<T>, Error> {
        let value: Option<OwnedValue> =
            self.call(PROPERTIES, "Get", &(interface, property)).await?;
        Ok(value.and_then(|value| value.try_into().ok()))
    }

    pub(super) async fn role(self) -> Result<Role, Error> {
        let number: Option<u32> = self.call(ACCESSIBLE, "GetRole", &()).await?;
        Ok(number.map_or(Role::Unknown, role_of))
    }

    pub(super) async fn states(self) -> Result<StateSet, Error> {
        let words: Option<Vec<u32>> = self.call(ACCESSIBLE, "GetState", &()).await?;
        Ok(states_of(&words.unwrap_or_default()))
    }

    pub(super) async fn name(self) -> Result<Option<String>, Error> {
        let name: Option<String> = self.get(ACCESSIBLE, "Name").await?;
        Ok(name.as_deref().and_then(name_of))
    }

    /// The words that an entry shows while it is empty. Qt gives them as its description.
    pub(super) async fn hints(self) -> Result<impl Iterator<Item = String>, Error> {
        let (description, attributes) = tokio::try_join!(
            self.get(ACCESSIBLE, "Description"),
            self.call::<HashMap<String, String>>(ACCESSIBLE, "GetAttributes", &()),
        )?;
        Ok(description
            .into_iter()
            .chain(attributes.and_then(|mut it| it.remove("placeholder-text"))))
    }

    pub(super) async fn children(self) -> Result<Vec<Reference>, Error> {
        let mut children: Vec<Reference> =
            self.call(ACCESSIBLE, "GetChildren", &()).await?.unwrap_or_default();
        // An embedded program numbers its objects as the app does, so its paths mislead.
        children.retain(|(owner, _)| !self.line.is_stranger(owner));
        Ok(children)
    }

    pub(super) async fn child(self, index: i32) -> Result<Option<OwnedObjectPath>, Error> {
        Ok(self.call(ACCESSIBLE, "GetChildAtIndex", &index).await?.and_then(path_of))
    }

    pub(super) async fn label(self) -> Result<Option<OwnedObjectPath>, Error> {
        let relations: Option<Vec<(u32, Vec<Reference>)>> =
            self.call(ACCESSIBLE, "GetRelationSet", &()).await?;
        let labels = relations.into_iter().flatten().filter(|&(kind, _)| kind == LABELLED_BY);
        Ok(labels.flat_map(|(_, labels)| labels).find_map(path_of))
    }

    pub(super) async fn extents(self, from: u32) -> Result<(i32, i32, i32, i32), Error> {
        Ok(self.call(COMPONENT, "GetExtents", &from).await?.unwrap_or_default())
    }

    pub(super) async fn rect(self, from: u32) -> Result<Rect, Error> {
        self.extents(from).await.map(|(x, y, width, height)| rect_of(x, y, width, height))
    }

    pub(super) async fn length(self) -> Result<Option<i32>, Error> {
        self.get(TEXT, "CharacterCount").await
    }

    /// GTK 4 takes no -1 for the end.
    pub(super) async fn text(self) -> Result<Option<String>, Error> {
        match self.length().await? {
            Some(length @ 1..) => self.call(TEXT, "GetText", &(0, length)).await,
            other => Ok(other.map(|_| String::new())),
        }
    }

    /// The ends of the selection, or else the caret twice.
    pub(super) async fn selection(self) -> Result<(i32, i32), Error> {
        let (count, caret) = tokio::try_join!(
            self.call::<i32>(TEXT, "GetNSelections", &()),
            self.get(TEXT, "CaretOffset"),
        )?;
        let caret = caret.unwrap_or(0).max(0);
        let selected: Option<(i32, i32)> =
            if count > Some(0) { self.call(TEXT, "GetSelection", &0).await? } else { None };
        let selected = selected.filter(|(from, to)| from != to);
        Ok(selected.map_or((caret, caret), |(from, to)| (from.min(to), from.max(to))))
    }

    pub(super) async fn set_number(self, number: f64) -> Result<Option<()>, Error> {
        self.call(PROPERTIES, "Set", &(VALUE, "CurrentValue", Value::F64(number))).await
    }
}

pub(super) fn role_of(number: u32) -> Role {
    if number == SWITCH { Role::CheckBox } else { number.try_into().unwrap_or(Role::Unknown) }
}

/// A toolkit can be newer than our list of states.
pub(super) fn states_of(words: &[u32]) -> StateSet {
    let bits = words.iter().zip([0, 32]).map(|(&it, shift)| u64::from(it) << shift).sum();
    StateSet::from_bits(bits).unwrap_or_else(|unknown| StateSet::new(unknown.truncate()))
}

pub(super) fn name_of(name: &str) -> Option<String> {
    Some(name.trim()).filter(|name| !name.is_empty()).map(str::to_owned)
}

pub(super) fn path_of((_, path): Reference) -> Option<OwnedObjectPath> {
    (path.as_str() != "/org/a11y/atspi/null").then_some(path)
}
