//! Reads and acts on a headless app in another process, over JSON lines and over MCP.

#![expect(clippy::unwrap_used, reason = "a benchmark that cannot run should stop")]

use std::{
    io::{BufRead, BufReader, Write},
    process::{Command, Stdio},
    time::Duration,
};

use criterion::{BenchmarkId, Criterion};
use serde_json::{Value, json};
use transom_mcp::client::Client;

/// About so many nodes, and the rows that it takes.
const SIZES: [(usize, usize); 3] = [(100, 22), (1_000, 247), (10_000, 2_497)];

/// Its name, the method, the tool, and the params of its nth run.
type Case = (&'static str, &'static str, &'static str, fn(u64) -> Value);

const CASES: [Case; 7] = [
    (
        "snapshot",
        "ui.snapshot",
        "ui_snapshot",
        |_| json!({ "elements": false, "max_chars": 100_000_000 }),
    ),
    (
        "snapshot in 12,000 characters",
        "ui.snapshot",
        "ui_snapshot",
        |_| json!({ "elements": false, "max_chars": 12_000 }),
    ),
    ("get", "ui.get", "ui_get", |_| json!({ "target": "id=count" })),
    ("wait that holds", "ui.wait", "ui_wait", |_| json!({ "text": "Count" })),
    ("click and see", "ui.click", "ui_click", |_| json!({ "target": "id=more", "diff": true })),
    ("fill five and see", "ui.batch", "ui_batch", form),
    ("screenshot", "ui.screenshot", "screenshot", |_| json!({})),
];

fn form(run: u64) -> Value {
    let fill = |field| json!({ "method": "ui.fill", "params": { "id": format!("field.{field}"), "text": format!("run {run}") } });
    json!({ "steps": (0..5).map(fill).collect::<Vec<_>>(), "diff": true })
}

fn app(verb: &str, rows: usize) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rows"));
    command.arg(verb).env("ROWS", rows.to_string());
    command
}

fn over_lines(criterion: &mut Criterion, nodes: usize, rows: usize) {
    let mut child =
        app("serve", rows).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut requests, mut replies) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
    let (mut run, mut reply) = (0, String::new());
    for (name, method, _, params) in CASES {
        criterion.benchmark_group(name).bench_function(
            BenchmarkId::new("lines", nodes),
            |bencher| {
                bencher.iter(|| {
                    run += 1;
                    let request =
                        format!("{}\n", json!({ "method": method, "params": params(run) }));
                    requests.write_all(request.as_bytes()).unwrap();
                    reply.clear();
                    replies.read_line(&mut reply).unwrap();
                    assert!(reply.starts_with(r#"{"ok":true"#), "{reply}");
                });
            },
        );
    }
    drop(requests);
    child.wait().unwrap();
}

fn over_mcp(criterion: &mut Criterion, nodes: usize, rows: usize) {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let client = runtime.block_on(Client::spawn("bench", app("mcp", rows))).unwrap();
    let mut run = 0;
    for (name, _, tool, params) in CASES {
        criterion.benchmark_group(name).bench_function(BenchmarkId::new("mcp", nodes), |bencher| {
            bencher.iter(|| {
                run += 1;
                let answer = runtime.block_on(client.call(tool, params(run))).unwrap();
                assert!(!answer.is_error, "{}", answer.text);
            });
        });
    }
    runtime.block_on(client.close()).unwrap();
}

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1))
        .configure_from_args();
    for (nodes, rows) in SIZES {
        over_lines(&mut criterion, nodes, rows);
        over_mcp(&mut criterion, nodes, rows);
    }
}
