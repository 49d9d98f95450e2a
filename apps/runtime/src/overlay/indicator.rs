//! The small sign in the window's corner.

use std::time::Duration;

use egui::{Align2, Area, Button, Color32, Context, Id, Order, Rect, RichText, vec2};
use transom_policy::Oversight;

use super::person_clicked;

const ACTIVE: Color32 = Color32::from_rgb(0x1a, 0x7f, 0x4b);
const HALTED: Color32 = Color32::from_rgb(0xb4, 0x3a, 0x2e);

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

#[derive(Default)]
pub(super) struct Indicator {
    rect: Option<Rect>,
    is_pointed_at: bool,
}

impl Indicator {
    /// Says whether the person has clicked it.
    pub(super) fn show(&mut self, ctx: &Context, status: Status) -> bool {
        let (text, fill) = match status {
            Status::Active(left) => {
                ctx.request_repaint_after(left);
                ("Agent active", ACTIVE)
            }
            Status::Stopped => ("Agents stopped", HALTED),
            Status::FileProblem => ("Approvals unreadable", HALTED),
        };
        // It is there whenever an agent is, so it must not keep agents from what is under it.
        if !transom_egui::is_agent_pass(ctx) {
            let pointer = ctx.pointer_hover_pos();
            self.is_pointed_at =
                self.rect.zip(pointer).is_some_and(|(rect, at)| rect.expand(8.0).contains(at));
        }
        let area = Area::new(Id::unique("transom indicator"))
            .order(Order::Foreground)
            .anchor(Align2::RIGHT_BOTTOM, vec2(-8.0, -4.0))
            .interactable(self.is_pointed_at)
            .fade_in(false);
        let text = RichText::new(text).size(12.0).color(Color32::WHITE);
        let button = area.show(ctx, |ui| {
            ui.spacing_mut().button_padding = vec2(10.0, 3.0);
            ui.spacing_mut().interact_size.y = 0.0;
            ui.add(
                Button::new(text)
                    .fill(fill)
                    .corner_radius(10)
                    .wrap_mode(egui::TextWrapMode::Extend),
            )
        });
        self.rect = Some(button.inner.rect);
        person_clicked(&button.inner)
    }
}
