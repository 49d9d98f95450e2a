//! The least that an app needs: it asks its user about each agent, and withholds one field.
//!
//! ```sh
//! transom launch -- cargo run -p transom-notes --example minimal
//! transom snapshot --consent-timeout 500   # fails with consent_pending, until you allow it
//! ```

use eframe::egui;

struct Shop {
    _agents: transom::Agents, // Dropping it closes the surface.
    card: String,
}

impl eframe::App for Shop {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        egui::CentralPanel::default().show(ui, |ui| {
            ui.heading("Checkout");
            let card = egui::TextEdit::singleline(&mut self.card);
            transom::mark("card").name("Card number").protected().add(ui, card);
        });
    }
}

fn main() -> eframe::Result {
    let create: eframe::AppCreator<'_> = Box::new(|cc| {
        let agents = transom::Builder::new("shop").ask_user().start(&cc.egui_ctx)?;
        Ok(Box::new(Shop { _agents: agents, card: String::new() }))
    });
    eframe::run_native("Shop", eframe::NativeOptions::default(), create)
}
