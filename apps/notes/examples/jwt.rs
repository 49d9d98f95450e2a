//! An app that gives each caller the grant in its signed token. It takes the `jwt` feature.
//!
//! ```sh
//! openssl rand -hex 32 > secret
//! transom launch -- cargo run -p transom-notes --example jwt -- secret
//! transom get text id=notes.status   # fails with unauthorized
//! export TRANSOM_TOKEN=$(transom token --app notes --secret-file secret --grant operator)
//! transom get text id=notes.status   # prints Ready
//! transom quit
//! ```

use transom::{
    AppError, Builder,
    policy::jwt::{Algorithm, Jwt},
};
use transom_notes::{Data, ID, NotesApp, SIZE};

fn main() -> Result<(), AppError> {
    let secret = std::fs::read(std::env::args_os().nth(1).ok_or("name the secret's file")?)?;
    let terms = Builder::new(ID).policy(Jwt::new(Algorithm::Hs256, &secret, ID)?);

    let create: eframe::AppCreator<'_> =
        Box::new(|cc| Ok(Box::new(NotesApp::new(&cc.egui_ctx, Data::default(), terms)?)));
    transom::eframe_app(SIZE, create).run()
}
