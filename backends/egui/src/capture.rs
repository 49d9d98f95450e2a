//! Screenshots. The host takes one a frame or more after it is asked, so the trees of all those
//! frames go with it. glow can give one of the very frame.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use egui::{ColorImage, Context, FullOutput, ScreenshotCallback, ViewportCommand, ViewportId};
use parking_lot::Mutex;
use transom_core::{Error, Handle, Picture, Receipt, Report, Tree};

use crate::raster::Painter;

/// After this many passes the host is taken not to make screenshots.
const MAX_PASSES: usize = 30;

pub(crate) struct Capture {
    pending: Arc<Mutex<Option<Pending>>>,
    callback: ScreenshotCallback,
}

/// What is known of the app's renderer. No host says which it has.
#[derive(Default)]
pub(crate) struct Glow {
    has_answered: Arc<AtomicBool>,
}

struct Pending {
    receipt: Receipt,
    trees: Vec<Arc<Tree>>,
    scale: f32,
}

impl Capture {
    /// `afterwards` follows the report.
    pub(crate) fn new(
        receipt: Receipt,
        window: Handle,
        afterwards: impl FnOnce() + Send + 'static,
    ) -> Self {
        let pending = Arc::new(Mutex::new(Some(Pending { receipt, trees: vec![], scale: 1.0 })));
        let waiting = Arc::downgrade(&pending);
        let callback = ScreenshotCallback::new(move |image: Arc<ColorImage>| {
            let pending = waiting.upgrade().and_then(|pending| pending.lock().take());
            if let Some(Pending { receipt, trees, scale }) = pending {
                let opaque = |&[r, g, b, _]: &[u8; 4]| [r, g, b, u8::MAX];
                let pixels = image.as_raw().as_chunks().0.iter().map(opaque).collect();
                let picture = Picture { window, width: image.width(), pixels, scale };
                receipt.done(Report { capture: Some((picture, trees)), ..Report::default() });
                afterwards();
            }
        });
        Self { pending, callback }
    }

    /// Asks the host for a picture of a later frame, unless glow is known to give one of this.
    pub(crate) fn ask_host(&self, ctx: &Context, viewport: ViewportId, glow: &Glow) {
        if !glow.has_answered.load(Ordering::Relaxed) {
            ctx.send_viewport_cmd_to(viewport, ViewportCommand::Screenshot(self.callback.clone()));
        }
    }

    /// Has glow read the pixels as the last step of painting the pass, if it is what paints.
    #[cfg(feature = "glow")]
    pub(crate) fn ask_glow(&self, screen: egui::Rect, output: &mut FullOutput, glow: &Glow) {
        let (answer, has_answered) = (self.callback.clone(), glow.has_answered.clone());
        let read = egui_glow::CallbackFn::new(move |info, painter| {
            has_answered.store(true, Ordering::Relaxed);
            // The painter panics at a window with no width.
            let size = Some(info.screen_size_px).filter(|size| !size.contains(&0));
            let image = size.map(|size| painter.read_screen_rgba(size)).unwrap_or_default();
            answer.clone().complete(Arc::new(image));
        });
        let shape = egui::PaintCallback { rect: screen, callback: Arc::new(read) };
        output.shapes.push(egui::epaint::ClippedShape::new(screen, shape));
    }

    /// For an immediate viewport, of which eframe takes no screenshots.
    pub(crate) fn paint(&self, ctx: &Context, viewport: ViewportId, output: &FullOutput) {
        let size = ctx.input_for(viewport, |input| input.viewport_rect().size());
        let image =
            Painter::for_text(ctx).paint(ctx, output.shapes.clone(), size, output.pixels_per_point);
        self.callback.clone().complete(Arc::new(image));
    }

    pub(crate) fn is_pending(&self) -> bool {
        self.pending.lock().is_some()
    }

    /// Adds the tree of a pass that the picture may show. Without one, nothing could mask it.
    pub(crate) fn add(&self, tree: Option<Arc<Tree>>, scale: f32) {
        let mut slot = self.pending.lock();
        if let (Some(pending), Some(tree)) = (slot.as_mut(), tree)
            && pending.trees.len() < MAX_PASSES
            && (pending.trees.is_empty() || pending.scale.total_cmp(&scale).is_eq())
        {
            pending.trees.push(tree);
            pending.scale = scale;
        } else if let Some(Pending { receipt, .. }) = slot.take() {
            drop(slot);
            receipt
                .fail(Error::unsupported("the window gave no picture; retry, or take a snapshot"));
        }
    }
}
