//! Pictures that hold the pixels of the app's own windows, and nothing else.

use transom_core::{Error, Picture, Pixel, Rect};
use x11rb::{
    connection::Connection,
    protocol::{
        shape::{ConnectionExt as _, SK},
        xproto::{ConnectionExt, ImageFormat, ImageOrder, Rectangle},
    },
};

use super::{Display, Failed, Own, coordinate, window_of};
use crate::{
    node::{Plane, moved, rect_of},
    pane::Pane,
    platform::lacks,
};

/// What stands for all that is not the pane's: the desktop, and whatever lies on top. It is
/// see-through, which no pixel of the app's is.
const BLANK: Pixel = [0x30, 0x32, 0x36, 0];

const MAX_SIDE: usize = 8192;

impl Display {
    pub(crate) fn capture(&self, pane: &Pane) -> Result<Picture, Error> {
        // No window may come on top between the look at the stack and the look at the pixels.
        self.alone(|| self.compose(pane))
    }

    fn compose(&self, pane: &Pane) -> Result<Picture, Error> {
        let sheets = self.sheets()?;
        let screen = self.screen()?;
        let mut known = Vec::new();
        for root in pane.roots() {
            match window_of(&sheets, &root.node) {
                Ok(own) => known.push((own.window, root)),
                Err(_) if matches!(root.node.plane, Plane::Menu | Plane::Floating) => {}
                Err(error) => return Err(error),
            }
        }
        let bounds = pane.bounds();
        let [width, height] =
            [bounds.width(), bounds.height()].map(|it| usize::from(coordinate(it).unsigned_abs()));
        if width.max(height) > MAX_SIDE {
            return Err(Error::limit(format!(
                "a picture is at most {MAX_SIDE} pixels a side; close a menu or a dialog"
            )));
        }
        let mut picture = Picture {
            window: pane.handle(),
            width,
            pixels: vec![BLANK; width * height],
            scale: 1.0,
        };

        for sheet in &sheets {
            blank(&mut picture, pane.local(sheet.outline));
            // A tooltip or another window of the app is not in this pane's tree, so has no masks.
            let Some(own) = &sheet.own else { continue };
            let Some(&(_, root)) = known.iter().find(|&&(window, _)| window == own.window) else {
                continue;
            };
            let area = root.node.rect.within(own.rect).within(screen);
            // Outside its shape, a window has the pixels of whatever lies below.
            for part in self.shape(own)?.map(|part| part.within(area)).filter(|it| it.has_area()) {
                let (pixels, row_length) = self.pixels(own, part)?;
                let patch = picture.patch(pane.local(part));
                for (row, source) in picture.rows_mut(patch).zip(pixels.chunks_exact(row_length)) {
                    row.iter_mut().zip(source).for_each(|(to, from)| *to = *from);
                }
            }
            // The core takes the masks off what these cover, wherever they are in the stack.
            let above = pane.roots().filter(|it| it.layer > root.layer);
            for cover in above.filter(|it| matches!(it.node.plane, Plane::Modal | Plane::Menu)) {
                blank(&mut picture, pane.local(cover.node.rect));
            }
        }

        let window = pane.roots().next().map(|root| pane.local(root.node.rect));
        if is_mostly_blank(&mut picture, window.unwrap_or_default()) {
            return Err(Error::not_actionable(
                "most of the app's window is covered by other windows or is off the screen; ask \
                 the user to bring it to the front, or take a snapshot",
            ));
        }
        Ok(picture)
    }

    /// The parts of the screen that a window takes up.
    fn shape(&self, own: &Own) -> Result<impl Iterator<Item = Rect>, Failed> {
        let parts = self.x.shape_get_rectangles(own.window, SK::BOUNDING)?.reply()?.rectangles;
        Ok(parts.into_iter().map(|Rectangle { x, y, width, height }| {
            let part = rect_of(x.into(), y.into(), width.into(), height.into());
            moved(part, own.rect.min.x, own.rect.min.y)
        }))
    }

    fn screen(&self) -> Result<Rect, Failed> {
        let size = self.x.get_geometry(self.root)?.reply()?;
        Ok(rect_of(0, 0, size.width.into(), size.height.into()))
    }

    /// The pixels of an area of the screen, as one window has them, and how many there are to a row.
    fn pixels(&self, own: &Own, area: Rect) -> Result<(Vec<Pixel>, usize), Error> {
        let area = moved(area, -own.rect.min.x, -own.rect.min.y);
        let [x, y] = [area.min.x, area.min.y].map(|it| coordinate(it.floor()));
        let [width, height] =
            [area.width(), area.height()].map(|it| coordinate(it.floor()).unsigned_abs().max(1));
        let image =
            self.x.get_image(ImageFormat::Z_PIXMAP, own.window, x, y, width, height, u32::MAX);
        let image = image.map_err(Failed::from)?.reply().map_err(Failed::from)?;
        let is_bgr = matches!(image.depth, 24 | 32)
            && self.x.setup().image_byte_order == ImageOrder::LSB_FIRST;
        if !is_bgr || image.data.len() != usize::from(width) * usize::from(height) * 4 {
            return Err(lacks("a screenshot at this colour depth"));
        }
        let pixels =
            image.data.as_chunks().0.iter().map(|&[blue, green, red, _]| [red, green, blue, 0xff]);
        Ok((pixels.collect(), width.into()))
    }
}

fn is_mostly_blank(picture: &mut Picture, area: Rect) -> bool {
    let patch = picture.patch(area);
    let all = patch.x.len() * patch.y.len();
    2 * picture.rows_mut(patch).flatten().filter(|pixel| **pixel == BLANK).count() > all
}

fn blank(picture: &mut Picture, area: Rect) {
    picture.rows_mut(picture.patch(area)).for_each(|row| row.fill(BLANK));
}
