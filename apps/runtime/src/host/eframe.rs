//! An ordinary eframe app as a [`Host`]'s.

use eframe::{App, AppCreator, CreationContext, Frame};
use egui::{Ui, Vec2};

use super::Host;

/// Hosts what would be given to `eframe::run_native`. The app gets no storage and no GPU. Its
/// `logic`, `ui` and `on_exit` are called, and none of its hooks.
pub fn eframe_app(size: impl Into<Vec2>, create: AppCreator<'_>) -> Host<'_> {
    Host::new(size, |ctx| {
        // eframe has these constructors for hosts other than its own.
        let mut running = Running(create(&CreationContext::_new_kittest(ctx.clone()))?);
        let mut frame = Frame::_new_kittest();
        Ok(move |ui: &mut Ui| running.pass(ui, &mut frame))
    })
}

struct Running<'a>(Box<dyn App + 'a>);

impl Running<'_> {
    fn pass(&mut self, ui: &mut Ui, frame: &mut Frame) {
        self.0.logic(ui.ctx(), frame);
        self.0.ui(ui, frame);
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            OnExit::tell(App::on_exit, &mut *self.0);
        }
    }
}

/// `App::on_exit`, which has a second argument if any crate turns on eframe's `glow` feature.
trait OnExit<A: ?Sized, Signature> {
    fn tell(self, app: &mut A);
}

impl<A: ?Sized, F: FnOnce(&mut A)> OnExit<A, ()> for F {
    fn tell(self, app: &mut A) {
        self(app);
    }
}

impl<A: ?Sized, Gl, F: FnOnce(&mut A, Option<&Gl>)> OnExit<A, (Gl,)> for F {
    fn tell(self, app: &mut A) {
        self(app, None);
    }
}
