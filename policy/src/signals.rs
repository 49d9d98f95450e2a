//! Telling the view and the surface that something changed.
//!
//! Call these with no lock held: the app's callback may ask for the new state at once.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Arc,
};

use parking_lot::Mutex;
use tokio::sync::watch;

#[derive(Default)]
pub(crate) struct Signals {
    wake: Mutex<Option<Arc<dyn Fn() + Send + Sync>>>,
    surfaces: Mutex<Vec<watch::Sender<()>>>,
}

impl Signals {
    pub(crate) fn set_wake(&self, wake: impl Fn() + Send + Sync + 'static) {
        *self.wake.lock() = Some(Arc::new(wake));
    }

    pub(crate) fn add_surface(&self, changes: &watch::Sender<()>) {
        let mut surfaces = self.surfaces.lock();
        if !surfaces.iter().any(|known| known.same_channel(changes)) {
            surfaces.push(changes.clone());
        }
    }

    /// There is something new to draw.
    pub(crate) fn wake_view(&self) {
        let wake = self.wake.lock().clone();
        if let Some(wake) = wake {
            // A view that fails to wake must not stop a revocation, or the thread that saves it.
            drop(catch_unwind(AssertUnwindSafe(&*wake)));
        }
    }

    /// Earlier decisions may no longer hold.
    pub(crate) fn grants_changed(&self) {
        let surfaces = self.surfaces.lock().clone();
        for changes in surfaces {
            changes.send_replace(());
        }
        self.wake_view();
    }
}
