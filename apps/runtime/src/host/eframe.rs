//! An ordinary eframe app as a [`Host`]'s.

use eframe::{AppCreator, CreationContext, Frame};
use egui::{Ui, Vec2};

use super::Host;

/// Hosts what would be given to `eframe::run_native`. The app gets no storage and no GPU.
pub fn eframe_app(size: impl Into<Vec2>, create: AppCreator<'_>) -> Host<'_> {
    Host::new(size, |ctx| {
        // eframe has these constructors for hosts other than its own.
        let mut app = create(&CreationContext::_new_kittest(ctx.clone()))?;
        let mut frame = Frame::_new_kittest();
        Ok(move |ui: &mut Ui| {
            app.logic(ui.ctx(), &mut frame);
            app.ui(ui, &mut frame);
        })
    })
}
