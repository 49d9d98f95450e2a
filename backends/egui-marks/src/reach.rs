//! All that a restricted scope makes. egui's tree does not show that: a window or a modal is a
//! child of the root, wherever it was opened. So the pass is compared before and after the scope.

use egui::{Context, Id, LayerId, Rect, Ui, ViewportId, accesskit::NodeId, epaint::ClippedShape};

use crate::record::{Recorder, Restriction};

/// How far the pass had come when the scope began.
pub(crate) struct Reach {
    restriction: Restriction,
    /// The scope's own layer is left out.
    popups_only: bool,
    widgets: Vec<(LayerId, usize)>,
    top_level_nodes: usize,
    unused_viewports: Vec<ViewportId>,
    shapes: Option<Vec<ClippedShape>>,
}

impl Reach {
    /// Gives `None` if there is no restriction, or nobody to tell of it.
    pub(crate) fn begin(ui: &Ui, restriction: Restriction, popups_only: bool) -> Option<Self> {
        if restriction == Restriction::default() {
            return None;
        }
        let is_pictured = Recorder::write(ui.ctx(), |records| {
            records.open.push(restriction);
            records.is_pictured
        })?;
        let mut unused_viewports: Vec<_> =
            ui.input(|it| it.raw.viewports.keys().copied().collect());
        unused_viewports.retain(|&viewport| !is_used(ui, viewport));
        let widgets = widget_counts(ui);
        Some(Self {
            restriction,
            popups_only,
            top_level_nodes: top_level_nodes(ui, <[_]>::len),
            unused_viewports,
            shapes: (is_pictured && restriction.hides())
                .then(|| loose_shapes(ui, &[ui.layer_id()])),
            widgets,
        })
    }

    pub(crate) fn end(self, ui: &Ui, scope: Id, rect: Rect) {
        let Self { restriction, popups_only, widgets, mut unused_viewports, .. } = self;
        let mut made = top_level_nodes(ui, |all| {
            all.iter().skip(self.top_level_nodes).copied().collect::<Vec<_>>()
        });
        let mut own_layers = vec![ui.layer_id()];
        ui.viewport(|viewport| {
            let layers = viewport.this_pass.widgets.layers();
            for (layer, all) in layers.filter(|(it, _)| !popups_only || **it != ui.layer_id()) {
                let before = widgets.iter().find(|(known, _)| known == layer).map(|&(_, n)| n);
                own_layers.extend(before.is_none().then_some(*layer));
                made.extend(all.iter().skip(before.unwrap_or(0)).map(|it| it.id.accesskit_id()));
            }
        });
        unused_viewports.retain(|&viewport| is_used(ui, viewport));

        let mut strays = Vec::new();
        if let Some(before) = self.shapes {
            let mut before = before.into_iter().peekable();
            let added = loose_shapes(ui, &own_layers).into_iter();
            let added = added.filter(|shape| before.next_if_eq(shape).is_none());
            strays.extend(added.map(|it| it.shape.visual_bounding_rect().intersect(it.clip_rect)));
        }

        Recorder::write(ui.ctx(), |records| {
            records.open.pop();
            records.note(scope).rect = Some(rect);
            for node in made {
                let note = records.notes.entry(node).or_default();
                note.restriction = note.restriction.strictest(restriction);
            }
            records.viewports.extend(unused_viewports.into_iter().map(|it| (it, restriction)));
            records.strays.extend(strays.into_iter().map(|rect| (rect, restriction)));
        });
    }
}

fn widget_counts(ctx: &Context) -> Vec<(LayerId, usize)> {
    ctx.viewport(|viewport| {
        viewport.this_pass.widgets.layers().map(|(layer, all)| (*layer, all.len())).collect()
    })
}

fn top_level_nodes<T>(ctx: &Context, read: impl FnOnce(&[NodeId]) -> T) -> T {
    ctx.viewport(|viewport| {
        let nodes = viewport.this_pass.accesskit_state.as_ref().map(|state| &state.nodes);
        let root = nodes.and_then(|nodes| nodes.get(&egui::accesskit_root_id()));
        read(root.map_or(&[], |root| root.children()))
    })
}

fn is_used(ctx: &Context, viewport: ViewportId) -> bool {
    ctx.viewport_for(viewport, |viewport| viewport.used)
}

/// The shapes in all layers but these, which are masked as wholes. egui lists no layers, so this
/// copies them: it is done only for a screenshot.
fn loose_shapes(ctx: &Context, except: &[LayerId]) -> Vec<ClippedShape> {
    let mut all = ctx.graphics_mut(|all| {
        // Set aside, or each cell of a long column would copy the whole table.
        let own: Vec<_> = except.iter().map(|&it| (it, std::mem::take(all.entry(it)))).collect();
        let others = all.clone();
        own.into_iter().rev().for_each(|(layer, shapes)| *all.entry(layer) = shapes);
        others
    });
    let (order, transforms) =
        ctx.memory(|memory| (memory.layer_ids().collect::<Vec<_>>(), memory.to_global.clone()));
    all.drain(&order, &transforms)
}
