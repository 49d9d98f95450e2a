//! A small notes app that shows how to adopt Transom: [`NotesApp::new`] opens the surface,
//! `commands.rs` declares what the app can do, and `view/account.rs` marks what is sensitive.

mod autofill;
mod commands;
mod data;
mod notebook;
mod state;
mod theme;
mod view;

use eframe::egui::{Context, Ui};
use transom::{Agents, Builder, Grant, Library, Open, Session, StartError};

pub use self::data::Data;
use self::state::State;

/// The app's id.
pub const ID: &str = "notes";

/// The size of its window, in points.
pub const SIZE: [f32; 2] = [1040.0, 680.0];

/// The app.
#[derive(Debug)]
pub struct NotesApp {
    agents: Agents<State>,
    state: State,
}

impl NotesApp {
    /// Starts from `data`. `terms` says who may come in.
    pub fn new(ctx: &Context, data: Data, terms: Builder<(), Open>) -> Result<Self, StartError> {
        theme::install(ctx);
        let agents = terms
            .version(env!("CARGO_PKG_VERSION"))
            .commands(commands::all())
            .docs(Library::new().page("guides/agents.md", include_str!("../docs/agents.md")))
            .start(ctx)?;
        Ok(Self { agents, state: State::new(data) })
    }

    /// A caller in this process, for a program that embeds the app.
    pub fn session(&self, name: &str, grant: Grant) -> Session {
        self.agents.session(name, grant)
    }
}

impl eframe::App for NotesApp {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.agents.serve(&mut self.state);
        view::show(ui, &mut self.state, &self.agents);
    }
}
