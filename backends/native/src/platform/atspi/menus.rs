//! The items of closed menus, which a walk leaves out.

use std::cell::Cell;

use atspi_common::State;
use futures_util::future::{LocalBoxFuture, try_join_all};
use transom_core::{Error, Role};

use super::{
    AtSpi, Toolkit,
    object::{Object, path_of},
    roles,
};
use crate::node::{MAX_DEPTH, MAX_NODES, Node, handle_of, too_big};

impl AtSpi {
    /// Gives each menu bar among `nodes` all its menus, as they would be if they were open.
    pub(super) async fn unfold(&self, nodes: &mut [Node]) -> Result<(), Error> {
        for node in nodes {
            if node.role != Role::MenuBar {
                Box::pin(self.unfold(&mut node.children)).await?;
            } else if self.toolkit != Toolkit::Gtk4 {
                node.children = self.lines(self.object(node.handle)?, 0, &Cell::new(0)).await?;
            }
        }
        Ok(())
    }

    fn lines<'a>(
        &'a self,
        menu: Object<'a>,
        depth: usize,
        count: &'a Cell<usize>,
    ) -> LocalBoxFuture<'a, Result<Vec<Node>, Error>> {
        Box::pin(async move {
            let paths: Vec<_> = menu.children().await?.into_iter().filter_map(path_of).collect();
            count.set(count.get() + paths.len());
            if depth > MAX_DEPTH || count.get() > MAX_NODES {
                return Err(too_big());
            }
            let objects = paths.iter().map(|path| Object::new(self.line(), path));
            let lines = try_join_all(objects.map(|it| self.menu_line(it, depth, count))).await?;
            Ok(lines.into_iter().flatten().collect())
        })
    }

    async fn menu_line(
        &self,
        object: Object<'_>,
        depth: usize,
        count: &Cell<usize>,
    ) -> Result<Option<Node>, Error> {
        let (states, class, name) =
            tokio::try_join!(object.states(), object.role(), object.name())?;
        let mut node = Node { name, ..roles::node(object.path, class, states) };
        // To Qt, all that is in a closed menu is invisible.
        let is_listed =
            states.contains(State::Visible) || (self.toolkit == Toolkit::Qt && depth > 0);
        if !is_listed || !matches!(node.role, Role::Menu | Role::MenuItem | Role::Separator) {
            return Ok(None);
        }
        node.children = self.lines(object, depth + 1, count).await?;
        // GTK 3 calls an item with a submenu a menu.
        if self.toolkit == Toolkit::Gtk3 && node.role == Role::Menu {
            let (handle, children) = (handle_of(node.handle), std::mem::take(&mut node.children));
            node.children.push(Node { handle, role: Role::Menu, children, ..Node::default() });
            node.role = Role::MenuItem;
        }
        Ok(Some(node))
    }
}
