//! One viewport: whose pass this is, and whether another follows in the same frame.

mod gestures;
mod run;

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use egui::{
    Color32, Context, FullOutput, OutputCommand, RawInput, Rect, Stroke, StrokeKind,
    ViewportCommand, ViewportId, accesskit::NodeId, text_edit::TextEditState,
};
use transom_core::{Effect, Exposure, Gesture, Handle, Permit, Receipt, Report, Tree, Waiting};
use transom_marks::record::{Records, Restriction};

use self::run::{MAX_EXTRA_PASSES, Outset, Run};
use crate::{
    choreography::Scene,
    haste::{Haste, Whole},
    link::Shared,
    person::Person,
    plugin::Frame,
    tree::{self, Handles, Layout, Pass},
};

/// An app that asks for no frame sooner than this is at rest.
const REST: Duration = Duration::from_millis(200);

/// For how long after the app has asked for a frame its last tree still counts as live.
const GRACE: Duration = Duration::from_millis(30);

const HIGHLIGHT: Stroke = Stroke { width: 3.0, color: Color32::from_rgb(0xff, 0xb0, 0x00) };

pub(crate) struct Pane {
    viewport: ViewportId,
    pub(crate) frame: Frame,
    pub(crate) tree: Option<Arc<Tree>>,
    pub(crate) layout: Layout,
    person: Person,
    run: Option<Run>,
    haste: Option<Haste>,
    /// How many passes the first tree has waited for windows that were only being measured.
    warm_up: u8,
    /// The pass in progress has input that can change the app.
    is_disturbed: bool,
    /// Until when the tree can be acted on without another pass. `None` is for ever.
    live_until: Option<Instant>,
    gestures: Vec<(NodeId, Gesture)>,
    last_revealed: Option<Handle>,
    highlight: Option<(Rect, f64)>,
    /// The host's time.
    now: f64,
}

/// What a permit has become.
pub(crate) enum Started {
    Running,
    Capture(Receipt),
    Quit { receipt: Receipt, discard: bool },
}

impl Pane {
    pub(crate) fn new(viewport: ViewportId, frame: Frame) -> Self {
        Self {
            viewport,
            frame,
            tree: None,
            layout: Layout::default(),
            person: Person::default(),
            run: None,
            haste: None,
            warm_up: 0,
            is_disturbed: false,
            live_until: Some(Instant::now()),
            gestures: Vec::new(),
            last_revealed: None,
            highlight: None,
            now: 0.0,
        }
    }

    pub(crate) fn window(&self) -> Handle {
        Handles::of(self.viewport).window()
    }

    pub(crate) fn is_running(&self) -> bool {
        self.run.is_some()
    }

    /// Whether the pass in progress is sure to be followed by another of the same permit.
    pub(crate) fn is_midway(&self) -> bool {
        self.run.as_ref().is_some_and(Run::is_bound_to_go_on)
    }

    pub(crate) fn person_is_waiting(&self) -> bool {
        self.person.is_waiting()
    }

    /// Decides whether the pass is the person's, and says whether it is free for a permit.
    pub(crate) fn open(&mut self, ctx: &Context, input: &mut RawInput, now: f64) -> bool {
        self.now = now;
        if self.run.is_some() {
            self.person.hold(input);
            return false;
        }
        let is_dragging = !input.events.is_empty() && self.has_button_down(ctx);
        self.is_disturbed = self.person.admit(input, now) || is_dragging;
        if self.is_disturbed {
            self.person.acts();
        }
        input.events.is_empty() && input.dropped_files.is_empty()
    }

    /// Whether only the person stands in the way of a permit. Their next input brings a frame.
    pub(crate) fn must_wait(&self, ctx: &Context, waiting: Waiting) -> bool {
        waiting.is_input && self.has_button_down(ctx)
    }

    /// Whether the last tree is as good as the one that a pass would give now.
    pub(crate) fn is_live(&self) -> bool {
        self.live_until.is_none_or(|until| Instant::now() < until)
    }

    /// `is_nested` says that its passes run inside its parent's.
    pub(crate) fn start(
        &mut self,
        ctx: &Context,
        permit: Permit,
        shared: &Shared,
        is_nested: bool,
    ) -> Started {
        let (effect, receipt) = permit.redeem();
        let mut settling_passes = u8::from(effect.is_input()) * (1 + u8::from(is_nested));
        let mut revealed = None;
        match effect {
            Effect::Capture => return Started::Capture(receipt),
            Effect::Quit { discard } => return Started::Quit { receipt, discard },
            Effect::Errand { mutates } => settling_passes = mutates.into(),
            Effect::SetTime(change) => shared.timeline.lock().change(change),
            Effect::ShowInspector(open) => shared.show_inspector(open),
            #[cfg(feature = "editing")]
            Effect::Edit(ref edits) => {
                crate::editing::apply(ctx, edits, &shared.viewports.lock(), self.viewport);
                // Panels, grids and windows go by the sizes of the pass before.
                settling_passes = 2;
            }
            Effect::Reveal { node } => revealed = Some(node),
            Effect::Highlight { rect, duration } => {
                self.highlight = Some((tree::to_egui(rect), self.now + duration.as_secs_f64()));
            }
            _ => {}
        }

        let (viewport, focus) = (self.viewport, self.layout.focus);
        let typed_in = focus.filter(|_| self.person.is_typing(self.now));
        let scene = Scene {
            ctx,
            viewport,
            focus,
            person_is_typing: typed_in.is_some(),
            has_popup: !tree::popups(ctx, viewport).is_empty(),
            last_revealed: std::mem::replace(&mut self.last_revealed, revealed),
        };
        match scene.choreograph(effect) {
            Ok(plan) => {
                let is_paused = shared.timeline.lock().read().paused;
                let outset = Outset { viewport, settling_passes, typed_in, is_paused };
                self.run = Some(Run::new(ctx, plan, receipt, &outset));
            }
            Err(error) => receipt.fail(error),
        }
        Started::Running
    }

    /// Completes the input of the pass.
    pub(crate) fn feed(&mut self, ctx: &Context, input: &mut RawInput) {
        if let Some(run) = &mut self.run {
            self.is_disturbed = false;
            if let Err(error) = run.feed(ctx, input, self.layout.focus)
                && let Some(run) = self.run.take()
            {
                run.receipt.fail(error);
            }
        }
        self.haste = self.run.as_ref().and_then(|run| run.hasten(ctx));
        self.gestures.extend(gestures::of_input(ctx, &input.events, self.layout.focus));
    }

    /// Has the pass show whatever is fading in as it will be.
    pub(crate) fn finish_fades(&mut self, ctx: &Context) {
        self.haste.get_or_insert_with(|| Haste::begin(ctx, Whole::Fades));
    }

    pub(crate) fn before_app(&mut self, ctx: &Context) {
        if let Some(run) = &mut self.run {
            run.prepare(ctx);
        }
    }

    pub(crate) fn after_app(&mut self, ctx: &Context) {
        let clicked = ctx.interaction_snapshot(|interaction| interaction.clicked);
        self.gestures.extend(clicked.map(|id| (id.accesskit_id(), Gesture::Click)));
        let pointed = clicked.or_else(|| ctx.drag_stopped_id()).filter(|_| self.is_disturbed);
        if pointed.is_some_and(|id| TextEditState::load(ctx, id).is_some()) {
            self.person.places_caret(self.now);
        }

        self.highlight.take_if(|(_, until)| *until <= self.now);
        if let Some((rect, until)) = self.highlight {
            ctx.debug_painter().rect_stroke(rect, 3.0, HIGHLIGHT, StrokeKind::Outside);
            ctx.request_repaint_after(
                Duration::try_from_secs_f64(until - self.now).unwrap_or(REST),
            );
        }
    }

    /// Looks at the finished pass, and says whether the first tree or the permit in progress
    /// needs another.
    pub(crate) fn close(&mut self, ctx: &Context, output: &mut FullOutput) -> bool {
        if let Some(haste) = self.haste.take() {
            haste.end(ctx);
        }
        let is_laid_out =
            !output.platform_output.requested_discard() && !tree::is_sizing(ctx, self.viewport);
        let lasts = self.repaint_delay(output).saturating_add(GRACE);
        let lasts = if is_laid_out && !self.is_disturbed { lasts } else { Duration::ZERO };
        self.live_until = Instant::now().checked_add(lasts);

        let Some(run) = &mut self.run else {
            let waits = self.tree.is_none() && !is_laid_out && self.warm_up < MAX_EXTRA_PASSES;
            self.warm_up += u8::from(waits);
            return waits;
        };
        // The system's clipboard is not the caller's.
        let commands = &mut output.platform_output.commands;
        commands.retain(|command| !matches!(command, OutputCommand::TextSelectionSettled(_)));
        for viewport in output.viewport_output.values_mut() {
            let pastes =
                viewport.commands.extract_if(.., |it| *it == ViewportCommand::RequestPaste);
            run.denied_paste |= pastes.count() > 0;
        }
        run.goes_on(is_laid_out, self.layout.focus)
    }

    /// The receipt and the report of the permit that has just had its last pass.
    pub(crate) fn finish(&mut self) -> Option<(Receipt, Report)> {
        let run = self.run.take()?;
        let focus = run
            .focus(self.layout.focus)
            .map(|id| Handles::of(self.viewport).node(id.accesskit_id()));
        Some((run.receipt, Report { focus, denied_paste: run.denied_paste, ..Report::default() }))
    }

    /// Forgets what was done in a pass that gets no tree.
    pub(crate) fn skip(&mut self) {
        self.gestures.clear();
    }

    /// Makes the tree of the finished pass.
    pub(crate) fn build(
        &mut self,
        ctx: &Context,
        output: &FullOutput,
        marks: (&Records, Restriction),
        exposure: Exposure,
    ) -> Option<Arc<Tree>> {
        let pass = Pass {
            viewport: self.viewport,
            nodes: &output.platform_output.accesskit_update.as_ref()?.nodes,
            layout: &self.layout,
            records: marks.0,
            inherited: marks.1,
            gestures: std::mem::take(&mut self.gestures),
            person_is_typing: self.person.is_typing(self.now),
            person_acted: self.person.take_credit(),
            input_goes_on: self.person.take_sequel(),
            at_rest: self.repaint_delay(output) >= REST,
        };
        let tree = pass.into_tree(ctx, exposure);
        #[cfg(feature = "editing")]
        let tree = crate::editing::complete(ctx, self.viewport, tree);
        self.tree = Some(Arc::new(tree));
        self.tree.clone()
    }

    fn has_button_down(&self, ctx: &Context) -> bool {
        ctx.input_for(self.viewport, |input| input.pointer.any_down())
    }

    fn repaint_delay(&self, output: &FullOutput) -> Duration {
        output.viewport_output.get(&self.viewport).map_or(Duration::MAX, |it| it.repaint_delay)
    }
}
