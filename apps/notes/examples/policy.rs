//! A policy of the app's own. It is asked about each request, and again before each effect.
//!
//! ```sh
//! transom launch -- cargo run -p transom-notes --example policy
//! transom click id=notes.add --diff   # prints Untitled
//! transom get text id=billing.card    # fails with needs_grant
//! transom quit
//! ```

use std::time::{Duration, Instant};

use transom::{AppError, Builder, Channel, Grant, Request};
use transom_notes::{Data, ID, NotesApp, SIZE};

fn main() -> Result<(), AppError> {
    let started = Instant::now();
    let terms = Builder::new(ID).policy(move |request: &Request| match request.peer.channel {
        Channel::UnixSocket if started.elapsed() < Duration::from_mins(10) => Grant::OPERATOR,
        Channel::UnixSocket => Grant::READER,
        _ => Grant::NOTHING,
    });

    let create: eframe::AppCreator<'_> =
        Box::new(|cc| Ok(Box::new(NotesApp::new(&cc.egui_ctx, Data::default(), terms)?)));
    transom::eframe_app(SIZE, create).run()
}
