//! A viewport's layers, and who has its keyboard.

use std::ops::Range;

use egui::{
    AreaState, Context, Id, LayerId, Shape, ViewportId, WidgetRect, emath::TSTransform,
    text_edit::TextEditState,
};
use transom_core::{Layer, Rect};

use super::{Surroundings, from_egui};

/// What egui's memory says of a pass. It has to be copied out while that is the current viewport.
#[derive(Default)]
pub(crate) struct Layout {
    pub(crate) focus: Option<Id>,
    pub(super) selection: Range<usize>,
    modal: Option<LayerId>,
    /// From the bottom. A scene has a layer and no area.
    order: Vec<LayerId>,
    areas: Vec<(LayerId, AreaState)>,
    transforms: Vec<(LayerId, TSTransform)>,
    opaque: Vec<(LayerId, egui::Rect)>,
}

impl Layout {
    pub(crate) fn note_memory(&mut self, ctx: &Context) {
        let shown: Vec<_> = ctx.memory(|memory| {
            (self.focus, self.modal) = (memory.focused(), memory.top_modal_layer());
            self.transforms = memory.to_global.iter().map(|(&layer, &to)| (layer, to)).collect();
            self.order = memory.layer_ids().collect();
            self.order.iter().copied().filter(|layer| memory.areas().is_visible(layer)).collect()
        });
        let state = |layer: LayerId| Some((layer, AreaState::load(ctx, layer.id)?));
        self.areas = shown.into_iter().filter_map(state).collect();

        let field = self.focus.and_then(|focus| TextEditState::load(ctx, focus));
        let selection = field.and_then(|field| field.cursor.char_range());
        self.selection = selection.map_or(0..0, |range| {
            let [start, end] = range.sorted_cursors().map(|cursor| usize::from(cursor.index));
            start..end
        });
    }

    /// Finds where each layer hides those below it. Only a screenshot needs that.
    pub(crate) fn note_painting(&mut self, ctx: &Context, is_pictured: bool) {
        self.opaque.clear();
        if !is_pictured {
            return;
        }
        let layers: Vec<_> = ctx.viewport(|state| state.this_pass.widgets.layer_ids().collect());
        ctx.graphics(|graphics| {
            for layer in layers {
                let shapes =
                    graphics.get(layer).into_iter().flat_map(egui::layers::PaintList::all_entries);
                let fills =
                    shapes.filter_map(|it| Some(opaque(&it.shape)?.intersect(it.clip_rect)));
                self.opaque.extend(largest(fills).map(|rect| (layer, rect)));
            }
        });
    }
}

/// The layers of a pass, from the bottom.
pub(super) struct Layers {
    screen: Rect,
    all: Vec<(LayerId, TSTransform, Layer)>,
}

impl Layers {
    pub(super) fn new(layout: &Layout, around: &Surroundings<'_>) -> Self {
        let screen = around.screen;
        let mut ids: Vec<_> =
            around.widgets.layers().filter(|(_, all)| !all.is_empty()).map(|(&id, _)| id).collect();
        ids.retain(|&id| id != LayerId::background());
        ids.sort_by_key(|id| {
            (id.order, layout.order.iter().position(|layer| layer == id), id.id.value())
        });
        ids.insert(0, LayerId::background());

        let describe = |id: LayerId| {
            let to_global = find(&layout.transforms, id).unwrap_or_default();
            let place = |rect: egui::Rect| from_egui(to_global * rect).within(screen);
            let widgets = around.widgets.get_layer(id).filter(|widget| widget.visible);
            let widgets = widgets.map(|it| it.interact_rect).filter(egui::Rect::is_positive);
            let reach = widgets.reduce(egui::Rect::union).map(place).unwrap_or_default();
            let (area, is_modal) = (find(&layout.areas, id), layout.modal == Some(id));
            let frame = area.map(|area| place(area.rect())).unwrap_or_default();
            let layer = Layer {
                rect: if area.is_none_or(|area| area.interactable) {
                    reach
                } else {
                    Rect::default()
                },
                // A modal's backdrop reaches everywhere, and shows nothing.
                painted: if is_modal { frame } else { frame.union(reach) },
                opaque: find(&layout.opaque, id).map(place).unwrap_or_default(),
                modal: is_modal,
                popup: around.popups.contains(&id.id),
            };
            (id, to_global, layer)
        };
        Self { screen, all: ids.into_iter().map(describe).collect() }
    }

    pub(super) fn screen(&self) -> Rect {
        self.screen
    }

    /// The index of an empty layer above egui's, for what was painted with no widget. A mask in
    /// one of egui's would spread to all of that layer.
    pub(super) fn above_all(&self) -> usize {
        self.all.len()
    }

    pub(super) fn index_of(&self, layer: LayerId) -> usize {
        self.all.iter().position(|(id, ..)| *id == layer).unwrap_or(0)
    }

    pub(super) fn on_screen(&self, layer: usize, rect: egui::Rect) -> Rect {
        let to_global = self.all.get(layer).map(|&(_, to, _)| to).unwrap_or_default();
        if rect.is_positive() {
            from_egui(to_global * rect).within(self.screen)
        } else {
            Rect::default()
        }
    }

    pub(super) fn into_layers(self) -> Vec<Layer> {
        self.all.into_iter().map(|(.., layer)| layer).chain([Layer::default()]).collect()
    }
}

/// The menus and lists that are open.
pub(crate) fn popups(ctx: &Context, viewport: ViewportId) -> Vec<Id> {
    ctx.viewport_for(viewport, |state| {
        state.prev_pass.layers.values().flat_map(|it| it.open_popups.iter().copied()).collect()
    })
}

/// Whether some area was only measured in the last pass, and shows in the next.
pub(crate) fn is_sizing(ctx: &Context, viewport: ViewportId) -> bool {
    let is_unseen = |first: &WidgetRect| !first.visible;
    ctx.viewport_for(viewport, |state| {
        state.prev_pass.widgets.layers().any(|(_, widgets)| widgets.first().is_some_and(is_unseen))
    })
}

fn find<T: Copy>(list: &[(LayerId, T)], layer: LayerId) -> Option<T> {
    list.iter().find(|(id, _)| *id == layer).map(|&(_, value)| value)
}

fn opaque(shape: &Shape) -> Option<egui::Rect> {
    match shape {
        Shape::Vec(shapes) => largest(shapes.iter().filter_map(opaque)),
        Shape::Rect(it)
            if it.fill.is_opaque()
                && it.brush.is_none()
                && it.blur_width == 0.0
                && it.angle == 0.0 =>
        {
            let corners = it.corner_radius;
            let radius = f32::from(corners.nw.max(corners.ne).max(corners.sw).max(corners.se));
            // A rounded corner cuts 0.3 of its radius into the rect, and smoothing a point more.
            Some(it.rect.shrink(0.3 * radius + 1.0))
        }
        _ => None,
    }
}

pub(super) fn largest(rects: impl Iterator<Item = egui::Rect>) -> Option<egui::Rect> {
    rects.filter(egui::Rect::is_positive).max_by(|one, other| one.area().total_cmp(&other.area()))
}
