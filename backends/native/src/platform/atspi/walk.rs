//! Reading what an app shows, with all the calls of a level in flight at once.

mod paging;

use std::cell::RefCell;

use atspi_common::{Role as Class, State, StateSet};
use futures_util::future::{LocalBoxFuture, try_join_all};
use rustc_hash::{FxHashMap, FxHashSet};
use transom_core::{Error, Handle, Rect, Role};
use zbus::zvariant::OwnedObjectPath;

use self::paging::MAX_UNPAGED;
use super::{
    Toolkit,
    cache::{self, Cache},
    line::Line,
    mirror::{Entry, Mirror},
    object::{ACCESSIBLE, ACTION, Object, ROOT, TABLE, VALUE, path_of},
    roles, tidy,
};
use crate::{
    node::{MAX_DEPTH, MAX_NODES, Node, handle_of, rect_of, too_big},
    secrets::names_a_secret,
};

pub(super) struct Walk<'a> {
    line: &'a Line,
    toolkit: Toolkit,
    cache: Cache,
    entries: RefCell<FxHashMap<Handle, Entry>>,
    /// With their depths. An object that lists itself twice would double the work at each.
    begun: RefCell<FxHashSet<(Handle, usize)>>,
}

/// What a node's ancestors mean for it.
#[derive(Clone, Copy, Default)]
pub(super) struct Place {
    pub(super) depth: usize,
    pub(super) parent: Role,
    /// It may be out of sight only because it has been scrolled away.
    in_viewport: bool,
}

/// What an object says of itself before its content is read.
struct Outline {
    node: Node,
    states: StateSet,
    /// The place of its children, if they are worth reading.
    inside: Option<Place>,
}

impl<'a> Walk<'a> {
    pub(super) fn new(line: &'a Line, toolkit: Toolkit) -> Self {
        let (cache, entries, begun) = Default::default();
        Self { line, toolkit, cache, entries, begun }
    }

    pub(super) async fn everything(mut self) -> Result<Mirror, Error> {
        // GTK 4 has no socket of its own, so each call is dear. GTK 3's cache holds all that is hidden.
        if self.toolkit == Toolkit::Gtk4 {
            self.cache = cache::fetch(self.line).await?;
        }
        let tops = Object::new(self.line, ROOT).children().await?;
        let tops = self.nodes(tops.into_iter().filter_map(path_of), Place::default()).await?;
        Ok(Mirror { tops, entries: self.entries.into_inner() })
    }

    /// One object as it is now, without its children.
    pub(super) async fn again(&self, entry: &Entry) -> Result<Option<Node>, Error> {
        let object = Object::new(self.line, &entry.path);
        let Some(Outline { node, .. }) = self.outline(object, entry.place).await? else {
            return Ok(None);
        };
        self.filled(object, node).await.map(Some)
    }

    async fn nodes(
        &self,
        paths: impl Iterator<Item = OwnedObjectPath>,
        place: Place,
    ) -> Result<Vec<Handle>, Error> {
        let nodes = try_join_all(paths.map(|path| self.boxed(path, place))).await?;
        Ok(nodes.into_iter().flatten().collect())
    }

    fn boxed(
        &self,
        path: OwnedObjectPath,
        place: Place,
    ) -> LocalBoxFuture<'_, Result<Option<Handle>, Error>> {
        Box::pin(async move { self.node(Object::new(self.line, &path), place).await })
    }

    /// Reads an object and all that is in it. Gives `None` for what is hidden.
    async fn node(&self, object: Object<'_>, place: Place) -> Result<Option<Handle>, Error> {
        let Some(Outline { node, states, inside }) = self.outline(object, place).await? else {
            return Ok(None);
        };
        if !self.begun.borrow_mut().insert((node.handle, place.depth)) {
            return Ok(Some(node.handle));
        }
        if place.depth > MAX_DEPTH || self.begun.borrow().len() > MAX_NODES {
            return Err(too_big());
        }
        let children = match inside {
            Some(inside) => self.children(object, &node, states, inside).await?,
            None => Vec::new(),
        };
        let node = Box::pin(self.filled(object, node)).await?;
        let (handle, path) = (node.handle, object.path.to_owned());
        self.entries.borrow_mut().insert(handle, Entry { path, place, node, children });
        Ok(Some(handle))
    }

    async fn outline(&self, object: Object<'_>, place: Place) -> Result<Option<Outline>, Error> {
        let cached = self.cache.get(&handle_of(object.path));
        let states = match cached {
            Some(cached) => cached.states,
            None => object.states().await?,
        };
        // GTK 4 lists only what is mapped, and says that it is showing only of a window.
        let is_showing =
            states.contains(State::Showing) || (self.toolkit == Toolkit::Gtk4 && place.depth > 0);
        if !states.contains(State::Visible) || !(is_showing || place.in_viewport) {
            return Ok(None);
        }
        let extents = object.extents(self.toolkit.origin());
        let (class, name, (x, y, width, height)) = match cached {
            Some(cached) => (cached.class, cached.name.clone(), extents.await?),
            None => tokio::try_join!(object.role(), object.name(), extents)?,
        };
        // What has never been laid out is one pixel in size. A tooltip can repeat what is withheld.
        if (!is_showing && width.max(height) <= 1) || class == Class::ToolTip {
            return Ok(None);
        }

        let mut node = Node {
            name,
            rect: if is_showing { rect_of(x, y, width, height) } else { Rect::default() },
            clips: self.toolkit == Toolkit::Qt || class == Class::ScrollPane,
            ..roles::node(object.path, class, states)
        };
        let inside = tidy::before(&mut node, states, place, self.toolkit).then(|| Place {
            depth: place.depth + 1,
            parent: node.role,
            in_viewport: class == Class::ScrollPane
                || (place.in_viewport
                    && matches!(
                        node.role,
                        Role::Group | Role::Generic | Role::List | Role::ListItem
                    )),
        });
        Ok(Some(Outline { node, states, inside }))
    }

    async fn filled(&self, object: Object<'_>, mut node: Node) -> Result<Node, Error> {
        let is_field = node.role.is_text_field();
        let has_number = matches!(
            node.role,
            Role::Slider | Role::SpinButton | Role::ProgressBar | Role::Scrollbar
        );
        if (is_field || has_number || node.role == Role::Combobox) && node.role != Role::Scrollbar {
            node.labelled_by = object.label().await?.map(|label| handle_of(label.as_str()));
        }
        if is_field && !node.traits.password {
            let is_hinted = async {
                let is_open = node.is_entry() && !node.may_be_secret;
                Ok(is_open && object.hints().await?.any(|hint| names_a_secret(&hint)))
            };
            let (text, is_hinted) = tokio::try_join!(object.text(), is_hinted)?;
            node.value = text;
            node.may_be_secret |= is_hinted;
            if node.focused {
                let (from, to) = object.selection().await?;
                let text = node.value.as_deref().unwrap_or_default();
                node.selection =
                    self.toolkit.characters(text, from)..self.toolkit.characters(text, to);
            }
        } else if has_number {
            let get = |property| object.get::<f64>(VALUE, property);
            let (now, min, max) =
                tokio::try_join!(get("CurrentValue"), get("MinimumValue"), get("MaximumValue"))?;
            (node.value, node.limits) = (now.map(|now| now.to_string()), min.zip(max));
        } else if matches!(node.role, Role::Table | Role::Tree) {
            let rows: Option<i32> = object.get(TABLE, "NRows").await?;
            node.value = rows.map(|rows| format!("{rows} rows"));
        } else if self.toolkit == Toolkit::Qt && node.role == Role::MenuItem {
            // Only its hidden child tells an item with a submenu from a command.
            let children: Option<i32> = object.get(ACCESSIBLE, "ChildCount").await?;
            node.toggles.expanded = (children > Some(0)).then_some(false);
        } else if self.toolkit == Toolkit::Gtk3 && node.role == Role::Cell && node.name.is_none() {
            // Only its first action tells an unticked toggle from an empty cell.
            let action: Option<String> = object.call(ACTION, "GetName", &0_i32).await?;
            if action.as_deref() == Some("toggle") {
                node.toggles.checked.get_or_insert(false);
            }
        }
        Ok(node)
    }

    async fn children(
        &self,
        object: Object<'_>,
        node: &Node,
        states: StateSet,
        inside: Place,
    ) -> Result<Vec<Handle>, Error> {
        if states.contains(State::ManagesDescendants)
            || matches!(node.role, Role::Table | Role::Tree | Role::List)
        {
            let count = object.get(ACCESSIBLE, "ChildCount").await?.unwrap_or(0);
            if count > MAX_UNPAGED {
                return Box::pin(self.page(object, node.rect, count, inside)).await;
            }
        }
        self.nodes(object.children().await?.into_iter().filter_map(path_of), inside).await
    }
}
