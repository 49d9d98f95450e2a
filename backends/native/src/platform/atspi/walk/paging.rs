//! Reading only as much of a long list or table as is on screen.

use futures_util::future::try_join_all;
use transom_core::{Error, Handle, Rect};

use super::{Place, Walk};
use crate::platform::atspi::{
    Toolkit,
    mirror::Entry,
    object::{ACCESSIBLE, COMPONENT, Object, Reference, TABLE, path_of},
};

/// Of a list or table with more children than this, only those on screen are read.
pub(super) const MAX_UNPAGED: i32 = 256;

/// How many of those are asked for at once.
const BATCH: i32 = 48;

/// How far below a table's top its first row is looked for, in pixels. A header comes first.
const ROW_PROBES: [i32; 4] = [4, 32, 48, 80];

impl Walk<'_> {
    /// The headers of a big table, and the cells that are on screen.
    pub(super) async fn page(
        &self,
        table: Object<'_>,
        view: Rect,
        count: i32,
        inside: Place,
    ) -> Result<Vec<Handle>, Error> {
        let columns = table.get(TABLE, "NColumns").await?.unwrap_or(1).clamp(1, MAX_UNPAGED);
        let read = async |indices: std::ops::Range<i32>| {
            let paths = try_join_all(indices.map(|index| table.child(index))).await?;
            let mut nodes = self.nodes(paths.into_iter().flatten(), inside).await?;
            let entries = self.entries.borrow();
            nodes.retain(|handle| {
                entries.get(handle).is_some_and(|Entry { node, .. }| {
                    node.rect.within(view).has_area() && !node.class.ends_with("row header")
                })
            });
            Ok::<_, Error>(nodes)
        };
        // One more than the columns, for the corner above the rows' own headers.
        let headers = columns + 1;
        let mut nodes = read(0..headers).await?;
        let first = self.first_on_screen(table, view, headers..count).await?;
        let (mut next, batch) = ((first - 2 * headers).max(headers), BATCH.max(3 * headers));
        while next < count {
            let more = read(next..count.min(next.saturating_add(batch))).await?;
            if more.is_empty() {
                break;
            }
            nodes.extend(more);
            next = next.saturating_add(batch);
        }
        Ok(nodes)
    }

    async fn first_on_screen(
        &self,
        table: Object<'_>,
        view: Rect,
        mut among: std::ops::Range<i32>,
    ) -> Result<i32, Error> {
        let origin = self.toolkit.origin();
        // GTK 3 gives no place for a cell that is off screen, but knows what is at a point.
        if self.toolkit == Toolkit::Gtk3 {
            let (x, y, ..) = table.extents(origin).await?;
            for down in ROW_PROBES {
                let at = (x.saturating_add(8), y.saturating_add(down), origin);
                let cell: Option<Reference> =
                    table.call(COMPONENT, "GetAccessibleAtPoint", &at).await?;
                if let Some(cell) = cell.and_then(path_of) {
                    let index = Object::new(self.line, &cell)
                        .call(ACCESSIBLE, "GetIndexInParent", &())
                        .await?;
                    return Ok(index.unwrap_or(0).max(0));
                }
            }
            return Ok(0);
        }
        while !among.is_empty() {
            let middle = among.start.midpoint(among.end);
            // Qt places row headers as if nothing were scrolled, so a cell beside one counts too.
            let mut is_reached = true;
            for index in [middle, middle + 1] {
                let Some(cell) = table.child(index).await? else { continue };
                is_reached &= Object::new(self.line, &cell).rect(origin).await?.max.y > view.min.y;
            }
            if is_reached {
                among.end = middle;
            } else {
                among.start = middle + 1;
            }
        }
        Ok(among.start)
    }
}
