//! A mark as a developer has edited it. The app's closure always runs, as it has a result to give.

use egui::{
    Button, Id, InnerResponse, Label, Rect, Separator, Shape, Ui, UiBuilder, Vec2, Widget,
    accesskit::Role, vec2,
};

use super::{Mark, PAINT_MARGIN, clip_since, mark};
use crate::{
    edits::{Brief, Editor, Element, Inserted, Look, Presence, Site},
    record::{Recorder, Restriction},
};

/// The room of a scope that hides something, if it was not on screen before the layout was edited.
const UNKNOWN_SIZE: Vec2 = vec2(160.0, 120.0);

impl Mark<'_> {
    /// Shows the scope with the edits in force. `widget` finds the one widget that it stands for.
    pub(super) fn edit_point<R>(
        &self,
        ui: &mut Ui,
        add_contents: impl FnOnce(&mut Ui) -> R,
        widget: fn(&R) -> Option<Id>,
    ) -> (InnerResponse<R>, Id) {
        // With its restrictions, so that no edit of an open scope reaches a restricted namesake.
        let restriction = Recorder::write(ui.ctx(), |records| {
            records.open.iter().copied().fold(self.restriction, Restriction::strictest)
        });
        let key = restriction.map(|Restriction { tier, excluded, observe_only, .. }| {
            let name = self.id.as_ref().or(self.name.as_ref());
            ui.scope_id().with((name, self.key, tier as u8, excluded, observe_only)).value()
        });
        self.edit_point_at(key, ui, |ui, look| look.fill(ui, add_contents), widget)
    }

    fn edit_point_at<R>(
        &self,
        key: Option<u64>,
        ui: &mut Ui,
        add_contents: impl FnOnce(&mut Ui, &Look) -> R,
        widget: fn(&R) -> Option<Id>,
    ) -> (InnerResponse<R>, Id) {
        let brief = key.and_then(|key| Editor::brief(ui.ctx(), key));
        let unedited = Look::default();
        let look = brief.as_ref().and_then(|brief| brief.look.as_deref());
        let look = look.inspect(|_| Editor::watch_panels(ui)).unwrap_or(&unedited);
        let hides = self.hides_in_place();
        let held = brief.as_ref().filter(|it| hides && it.moves_layout).map(|it| self.held(ui, it));
        let (width, height) =
            (look.width.or(held.map(|it| it.x)), look.height.or(held.map(|it| it.y)));
        let resized = width.or(height).map(|_| Mark {
            width: width.or(self.width),
            height: height.or(self.height),
            ..self.clone()
        });

        let first_shape = (look.presence != Presence::Shown)
            .then(|| ui.graphics_mut(|all| all.entry(ui.layer_id()).next_idx()));
        let mut nowhere = (look.presence == Presence::Removed).then(|| nowhere_in(ui));
        let place = nowhere.as_mut().unwrap_or(&mut *ui);
        let (shown, scope) = resized.as_ref().unwrap_or(self).scope(place, |ui| {
            // Where withheld widgets overflow, they must not stand in the pointer's way.
            cut_off(ui, [width, height], if hides { 0.0 } else { PAINT_MARGIN });
            look.dress(ui, |ui| add_contents(ui, look))
        });
        // It gets no mask, so even a painter of the app's own making must leave nothing.
        if let Some(first) = first_shape {
            clip_since(ui, first, Rect::ZERO);
        }

        if let Some(key) = key {
            let (rect, clip) = (shown.response.rect, ui.clip_rect());
            let size = (hides && rect.intersects(clip)).then(|| rect.intersect(clip).size());
            let mut node = widget(&shown.inner).unwrap_or(scope);
            // egui makes no node for an invisible widget, so its scope stands in for it.
            if look.presence == Presence::Hidden && node != scope {
                Recorder::write(ui.ctx(), |all| self.name_as(all.note(scope), Some(Role::Group)));
                node = scope;
            }
            Editor::note(ui.ctx(), Site { key, node, scope, presence: look.presence, size });
        }
        (shown, scope)
    }

    /// A size that does not follow what it hides, however the layout around it is changed.
    fn held(&self, ui: &Ui, brief: &Brief) -> Vec2 {
        let (is_vertical, line) = (ui.layout().is_vertical(), ui.spacing().interact_size.y);
        let unknown = vec2(UNKNOWN_SIZE.x, if is_vertical { UNKNOWN_SIZE.y } else { line });
        let own = brief.own_size.unwrap_or(unknown);
        let available = ui.available_rect_before_wrap().width();
        let fills = is_vertical && !ui.is_sizing_pass() && available.is_finite();
        vec2(
            self.width.unwrap_or(if fills { available.max(0.0) } else { own.x }),
            self.height.unwrap_or(if self.is_cell { line } else { own.y }),
        )
    }
}

/// A journal's code does what these two do, in the same order.
impl Look {
    fn dress<R>(&self, ui: &mut Ui, add_contents: impl FnOnce(&mut Ui) -> R) -> R {
        if self.presence != Presence::Shown {
            ui.set_invisible();
        }
        if self.is_disabled {
            ui.disable();
        }
        if let Some(spacing) = self.spacing {
            ui.spacing_mut().item_spacing = Vec2::splat(spacing);
        }
        if let Some(opacity) = self.opacity {
            ui.multiply_opacity(opacity);
        }
        if let Some(color) = self.text_color {
            ui.visuals_mut().override_text_color = Some(color);
        }
        if let Some(color) = self.fill_color {
            let visuals = ui.visuals_mut();
            visuals.widgets.inactive.weak_bg_fill = color;
            visuals.widgets.inactive.bg_fill = color;
            visuals.text_edit_bg_color = Some(color);
        }
        let background = self.background_color.map(|color| {
            ui.set_min_size(vec2(self.width.unwrap_or(0.0), self.height.unwrap_or(0.0)));
            (ui.painter().add(Shape::Noop), color)
        });
        let inner = add_contents(ui);
        if let Some((background, color)) = background {
            ui.painter().set(background, Shape::rect_filled(ui.min_rect(), 0.0, color));
        }
        inner
    }

    fn fill<R>(&self, ui: &mut Ui, add_contents: impl FnOnce(&mut Ui) -> R) -> R {
        insert(ui, "inserted at the start", &self.start);
        let inner = add_contents(ui);
        insert(ui, "inserted at the end", &self.end);
        inner
    }
}

/// Takes none of the ids that egui hands out in order, so the app's widgets keep their state and
/// their refs.
fn insert(ui: &mut Ui, salt: &str, elements: &[Inserted]) {
    if !elements.is_empty() {
        ui.push_id(salt, |ui| elements.iter().for_each(|element| element.show(ui)));
        ui.skip_ahead_auto_ids(1_usize.wrapping_neg());
    }
}

impl Inserted {
    fn show(&self, ui: &mut Ui) {
        let own = mark(&*self.id);
        let add_contents = |ui: &mut Ui, look: &Look| match &self.element {
            Element::Label(text) => Some(Label::new(text).ui(ui).id),
            Element::Button(text) => Some(Button::new(text).ui(ui).id),
            Element::Separator => {
                let id = Separator::default().ui(ui).id;
                ui.accesskit_node_builder(id, |node| node.set_role(Role::Splitter));
                Some(id)
            }
            Element::Group => ui.group(|ui| look.fill(ui, |_| None)).inner,
        };
        let (shown, scope) = own.edit_point_at(Some(self.key), ui, add_contents, |widget| *widget);
        Recorder::write(ui.ctx(), |records| match shown.inner {
            Some(widget) => own.name_as(records.note(widget), None),
            None => own.name_as(records.note(scope), Some(Role::Group)),
        });
    }
}

/// A `Ui` that takes no space, and as many ids as a mark does.
fn nowhere_in(ui: &mut Ui) -> Ui {
    let nowhere = ui.new_child(UiBuilder::new().invisible());
    ui.skip_ahead_auto_ids(1);
    nowhere
}

fn cut_off(ui: &mut Ui, [width, height]: [Option<f32>; 2], margin: f32) {
    let (room, all) = (ui.max_rect().expand(margin), Rect::EVERYTHING);
    ui.shrink_clip_rect(Rect::from_x_y_ranges(
        width.map_or(all, |_| room).x_range(),
        height.map_or(all, |_| room).y_range(),
    ));
}
