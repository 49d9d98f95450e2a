//! egui's demo or the sample app, as the written tasks need them: opened to Transom or to
//! `egui_mcp`, and with a witness that belongs to neither.

mod witness;

use std::{net::Ipv4Addr, path::PathBuf, process::ExitCode};

use clap::{Parser, ValueEnum};
use eframe::{
    AppCreator, NativeOptions,
    egui::{Context, ViewportBuilder},
};
use egui_inspection::InspectionPlugin;
use transom::{AppError, Builder, Grant, Verb};
use transom_egui_demo::Demo;
use transom_notes::{Data, NotesApp};

use self::witness::Witness;

const ID: &str = "task";

#[derive(Parser)]
struct Arguments {
    app: App,
    /// Keep what the app shows in this file
    #[arg(long, value_name = "FILE")]
    witness: PathBuf,
    /// Start the sample app from this JSON
    #[arg(long, value_name = "FILE")]
    data: Option<PathBuf>,
    /// Serve `egui_mcp` on this loopback port, in place of Transom
    #[arg(long, value_name = "PORT")]
    inspection: Option<u16>,
    #[command(subcommand)]
    verb: Option<Verb>,
}

#[derive(Clone, Copy, ValueEnum)]
enum App {
    Demo,
    Notes,
}

fn main() -> Result<ExitCode, AppError> {
    let Arguments { app, witness, data, inspection, verb } = Arguments::parse();
    let data = data.as_deref().map(Data::read).transpose()?.unwrap_or_default();
    let size = match app {
        App::Demo => transom_egui_demo::SIZE,
        App::Notes => transom_notes::SIZE,
    };
    let create: AppCreator<'_> = Box::new(move |cc| {
        let ctx = &cc.egui_ctx;
        ctx.add_plugin(Witness::new(witness));
        let terms = match inspection {
            Some(port) => open_to_peer(ctx, port).map(|()| Builder::new(ID).no_sockets())?,
            None => Builder::new(ID).control_port(0, Grant::OPERATOR),
        };
        Ok(match app {
            App::Demo => Box::new(Demo::new(ctx, terms.start(ctx)?)),
            App::Notes => Box::new(NotesApp::new(ctx, data, terms)?),
        })
    });

    if let Some(verb) = verb {
        return Ok(verb.run(ID, Grant::OPERATOR, transom::eframe_app(size, create)));
    }
    let viewport = ViewportBuilder::default().with_inner_size(size);
    eframe::run_native(ID, NativeOptions { viewport, ..NativeOptions::default() }, create)
        .map_err(|error| error.to_string())?;
    Ok(ExitCode::SUCCESS)
}

/// What eframe's `inspection` feature does.
fn open_to_peer(ctx: &Context, port: u16) -> std::io::Result<()> {
    ctx.add_plugin(InspectionPlugin::new(Some(ID.to_owned())));
    egui_inspection::serve(ctx, &format!("{}:{port}", Ipv4Addr::LOCALHOST))
}
