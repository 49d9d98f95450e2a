//! The half of the backend that other threads call.

use std::{fmt, sync::Arc, time::Duration};

use egui::{Context, ViewportCommand, ViewportId};
use parking_lot::Mutex;
use transom_core::{
    AppTime, Backend, Clearance, Exposure, Feed, Handle, InspectorState, Instruments, Stats,
};
use transom_marks::record::Recorder;

use crate::{headless::Bell, meter::Meter, plugin::AgentPlugin, timeline::Timeline, tree::Handles};

/// The delay that asks for one frame now. egui answers a request with no delay by two.
pub const AT_ONCE: Duration = Duration::from_nanos(1);

/// The [`Backend`] of one egui context.
#[derive(Clone)]
pub struct EguiBackend {
    ctx: Context,
    pub(crate) shared: Arc<Shared>,
}

#[derive(Default)]
pub(crate) struct Shared {
    pub(crate) meter: Mutex<Meter>,
    pub(crate) inspector: Mutex<InspectorState>,
    pub(crate) timeline: Mutex<Timeline>,
    pub(crate) viewports: Mutex<Vec<ViewportId>>,
}

/// Adds the plugin to a context that has none yet. Call it from
/// [`Surface::new`](transom_core::Surface::new).
pub fn attach(ctx: &Context, exposure: Exposure, feed: Feed) -> EguiBackend {
    let shared = Arc::<Shared>::default();
    Recorder::install(ctx);
    #[cfg(feature = "editing")]
    transom_marks::edits::Editor::install(ctx);
    ctx.add_plugin(AgentPlugin::new(feed, exposure, shared.clone()));
    EguiBackend { ctx: ctx.clone(), shared }
}

impl Shared {
    /// Asks for one frame of a window.
    pub(crate) fn wake(&self, ctx: &Context, window: Handle) {
        let viewports = self.viewports.lock().clone();
        let viewport = viewports.into_iter().find(|&it| Handles::of(it).window() == window);
        ctx.request_repaint_after_for(AT_ONCE, viewport.unwrap_or(ViewportId::ROOT));
        Bell::ring(ctx);
    }

    /// `None` toggles it.
    pub(crate) fn show_inspector(&self, open: Option<bool>) {
        let InspectorState { open: is_open, repaints_while_open } = &mut *self.inspector.lock();
        let was_open = std::mem::replace(is_open, open.unwrap_or(!*is_open));
        if *is_open && !was_open {
            *repaints_while_open = 0;
        }
    }

    pub(crate) fn count_frame(&self, took: Duration) {
        self.meter.lock().count_frame(took);
        let InspectorState { open, repaints_while_open } = &mut *self.inspector.lock();
        *repaints_while_open += u64::from(*open);
    }
}

impl Backend for EguiBackend {
    fn wake(&self, window: Option<Handle>) {
        if let Some(window) = window {
            return self.shared.wake(&self.ctx, window);
        }
        // From now on the plugin renews this with every frame.
        self.ctx.send_viewport_cmd_to(ViewportId::ROOT, ViewportCommand::RequestPaintWhileHidden);
        Bell::ring(&self.ctx);
    }

    fn instruments(&self) -> Option<&dyn Instruments> {
        Some(self)
    }

    #[cfg(feature = "editing")]
    fn code_for(&self, sheet: &transom_core::edit::Sheet) -> String {
        crate::editing::code_for(sheet)
    }
}

impl Instruments for EguiBackend {
    fn stats(&self, reset: Option<Clearance>) -> Stats {
        self.shared.meter.lock().read(reset.is_some())
    }

    fn time(&self) -> AppTime {
        self.shared.timeline.lock().read()
    }

    fn inspector(&self) -> InspectorState {
        *self.shared.inspector.lock()
    }
}

impl fmt::Debug for EguiBackend {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("EguiBackend").finish_non_exhaustive()
    }
}
