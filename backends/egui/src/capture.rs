//! Screenshots. The host takes one a frame or more after it is asked, so the trees of all those
//! frames go with it.

use std::sync::Arc;

use egui::{ColorImage, ScreenshotCallback, ViewportCommand};
use parking_lot::Mutex;
use transom_core::{Error, Handle, Picture, Receipt, Report, Tree};

/// After this many passes the host is taken not to make screenshots.
const MAX_PASSES: usize = 30;

#[derive(Clone)]
pub(crate) struct Capture(Arc<Mutex<Option<Pending>>>);

struct Pending {
    receipt: Receipt,
    trees: Vec<Arc<Tree>>,
    scale: f32,
}

impl Capture {
    /// Gives the command that asks the host. `afterwards` follows the report.
    pub(crate) fn new(
        receipt: Receipt,
        window: Handle,
        afterwards: impl FnOnce() + Send + 'static,
    ) -> (Self, ViewportCommand) {
        let capture =
            Self(Arc::new(Mutex::new(Some(Pending { receipt, trees: vec![], scale: 1.0 }))));
        let waiting = Arc::downgrade(&capture.0);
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
        (capture, ViewportCommand::Screenshot(callback))
    }

    pub(crate) fn is_pending(&self) -> bool {
        self.0.lock().is_some()
    }

    /// Adds the tree of a pass that the picture may show. Without one, nothing could mask it.
    pub(crate) fn add(&self, tree: Option<Arc<Tree>>, scale: f32) {
        let mut slot = self.0.lock();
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
