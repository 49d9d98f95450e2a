//! What Transom adds to an app's own resident memory, code aside, and how often it wakes while nobody calls.

use std::{fs, io::stdin, process::Command, thread::sleep, time::Duration};

use clap::ValueEnum;
use transom::{AppError, Folders};

use crate::{
    Options,
    cost::{Stepped, sizes},
    lines::Process,
    table_head,
};

/// More than a surface keeps.
const SNAPSHOTS: usize = 12;

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(crate) enum Stage {
    Plain,
    /// Plain, with AccessKit on, as under a screen reader.
    Accessible,
    /// It listens, and has had no caller.
    Waiting,
    /// A subscriber has taken a snapshot of one change after another.
    Serving,
}

pub(crate) fn run(options: &Options) -> Result<(), AppError> {
    let columns = [
        "App, MiB",
        "No caller yet, MiB",
        "AccessKit, MiB",
        "Caller and subscriber, MiB",
        "Wake-ups in a second",
    ];
    table_head("Nodes", &columns);
    for (nodes, rows) in sizes(options, "Memory") {
        let [plain, waiting, accessible, serving] =
            [Stage::Plain, Stage::Waiting, Stage::Accessible, Stage::Serving]
                .map(|it| observe(it, rows));
        let ((plain, _), (waiting, woken), (accessible, _), (serving, _)) =
            (plain?, waiting?, accessible?, serving?);
        let [waiting, serving, accessible] =
            [waiting - plain, serving - accessible, accessible - plain];
        println!(
            "| {nodes} | {plain:.1} | {waiting:+.1} | {accessible:+.1} | {serving:+.1} | {woken} |"
        );
    }
    Ok(())
}

/// The child's side. It answers a line once it has got there, and stays until its input ends.
pub(crate) fn weigh(stage: Stage, rows: usize) -> Result<(), AppError> {
    let folder = tempfile::tempdir()?;
    let mut app = match stage {
        Stage::Plain => Stepped::plain(rows),
        Stage::Accessible => Stepped::accessible(rows),
        Stage::Waiting | Stage::Serving => Stepped::open(rows, Folders::at(folder.path()))?,
    };
    let session = matches!(stage, Stage::Serving).then(|| app.admit()).transpose()?;
    for _ in 0..SNAPSHOTS {
        match &session {
            Some(session) => app.snapshot(session)?,
            None => drop(app.pass()),
        }
    }
    stdin().lines().for_each(|_| println!("null"));
    Ok(())
}

/// MiB, and how often any thread has woken in a second of idling.
fn observe(stage: Stage, rows: usize) -> Result<(f64, u32), AppError> {
    let mut child = Process::start(
        Command::new(std::env::current_exe()?)
            .args(["weighed", &format!("{stage:?}").to_lowercase(), &rows.to_string()])
            .stderr(std::process::Stdio::null()),
    )?;
    child.lines.ask("")?;
    let threads = format!("/proc/{}/task", child.id());
    let read = |key: &str| -> Result<Vec<u32>, AppError> {
        let of_thread = |thread: std::io::Result<fs::DirEntry>| {
            let status = fs::read_to_string(thread?.path().join("status"))?;
            let value = status.lines().find_map(|line| line.strip_prefix(key)).ok_or(key)?;
            Ok(value.trim().trim_end_matches(" kB").parse()?)
        };
        fs::read_dir(&threads)?.map(of_thread).collect()
    };
    let wakes = || read("voluntary_ctxt_switches:").map(|all| all.into_iter().sum::<u32>());
    sleep(Duration::from_millis(300));
    let before = wakes()?;
    sleep(Duration::from_secs(1));
    Ok((f64::from(read("RssAnon:")?[0]) / 1024.0, wakes()? - before))
}
