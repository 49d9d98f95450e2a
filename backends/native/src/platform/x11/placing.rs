//! Where GTK 4's windows and popovers are on the screen, which it does not know itself.

use transom_core::{Error, Point};

use super::{Display, FRAME, Own, Sheet, only};
use crate::node::{Node, Plane, moved};

/// The most that the margins of a popover come to, along one side.
const MARGINS: f32 = 16.0;

/// Where a window goes that cannot be placed, so that no other is taken for it.
const NOWHERE: Point = Point { x: -1e5, y: -1e5 };

impl Display {
    /// Moves windows that think they are at the origin to where they are.
    pub(crate) fn place(&self, tops: &mut [Node]) -> Result<(), Error> {
        let sheets = self.sheets()?;
        for top in tops {
            let (width, height) = (top.rect.width(), top.rect.height());
            let fits = |own: &Own| {
                let margins = [own.rect.width() - width, own.rect.height() - height];
                !own.is_popup && margins.iter().all(|margin| (0.0..=2.0 * FRAME).contains(margin))
            };
            let Some(Own { window, rect, .. }) = only(&sheets, top.name.as_deref(), fits) else {
                shift(top, NOWHERE);
                continue;
            };
            let (left, down) = match self.numbers(*window, self.atoms._GTK_FRAME_EXTENTS).as_deref()
            {
                Ok(&[left, _, top, _]) => (pixels(left), pixels(top)),
                _ => ((rect.width() - width) / 2.0, (rect.height() - height) / 2.0),
            };
            shift(top, Point { x: rect.min.x + left, y: rect.min.y + down });
            place_popups(&sheets, top);
        }
        Ok(())
    }
}

fn shift(node: &mut Node, by: Point) {
    node.rect = moved(node.rect, by.x, by.y);
    node.children.iter_mut().for_each(|child| shift(child, by));
}

/// A popover says that it is at the corner of what opened it, plus its own margin. Its window has
/// its size, plus the margins.
fn place_popups(sheets: &[Sheet], opener: &mut Node) {
    let corner = opener.rect.min;
    for node in &mut opener.children {
        let said = node.rect;
        let spare =
            |own: &Own| [own.rect.width() - said.width(), own.rect.height() - said.height()];
        let fits =
            |own: &Own| own.is_popup && spare(own).iter().all(|it| (0.0..=MARGINS).contains(it));
        if node.plane == Plane::Menu {
            let by = only(sheets, None, fits).map_or(NOWHERE, |own| {
                let [across, down] = spare(own);
                Point {
                    x: own.rect.min.x - said.min.x + (said.min.x - corner.x).clamp(0.0, across),
                    y: own.rect.min.y - said.min.y + (said.min.y - corner.y).clamp(0.0, down),
                }
            });
            shift(node, by);
        }
        place_popups(sheets, node);
    }
}

fn pixels(count: u32) -> f32 {
    u16::try_from(count).map_or(0.0, f32::from)
}
