//! A headless app in a child process, open on every transport.

use std::{path::Path, process::Command};

use clap::ValueEnum;
use eframe::egui::{CentralPanel, ScrollArea, TextEdit, Ui};
use tempfile::TempDir;
use transom::{
    AgentExt, AppError, Builder, Grant, Host, Library, Logs, Tier, Verb,
    policy::jwt::{Algorithm, Jwt},
};
use transom_egui_demo::Demo;
use transom_notes::{Data, NotesApp};

use crate::{
    lines::Process,
    rows::{Rows, SIZE},
};

pub(crate) const ID: &str = "bench";
pub(crate) const JWT_SECRET: &[u8] = b"a secret that only a benchmark would use";

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum App {
    /// With so many rows.
    Rows,
    /// One field of so many bytes.
    Text,
    /// So many marked scopes, each inside the last.
    Deep,
    /// The sample.
    Notes,
    /// egui's demo.
    Demo,
}

pub(crate) struct Served {
    /// It speaks the line protocol.
    pub(crate) process: Process,
    folder: TempDir,
}

impl Served {
    pub(crate) fn start(app: App, size: usize) -> Result<Self, AppError> {
        let folder = tempfile::tempdir()?;
        let mut process = Process::start(
            Command::new(std::env::current_exe()?)
                .args(["served", &format!("{app:?}").to_lowercase(), &size.to_string()])
                .env("TRANSOM_DIR", folder.path())
                .stderr(std::process::Stdio::null()),
        )?;
        process.lines.ask(r#"{"method":"ui.wait","params":{"for":"idle"}}"#)?;
        Ok(Self { process, folder })
    }

    /// Its `TRANSOM_DIR`.
    pub(crate) fn folder(&self) -> &Path {
        self.folder.path()
    }
}

pub(crate) fn run(app: App, size: usize) -> Result<(), AppError> {
    let pages = tempfile::tempdir_in(std::env::var("TRANSOM_DIR")?)?;
    let terms = Builder::new(ID)
        .docs(Library::new().user_folder(pages.path()))
        .ceiling(Grant::EVERYTHING)
        .control_port(0, Grant::EVERYTHING)
        .logs(Logs::of(ID, Tier::Open))
        .policy(Jwt::new(Algorithm::Hs256, JWT_SECRET, ID)?);
    let host = match app {
        App::Notes => transom::eframe_app(
            transom_notes::SIZE,
            Box::new(|cc| Ok(Box::new(NotesApp::new(&cc.egui_ctx, Data::default(), terms)?))),
        ),
        App::Demo => transom::eframe_app(
            transom_egui_demo::SIZE,
            Box::new(|cc| Ok(Box::new(Demo::new(&cc.egui_ctx, terms.start(&cc.egui_ctx)?)))),
        ),
        App::Rows | App::Text | App::Deep => Host::new(SIZE, move |ctx| {
            let (agents, mut show) = (terms.start(ctx)?, plain(app, size));
            Ok(move |ui: &mut Ui| {
                agents.serve(&mut ());
                show(ui);
            })
        }),
    };
    Verb::Serve.run(ID, Grant::EVERYTHING, host);
    Ok(())
}

fn plain(app: App, size: usize) -> Box<dyn FnMut(&mut Ui)> {
    if let App::Rows = app {
        let mut rows = Rows::new(size);
        return Box::new(move |ui| rows.show(ui));
    }
    let (mut text, mut is_ticked) =
        (if let App::Text = app { prose(size) } else { String::new() }, false);
    Box::new(move |ui| {
        CentralPanel::default().show(ui, |ui| match app {
            App::Text => {
                let field = TextEdit::multiline(&mut text);
                ScrollArea::vertical().show(ui, |ui| ui.add(field).agent_id("text"));
            }
            _ => nest(ui, size, &mut is_ticked),
        });
    })
}

/// So many bytes, in lines that all differ.
pub(crate) fn prose(bytes: usize) -> String {
    let lines = (0..).map(|line| format!("{line}: the quick brown fox jumps\n"));
    lines.flat_map(String::into_bytes).take(bytes).map(char::from).collect()
}

fn nest(ui: &mut Ui, levels: usize, is_ticked: &mut bool) {
    match levels {
        0 => drop(ui.checkbox(is_ticked, "Innermost").agent_id("innermost")),
        _ => drop(
            transom::mark(format!("level.{levels}")).show(ui, |ui| nest(ui, levels - 1, is_ticked)),
        ),
    }
}
