//! The roles, names and states of many objects in one call.

use atspi_common::{Role, StateSet};
use rustc_hash::FxHashMap;
use transom_core::{Error, Handle};

use super::{
    line::Line,
    object::{Reference, name_of, role_of, states_of},
};
use crate::node::handle_of;

/// An object, its app, its parent, its index, its child count, its interfaces, its name, its role,
/// its description and its states.
type Item = (Reference, Reference, Reference, i32, i32, Vec<String>, String, u32, String, Vec<u32>);

/// It misses some objects and keeps others that are gone, so it saves calls but gives no tree.
pub(super) type Cache = FxHashMap<Handle, Cached>;

pub(super) struct Cached {
    pub(super) states: StateSet,
    pub(super) class: Role,
    pub(super) name: Option<String>,
}

pub(super) async fn fetch(line: &Line) -> Result<Cache, Error> {
    let method = ("/org/a11y/atspi/cache", "org.a11y.atspi.Cache", "GetItems");
    let items: Option<Vec<Item>> = line.call(method, &()).await?;
    let cached = |((_, path), .., name, role, _, states): Item| {
        let (states, class, name) = (states_of(&states), role_of(role), name_of(&name));
        (handle_of(path.as_str()), Cached { states, class, name })
    };
    Ok(items.into_iter().flatten().map(cached).collect())
}
