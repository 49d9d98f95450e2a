//! From a finished pass to the core's tree: AccessKit's nodes, egui's widgets, the author's marks.

mod layout;
mod node;
mod parts;
mod pieces;

use egui::{
    Context, Id, ViewportId, WidgetRects,
    accesskit::{self, NodeId},
};
pub(crate) use layout::{Layout, is_sizing, popups};
use transom_core::{
    Exposure, Gesture, Handle, Marks, NodeSpec, Point, Rect, Role, Tier, Tree, TreeBuilder, Window,
};
use transom_marks::record::{self, Records, Restriction};

use self::{
    layout::Layers,
    node::Described,
    parts::{Part, Parts},
};

/// Two viewports can use the same ids, so a handle mixes in its viewport's.
#[derive(Clone, Copy)]
pub(crate) struct Handles(u64);

impl Handles {
    pub(crate) fn of(viewport: ViewportId) -> Self {
        Self(viewport.0.value())
    }

    pub(crate) fn window(self) -> Handle {
        Handle(self.0)
    }

    pub(crate) fn node(self, id: NodeId) -> Handle {
        Handle(id.0 ^ self.0)
    }

    pub(crate) fn node_id(self, handle: Handle) -> NodeId {
        NodeId(handle.0 ^ self.0)
    }
}

/// All that is known of a pass that has just ended.
#[expect(clippy::struct_excessive_bools, reason = "independent facts")]
pub(crate) struct Pass<'a> {
    pub(crate) viewport: ViewportId,
    pub(crate) nodes: &'a [(NodeId, accesskit::Node)],
    pub(crate) layout: &'a Layout,
    pub(crate) records: &'a Records,
    pub(crate) inherited: Restriction,
    pub(crate) gestures: Vec<(NodeId, Gesture)>,
    pub(crate) person_is_typing: bool,
    pub(crate) person_acted: bool,
    pub(crate) input_goes_on: bool,
    pub(crate) at_rest: bool,
}

/// What egui keeps of that pass. egui 0.37 gives its own type for this no public name.
struct Surroundings<'a> {
    widgets: &'a WidgetRects,
    popups: Vec<Id>,
    screen: Rect,
    title: Option<&'a str>,
    pointer_reach: f32,
}

impl Pass<'_> {
    pub(crate) fn into_tree(self, ctx: &Context, exposure: Exposure) -> Tree {
        let pointer_reach = ctx.global_style().interaction.interact_radius;
        let popups = popups(ctx, self.viewport);
        ctx.viewport_for(self.viewport, |state| {
            let (widgets, title) = (&state.prev_pass.widgets, state.builder.title.as_deref());
            let screen = from_egui(state.input.viewport_rect());
            self.read(&Surroundings { widgets, popups, screen, title, pointer_reach }, exposure)
        })
    }

    fn read(&self, around: &Surroundings<'_>, exposure: Exposure) -> Tree {
        let handles = Handles::of(self.viewport);
        let layers = Layers::new(self.layout, around);
        let parts = Parts::new(self.nodes, around.widgets, &layers);
        let is_multiline = |&id| parts.role(id) == Some(accesskit::Role::MultilineTextInput);
        let gestures = (self.gestures.iter())
            .filter(|(id, gesture)| *gesture != Gesture::Submit || !is_multiline(id))
            .map(|&(id, gesture)| (handles.node(id), gesture))
            .collect();

        let mut builder =
            TreeBuilder::new(handles.window(), exposure, parts.len() + self.records.strays.len());
        let (root, is_main) =
            (egui::accesskit_root_id().accesskit_id(), self.viewport == ViewportId::ROOT);
        builder.open(&NodeSpec {
            handle: handles.node(root),
            role: if is_main { Role::Generic } else { Role::Window },
            name: around.title.filter(|_| !is_main),
            rect: layers.screen(),
            marks: marks(self.inherited),
            ..NodeSpec::default()
        });

        let (mut open, mut number) = (0, String::new());
        parts.walk(root, |Part { id, node, depth, widget, layer, shown, piece_of }| {
            (depth..std::mem::replace(&mut open, depth + 1)).for_each(|_| builder.close());
            let described = Described { node, widget, shown, said: self.records.notes.get(&id) };
            let mut spec = described.spec(&mut number);
            spec.handle = handles.node(id);
            spec.labelled_by = node.labelled_by().first().map(|&label| handles.node(label));
            spec.piece_of = piece_of.map(|whole| handles.node(whole));
            (spec.rect, spec.layer) = (layers.on_screen(layer, described.rect()), layer);
            builder.open(&spec);
        });
        (0..open).for_each(|_| builder.close());

        for &(rect, restriction) in &self.records.strays {
            let (rect, layer) = (from_egui(rect).within(layers.screen()), layers.above_all());
            builder.open(&NodeSpec {
                rect,
                layer,
                marks: marks(restriction),
                ..NodeSpec::default()
            });
            builder.close();
        }
        builder.finish(Window {
            handle: handles.window(),
            rect: layers.screen(),
            layers: layers.into_layers(),
            pointer_reach: around.pointer_reach,
            focus: self.layout.focus.map(|id| handles.node(id.accesskit_id())),
            selection: self.layout.selection.clone(),
            person_is_typing: self.person_is_typing,
            at_rest: self.at_rest,
            person_acted: self.person_acted,
            input_goes_on: self.input_goes_on,
            gestures,
        })
    }
}

fn marks(Restriction { tier, excluded, observe_only }: Restriction) -> Marks {
    let tier = match tier {
        record::Tier::Open => Tier::Open,
        record::Tier::Protected => Tier::Protected,
        record::Tier::Private => Tier::Private,
    };
    Marks { tier, excluded, observe_only }
}

fn from_egui(egui::Rect { min, max }: egui::Rect) -> Rect {
    Rect { min: Point { x: min.x, y: min.y }, max: Point { x: max.x, y: max.y } }
}

pub(crate) fn to_egui(Rect { min, max }: Rect) -> egui::Rect {
    egui::Rect::from_min_max(egui::pos2(min.x, min.y), egui::pos2(max.x, max.y))
}
