//! The `transom-inspector` program: lists the running apps, and inspects one like any other caller.

mod apps;
mod window;

use std::{error::Error, process::ExitCode};

use clap::Parser;
use eframe::NativeOptions;
use egui::{Theme, ThemePreference, ViewportBuilder};
use transom_server::Runtime;
use transom_wire::{AppId, Folders, Selector};

use self::window::Window;

/// Inspect a running app: its tree, what each grant sees of it, and what happens in it
#[derive(Parser)]
#[command(name = "transom-inspector", version)]
#[command(after_help = "With no option, it opens the only app that runs, or lists them.")]
struct Arguments {
    /// The app with this id
    #[arg(long, value_name = "ID", group = "which")]
    app: Option<AppId>,
    /// The app in this process
    #[arg(long, value_name = "N", group = "which")]
    pid: Option<u32>,
    /// The app on this control port
    #[arg(long, value_name = "N", group = "which")]
    port: Option<u16>,
}

fn main() -> ExitCode {
    run(Arguments::parse()).map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run(Arguments { app, pid, port }: Arguments) -> Result<(), Box<dyn Error>> {
    let (folders, runtime) = (Folders::of_user()?, Runtime::new()?);
    let named = app.map(|id| Selector::Id(id.to_string()));
    let first = match named.or(pid.map(Selector::Pid)).or(port.map(Selector::Port)) {
        Some(selector) => Some(folders.find(&selector)?),
        None => folders.find(&Selector::Any).ok(),
    };

    let viewport = ViewportBuilder::default()
        .with_inner_size([1100.0, 720.0])
        .with_min_inner_size([640.0, 420.0]);
    let create: eframe::AppCreator<'_> = Box::new(|cc| {
        let ctx = &cc.egui_ctx;
        ctx.all_styles_mut(transom_inspector::restyle);
        ctx.options_mut(|options| {
            (options.theme_preference, options.fallback_theme) =
                (ThemePreference::System, Theme::Light);
        });
        Ok(Box::new(Window::new(ctx, folders, runtime, first)?))
    });
    let options = NativeOptions { viewport, ..NativeOptions::default() };
    eframe::run_native("Transom Inspector", options, create)
        .map_err(|error| format!("{error}; with no display, use transom snapshot").into())
}
