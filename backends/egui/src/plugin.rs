//! The plugin: egui's hooks, tied to the core's feed.

mod pacing;
mod permits;

use std::sync::Arc;

use egui::{Context, FullOutput, RawInput, Ui, ViewportId};
use transom_core::{Exposure, Feed, Receipt, Report};
use transom_marks::record::{Recorder, Restriction};

pub(crate) use self::pacing::Frame;
use crate::{
    capture::{Capture, Glow},
    link::{AT_ONCE, Shared},
    pane::Pane,
    viewports::Viewports,
};

pub(crate) struct AgentPlugin {
    feed: Arc<Feed>,
    exposure: Exposure,
    shared: Arc<Shared>,
    viewports: Viewports,
    /// The passes in progress: that of an immediate viewport runs inside its parent's.
    passes: Vec<Pass>,
    capture: Option<(ViewportId, Capture)>,
    glow: Glow,
    quit: Option<(Receipt, bool)>,
    /// An act in a child viewport is answered once the main one has had a pass after it.
    parked: Option<(Receipt, Report)>,
}

struct Pass {
    viewport: ViewportId,
    is_recorded: bool,
    inherited: Restriction,
    /// The viewports that the host knew of.
    known: Vec<ViewportId>,
    /// An immediate viewport inside it needs another pass.
    is_needed_again: bool,
    is_closing: bool,
    answers: Option<(Receipt, Report)>,
}

/// Whether the input of the pass in progress is an agent's. What only the person may do, such as
/// answering a prompt, checks this.
pub fn is_agent_pass(ctx: &Context) -> bool {
    let is_running = |plugin: &mut AgentPlugin| {
        let viewport = plugin.passes.last().map(|pass| pass.viewport);
        viewport
            .and_then(|viewport| plugin.viewports.panes.get(&viewport))
            .is_some_and(Pane::is_running)
    };
    ctx.with_plugin(is_running).unwrap_or(false)
}

/// Whether the pass in progress may end up in a caller's screenshot.
pub fn is_pictured(ctx: &Context) -> bool {
    let viewport = ctx.viewport_id();
    ctx.with_plugin(|plugin: &mut AgentPlugin| plugin.is_pictured(viewport)).unwrap_or(false)
}

/// Whether the app's inspector is to be drawn.
pub fn is_inspector_open(ctx: &Context) -> bool {
    let is_open = |plugin: &mut AgentPlugin| plugin.shared.inspector.lock().open;
    ctx.with_plugin(is_open).unwrap_or(false)
}

/// Opens or closes the inspector for the person, who needs no permit. `None` toggles it.
pub fn show_inspector(ctx: &Context, open: Option<bool>) {
    ctx.with_plugin(|plugin: &mut AgentPlugin| plugin.shared.show_inspector(open));
    ctx.request_repaint_after_for(AT_ONCE, ViewportId::ROOT);
}

impl egui::Plugin for AgentPlugin {
    fn debug_name(&self) -> &'static str {
        "transom"
    }

    fn input_hook(&mut self, ctx: &Context, input: &mut RawInput) {
        let viewport = input.viewport_id;
        // Also before the first caller, who can then tell a stuck app from one that is starting.
        self.feed.pulse();
        let is_recorded = self.feed.is_wanted();
        let mut pass = Pass {
            viewport,
            is_recorded,
            inherited: Restriction::default(),
            known: Vec::new(),
            is_needed_again: false,
            is_closing: false,
            answers: None,
        };
        // A pass that began before the first caller came has recorded no marks to inherit.
        pass.is_recorded &= self.passes.iter().all(|outer| outer.is_recorded);
        if pass.is_recorded {
            self.begin(ctx, input, &mut pass);
        }
        self.passes.push(pass);
    }

    fn on_begin_pass(&mut self, ui: &mut Ui) {
        if let Some(pane) = self.current_pane() {
            // egui has read the flag. It is a screen reader's too, so it never stays off.
            ui.enable_accesskit();
            pane.before_app(ui.ctx());
            if ui.current_pass_index() == 0 && !self.viewports.is_excluded(ui.viewport_id()) {
                self.shared.meter.lock().count_wakes(&ui.repaint_causes());
            }
        }
    }

    fn on_end_pass(&mut self, ui: &mut Ui) {
        let is_nested = self.passes.len() > 1;
        let is_pictured = self.is_pictured(ui.viewport_id());
        if let Some(pane) = self.current_pane() {
            pane.after_app(ui.ctx());
            pane.layout.note_painting(ui.ctx(), is_pictured);
            // Once such a pass has ended, egui's memory is about its parent again.
            if is_nested {
                pane.layout.note_memory(ui.ctx());
            }
        }
    }

    fn output_hook(&mut self, ctx: &Context, output: &mut FullOutput) {
        if let Some(pass) = self.passes.pop().filter(|pass| pass.is_recorded) {
            self.end(ctx, output, pass);
        }
    }
}

impl AgentPlugin {
    pub(crate) fn new(feed: Feed, exposure: Exposure, shared: Arc<Shared>) -> Self {
        Self {
            feed: Arc::new(feed),
            exposure,
            shared,
            viewports: Viewports::default(),
            passes: Vec::new(),
            capture: None,
            glow: Glow::default(),
            quit: None,
            parked: None,
        }
    }

    fn current_pane(&mut self) -> Option<&mut Pane> {
        self.viewports.panes.get_mut(&self.passes.last().filter(|pass| pass.is_recorded)?.viewport)
    }

    fn is_pictured(&self, viewport: ViewportId) -> bool {
        self.capture.as_ref().is_some_and(|(of, capture)| *of == viewport && capture.is_pending())
    }

    fn begin(&mut self, ctx: &Context, input: &mut RawInput, pass: &mut Pass) {
        let viewport = pass.viewport;
        let now = input.time.unwrap_or_else(|| {
            ctx.input_for(viewport, |it| it.time) + f64::from(input.predicted_dt)
        });
        self.shared.timeline.lock().advance(now);
        let number = ctx.cumulative_frame_nr_for(viewport);
        let pane = self.viewports.panes.entry(viewport).or_insert_with(|| {
            self.shared.viewports.lock().push(viewport);
            Pane::new(viewport, Frame::new(number))
        });
        pane.frame.enter(number);
        if pane.open(ctx, input, now) {
            self.take_permit(ctx, viewport);
        }
        let is_pictured = self.is_pictured(viewport);
        // A developer who holds the time wants to see the animation.
        let shows_result = is_pictured && !self.shared.timeline.lock().read().paused;
        if let Some(pane) = self.viewports.panes.get_mut(&viewport) {
            pane.feed(ctx, input);
            if shows_result {
                pane.finish_fades(ctx);
            }
        }
        // AccessKit doubles a pass, and nobody reads the tree of one in the middle of an act.
        let is_midway = self.viewports.panes.get(&viewport).is_some_and(Pane::is_midway);
        if is_midway && !is_pictured {
            ctx.disable_accesskit();
        } else {
            // Every time, as the host turns it off when a screen reader leaves.
            ctx.enable_accesskit();
        }
        input.time = Some(self.shared.timeline.lock().read().time);

        pass.inherited = Recorder::begin(ctx, is_pictured);
        pass.known = input.viewports.keys().copied().collect();
        if viewport == ViewportId::ROOT {
            pass.is_closing =
                input.viewports.get(&viewport).is_some_and(egui::ViewportInfo::close_requested);
            pass.answers = self.parked.take();
        }
    }

    fn end(&mut self, ctx: &Context, output: &mut FullOutput, pass: Pass) {
        let (viewport, records) = (pass.viewport, Recorder::end(ctx));
        let is_pictured = self.is_pictured(viewport);
        // No caller learns of an excluded window, from a tree or from the counters.
        let is_excluded = self.viewports.is_excluded(viewport);
        if !is_excluded {
            self.shared.meter.lock().count_pass();
        }
        if self.passes.is_empty() {
            self.viewports.catch_up(output);
        }
        // An act that closes its own window is over.
        for mut closed in self.viewports.take_closed(output) {
            self.parked = closed.finish().or(self.parked.take());
            self.shared.viewports.lock().retain(|open| self.viewports.panes.contains_key(open));
        }
        let inherited = self.viewports.inherited(viewport).map(|it| it.strictest(pass.inherited));
        let marks = records.as_ref().zip(inherited);
        self.viewports.hand_down(ctx, output, (viewport, &pass.known), marks);

        let Some(pane) = self.viewports.panes.get_mut(&viewport) else { return };
        if self.passes.is_empty() {
            pane.layout.note_memory(ctx);
        }

        let goes_on = pane.close(ctx, output);
        let max_passes = ctx.options(|options| options.max_passes.get());
        let platform = &output.platform_output;
        let app_goes_on = platform.requested_discard()
            && platform.num_completed_passes < max_passes
            && !(pane.is_running() || pass.is_needed_again || pass.answers.is_some());
        if is_excluded && !is_pictured {
            pane.skip();
        } else if is_pictured || !(goes_on || app_goes_on) {
            let tree = marks.and_then(|marks| pane.build(ctx, output, marks, self.exposure));
            if let Some(tree) = tree.as_ref().and_then(|_| self.viewports.tree(viewport)) {
                self.feed.publish(tree);
            }
            if let Some((_, capture)) = self.capture.as_ref().filter(|_| is_pictured) {
                capture.add(tree, output.pixels_per_point);
                if self.passes.is_empty() {
                    #[cfg(feature = "glow")]
                    capture.ask_glow(
                        ctx.input_for(viewport, egui::InputState::viewport_rect),
                        output,
                        &self.glow,
                    );
                } else {
                    capture.paint(ctx, viewport, output);
                }
            }
        }
        let is_needed_again = pass.is_needed_again || goes_on;
        if !goes_on {
            self.answer(ctx, output, pass);
        }
        if !app_goes_on {
            self.go_on(ctx, output, viewport, is_needed_again);
        }
    }
}
