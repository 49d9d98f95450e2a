//! The small sign in the window's corner.

use std::time::Duration;

use egui::{Align2, Button, Color32, Context, Event, Pos2, Rect, RichText, Stroke, vec2};
use transom_policy::Oversight;

use super::{look, person_clicked};

/// How much of the window's height it needs.
pub(super) const ROOM: f32 = 40.0;

#[derive(Clone, Copy)]
pub(super) enum Status {
    Active(Duration),
    Stopped,
    FileProblem,
}

impl Status {
    pub(super) fn of(oversight: &Oversight) -> Option<Self> {
        let has_problem = || oversight.consent().is_some_and(|it| it.file_problem().is_some());
        (oversight.is_stopped().then_some(Self::Stopped))
            .or_else(|| oversight.active_for().map(Self::Active))
            .or_else(|| has_problem().then_some(Self::FileProblem))
    }
}

/// It is there whenever an agent is, so it must not keep agents from what is under it. It takes
/// the pointer only while the person points at it.
#[derive(Default)]
pub(super) struct Indicator {
    /// Where the last pass showed it.
    rect: Option<Rect>,
    is_pointed_at: bool,
    held: Vec<Event>,
}

impl Indicator {
    /// egui goes by the last pass to see what a press reaches. So one that comes with no hover, as
    /// a tap does, waits for the next.
    pub(super) fn look_at_input(&mut self, ctx: &Context, events: &mut Vec<Event>) {
        events.splice(..0, self.held.drain(..));
        let press = events.iter().enumerate().find_map(|(index, event)| match *event {
            Event::PointerButton { pos, pressed: true, .. } if self.is_at(pos) => {
                Some((index, pos))
            }
            _ => None,
        });
        if let Some((index, at)) = press.filter(|_| !self.is_pointed_at) {
            (self.held, self.is_pointed_at) = (events.split_off(index), true);
            events.push(Event::PointerMoved(at));
            ctx.request_repaint_of(egui::ViewportId::ROOT);
        }
    }

    /// Says whether the person has clicked it.
    pub(super) fn show(&mut self, ctx: &Context, status: Status) -> bool {
        let (text, fill) = match status {
            Status::Active(left) => {
                ctx.request_repaint_after(left);
                ("Agent active", look::GREEN)
            }
            Status::Stopped => ("Agents stopped", look::RED),
            Status::FileProblem => ("Approvals unreadable", look::RED),
        };
        if !transom_egui::is_agent_pass(ctx) {
            self.is_pointed_at = ctx.pointer_hover_pos().is_some_and(|at| self.is_at(at));
        }
        let area = look::area("transom indicator")
            .anchor(Align2::RIGHT_BOTTOM, vec2(-look::GAP, -6.0))
            .interactable(self.is_pointed_at);
        let text = RichText::new(text).size(12.0).color(Color32::WHITE);
        let button = area.show(ctx, |ui| {
            ui.spacing_mut().button_padding = vec2(11.0, 4.0);
            ui.spacing_mut().interact_size.y = 0.0;
            let pill = Button::new(text).fill(fill).stroke(Stroke::NONE).corner_radius(11);
            let pill = ui.add(pill.wrap_mode(egui::TextWrapMode::Extend));
            if pill.has_focus() || pill.hovered() {
                let ring = Stroke::new(1.5, look::ink(ui, 0.8));
                ui.painter().rect_stroke(pill.rect, 11, ring, egui::StrokeKind::Outside);
            }
            pill
        });
        self.rect = Some(button.inner.rect);
        person_clicked(&button.inner)
    }

    pub(super) fn hide(&mut self) {
        (self.rect, self.is_pointed_at) = (None, false);
    }

    fn is_at(&self, at: Pos2) -> bool {
        self.rect.is_some_and(|rect| rect.expand(8.0).contains(at))
    }
}
