//! What is done to a screenshot after it has been masked.

#![expect(clippy::cast_precision_loss, reason = "no picture has 16 million pixels to a side")]

use transom_core::{Patch, Picture, Pixel, Point, Rect, Ref};

const ANNOTATION: Pixel = [0xd6, 0x1f, 0x69, 0xff];
const HIGHLIGHT: Pixel = [0xff, 0xb0, 0x00, 0xff];
const INK: Pixel = [0xff; 4];

/// `0` to `9`, then `e`: five rows of three bits each.
const GLYPHS: [u16; 11] = [
    0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71122, 0o75757, 0o75717,
    0o25743,
];

/// The pixels to one dot of a glyph.
const DOT: usize = 2;

/// The part of the picture under `area`, and where that part starts.
pub(crate) fn crop(mut picture: Picture, area: Rect) -> (Picture, Point) {
    let patch = picture.patch(area);
    let [x, y] = [patch.x.start, patch.y.start].map(|start| start as f32 / picture.scale);
    let width = patch.x.len();
    let pixels = picture.rows_mut(patch).flat_map(|row| row.iter().copied()).collect();
    (Picture { width, pixels, ..picture }, Point { x, y })
}

/// Makes it fit in a square, by the mean of the pixels that fall together.
pub(crate) fn shrink(picture: Picture, side: usize) -> Picture {
    let (width, height) = (picture.width, picture.height());
    let longest = width.max(height);
    if longest <= side {
        return picture;
    }
    let [new_width, new_height] = [width, height].map(|length| (length * side / longest).max(1));
    let mut sums = vec![([0_u64; 4], 0_u64); new_width * new_height];
    for (y, row) in picture.pixels.chunks_exact(width).enumerate() {
        let start = y * new_height / height * new_width;
        for (x, pixel) in row.iter().enumerate() {
            if let Some((sum, count)) = sums.get_mut(start + x * new_width / width) {
                sum.iter_mut().zip(pixel).for_each(|(sum, &part)| *sum += u64::from(part));
                *count += 1;
            }
        }
    }
    let mean = |(sum, count): ([u64; 4], u64)| {
        sum.map(|sum| u8::try_from(sum / count.max(1)).unwrap_or(u8::MAX))
    };
    let scale = picture.scale * side as f32 / longest as f32;
    Picture { width: new_width, pixels: sums.into_iter().map(mean).collect(), scale, ..picture }
}

/// Outlines a rect and labels it. Gives its place in pixels, if any of it is in the picture.
pub(crate) fn annotate(picture: &mut Picture, rect: Rect, reference: Ref) -> Option<Rect> {
    let patch = picture.patch(rect);
    let Patch { x, y } = patch.clone();
    if x.is_empty() || y.is_empty() {
        return None;
    }
    outline(picture, &patch, 1, ANNOTATION);

    // At the right, as most controls have their words at the left.
    let label = reference.to_string();
    let (width, height) = ((4 * label.len() + 1) * DOT, 7 * DOT);
    let (left, top) = (x.end.saturating_sub(width), y.start.saturating_sub(height / 2));
    fill(picture, left, top, width, height, ANNOTATION);
    for (place, c) in label.chars().enumerate() {
        let glyph = GLYPHS.get(c.to_digit(10).unwrap_or(10) as usize).copied().unwrap_or(0);
        for dot in (0..15).filter(|dot| glyph >> (14 - dot) & 1 == 1) {
            let (column, row) = (1 + 4 * place + dot % 3, 1 + dot / 3);
            fill(picture, left + column * DOT, top + row * DOT, DOT, DOT, INK);
        }
    }
    Some(Rect::new(x.start as f32, y.start as f32, x.len() as f32, y.len() as f32))
}

pub(crate) fn highlight(picture: &mut Picture, rect: Rect) {
    let patch = picture.patch(rect.expand(3.0 / picture.scale));
    outline(picture, &patch, 3, HIGHLIGHT);
}

pub(crate) fn encode(picture: &Picture) -> Result<Vec<u8>, png::EncodingError> {
    let side = |length: usize| u32::try_from(length).unwrap_or(0);
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, side(picture.width), side(picture.height()));
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(picture.pixels.as_flattened())?;
    writer.finish()?;
    Ok(bytes)
}

fn outline(picture: &mut Picture, Patch { x, y }: &Patch, thickness: usize, colour: Pixel) {
    for top in [y.start, y.end.saturating_sub(thickness)] {
        fill(picture, x.start, top, x.len(), thickness, colour);
    }
    for left in [x.start, x.end.saturating_sub(thickness)] {
        fill(picture, left, y.start, thickness, y.len(), colour);
    }
}

fn fill(
    picture: &mut Picture,
    left: usize,
    top: usize,
    width: usize,
    height: usize,
    colour: Pixel,
) {
    let patch = Patch { x: left..(left + width).min(picture.width), y: top..top + height };
    picture.rows_mut(patch).for_each(|row| row.fill(colour));
}
