//! egui's own demo, as an eframe app.

use eframe::{
    Frame,
    egui::{Context, Ui},
};
use egui_demo_lib::DemoWindows;

/// The size of its window, in points: that of egui's own demo program.
pub const SIZE: [f32; 2] = [1280.0, 1024.0];

/// The demo's windows, and `T`: whatever has to live as long as they do.
pub struct Demo<T> {
    windows: DemoWindows,
    _kept: T,
}

impl<T> Demo<T> {
    /// The demo as it starts.
    pub fn new(ctx: &Context, kept: T) -> Self {
        egui_extras::install_image_loaders(ctx);
        Self { windows: DemoWindows::default(), _kept: kept }
    }
}

impl<T> eframe::App for Demo<T> {
    fn logic(&mut self, ctx: &Context, _: &mut Frame) {
        self.windows.logic(ctx);
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut Frame) {
        self.windows.ui(ui);
    }
}
