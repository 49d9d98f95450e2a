//! What the person sees of agents: an indicator, the consent prompt and the activity panel. All of
//! it is excluded from the surface, and takes no click in an agent's pass.

mod connect;
mod identity;
mod indicator;
mod look;
mod notice;
mod panel;
mod prompt;
mod unlocked;
mod words;

use std::sync::Arc;

use egui::{Context, Id, RawInput, Rect, Response, Ui, UiBuilder, ViewportId};
use parking_lot::Mutex;
use transom_egui::AT_ONCE;
use transom_marks::{Mark, record::Recorder};
use transom_policy::{Consent, Oversight, Prompt};

use self::{
    connect::Configuration,
    indicator::{Indicator, Status},
    panel::Panel,
    prompt::Asking,
};
use crate::builder::Plan;

pub(crate) struct Overlay(Arc<Mutex<Views>>);

struct Views {
    oversight: Oversight,
    indicator: Indicator,
    asking: Asking,
    panel: Panel,
}

impl Overlay {
    pub(crate) fn install(ctx: &Context, oversight: Oversight, plan: &Plan) {
        let host = ctx.clone();
        oversight.on_change(move || host.request_repaint_after_for(AT_ONCE, ViewportId::ROOT));
        let configuration =
            oversight.consent().map(|_| Configuration::new(&plan.offer.name, plan.bridge));
        ctx.add_plugin(Self(Arc::new(Mutex::new(Views {
            oversight,
            indicator: Indicator::default(),
            asking: Asking::default(),
            panel: Panel::new(configuration),
        }))));
    }

    /// An agent could otherwise bring its controls under the person's pointer.
    pub(crate) fn open_panel(ctx: &Context) {
        if !transom_egui::is_agent_pass(ctx) {
            ctx.with_plugin(|Self(views): &mut Self| views.lock().panel.open());
            ctx.request_repaint_of(ViewportId::ROOT);
        }
    }
}

impl egui::Plugin for Overlay {
    fn debug_name(&self) -> &'static str {
        "transom overlay"
    }

    fn input_hook(&mut self, ctx: &Context, input: &mut RawInput) {
        if input.viewport_id == ViewportId::ROOT {
            self.0.lock().indicator.look_at_input(ctx, &mut input.events);
        }
    }

    fn on_end_pass(&mut self, ui: &mut Ui) {
        if ui.viewport_id() != ViewportId::ROOT {
            return;
        }
        let Views { oversight, indicator, panel, .. } = &mut *self.0.lock();
        let prompts = oversight.consent().map(Consent::prompts).unwrap_or_default();
        let status = Status::of(oversight);
        if status.is_none() {
            indicator.hide();
        }
        if !prompts.is_empty() || status.is_some() || panel.is_open() {
            let views = self.0.clone();
            draw_excluded(ui, "transom overlay", move |ctx| {
                views.lock().show(ctx, status, &prompts);
            });
        }
    }
}

impl Views {
    fn show(&mut self, ctx: &Context, status: Option<Status>, prompts: &[Prompt]) {
        if status.is_some_and(|status| self.indicator.show(ctx, status)) {
            self.panel.toggle();
        }
        self.panel.show(ctx, &self.oversight);
        if let Some(consent) = self.oversight.consent() {
            self.asking.show(ctx, consent, prompts);
        }
    }
}

/// Calls `show` later in this pass, and keeps all that it makes out of the surface. `root` is what
/// a plugin's `on_end_pass` was given.
pub(crate) fn draw_excluded(
    root: &mut Ui,
    id: &'static str,
    show: impl Fn(&Context) + Send + Sync + 'static,
) {
    unlocked::after_plugins(root, move |ctx| {
        let mut ui = Ui::new(ctx.clone(), Id::unique(id), UiBuilder::new().max_rect(Rect::ZERO));
        Recorder::exclude(&ui);
        Mark::default().excluded().show(&mut ui, |_| show(ctx));
    });
}

/// The core lets no agent's input get here. This holds even if that were wrong.
fn person_clicked(response: &Response) -> bool {
    response.clicked() && !transom_egui::is_agent_pass(&response.ctx)
}
