//! Taking a permit when a pass begins, and reporting on it when its last pass ends.

use std::sync::Arc;

use egui::{Context, FullOutput, ViewportCommand, ViewportId};
use transom_core::Report;

use super::{AgentPlugin, Pass};
use crate::{
    capture::Capture,
    link::AT_ONCE,
    pane::{Pane, Started},
};

impl AgentPlugin {
    pub(super) fn take_permit(&mut self, ctx: &Context, viewport: ViewportId) {
        let (Some(pane), Some(waiting)) =
            (self.viewports.panes.get_mut(&viewport), self.feed.waiting())
        else {
            return;
        };
        if pane.must_wait(ctx, waiting) || (waiting.is_input && !pane.is_live()) {
            return;
        }
        let window = pane.window();
        let Some(permit) = self.feed.next_permit(window) else { return };
        // Whoever waited for these has given up.
        (self.capture, self.quit, self.parked) = (None, None, None);
        match pane.start(ctx, permit, &self.shared, !self.passes.is_empty()) {
            Started::Running => {}
            Started::Capture(receipt) => {
                let (feed, shared, host) =
                    (Arc::downgrade(&self.feed), self.shared.clone(), ctx.clone());
                let capture = Capture::new(receipt, window, move || {
                    if let Some(next) = feed.upgrade().and_then(|feed| feed.waiting()) {
                        shared.wake(&host, next.window);
                    }
                });
                if self.passes.is_empty() {
                    capture.ask_host(ctx, viewport, &self.glow);
                }
                self.capture = Some((viewport, capture));
            }
            Started::Quit { receipt, discard } => {
                ctx.send_viewport_cmd_to(ViewportId::ROOT, ViewportCommand::Close);
                self.quit = Some((receipt, discard));
            }
        }
    }

    /// Reports on whatever this pass has completed.
    pub(super) fn answer(&mut self, ctx: &Context, output: &mut FullOutput, pass: Pass) {
        let finished = self.viewports.panes.get_mut(&pass.viewport).and_then(Pane::finish);
        if pass.viewport != ViewportId::ROOT && finished.is_some() {
            self.parked = finished;
            return ctx.request_repaint_after_for(AT_ONCE, ViewportId::ROOT);
        }
        for (receipt, report) in finished.into_iter().chain(pass.answers) {
            receipt.done(report);
        }
        if let Some((receipt, discard)) = self.quit.take_if(|_| pass.is_closing) {
            let main = output.viewport_output.get_mut(&ViewportId::ROOT);
            let declined = main.is_some_and(|main| {
                main.commands.retain(|it| !(discard && *it == ViewportCommand::CancelClose));
                main.commands.contains(&ViewportCommand::CancelClose)
            });
            receipt.done(Report { declined, ..Report::default() });
        }
    }
}
