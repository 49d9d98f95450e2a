//! An eframe app with no window.

use std::cell::Cell;

struct Closing<'a>(&'a Cell<u8>);

impl eframe::App for Closing<'_> {
    fn ui(&mut self, ui: &mut eframe::egui::Ui, _: &mut eframe::Frame) {
        ui.send_viewport_cmd(eframe::egui::ViewportCommand::Close);
    }

    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        self.0.set(self.0.get() + 1);
    }
}

#[test]
fn a_headless_eframe_app_is_told_once_of_its_exit() {
    let exits = Cell::new(0);
    transom::eframe_app([100.0, 100.0], Box::new(|_| Ok(Box::new(Closing(&exits))))).run().unwrap();
    assert_eq!(exits.get(), 1);
}
