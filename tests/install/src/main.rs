//! A shop with no Transom, with its marks alone, with its default features, or with all of them.

use std::{error::Error, process::ExitCode};

use eframe::egui;

struct Shop {
    #[cfg(feature = "agents")]
    _agents: transom::Agents,
    card: String,
}

impl eframe::App for Shop {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        egui::CentralPanel::default().show(ui, |ui| {
            ui.heading("Checkout");
            let card = egui::TextEdit::singleline(&mut self.card);
            #[cfg(feature = "marks")]
            transom_marks::mark("card").name("Card number").protected().add(ui, card);
            #[cfg(not(feature = "marks"))]
            ui.add(card);
        });
    }
}

fn main() -> Result<ExitCode, Box<dyn Error + Send + Sync>> {
    #[cfg(feature = "agents")]
    let terms = transom::Builder::new("shop").ask_user();
    // Each feature is used, or the linker would drop it.
    #[cfg(feature = "everything")]
    let terms = {
        use transom::policy::jwt::{Algorithm, Jwt};
        terms.policy(Jwt::new(Algorithm::Hs256, std::env::var("SECRET")?.as_bytes(), "shop")?)
    };

    #[cfg_attr(not(feature = "agents"), expect(unused_variables, reason = "only Transom needs it"))]
    let create: eframe::AppCreator<'_> = Box::new(|cc| {
        Ok(Box::new(Shop {
            #[cfg(feature = "agents")]
            _agents: terms.start(&cc.egui_ctx)?,
            card: String::new(),
        }))
    });

    #[cfg(feature = "everything")]
    if let Some(verb) = transom::Verb::from_args() {
        let host = transom::eframe_app([400.0, 300.0], create);
        return Ok(verb.run("shop", transom::Grant::OPERATOR, host));
    }
    eframe::run_native("Shop", eframe::NativeOptions::default(), create)
        .map_err(|error| error.to_string())?;
    Ok(ExitCode::SUCCESS)
}
