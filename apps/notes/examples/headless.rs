//! An eframe app with no window, and with a command line. It takes the `eframe` and `verbs` features.
//!
//! ```sh
//! cargo run -p transom-notes --example headless -- exec notes.list   # prints Groceries
//! transom launch -- cargo run -p transom-notes --example headless
//! transom get text id=notes.status                                   # prints Ready
//! transom quit
//! ```

use std::process::ExitCode;

use transom::{AppError, Builder, Grant};
use transom_notes::{Data, ID, NotesApp, SIZE};

fn main() -> Result<ExitCode, AppError> {
    let terms = Builder::new(ID).control_port(0, Grant::OPERATOR);
    let create: eframe::AppCreator<'_> =
        Box::new(|cc| Ok(Box::new(NotesApp::new(&cc.egui_ctx, Data::default(), terms)?)));

    let host = transom::eframe_app(SIZE, create);
    match transom::Verb::from_args() {
        Some(verb) => Ok(verb.run(ID, Grant::OPERATOR, host)),
        None => host.run().map(|()| ExitCode::SUCCESS),
    }
}
