//! All of an app's viewports: what each inherits, and their trees as one.

use std::sync::Arc;

use egui::{Context, FullOutput, ViewportCommand, ViewportId, ViewportIdMap};
use transom_core::Tree;
use transom_marks::record::{Records, Restriction};

use crate::{link::AT_ONCE, pane::Pane};

#[derive(Default)]
pub(crate) struct Viewports {
    pub(crate) panes: ViewportIdMap<Pane>,
    /// What each child inherits from the scope that shows it. Until that is known, it has no tree.
    inherited: ViewportIdMap<Restriction>,
}

impl Viewports {
    pub(crate) fn inherited(&self, viewport: ViewportId) -> Option<Restriction> {
        let main = (viewport == ViewportId::ROOT).then(Restriction::default);
        main.or_else(|| self.inherited.get(&viewport).copied())
    }

    /// Takes out those that have closed.
    pub(crate) fn take_closed(&mut self, output: &FullOutput) -> Vec<Pane> {
        let is_open = |viewport: &ViewportId| output.viewport_output.contains_key(viewport);
        self.inherited.retain(|viewport, _| is_open(viewport));
        self.panes.extract_if(|viewport, _| !is_open(viewport)).map(|(_, pane)| pane).collect()
    }

    /// Notes what the children of `parent` inherit, given its own marks. Those can follow only
    /// the viewports that were `known` to the host when its pass began.
    pub(crate) fn hand_down(
        &mut self,
        ctx: &Context,
        output: &FullOutput,
        (parent, known): (ViewportId, &[ViewportId]),
        marks: Option<(&Records, Restriction)>,
    ) {
        let parent_of = |viewport| output.viewport_output.get(&viewport).map(|it| it.parent);
        let Some((records, own)) = marks else {
            if let Some(grandparent) = parent_of(parent).filter(|&it| it != parent) {
                ctx.request_repaint_after_for(AT_ONCE, grandparent);
            }
            return;
        };
        for &child in known.iter().filter(|&&it| it != parent && parent_of(it) == Some(parent)) {
            let scopes = records.viewports.iter().filter(|(shown, _)| *shown == child);
            let restriction = scopes.fold(own, |all, &(_, more)| all.strictest(more));
            if self.inherited.insert(child, restriction) != Some(restriction) {
                self.panes.entry(child).and_modify(|pane| pane.tree = None);
                ctx.send_viewport_cmd_to(child, ViewportCommand::RequestPaintWhileHidden);
            }
        }
    }

    /// The tree of the whole app, once the main window has one. `newest` has just been built.
    pub(crate) fn tree(&self, newest: ViewportId) -> Option<Arc<Tree>> {
        let mut trees: Vec<_> =
            self.panes.iter().filter_map(|(&id, pane)| Some((id, pane.tree.as_ref()?))).collect();
        trees.sort_by_key(|(id, _)| (*id != ViewportId::ROOT, id.0.value()));
        match trees.as_slice() {
            [(ViewportId::ROOT, only)] => Some(Arc::clone(only)),
            [(ViewportId::ROOT, _), ..] => {
                let news = trees.iter().position(|&(id, _)| id == newest)?;
                let trees: Vec<&Tree> = trees.iter().map(|&(_, tree)| &**tree).collect();
                Some(Arc::new(Tree::join(&trees, news)))
            }
            _ => None,
        }
    }
}
