//! An agent inside the app fills in a Protected field. There is no socket and no window.
//!
//! ```sh
//! cargo run -p transom-notes --example session   # prints Ok(()): the field holds "4242"
//! ```

#![expect(clippy::print_stdout, reason = "the example is what it prints")]

use eframe::egui::{TextEdit, Ui, ViewportCommand};
use transom::{
    AppError, Builder, Grant, Host, mark,
    session::{Act, Target},
};

fn main() -> Result<(), AppError> {
    let host = Host::new([320.0, 120.0], |ctx| {
        let agents = Builder::new("shop").no_sockets().start(ctx)?;
        let session = agents.session("Autofill", Grant::PROTECTED_OPERATOR);
        let fill = Act::fill(Target::id("card"), "4242");
        let mut filling = session.spawn(async |app| app.act(fill).await);

        let mut card = String::new();
        Ok(move |ui: &mut Ui| {
            // The closure has to own it, or the surface would close.
            let _open = &agents;
            mark("card").name("Card number").protected().add(ui, TextEdit::singleline(&mut card));
            if let Some(result) = filling.take() {
                println!("{result:?}: the field holds {card:?}");
                ui.send_viewport_cmd(ViewportCommand::Close);
            }
        })
    });
    host.run()
}
