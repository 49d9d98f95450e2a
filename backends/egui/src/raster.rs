//! Paints egui's meshes on the CPU, blending as its GPU painters do: premultiplied, in gamma space.

#![expect(
    clippy::cast_possible_truncation,
    clippy::cast_precision_loss,
    clippy::cast_sign_loss,
    reason = "coordinates and channels are small, and the casts saturate"
)]

use std::{ops::Range, sync::Arc};

use egui::{
    ClippedPrimitive, ColorImage, Context, ImageData, Pos2, Rangef, TextureId, TexturesDelta, Vec2,
    epaint::{ClippedShape, Primitive, Vertex},
    pos2,
};
use rustc_hash::FxHashMap;
use transom_core::Pixel;

/// Red, green, blue and alpha, from 0 to 255.
type Channels = [f32; 4];

#[derive(Default)]
pub(crate) struct Painter {
    textures: FxHashMap<TextureId, Arc<ColorImage>>,
}

impl Painter {
    /// One that has the context's font, and none of the app's images.
    pub(crate) fn for_text(ctx: &Context) -> Self {
        let font = Arc::new(ctx.fonts(|fonts| ColorImage::clone(&fonts.image())));
        Self { textures: [(TextureId::default(), font)].into_iter().collect() }
    }

    pub(crate) fn upload(&mut self, changes: &TexturesDelta) {
        for (&id, deltas) in &changes.set {
            for delta in deltas {
                let ImageData::Color(patch) = &delta.image;
                match (delta.pos, self.textures.get_mut(&id)) {
                    (Some([x, y]), Some(texture)) => paste(Arc::make_mut(texture), patch, x, y),
                    _ => _ = self.textures.insert(id, patch.clone()),
                }
            }
        }
    }

    pub(crate) fn free(&mut self, changes: &TexturesDelta) {
        self.textures.retain(|id, _| !changes.free.contains(id));
    }

    /// Paint callbacks need a GPU, and are left out.
    pub(crate) fn paint(
        &self,
        ctx: &Context,
        shapes: Vec<ClippedShape>,
        size: Vec2,
        scale: f32,
    ) -> ColorImage {
        let (meshes, backdrop) =
            (ctx.tessellate(shapes, scale), ctx.global_style().visuals.panel_fill);
        let size = (size * scale).round();
        let mut canvas =
            ColorImage::filled([size.x as usize, size.y as usize], backdrop.to_opaque());
        for ClippedPrimitive { clip_rect, primitive } in &meshes {
            let Primitive::Mesh(mesh) = primitive else { continue };
            let Some(texture) = self.textures.get(&mesh.texture_id) else { continue };
            let clip = (*clip_rect * scale).intersect(egui::Rect::from_min_size(Pos2::ZERO, size));
            let vertex = |index: u32| {
                mesh.vertices.get(index as usize).map(|it| Vertex { pos: it.pos * scale, ..*it })
            };
            for &[a, b, c] in mesh.indices.as_chunks().0 {
                if let (Some(a), Some(b), Some(c)) = (vertex(a), vertex(b), vertex(c)) {
                    fill_triangle(&mut canvas, [a, b, c], texture, clip);
                }
            }
        }
        canvas
    }
}

fn paste(texture: &mut ColorImage, patch: &ColorImage, x: usize, y: usize) {
    let width = texture.width().max(1);
    let rows = pixels_mut(texture).chunks_exact_mut(width).skip(y);
    for (row, new) in rows.zip(pixels(patch).chunks_exact(patch.width().max(1))) {
        row.iter_mut().skip(x).zip(new).for_each(|(pixel, new)| *pixel = *new);
    }
}

fn pixels(image: &ColorImage) -> &[Pixel] {
    image.as_raw().as_chunks().0
}

fn pixels_mut(image: &mut ColorImage) -> &mut [Pixel] {
    image.as_raw_mut().as_chunks_mut().0
}

fn fill_triangle(
    canvas: &mut ColorImage,
    mut corners: [Vertex; 3],
    texture: &ColorImage,
    clip: egui::Rect,
) {
    corners.sort_by(|one, other| one.pos.y.total_cmp(&other.pos.y));
    let [a, b, c] = corners;
    let (ab, ac) = (b.pos - a.pos, c.pos - a.pos);
    let area = ab.x * ac.y - ab.y * ac.x;
    if area == 0.0 || !area.is_finite() {
        return;
    }
    let colours = corners.map(|corner| channels(corner.color.to_array()));
    let texel = (a.uv == b.uv && a.uv == c.uv).then(|| sample(texture, a.uv));
    let flat =
        texel.filter(|_| a.color == b.color && a.color == c.color).map(|it| tint(it, colours[0]));

    let width = canvas.width();
    for y in covered(Rangef::new(a.pos.y, c.pos.y), clip.y_range()) {
        let middle = y as f32 + 0.5;
        let crossing =
            |from: Pos2, to: Pos2| from.x + (to.x - from.x) * (middle - from.y) / (to.y - from.y);
        let long = crossing(a.pos, c.pos);
        let short = if middle < b.pos.y { crossing(a.pos, b.pos) } else { crossing(b.pos, c.pos) };
        let span = covered(Rangef::new(long.min(short), long.max(short)), clip.x_range());
        let Some(row) = pixels_mut(canvas).get_mut(y * width + span.start..y * width + span.end)
        else {
            continue;
        };
        match flat {
            Some(colour @ [.., alpha]) if alpha >= 254.5 => row.fill(blend(colour, [0; 4])),
            Some(colour) => row.iter_mut().for_each(|pixel| *pixel = blend(colour, *pixel)),
            None => {
                for (pixel, x) in row.iter_mut().zip(span) {
                    let offset = pos2(x as f32 + 0.5, middle) - a.pos;
                    let to_b = (offset.x * ac.y - offset.y * ac.x) / area;
                    let to_c = (ab.x * offset.y - ab.y * offset.x) / area;
                    let [at_a, at_b, at_c] = colours;
                    let colour =
                        combine(combine(at_a, 1.0 - to_b - to_c, at_b, to_b), 1.0, at_c, to_c);
                    let uv = || a.uv + to_b * (b.uv - a.uv) + to_c * (c.uv - a.uv);
                    *pixel =
                        blend(tint(texel.unwrap_or_else(|| sample(texture, uv())), colour), *pixel);
                }
            }
        }
    }
}

/// The pixels whose middles lie in both ranges. Two triangles that share an edge share none.
fn covered(range: Rangef, clip: Rangef) -> Range<usize> {
    let [start, end] =
        [range.min.max(clip.min), range.max.min(clip.max)].map(|it| (it - 0.5).ceil() as usize);
    start.min(end)..end
}

fn sample(texture: &ColorImage, uv: Pos2) -> Channels {
    let [width, height] = [texture.width(), texture.height()];
    let (x, y) = ((uv.x * width as f32 - 0.5).max(0.0), (uv.y * height as f32 - 0.5).max(0.0));
    let at = |right: usize, down: usize| {
        let column = (x as usize).saturating_add(right).min(width.saturating_sub(1));
        let row = (y as usize).saturating_add(down).min(height.saturating_sub(1));
        channels(pixels(texture).get(row * width + column).copied().unwrap_or_default())
    };
    let along = |down| combine(at(0, down), 1.0 - x.fract(), at(1, down), x.fract());
    combine(along(0), 1.0 - y.fract(), along(1), y.fract())
}

fn channels(pixel: Pixel) -> Channels {
    pixel.map(f32::from)
}

fn combine([r, g, b, a]: Channels, weight: f32, other: Channels, other_weight: f32) -> Channels {
    let [r2, g2, b2, a2] = other.map(|it| it * other_weight);
    [r * weight + r2, g * weight + g2, b * weight + b2, a * weight + a2]
}

fn tint([r, g, b, a]: Channels, by: Channels) -> Channels {
    let [r2, g2, b2, a2] = by.map(|it| it / 255.0);
    [r * r2, g * g2, b * b2, a * a2]
}

fn blend(over @ [.., alpha]: Channels, under: Pixel) -> Pixel {
    let [r, g, b, _] =
        combine(over, 1.0, channels(under), 1.0 - alpha / 255.0).map(|it| (it + 0.5) as u8);
    [r, g, b, u8::MAX]
}
