//! What the person sees of agents: an indicator, the consent prompt and the activity panel. All of
//! it is excluded from the surface, and takes no click in an agent's pass.

mod connect;
mod indicator;
mod panel;
mod prompt;
mod words;

use std::time::Duration;

use egui::{Context, Response, Ui, UiBuilder, ViewportId};
use transom_marks::Mark;
use transom_policy::{Consent, Oversight};

use self::{connect::Configuration, indicator::Indicator, prompt::Asking};
use crate::builder::Plan;

pub(crate) struct Overlay {
    oversight: Oversight,
    configuration: Option<Configuration>,
    indicator: Indicator,
    asking: Asking,
    is_panel_open: bool,
}

impl Overlay {
    pub(crate) fn install(ctx: &Context, oversight: Oversight, plan: &Plan) {
        let host = ctx.clone();
        // One frame, where no delay at all would bring two.
        oversight.on_change(move || {
            host.request_repaint_after_for(Duration::from_nanos(1), ViewportId::ROOT);
        });
        ctx.add_plugin(Self {
            configuration: oversight
                .consent()
                .map(|_| Configuration::new(&plan.offer.name, plan.bridge)),
            oversight,
            indicator: Indicator::default(),
            asking: Asking::default(),
            is_panel_open: false,
        });
    }

    pub(crate) fn open_panel(ctx: &Context) {
        ctx.with_plugin(|overlay: &mut Self| overlay.is_panel_open = true);
        ctx.request_repaint_of(ViewportId::ROOT);
    }
}

impl egui::Plugin for Overlay {
    fn debug_name(&self) -> &'static str {
        "transom overlay"
    }

    fn on_end_pass(&mut self, ui: &mut Ui) {
        let prompts = self.oversight.consent().map(Consent::prompts).unwrap_or_default();
        let status = indicator::Status::of(&self.oversight);
        if ui.viewport_id() != ViewportId::ROOT
            || (prompts.is_empty() && status.is_none() && !self.is_panel_open)
        {
            return;
        }
        // It takes no room in the app's own layout.
        let nowhere = egui::Rect::from_min_size(ui.max_rect().min, egui::Vec2::ZERO);
        let mut ui = ui.new_child(UiBuilder::new().id_salt("transom overlay").max_rect(nowhere));
        Mark::default().excluded().show(&mut ui, |ui| {
            if let Some(status) = status.filter(|_| prompts.is_empty()) {
                self.is_panel_open ^= self.indicator.show(ui, status);
            }
            if self.is_panel_open {
                panel::show(
                    ui,
                    &mut self.is_panel_open,
                    &self.oversight,
                    self.configuration.as_ref(),
                );
            }
            if let Some(consent) = self.oversight.consent() {
                self.asking.show(ui, consent, &prompts);
            }
        });
    }
}

/// The core lets no agent's input get here. This holds even if that were wrong.
fn person_clicked(response: &Response) -> bool {
    response.clicked() && !transom_egui::is_agent_pass(&response.ctx)
}
