//! Finding what is pointed at, and outlining it: in the app's own window, or on its picture.

use egui::{
    Color32, Context, Painter, Pos2, Rect, Stroke, StrokeKind, emath::TSTransform, pos2, vec2,
};
use serde_json::{Value, json};
use transom_core::{Hit, Ref};
use transom_script::one_line;

use crate::{
    Link,
    element::{Element, Shown},
    link::Query,
    look::{self, POINTED},
    outline::Outline,
};

/// What is pointed at.
#[derive(Clone, PartialEq)]
pub(crate) struct Aim(Value);

/// The app is asked, as only it knows what lies on top, and no event tells that something moved.
#[derive(Default)]
pub(crate) struct Pointer {
    hit: Query<(Aim, u64), Hit>,
    /// A click that waits for the answer.
    click: Option<Aim>,
}

/// The element that is aimed at.
pub(crate) struct Pointed {
    pub(crate) element: Element,
    pub(crate) is_picked: bool,
}

impl Aim {
    pub(crate) fn element(reference: Ref) -> Self {
        Self(json!({ "ref": reference }))
    }

    /// To the protocol, a point is in the main window. In another, the outline has to do.
    pub(crate) fn point(outline: &Outline, window: Option<&Element>, at: Pos2) -> Self {
        match window.and_then(|window| outline.at(window.reference, at)) {
            Some(element) => Self::element(element.reference),
            None => Self(json!({ "x": at.x.round(), "y": at.y.round() })),
        }
    }
}

impl Pointer {
    pub(crate) fn click(&mut self, aim: Aim) {
        self.click = Some(aim);
    }

    /// `changes` counts the changes to the app.
    pub(crate) fn follow(
        &mut self,
        (ctx, link): (&Context, &Link),
        aim: Option<Aim>,
        changes: u64,
    ) -> Option<Pointed> {
        let Some(aim) = self.click.clone().or(aim) else {
            *self = Self::default();
            return None;
        };
        self.hit.get((ctx, link), (aim.clone(), changes), || link.ask("ui.hit_test", aim.0));
        let is_picked = self.click.take_if(|_| self.hit.is_settled()).is_some();
        Some(Pointed { element: self.hit.latest()?.element.clone()?, is_picked })
    }
}

/// Outlines an element, and tags it with its role, name, ref, id and rect.
pub(crate) fn outline(painter: &Painter, to_screen: TSTransform, element: &Element) {
    if !element.visible {
        return;
    }
    let rect = to_screen * element.area();
    let stroke = Stroke::new(1.5, POINTED);
    painter.rect(rect, 2, POINTED.gamma_multiply(0.18), stroke, StrokeKind::Outside);

    let (bright, dim) = (Color32::WHITE, Color32::from_gray(0xb8));
    let id = element.id.as_deref().map(|id| format!("id={}", one_line(id))).unwrap_or_default();
    let mut job = look::line([
        (element.title(), bright),
        (element.target(), Color32::from_rgb(0xff, 0xd5, 0x80)),
        (id, Color32::from_rgb(0x9c, 0xc6, 0xff)),
    ]);
    let place = format!("\n{}", element.place());
    job.append(&place, 0.0, egui::TextFormat::simple(look::mono(), dim));
    let (room, padding) = (painter.clip_rect().shrink(2.0), vec2(7.0, 5.0));
    job.wrap.max_width = room.width() - 2.0 * padding.x;
    let galley = painter.layout_job(job);

    let size = galley.size() + 2.0 * padding;
    let above = rect.top() - size.y - 5.0;
    let top = if above >= room.top() { above } else { rect.bottom() + 5.0 };
    let corner = pos2(rect.left(), top).min(room.max - size).max(room.min);
    let tag = Rect::from_min_size(corner, size);
    let edge = Stroke::new(1.0, Color32::from_gray(0x58));
    painter.rect(tag, 5, Color32::from_rgb(0x17, 0x19, 0x1e), edge, StrokeKind::Inside);
    painter.galley(corner + padding, galley, bright);
}
