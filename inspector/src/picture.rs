//! The app's screenshot, masked as a caller gets it, to pick on.

use std::io::Cursor;

use base64::{Engine, engine::general_purpose::STANDARD};
use egui::{
    Color32, ColorImage, Context, CursorIcon, Rect, Sense, Stroke, StrokeKind, TextureHandle,
    TextureOptions, Ui, Vec2, WidgetInfo, accesskit::Role, emath::TSTransform, pos2, vec2,
};
use serde::Deserialize;
use serde_json::json;
use transom_core::{Grant, Ref, Tier};
use transom_protocol::Fault;

use crate::{
    Link,
    element::{Element, Shown},
    link::Query,
    look::{self, POINTED, Palette},
    outline::{Node, Outline},
    pointer::{self, Aim, Pointer},
    session::Session,
    tree::Tree,
};

/// So much room around a window's element that the crop leaves all of the picture.
const WHOLE: f32 = 100_000.0;

#[derive(Default)]
pub(crate) struct Picture {
    shot: Query<(Option<Ref>, Option<Grant>, u64), Shot>,
    pointer: Pointer,
}

struct Shot {
    texture: TextureHandle,
    /// In the app's points.
    size: Vec2,
    window: Option<Element>,
}

impl Picture {
    /// Shows the window of the selected element, and gives the element that is clicked on it.
    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        session: &Session<'_>,
        tree: &Tree,
    ) -> Option<Element> {
        let Session { link, outline, changes, lens, .. } = *session;
        let ctx = &ui.ctx().clone();
        let window = tree.selected.as_ref().and_then(|selected| outline.window_of(selected));
        let key = (window.map(|window| window.reference), lens.grant, changes);
        let work = || Shot::take(ctx.clone(), link.clone(), window.cloned(), lens.grant);
        let shot = look::answered(ui, self.shot.get((ctx, link), key, work))?;

        let (room, size) = (ui.available_rect_before_wrap(), shot.size);
        let zoom = (room.size() / size).min_elem().clamp(0.01, 1.0);
        let rect = Rect::from_center_size(room.center(), size * zoom);
        let to_screen = TSTransform::new(rect.min.to_vec2(), zoom);
        let response = ui.allocate_rect(rect, Sense::CLICK).on_hover_cursor(CursorIcon::Crosshair);
        response.widget_info(|| WidgetInfo::labeled(Role::Image, true, "The app's window"));

        let (painter, palette) = (ui.painter_at(room.expand(4.0)), Palette::of(ui));
        let all = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
        painter.image(shot.texture.id(), rect, all, Color32::WHITE);
        painter.rect_stroke(rect, 0, Stroke::new(1.0, palette.line), StrokeKind::Outside);
        let pictured = shot.window.as_ref().or_else(|| first_window(outline));
        let is_here = |element: &Element| {
            element.visible
                && outline.window_of(element).map(|it| &it.reference)
                    == pictured.map(|it| &it.reference)
        };
        // Inner ones first: in a withheld scope they have its rect, and would hide its colour.
        let marks = outline.nodes.iter().rev().filter(|node| starts_tier(outline, node));
        let marks = marks.map(|node| (&node.element, palette.tier(node.tier())));
        let selected = tree.selected.as_ref().and_then(|it| outline.node(it.reference));
        for (element, color) in marks.chain(selected.map(|node| (&node.element, POINTED))) {
            if is_here(element) {
                let (rect, stroke) = (to_screen * element.area(), Stroke::new(1.5, color));
                painter.rect(rect, 2, color.gamma_multiply(0.1), stroke, StrokeKind::Outside);
            }
        }

        let aim_at = |at| Aim::point(outline, shot.window.as_ref(), to_screen.inverse() * at);
        if let Some(at) = response.interact_pointer_pos().filter(|_| response.clicked()) {
            self.pointer.click(aim_at(at));
        }
        let aim = response.hover_pos().map(aim_at).or(tree.hovered.map(Aim::element));
        let pointed = self.pointer.follow((ctx, link), aim, changes)?;
        // The app has described it to the viewer, who may see more than the picture's grant.
        let listed = outline.node(pointed.element.reference).map(|node| &node.element);
        let shown = listed.or(Some(&pointed.element).filter(|_| lens.grant.is_none()));
        if let Some(shown) = shown.filter(|shown| is_here(shown) || response.hovered()) {
            pointer::outline(&painter, to_screen, shown);
        }
        pointed.is_picked.then_some(pointed.element)
    }
}

/// A native app's main window is an element, and the first.
fn first_window(outline: &Outline) -> Option<&Element> {
    outline.window_of(&outline.nodes.first()?.element)
}

fn starts_tier(outline: &Outline, node: &Node) -> bool {
    let outer = node.parent.and_then(|parent| outline.nodes.get(parent));
    node.tier() != outer.map_or(Tier::Open, Node::tier)
}

impl Shot {
    async fn take(
        ctx: Context,
        link: Link,
        window: Option<Element>,
        grant: Option<Grant>,
    ) -> Result<Self, Fault> {
        #[derive(Deserialize)]
        struct Taken {
            png: String,
            width: f32,
            height: f32,
            scale: f32,
        }
        let target = window.as_ref().map(Element::target);
        let params = json!({ "target": target, "pad": WHOLE, "as": grant });
        let Taken { png, width, height, scale } = link.ask("ui.screenshot", params).await?;
        let image = decode(&png).filter(|_| scale > 0.0);
        let image = image.ok_or_else(|| Fault::new("the app's picture cannot be read"))?;
        let size = vec2(width, height) / scale;
        // It is shown smaller than it is.
        let options = TextureOptions::LINEAR.with_mipmap_mode(Some(egui::TextureFilter::Linear));
        Ok(Self { texture: ctx.load_texture("transom inspector", image, options), size, window })
    }
}

/// The protocol's pictures have four bytes to a pixel, and no side beyond the smallest GPU's limit.
fn decode(text: &str) -> Option<ColorImage> {
    let mut reader =
        png::Decoder::new(Cursor::new(STANDARD.decode(text).ok()?)).read_info().ok()?;
    let size = [reader.info().width, reader.info().height].map(|side| side as usize);
    let length = reader.output_buffer_size().filter(|_| size.iter().all(|&side| side <= 2048))?;
    let mut bytes = vec![0; length];
    reader.next_frame(&mut bytes).ok()?;
    (length == 4 * size.iter().product::<usize>())
        .then(|| ColorImage::from_rgba_unmultiplied(size, &bytes))
}
