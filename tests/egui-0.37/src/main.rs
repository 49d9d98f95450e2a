//! egui's demo with nothing added but Transom. It opens a window; the verbs `mcp` and `serve` run it
//! with none.

use std::process::ExitCode;

use eframe::{AppCreator, NativeOptions, egui::ViewportBuilder};
use transom::{AppError, Builder, Grant, Verb};
use transom_egui_demo::{Demo, SIZE};

const ID: &str = "egui-demo";

fn main() -> Result<ExitCode, AppError> {
    let create: AppCreator<'_> = Box::new(|cc| {
        let agents = Builder::new(ID).dev().start(&cc.egui_ctx)?;
        Ok(Box::new(Demo::new(&cc.egui_ctx, agents)))
    });
    if let Some(verb) = Verb::from_args() {
        return Ok(verb.run(ID, Grant::OPERATOR, transom::eframe_app(SIZE, create)));
    }
    let viewport = ViewportBuilder::default().with_inner_size(SIZE);
    eframe::run_native("egui demo", NativeOptions { viewport, ..NativeOptions::default() }, create)
        .map_err(|error| format!("{error}; with no display, use the verb `mcp` or `serve`"))?;
    Ok(ExitCode::SUCCESS)
}
