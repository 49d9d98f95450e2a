//! What follows a pass: another in the same frame, a new frame, or nothing.

use std::time::{Duration, Instant};

use egui::{Context, FullOutput, RepaintCause, ViewportCommand, ViewportId};

use super::AgentPlugin;

/// After this long, a frame takes on no further permit, so that the person sees it painted.
const FRAME_BUDGET: Duration = Duration::from_millis(100);

/// A viewport's frame in progress.
pub(crate) struct Frame {
    number: u64,
    began: Instant,
    /// Some of its passes were asked for here.
    is_extended: bool,
}

impl Frame {
    pub(crate) fn new(number: u64) -> Self {
        Self { number, began: Instant::now(), is_extended: false }
    }

    /// Notes that a pass of the frame with this number begins.
    pub(super) fn enter(&mut self, number: u64) {
        if self.number != number {
            *self = Self::new(number);
        }
    }
}

impl AgentPlugin {
    /// Asks for another pass or another frame, if there is more to do.
    pub(super) fn go_on(
        &mut self,
        ctx: &Context,
        output: &mut FullOutput,
        viewport: ViewportId,
        is_needed_again: bool,
    ) {
        let Some(pane) = self.viewports.panes.get_mut(&viewport) else { return };
        let next = self
            .feed
            .waiting()
            .filter(|&next| next.window != pane.window() || !pane.must_wait(ctx, next));
        let is_next = next.is_some_and(|next| next.window == pane.window() && pane.tree.is_some());
        let is_parked = viewport == ViewportId::ROOT && self.parked.is_some();
        let is_under_way = pane.is_running() || is_parked || is_needed_again;
        let platform = &mut output.platform_output;

        // An app keeps only the last result of an immediate viewport's code. So that runs once in
        // each pass of its parent, and the parent is what goes on.
        if let Some(outer) = self.passes.last_mut() {
            outer.is_needed_again |= is_under_way;
        } else if (is_under_way || (is_next && pane.frame.began.elapsed() < FRAME_BUDGET))
            && ctx.options(|options| options.max_passes.get()) > 1
        {
            // egui stops at `max_passes`, which it has read already, so these are not counted.
            platform.request_discard_reasons.push(RepaintCause::new_reason("transom"));
            platform.num_completed_passes = 1;
            pane.frame.is_extended = true;
            return self.viewports.hold_back(output);
        }
        if pane.frame.is_extended {
            platform.request_discard_reasons.clear();
            platform.num_completed_passes = 1;
        }
        if is_under_way || pane.person_is_waiting() {
            self.shared.wake(ctx, pane.window());
        }
        if let Some(next) = next {
            self.shared.wake(ctx, next.window);
        }
        // A hidden window runs no pass unless this is left pending. It asks for no frame itself.
        if let Some(own) =
            output.viewport_output.get_mut(&viewport).filter(|_| self.passes.is_empty())
        {
            own.commands.push(ViewportCommand::RequestPaintWhileHidden);
        }
        let took = pane.frame.began.elapsed();
        if !self.viewports.is_excluded(viewport) {
            self.shared.count_frame(took);
        }
    }
}
