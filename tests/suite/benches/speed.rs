//! Reads and acts on a headless app in another process, over JSON lines and over MCP.

#![expect(clippy::unwrap_used, reason = "a benchmark that cannot run should stop")]

use std::{
    io::{BufRead, BufReader, Write},
    process::{Child, ChildStdout, Command, Stdio},
    time::{Duration, Instant},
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

struct Lines {
    child: Child,
    replies: BufReader<ChildStdout>,
    reply: String,
}

impl Lines {
    fn start(rows: usize) -> Self {
        let mut child =
            app("serve", rows).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { replies: BufReader::new(child.stdout.take().unwrap()), child, reply: String::new() }
    }

    fn call(&mut self, method: &str, params: &Value) -> &str {
        let request = format!("{}\n", json!({ "method": method, "params": params }));
        self.child.stdin.as_mut().unwrap().write_all(request.as_bytes()).unwrap();
        self.reply.clear();
        self.replies.read_line(&mut self.reply).unwrap();
        assert!(self.reply.starts_with(r#"{"ok":true"#), "{}", self.reply);
        &self.reply
    }
}

impl Drop for Lines {
    fn drop(&mut self) {
        self.child.wait().unwrap();
    }
}

fn over_lines(criterion: &mut Criterion, nodes: usize, rows: usize) {
    let (mut app, mut run) = (Lines::start(rows), 0);
    for (name, method, _, params) in CASES {
        criterion.benchmark_group(name).bench_function(
            BenchmarkId::new("lines", nodes),
            |bencher| {
                bencher.iter(|| {
                    run += 1;
                    app.call(method, &params(run));
                });
            },
        );
    }
}

/// Two apps take turns to scroll, which changes over a hundred elements. One has a subscriber that
/// never polls. Taking turns keeps the machine's noise out of their ratio.
fn with_a_neglected_subscriber() {
    let mut apps = [Lines::start(247), Lines::start(247)];
    let [_, watched] = &mut apps;
    watched.call("events.subscribe", &json!({}));
    let mut times = [Vec::new(), Vec::new()];
    for dy in [2000, -2000].into_iter().cycle().take(1000) {
        for (app, times) in apps.iter_mut().zip(&mut times) {
            let began = Instant::now();
            app.call("ui.scroll", &json!({ "x": 40, "y": 400, "dy": dy }));
            times.push(began.elapsed());
        }
    }
    let [_, watched] = &mut apps;
    let polled: Value =
        serde_json::from_str(watched.call("events.poll", &json!({ "subscription": 1 }))).unwrap();
    let dropped = polled.pointer("/result/dropped").and_then(Value::as_u64).unwrap();
    assert!(dropped > 100_000, "only {dropped} events were dropped");
    let [alone, watched] = times.map(|mut times| *times.select_nth_unstable(500).1);
    eprintln!(
        "scroll: {alone:.2?} alone, {watched:.2?} with a subscriber that has dropped {dropped} events"
    );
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
    with_a_neglected_subscriber();
}
