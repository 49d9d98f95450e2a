//! A marked part of the interface.

#[cfg(feature = "editing")]
mod edit_point;

use std::{borrow::Cow, fmt::Debug, hash::Hash};

use egui::{
    Align, Align2, Direction, Id, InnerResponse, Layout, Rect, Response, Sense, TextWrapMode, Ui,
    UiBuilder, Widget, accesskit::Role, layers::ShapeIdx, vec2,
};

use crate::{
    reach::Reach,
    record::{Note, Recorder, Restriction, Tier},
};

/// How far outside its rect a scope that hides something may paint: strokes and focus rings do.
const PAINT_MARGIN: f32 = 4.0;

/// Starts a mark with an id, such as `billing`.
pub fn mark<'a>(id: impl Into<Cow<'a, str>>) -> Mark<'a> {
    Mark::default().id(id)
}

/// Starts a mark for one row of a list. Its refs follow `key` wherever the row moves, and ids
/// inside it need only be unique in it. Keys have to be unique in their `Ui`: the refs of rows
/// that share one go stale instead.
pub fn row<'a>(key: impl Hash + Debug) -> Mark<'a> {
    Mark { key: Some(Id::unique(key)), ..Mark::default() }
}

/// What agents are told about a part of the interface, and what they are not.
///
/// Restrictions are inherited by all that is made inside [`show`](Self::show), windows and popups
/// included, and the strictest one wins. In a part that is withheld from a caller, that caller is
/// shown only the elements that have an id or a given name.
#[derive(Clone, Debug, Default)]
#[must_use = "a mark does nothing until it is shown"]
pub struct Mark<'a> {
    id: Option<Cow<'a, str>>,
    name: Option<Cow<'a, str>>,
    role: Option<Role>,
    key: Option<Id>,
    restriction: Restriction,
    width: Option<f32>,
    height: Option<f32>,
    is_cell: bool,
    popups_only: bool,
}

impl<'a> Mark<'a> {
    /// Its id. It is shown whatever the tier.
    pub fn id(self, id: impl Into<Cow<'a, str>>) -> Self {
        Self { id: Some(id.into()), ..self }
    }

    /// Its name. It is shown whatever the tier, so it must not be made from content.
    pub fn name(self, name: impl Into<Cow<'a, str>>) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    /// What kind of thing it is. By default a row is a list item, and any other scope a group.
    pub fn role(self, role: Role) -> Self {
        Self { role: Some(role), ..self }
    }

    /// Withholds its content until the user agrees.
    pub fn protected(self) -> Self {
        self.restricted(Restriction { tier: Tier::Protected, ..Restriction::default() })
    }

    /// Withholds its content unless the app's policy deliberately opens it.
    pub fn private(self) -> Self {
        self.restricted(Restriction { tier: Tier::Private, ..Restriction::default() })
    }

    /// No caller learns that it exists.
    pub fn excluded(self) -> Self {
        self.restricted(Restriction { excluded: true, ..Restriction::default() })
    }

    /// No caller acts on it.
    pub fn observe_only(self) -> Self {
        self.restricted(Restriction { observe_only: true, ..Restriction::default() })
    }

    /// Fixes its width, so that the layout does not tell how wide its content is. Without this, a
    /// part that hides something takes the whole width of a vertical layout.
    pub fn width(self, width: f32) -> Self {
        Self { width: Some(width), ..self }
    }

    /// Fixes its height, so that the layout does not tell how tall its content is. What does not
    /// fit is cut off, for the person too.
    pub fn height(self, height: f32) -> Self {
        Self { height: Some(height), ..self }
    }

    /// Makes it one line of this width, as a cell of a table or a grid is: a column that fits itself
    /// to its cells then tells nothing. Longer text ends in `…`.
    pub fn cell(self, width: f32) -> Self {
        Self { is_cell: true, ..self.width(width) }
    }

    /// Restricts only the tooltips, menus and windows that are opened inside it. What it shows in
    /// place stays as it was, as a plot does whose tooltip names a customer.
    pub fn popups_only(self) -> Self {
        Self { popups_only: true, ..self }
    }

    /// Marks all that `add_contents` makes.
    pub fn show<R>(self, ui: &mut Ui, add_contents: impl FnOnce(&mut Ui) -> R) -> InnerResponse<R> {
        let (shown, scope) = self.edit_point(ui, add_contents, |_| None);
        Recorder::write(ui.ctx(), |records| self.name_as(records.note(scope), Some(Role::Group)));
        shown
    }

    /// Marks one widget, which takes the id, name and role itself.
    pub fn add(self, ui: &mut Ui, widget: impl Widget) -> Response {
        let response = self.edit_point(ui, |ui| ui.add(widget), |it| Some(it.id)).0.inner;
        Recorder::write(ui.ctx(), |records| self.name_as(records.note(response.id), None));
        response
    }

    fn restricted(self, more: Restriction) -> Self {
        Self { restriction: self.restriction.strictest(more), ..self }
    }

    fn hides_in_place(&self) -> bool {
        self.restriction.hides() && !self.popups_only
    }

    fn name_as(&self, note: &mut Note, default_role: Option<Role>) {
        note.id = self.id.as_deref().map(str::to_owned).or(note.id.take());
        note.name = self.name.as_deref().map(str::to_owned).or(note.name.take());
        note.role = self.role.or(self.key.map(|_| Role::ListItem)).or(note.role).or(default_role);
        note.is_row |= self.key.is_some();
    }

    #[cfg(not(feature = "editing"))]
    fn edit_point<R>(
        &self,
        ui: &mut Ui,
        add_contents: impl FnOnce(&mut Ui) -> R,
        _widget: fn(&R) -> Option<Id>,
    ) -> (InnerResponse<R>, Id) {
        self.scope(ui, add_contents)
    }

    fn scope<R>(
        &self,
        ui: &mut Ui,
        add_contents: impl FnOnce(&mut Ui) -> R,
    ) -> (InnerResponse<R>, Id) {
        let available = ui.available_rect_before_wrap();
        let height = self.height.or_else(|| self.is_cell.then(|| ui.spacing().interact_size.y));
        let size =
            vec2(self.width.unwrap_or(available.width()), height.unwrap_or(available.height()));
        // A field that was withheld is another field once it is not, or undo would bring its text back.
        let secrecy = (self.restriction.tier as u8, self.restriction.excluded);
        let keyed = self.key.map(|key| ui.scope_id().with((key, secrecy)));
        // Two lists in one `Ui` can use the same keys. Then their rows go by position.
        let taken = keyed.filter(|&id| ui.viewport(|it| it.this_pass.widgets.contains(id)));
        let mut builder = match keyed.filter(|_| taken.is_none()) {
            Some(id) => UiBuilder::new().scope_id(id),
            None => UiBuilder::new().id_salt((&self.id, self.key, secrecy)),
        };
        let is_fixed = self.width.or(height).is_some();
        let room = next_place(*ui.layout()).align_size_within_rect(size, available);
        if is_fixed {
            builder = builder.max_rect(room);
        }
        let hides = self.hides_in_place();
        let fills =
            hides && ui.layout().is_vertical() && !ui.is_sizing_pass() && size.x.is_finite();
        let bounded = |rect: Rect| {
            let across = if self.width.is_some() || fills { room } else { rect };
            let down = if height.is_some() { room } else { rect };
            Rect::from_x_y_ranges(across.x_range(), down.y_range())
        };

        let first_shape = ui.graphics_mut(|all| all.entry(ui.layer_id()).next_idx());
        let reach = Reach::begin(ui, self.restriction, self.popups_only);
        let mut child = ui.new_child(builder);
        // What is cut off takes no clicks either, or the pointer could feel how far it reaches.
        child.shrink_clip_rect(bounded(Rect::EVERYTHING).expand(PAINT_MARGIN));
        if self.is_cell {
            child.style_mut().wrap_mode = Some(TextWrapMode::Truncate);
        }
        let inner = add_contents(&mut child);

        let (rect, scope) = (bounded(child.min_rect()), child.unique_id());
        drop(child);
        if let Some(first) = taken {
            Recorder::write(ui.ctx(), |records| {
                records.note(first).shares_key = true;
                records.note(scope).shares_key = true;
            });
        }

        if hides || is_fixed {
            clip_since(ui, first_shape, rect);
        }
        if let Some(reach) = reach {
            reach.end(ui, scope, rect.intersect(ui.clip_rect()));
        }
        (InnerResponse::new(inner, ui.allocate_rect(rect, Sense::hover())), scope)
    }
}

/// Where in the space that is left a layout puts its next widget.
fn next_place(layout: Layout) -> Align2 {
    Align2(match layout.main_dir {
        Direction::LeftToRight => [Align::Min, layout.cross_align],
        Direction::RightToLeft => [Align::Max, layout.cross_align],
        Direction::TopDown => [layout.cross_align, Align::Min],
        Direction::BottomUp => [layout.cross_align, Align::Max],
    })
}

/// A mask covers the scope's rect, so nothing of it may show outside that.
fn clip_since(ui: &Ui, first: ShapeIdx, rect: Rect) {
    let rect = rect.intersect(ui.clip_rect()).expand(PAINT_MARGIN);
    let rect = if rect.shrink(PAINT_MARGIN).is_positive() { rect } else { Rect::ZERO };
    ui.graphics_mut(|all| {
        let shapes = all.entry(ui.layer_id());
        for index in (first.0..shapes.next_idx().0).map(ShapeIdx) {
            shapes.mutate_shape(index, |shape| shape.clip_rect = shape.clip_rect.intersect(rect));
        }
    });
}
