//! Serves the benchmarks' app: `ROWS=235 rows serve`, or `rows mcp`.

use std::process::ExitCode;

use transom::{Grant, Verb};

fn main() -> ExitCode {
    let rows = std::env::var("ROWS").ok().and_then(|rows| rows.parse().ok()).unwrap_or(10);
    let verb = Verb::from_args().unwrap_or(Verb::Serve);
    verb.run("rows", Grant::OPERATOR, transom_suite::rows(rows))
}
