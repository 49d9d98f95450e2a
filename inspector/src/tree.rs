//! The tree of elements. A frame makes only the rows that are on screen.

use std::{collections::HashSet, sync::Arc};

use egui::{
    Align2, Color32, FontId, Key, Modifiers, Rect, Response, ScrollArea, Sense, Shape, Stroke, Ui,
    WidgetInfo, accesskit::Role, pos2, vec2,
};
use transom_core::{Quoted, Ref, Tier};
use transom_script::one_line;

use crate::{
    element::{Element, Shown, tier_name},
    look::{self, Palette, ROW},
    outline::{Node, Outline},
};

const INDENT: f32 = 14.0;

#[derive(Default)]
pub(crate) struct Tree {
    pub(crate) search: String,
    /// As it was when it was selected.
    pub(crate) selected: Option<Element>,
    /// The row under the pointer.
    pub(crate) hovered: Option<Ref>,
    folded: HashSet<Ref>,
    /// The selection is to be unfolded and scrolled to.
    reveals: bool,
    rows: Option<Rows>,
}

/// Each row's node, and whether it is more than the context of a match.
struct Rows {
    of: (Arc<Outline>, String),
    all: Vec<(usize, bool)>,
}

impl Tree {
    pub(crate) fn select(&mut self, element: &Element) {
        (self.selected, self.reveals) = (Some(element.clone()), true);
    }

    /// How many elements fit the search.
    pub(crate) fn matches(&self) -> Option<usize> {
        let rows = self.rows.as_ref().filter(|_| self.is_searching())?;
        Some(rows.all.iter().filter(|(_, fits)| *fits).count())
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, outline: &Arc<Outline>) {
        let mut selected = self.selected.as_ref().and_then(|it| outline.row_of(it));
        if let Some(index) = selected.filter(|_| self.reveals) {
            for outer in outline.outwards(index).skip(1).filter_map(|it| outline.nodes.get(it)) {
                self.fold(&outer.element, false);
            }
        }
        let rows = self.take_rows(outline);
        let all = rows.all.as_slice();
        let place_of = |index| all.binary_search_by_key(&index, |&(index, _)| index).ok();

        let mut folds = None;
        if ui.memory(|memory| memory.focused().is_none()) {
            let (to, fold) = keys(ui, all, selected.and_then(place_of));
            if let Some(node) = to.and_then(|index| outline.nodes.get(index)) {
                self.select(&node.element);
                selected = to;
            }
            folds = selected.zip(fold);
        }
        if all.is_empty() {
            look::page(ui, 10).show(ui, |ui| look::hint(ui, "No element matches."));
        }

        ui.spacing_mut().item_spacing.y = 0.0;
        let revealed = std::mem::take(&mut self.reveals).then_some(selected).flatten();
        let revealed = revealed.and_then(place_of);
        let area = ScrollArea::vertical().id_salt(self.is_searching()).animated(false);
        area.auto_shrink(false).show_rows(ui, ROW, all.len(), |ui, shown| {
            if let Some(place) = revealed {
                #[expect(clippy::cast_precision_loss, reason = "no tree has 16 million rows")]
                let top = ui.max_rect().top() + (place as f32 - shown.start as f32) * ROW;
                let row = Rect::from_x_y_ranges(ui.max_rect().x_range(), top..=top + ROW);
                ui.scroll_to_rect(row.expand2(vec2(0.0, 2.0 * ROW)), None);
            }
            for &(index, fits) in all.get(shown).unwrap_or_default() {
                let Some(node) = outline.nodes.get(index) else { continue };
                let row = row(ui, node, selected == Some(index), fits);
                if row.contains_pointer() {
                    self.hovered = Some(node.element.reference);
                }
                if row.clicked() {
                    self.selected = Some(node.element.clone());
                    ui.request_repaint();
                }
                let is_folded = self.folded.contains(&node.element.reference);
                let can_fold = node.end > index + 1 && !self.is_searching();
                if can_fold && (arrow(ui, &row, node, is_folded) || row.double_clicked()) {
                    folds = Some((index, !is_folded));
                }
            }
        });

        self.rows = Some(rows);
        if let Some((node, fold)) =
            folds.and_then(|(at, fold)| Some((outline.nodes.get(at)?, fold)))
        {
            self.fold(&node.element, fold);
            ui.request_repaint();
        }
    }

    fn is_searching(&self) -> bool {
        !self.search.trim().is_empty()
    }

    fn fold(&mut self, element: &Element, folds: bool) {
        let reference = element.reference;
        let is_news =
            if folds { self.folded.insert(reference) } else { self.folded.remove(&reference) };
        if is_news {
            self.rows = None;
        }
    }

    fn take_rows(&mut self, outline: &Arc<Outline>) -> Rows {
        let holds = |rows: &Rows| Arc::ptr_eq(&rows.of.0, outline) && rows.of.1 == self.search;
        self.rows.take().filter(holds).unwrap_or_else(|| Rows {
            of: (outline.clone(), self.search.clone()),
            all: if self.is_searching() {
                outline.matching(&self.search)
            } else {
                outline.unfolded(&self.folded)
            },
        })
    }
}

/// What the arrow keys ask for: the node to go to, and whether to fold or unfold.
fn keys(ui: &Ui, rows: &[(usize, bool)], place: Option<usize>) -> (Option<usize>, Option<bool>) {
    let presses = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));
    let [up, down, left, right] =
        [Key::ArrowUp, Key::ArrowDown, Key::ArrowLeft, Key::ArrowRight].map(presses);
    let to = place.map_or(0, |place| (place + down).saturating_sub(up));
    let to = rows.get(to).or(rows.last()).filter(|_| up + down > 0);
    (to.map(|&(index, _)| index), (left != right).then_some(left > right))
}

fn row(ui: &mut Ui, node: &Node, is_selected: bool, fits: bool) -> Response {
    let (palette, element, tier) = (Palette::of(ui), &node.element, node.tier());
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW));
    let response = ui.interact(rect, ui.scope_id().with(element.reference), Sense::CLICK);
    let tag = match tier {
        _ if node.is_unlisted() => "not listed",
        Tier::Open => "",
        tier => tier_name(tier),
    };
    let fades = !fits || !element.visible || node.is_unlisted();
    let words = [
        (element.role.to_string(), palette.role),
        (quoted(Some(&element.name).filter(|name| !name.is_empty())), palette.ink),
        (element.id.as_deref().map(one_line).unwrap_or_default(), palette.id),
        (quoted(element.value.as_ref()), palette.green),
        (element.flags().collect::<Vec<_>>().join(" "), palette.muted),
    ];
    let job = look::line(
        words.map(|(word, color)| (word, color.gamma_multiply(if fades { 0.55 } else { 1.0 }))),
    );
    response.widget_info(|| {
        let name = format!("{} {tag}", job.text);
        WidgetInfo::selected(Role::TreeItem, true, is_selected, name.trim_end())
    });

    let painter = ui.painter_at(rect);
    let fill = match tier {
        _ if is_selected => ui.visuals().selection.bg_fill,
        _ if response.contains_pointer() => palette.control,
        Tier::Open => Color32::TRANSPARENT,
        tier => palette.tier(tier).gamma_multiply(0.08),
    };
    painter.rect_filled(rect, 0, fill);
    if tier != Tier::Open {
        painter.rect_filled(rect.with_max_x(rect.left() + 3.0), 0, palette.tier(tier));
    }
    let (end, small) = (rect.right_center() - vec2(12.0, 0.0), FontId::proportional(11.0));
    let taken =
        painter.text(end, Align2::RIGHT_CENTER, element.reference, small.clone(), palette.muted);
    let end = pos2(taken.left().min(end.x - 26.0) - 6.0, end.y);
    let taken = painter.text(end, Align2::RIGHT_CENTER, tag, small, palette.tier(tier));

    let left = text_start(rect, node);
    let wrap = egui::text::TextWrapping::truncate_at_width((taken.left() - left - 4.0).max(1.0));
    let galley = painter.layout_job(egui::text::LayoutJob { wrap, ..job });
    painter.galley(pos2(left, rect.center().y - galley.size().y / 2.0), galley, palette.ink);
    response
}

/// Says whether it was clicked.
fn arrow(ui: &Ui, row: &Response, node: &Node, is_folded: bool) -> bool {
    let middle = pos2(text_start(row.rect, node) - 9.0, row.rect.center().y);
    let rect = Rect::from_center_size(middle, vec2(INDENT + 4.0, ROW));
    let response = ui.interact(rect, row.id.with("fold"), Sense::CLICK);
    response.widget_info(|| {
        let verb = if is_folded { "Unfold" } else { "Fold" };
        WidgetInfo::labeled(Role::Button, true, format!("{verb} {}", node.element.title()))
    });
    let corners = [vec2(-4.0, -2.5), vec2(4.0, -2.5), vec2(0.0, 3.0)];
    let corners = corners.map(|corner| middle + if is_folded { corner.rot90() } else { corner });
    ui.painter().add(Shape::convex_polygon(corners.into(), Palette::of(ui).muted, Stroke::NONE));
    response.clicked()
}

/// Deep trees keep half the row for their text.
fn text_start(row: Rect, node: &Node) -> f32 {
    row.left() + 22.0 + (f32::from(node.depth) * INDENT).min(row.width() / 2.0)
}

fn quoted(text: Option<&String>) -> String {
    text.map(|text| Quoted(text).to_string()).unwrap_or_default()
}
