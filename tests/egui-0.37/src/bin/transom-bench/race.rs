//! Transom and `egui_mcp` side by side: one window with both plugins, both servers over MCP on
//! standard input and output, calls in turns, every result checked.

pub(crate) mod app;
mod rig;
mod routes;

use std::time::Duration;

use transom::AppError;

use self::{
    rig::Rig,
    routes::{Operation, Side},
};
use crate::{Options, median, millis, rows::SIZES, table_head};

/// What the app has done just before a call.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Before {
    /// It has answered the same call, a moment ago.
    Nothing,
    /// It has drawn a change that neither side made, and has been idle for a while.
    Change,
}

const ROWS: [(&str, Operation, Before); 9] = [
    ("Whole snapshot, unchanged", Operation::Snapshot, Before::Nothing),
    ("Whole snapshot, after a change", Operation::Snapshot, Before::Change),
    ("One element, unchanged", Operation::Get, Before::Nothing),
    ("One element, after a change", Operation::Get, Before::Change),
    ("A wait that holds, unchanged", Operation::Wait, Before::Nothing),
    ("A wait that holds, after a change", Operation::Wait, Before::Change),
    ("Click and see", Operation::Click, Before::Change),
    ("Fill five fields and check", Operation::Fill, Before::Change),
    ("Screenshot", Operation::Screenshot, Before::Change),
];

pub(crate) fn run(options: &Options) -> Result<(), AppError> {
    for (nodes, rows) in SIZES {
        let is_wanted = |name: &str| options.wants(&format!("{name}, {nodes} nodes"));
        if !ROWS.iter().any(|(name, ..)| is_wanted(name)) {
            continue;
        }
        let mut rig = Rig::start(rows, &options.transom, &options.peer)?;
        let columns = ["Transom, ms", "egui_mcp, ms", "Times faster", "Share of bytes"];
        table_head(&format!("{nodes} nodes"), &columns);
        for (name, operation, before) in ROWS.into_iter().filter(|it| is_wanted(it.0)) {
            let [(ours, our_bytes), (theirs, their_bytes)] =
                medians(&mut rig, operation, before, options.rounds)?;
            let [ours, theirs] = [ours, theirs].map(millis);
            let (ratio, share) = (theirs / ours, our_bytes * 100 / their_bytes);
            println!("| {name} | {ours:.2} | {theirs:.1} | {ratio:.1} | {share}% |");
        }
        let pings = (0..options.rounds).map(|_| rig.ping()).collect::<Result<_, _>>()?;
        println!("\nAn MCP ping from idle takes {:.2} ms.", millis(median(pings)));
        let frames = rig.frames_during_a_wait()?;
        println!("\nFrames in two seconds, with a wait pending: {frames}");
    }
    Ok(())
}

/// Each side's time and the size of its reply. They take turns in going first.
fn medians(
    rig: &mut Rig,
    operation: Operation,
    before: Before,
    rounds: usize,
) -> Result<[(Duration, usize); 2], AppError> {
    let mut sides = [(Side::Transom, Vec::new()), (Side::Peer, Vec::new())];
    for _ in 0..rounds {
        for (side, samples) in &mut sides {
            if before == Before::Change {
                rig.change()?;
            }
            samples.push(rig.time(*side, operation, before == Before::Nothing)?);
        }
        sides.reverse();
    }
    sides.sort_by_key(|&(side, _)| side);
    Ok(sides.map(|(_, samples)| median(samples)))
}
