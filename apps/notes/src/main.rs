//! The sample's command line.

use std::{path::PathBuf, process::ExitCode};

use clap::Parser;
use eframe::{AppCreator, NativeOptions, egui::ViewportBuilder};
use tracing_subscriber::prelude::*;
use transom::{
    AppError, Builder, Grant, Logs, Open, Tier, Verb,
    policy::jwt::{Algorithm, Jwt},
};
use transom_notes::{Data, ID, NotesApp, SIZE};

/// A small notes app that agents can use, on its user's terms
#[derive(Parser)]
#[command(version)]
struct Arguments {
    #[command(subcommand)]
    verb: Option<Verb>,
    /// Run with no window. Nobody can answer a prompt, so callers need the key or a JWT
    #[arg(long, global = true)]
    headless: bool,
    /// Also open the keyed TCP port (0: any free one)
    #[arg(long, global = true, value_name = "PORT")]
    control: Option<u16>,
    /// What the key and the stdio pipe get
    #[arg(long, global = true, value_name = "LIST", default_value = "operator")]
    grant: Grant,
    /// Accept HS256 tokens that are signed with this file's bytes
    #[arg(long, global = true, value_name = "FILE")]
    jwt_secret_file: Option<PathBuf>,
    /// Start from this JSON
    #[arg(long, global = true, value_name = "FILE")]
    data: Option<PathBuf>,
}

fn main() -> ExitCode {
    run(Verb::parse_within()).unwrap_or_else(|error| {
        eprintln!("error: {error}");
        ExitCode::FAILURE
    })
}

fn run(mut arguments: Arguments) -> Result<ExitCode, AppError> {
    if let Some(verb) = arguments.verb.take() {
        // The verb reports a bad file in the form of its own replies.
        let create: AppCreator<'_> = Box::new(|cc| creator(&arguments)?(cc));
        return Ok(verb.run(ID, arguments.grant, transom::eframe_app(SIZE, create)));
    }
    let create = creator(&arguments)?;
    if arguments.headless {
        transom::eframe_app(SIZE, create).run()?;
    } else {
        let viewport =
            ViewportBuilder::default().with_inner_size(SIZE).with_min_inner_size([860.0, 640.0]);
        eframe::run_native("Notes", NativeOptions { viewport, ..NativeOptions::default() }, create)
            .map_err(|error| format!("{error}; with no display, run with --headless"))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn creator(arguments: &Arguments) -> Result<AppCreator<'static>, AppError> {
    let data = arguments.data.as_deref().map(Data::read).transpose()?.unwrap_or_default();
    let terms = terms(arguments)?;
    Ok(Box::new(|cc| Ok(Box::new(NotesApp::new(&cc.egui_ctx, data, terms)?))))
}

/// Who may come in, and what is there for a developer.
fn terms(arguments: &Arguments) -> Result<Builder<(), Open>, AppError> {
    let logs = Logs::of("transom_notes", Tier::Open);
    tracing_subscriber::registry().with(logs.clone()).init();

    let mut terms = Builder::new(ID)
        .ask_user()
        .ceiling(Grant::EVERYTHING)
        .logs(logs)
        .has_own_bridge()
        .remove_files_on_signal();
    if let Some(port) = arguments.control {
        terms = terms.control_port(port, arguments.grant);
    }
    if let Some(file) = &arguments.jwt_secret_file {
        let secret = std::fs::read(file)
            .map_err(|error| format!("cannot read {}: {error}", file.display()))?;
        terms = terms.policy(Jwt::new(Algorithm::Hs256, &secret, ID)?);
    }
    Ok(terms)
}
