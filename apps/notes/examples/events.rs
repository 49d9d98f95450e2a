//! A session ticks a box, and is told of it as of any other change. There is no socket and no window.
//!
//! ```sh
//! cargo run -p transom-notes --example events   # prints Ok("toggled Pinned, by Agent")
//! ```

#![expect(clippy::print_stdout, reason = "the example is what it prints")]

use std::pin::pin;

use eframe::egui::{Ui, ViewportCommand};
use futures_util::StreamExt;
use transom::{
    AppError, Builder, Grant, Host, Session,
    session::{Act, Filter, Target, Verb},
};

async fn tick_and_listen(app: Session) -> Result<String, AppError> {
    let toggles = Filter { verbs: vec![Verb::Toggled], ..Filter::default() };
    let mut polls = pin!(app.events(toggles).await?);
    app.act(Act::click(Target::text("Pinned"))).await?;

    let polled = polls.next().await.ok_or("the stream has ended")??;
    let event = polled.events.into_iter().next().ok_or("the events were dropped")?;
    Ok(format!("{} {}, by {:?}", event.verb, event.name.unwrap_or_default(), event.by))
}

fn main() -> Result<(), AppError> {
    let host = Host::new([320.0, 120.0], |ctx| {
        let agents = Builder::new("board").no_sockets().start(ctx)?;
        let mut listening = agents.session("Listener", Grant::OPERATOR).spawn(tick_and_listen);

        let mut is_pinned = false;
        Ok(move |ui: &mut Ui| {
            // The closure has to own it, or the surface would close.
            let _open = &agents;
            ui.checkbox(&mut is_pinned, "Pinned");
            if let Some(heard) = listening.take() {
                println!("{heard:?}");
                ui.send_viewport_cmd(ViewportCommand::Close);
            }
        })
    });
    host.run()
}
