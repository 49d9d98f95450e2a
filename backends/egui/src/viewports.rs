//! All of an app's viewports: what each inherits, and their trees as one.

use std::sync::Arc;

use egui::{Context, FullOutput, RawInput, ViewportCommand, ViewportId, ViewportIdMap};
use transom_core::Tree;
use transom_marks::record::{Records, Restriction};

use crate::{link::AT_ONCE, pane::Pane};

#[derive(Default)]
pub(crate) struct Viewports {
    pub(crate) panes: ViewportIdMap<Pane>,
    /// What each child inherits from the scope that shows it. Until that is known, it has no tree.
    inherited: ViewportIdMap<Restriction>,
    /// The commands for children from the frame's earlier passes.
    held_back: Vec<(ViewportId, Vec<ViewportCommand>)>,
}

impl Viewports {
    pub(crate) fn inherited(&self, viewport: ViewportId) -> Option<Restriction> {
        let main = (viewport == ViewportId::ROOT).then(Restriction::default);
        main.or_else(|| self.inherited.get(&viewport).copied())
    }

    pub(crate) fn is_excluded(&self, viewport: ViewportId) -> bool {
        self.inherited(viewport).is_some_and(|it| it.excluded)
    }

    /// Takes out those that have closed.
    pub(crate) fn take_closed(&mut self, output: &FullOutput) -> Vec<Pane> {
        let is_open = |viewport: &ViewportId| output.viewport_output.contains_key(viewport);
        self.inherited.retain(|viewport, _| is_open(viewport));
        self.panes.extract_if(|viewport, _| !is_open(viewport)).map(|(_, pane)| pane).collect()
    }

    /// Leaves the children out of a pass that another follows. The host gets all of a frame's
    /// passes as one, and would keep and run a window that a later pass has closed.
    pub(crate) fn hold_back(&mut self, output: &mut FullOutput) {
        let children = output.viewport_output.extract_if(.., |&id, _| id != ViewportId::ROOT);
        self.held_back.extend(children.map(|(id, child)| (id, child.commands)));
    }

    /// Gives the children that are still open the commands that were held back.
    pub(crate) fn catch_up(&mut self, output: &mut FullOutput) {
        for (id, commands) in self.held_back.drain(..) {
            if let Some(child) = output.viewport_output.get_mut(&id) {
                child.commands.splice(..0, commands);
            }
        }
    }

    /// Notes what the children of `parent` inherit, given its own marks. Those can follow only
    /// the viewports that were `known` to the host when its pass began.
    pub(crate) fn hand_down(
        &mut self,
        ctx: &Context,
        output: &mut FullOutput,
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
        let is_child = |&it: &ViewportId| it != parent && parent_of(it) == Some(parent);
        for child in known.iter().copied().filter(is_child).collect::<Vec<_>>() {
            let scopes = records.viewports.iter().filter(|(shown, _)| *shown == child);
            let restriction = scopes.fold(own, |all, &(_, more)| all.strictest(more));
            if self.inherited.insert(child, restriction) != Some(restriction) {
                self.panes.entry(child).and_modify(|pane| pane.tree = None);
                rouse(ctx, output, child);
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

/// Gets a pass out of a child, though it is hidden.
fn rouse(ctx: &Context, output: &mut FullOutput, child: ViewportId) {
    // The host skips a hidden child's frame, and egui then passes on no further request for one.
    // This clears the request, and takes the commands that were waiting.
    let input = RawInput { viewport_id: child, ..ctx.input_for(child, |it| it.raw.clone()) };
    for (viewport, commands) in ctx.run_logic(&input, |_| ()).viewport_commands {
        for command in commands {
            ctx.send_viewport_cmd_to(viewport, command);
        }
    }
    // With this pass, as the host needs it before the request.
    if let Some(child) = output.viewport_output.get_mut(&child) {
        child.commands.push(ViewportCommand::RequestPaintWhileHidden);
    }
    ctx.request_repaint_after_for(AT_ONCE, child);
}
