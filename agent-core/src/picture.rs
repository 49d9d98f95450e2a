//! A window's pixels, and the masks that go over them.

use std::{fmt, ops::Range};

use crate::{Grant, Handle, Point, Rect, Role, Tree, tree::Node};

/// How far outside its rect a marked scope may paint, in points: strokes and focus rings do.
pub const PAINT_MARGIN: f32 = 4.0;

const MASK: Pixel = [0x60, 0x64, 0x6c, 0xff];

/// Red, green, blue and alpha.
pub type Pixel = [u8; 4];

/// A picture of one window.
#[derive(Clone, PartialEq)]
pub struct Picture {
    /// The [`Window::handle`](crate::Window::handle) of the window.
    pub window: Handle,
    /// The number of pixels in a row.
    pub width: usize,
    /// The rows, from the top.
    pub pixels: Vec<Pixel>,
    /// How many pixels there are to a point.
    pub scale: f32,
}

/// A rectangle of pixels.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Patch {
    /// Its columns.
    pub x: Range<usize>,
    /// Its rows.
    pub y: Range<usize>,
}

impl Picture {
    /// The number of rows.
    pub fn height(&self) -> usize {
        self.pixels.len().checked_div(self.width).unwrap_or(0)
    }

    /// The pixels that a rect touches.
    pub fn patch(&self, rect: Rect) -> Patch {
        self.round(rect, f32::floor, f32::ceil)
    }

    /// The rows of a patch.
    pub fn rows_mut(&mut self, patch: Patch) -> impl Iterator<Item = &mut [Pixel]> {
        rows(&mut self.pixels, self.width, patch)
    }

    /// Paints over all that `grant` may not read, going up through the layers: what a higher one
    /// covers opaquely needs no mask.
    pub(crate) fn mask(&mut self, tree: &Tree, window: usize, grant: Grant) {
        let is_hidden =
            |node: &Node| node.marks.excluded || !grant.covers(Grant::to_read(node.marks.tier));
        // The size of a popup's mask would tell how long its text is.
        if tree.popups().any(|popup| popup.window() == window && is_hidden(popup)) {
            return self.pixels.fill(MASK);
        }
        let hidden: Vec<_> = tree.regions(window, is_hidden).collect();
        if hidden.is_empty() && !tree.marked_only {
            return;
        }
        let mut exposed: Vec<_> =
            tree.regions(window, |node| tree.marked_only && node.exposed).collect();
        // All of an element goes, as the part that is overlapped would tell the other's size.
        let unmarked: Vec<_> = (tree.nodes().iter().enumerate())
            .filter(|(_, it)| !it.exposed && it.window() == window && !is_hidden(it) && paints(it))
            .collect();
        exposed.retain(|region| {
            !unmarked.iter().any(|&(index, other)| {
                other.layer() == region.layer
                    && !other.subtree(index).contains(&region.node)
                    && other.rect.within(tree.node(region.node).scope()).has_area()
            })
        });

        let mut masked = vec![tree.marked_only; self.pixels.len()];
        let mut set =
            |patch, value| rows(&mut masked, self.width, patch).for_each(|row| row.fill(value));
        let layers = &tree.window(window).layers;
        for index in 0..layers.len().max(1) {
            let layer = layers.get(index).copied().unwrap_or_default();
            if !tree.marked_only {
                set(self.inside(layer.opaque), false);
            } else if index > 0 {
                set(self.patch(layer.painted), true);
            }
            for region in exposed.iter().filter(|region| region.layer == index) {
                // Under a see-through layer there may be something that is hidden.
                let rect = tree.node(region.node).scope();
                set(self.inside(if index == 0 { rect } else { rect.within(layer.opaque) }), false);
            }
            for region in hidden.iter().filter(|region| region.layer == index) {
                // One pixel more, for what smoothing spreads.
                set(self.patch(region.rect.expand(PAINT_MARGIN + 1.0 / self.scale)), true);
            }
        }
        for (pixel, _) in self.pixels.iter_mut().zip(masked).filter(|(_, masked)| *masked) {
            *pixel = MASK;
        }
    }

    /// Paints another picture over this one with its corner `at` a point, where `shows` says so.
    #[expect(clippy::cast_possible_truncation, reason = "it saturates")]
    pub(crate) fn lay(&mut self, other: &Self, at: Point, shows: &[bool]) {
        let [left, top] = [at.x, at.y].map(|it| (it * self.scale).round() as isize);
        let pixels = other.pixels.iter().zip(shows).enumerate().filter(|(_, (_, shows))| **shows);
        for (index, (pixel, _)) in pixels {
            let width = other.width.max(1);
            let x = (index % width).checked_add_signed(left).filter(|&x| x < self.width);
            let place = x.zip((index / width).checked_add_signed(top));
            if let Some(to) = place.and_then(|(x, y)| self.pixels.get_mut(y * self.width + x)) {
                *to = *pixel;
            }
        }
    }

    /// The pixels that a rect covers wholly.
    fn inside(&self, rect: Rect) -> Patch {
        self.round(rect, f32::ceil, f32::floor)
    }

    #[expect(clippy::cast_possible_truncation, clippy::cast_sign_loss, reason = "it saturates")]
    fn round(&self, rect: Rect, start: fn(f32) -> f32, end: fn(f32) -> f32) -> Patch {
        let span = |from: f32, to: f32, size: usize| {
            let to = if rect.has_area() { (end(to * self.scale) as usize).min(size) } else { 0 };
            (start(from * self.scale) as usize).min(to)..to
        };
        Patch {
            x: span(rect.min.x, rect.max.x, self.width),
            y: span(rect.min.y, rect.max.y, self.height()),
        }
    }
}

/// Whether the node shows something itself. That goes by its role, as its text is withheld.
fn paints(node: &Node) -> bool {
    node.role == Role::Label || !node.role.is_layout()
}

fn rows<T>(cells: &mut [T], width: usize, patch: Patch) -> impl Iterator<Item = &mut [T]> {
    let Patch { x, y } = patch;
    let rows = cells.chunks_exact_mut(width.max(1)).take(y.end).skip(y.start);
    rows.filter_map(move |row| row.get_mut(x.clone()))
}

impl fmt::Debug for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Picture({}×{})", self.width, self.height())
    }
}
