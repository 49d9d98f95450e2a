//! The benchmarks behind `docs/performance.md`. Each prints its tables in Markdown.

mod callers;
mod cost;
mod heavy;
mod lines;
mod mcp;
mod memory;
mod methods;
mod race;
mod rows;
mod served;

use std::{path::PathBuf, time::Duration};

use clap::{Args, Parser};
use transom::AppError;

#[derive(Parser)]
enum Program {
    /// Transom against `egui_mcp`, in one window
    Race(Options),
    /// What Transom costs an app, in time and memory
    Cost(Options),
    /// Every method through every interface, on the sample app
    Methods(Options),
    /// Large and awkward inputs
    Heavy(Options),
    #[command(hide = true)]
    Window { rows: usize, peer_port: u16 },
    #[command(hide = true)]
    Served { app: served::App, rows: usize },
    #[command(hide = true)]
    Weighed { stage: memory::Stage, rows: usize },
}

#[derive(Args)]
struct Options {
    /// The `transom` program
    #[arg(long)]
    transom: PathBuf,
    /// The `egui-mcp` program
    #[arg(long)]
    peer: PathBuf,
    /// How often each call is timed
    #[arg(long, default_value_t = 21, value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(1..))]
    rounds: usize,
    /// Only the rows whose names contain this
    #[arg(long, default_value = "")]
    only: String,
}

fn main() -> Result<(), AppError> {
    match Program::parse() {
        Program::Race(options) => race::run(&options),
        Program::Cost(options) => cost::run(&options).and_then(|()| memory::run(&options)),
        Program::Methods(options) => methods::run(&options),
        Program::Heavy(options) => heavy::run(&options),
        Program::Window { rows, peer_port } => race::app::run(rows, peer_port),
        Program::Served { app, rows } => served::run(app, rows),
        Program::Weighed { stage, rows } => memory::weigh(stage, rows),
    }
}

impl Options {
    fn wants(&self, row: &str) -> bool {
        row.contains(&self.only)
    }
}

fn median<T: Ord>(mut samples: Vec<T>) -> T {
    samples.sort_unstable();
    samples.swap_remove(samples.len() / 2)
}

fn millis(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

fn table_head(title: &str, columns: &[&str]) {
    println!("\n| {title} | {} |\n|---|{}", columns.join(" | "), "---|".repeat(columns.len()));
}
