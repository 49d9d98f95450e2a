//! Large and awkward inputs, through every interface.

use std::{thread, time::Duration};

use serde_json::{Value, json};
use transom::{AppError, Grant};

use crate::{
    Options,
    callers::{Caller, Interface},
    median,
    methods::time_everywhere,
    millis,
    rows::{HUGE, SIZES},
    served::{App, Served, prose},
    table_head,
};

const MIB: usize = 1 << 20;
const CALLERS: u64 = 16;

pub(crate) fn run(options: &Options) -> Result<(), AppError> {
    let whole = json!({ "elements": false, "max_chars": u32::MAX });
    let idle = json!({ "for": "idle" });
    let click = |target: &str| json!({ "target": target, "diff": true });
    let batch = |method: &str, params: Value| json!({ "steps": vec![json!({ "method": method, "params": params }); 10_000] });
    let [(_, small), _, (_, large)] = SIZES;
    let (some, few) = (options.rounds, options.rounds.div_ceil(8));

    table_head("ms", &Interface::NAMES);
    time_everywhere(
        options,
        (App::Demo, 0),
        some,
        &[
            ("egui's demo: snapshot", "ui.snapshot", whole.clone()),
            ("egui's demo: open or close a window", "ui.click", click("text=Sliders")),
            ("egui's demo: screenshot", "ui.screenshot", json!({})),
        ],
    )?;
    time_everywhere(
        options,
        (App::Text, MIB),
        few,
        &[
            ("1 MiB field: snapshot", "ui.snapshot", whole.clone()),
            ("1 MiB field: read it", "ui.get", json!({ "id": "text" })),
            ("1 MiB field: type a word", "ui.type", json!({ "id": "text", "text": "word" })),
            ("1 MiB field: fill it", "ui.fill", json!({ "id": "text", "text": prose(MIB) })),
        ],
    )?;
    time_everywhere(
        options,
        (App::Deep, 500),
        some,
        &[
            ("500 levels: snapshot", "ui.snapshot", whole.clone()),
            ("500 levels: click", "ui.click", click("id=innermost")),
        ],
    )?;
    time_everywhere(
        options,
        (App::Rows, small),
        few,
        &[
            ("A batch of 10,000 reads", "ui.batch", batch("ui.get", json!({ "id": "count" }))),
            ("A batch of 10,000 clicks", "ui.batch", batch("ui.click", json!({ "id": "more" }))),
        ],
    )?;
    time_everywhere(
        options,
        (App::Rows, large),
        some,
        &[
            ("10,000 nodes: snapshot", "ui.snapshot", whole.clone()),
            (
                "10,000 nodes: with elements",
                "ui.snapshot",
                json!({ "elements": true, "max_chars": u32::MAX }),
            ),
            ("10,000 nodes: search", "ui.find", json!({ "text": "row 2400" })),
            ("10,000 nodes: get by text", "ui.get", json!({ "target": "text=row 2400" })),
            ("10,000 nodes: click", "ui.click", click("id=more")),
            ("10,000 nodes: come to rest after it", "ui.wait", idle.clone()),
        ],
    )?;
    time_everywhere(
        options,
        (App::Rows, HUGE.1),
        few,
        &[
            ("100,000 nodes: snapshot", "ui.snapshot", whole),
            ("100,000 nodes: search", "ui.find", json!({ "text": "row 2400" })),
            ("100,000 nodes: click", "ui.click", click("id=more")),
            ("100,000 nodes: come to rest after it", "ui.wait", idle),
        ],
    )?;
    if options.wants("callers") {
        many_callers(options.rounds * 10)?;
    }
    if options.wants("subscriber") {
        neglected_subscriber()?;
    }
    Ok(())
}

/// All of them read as fast as they can, each under a token of its own.
fn many_callers(rounds: usize) -> Result<(), AppError> {
    let app = Served::start(App::Rows, SIZES[1].1)?;
    let grants =
        [Grant::READER, Grant::OPERATOR, Grant::PROTECTED_READER, Grant::PROTECTED_OPERATOR];
    let read = |(number, grant)| -> Result<Vec<Duration>, AppError> {
        let mut caller = Caller::with_token(&app, grant, number)?;
        let snapshot = |_| Ok(caller.call("ui.snapshot", &json!({ "elements": false }))?.1);
        (0..rounds).map(snapshot).collect()
    };
    let times: Vec<_> = thread::scope(|scope| {
        let callers = (0..CALLERS).zip(grants.into_iter().cycle());
        let threads: Vec<_> = callers.map(|caller| scope.spawn(move || read(caller))).collect();
        threads
            .into_iter()
            .map(|it| it.join().map_err(|_| "a caller panicked")?)
            .collect::<Result<_, _>>()
    })?;
    let medians = || times.iter().map(|times: &Vec<_>| millis(median(times.clone())));
    println!(
        "\n{CALLERS} callers with four grants, taking snapshots of 1,000 nodes at once: the medians \
         are {:.1} to {:.1} ms.",
        medians().fold(f64::MAX, f64::min),
        medians().fold(0.0, f64::max),
    );
    Ok(())
}

/// Two apps take turns to scroll, which changes over a hundred elements. One has a subscriber that
/// never polls.
fn neglected_subscriber() -> Result<(), AppError> {
    let (mut alone, mut watched) =
        (Served::start(App::Rows, SIZES[1].1)?, Served::start(App::Rows, SIZES[1].1)?);
    let mut apps =
        [&mut alone, &mut watched].map(|app| (Caller::Pipe(&mut app.process.lines), Vec::new()));
    let (subscription, _) = apps[1].0.call("events.subscribe", &json!({}))?;
    for dy in [2000, -2000].into_iter().cycle().take(1000) {
        for (app, times) in &mut apps {
            times.push(app.call("ui.scroll", &json!({ "x": 40, "y": 400, "dy": dy }))?.1);
        }
    }
    let dropped = apps[1].0.call("events.poll", &subscription)?.0["dropped"].take();
    let [alone, watched] = apps.map(|(_, times)| millis(median(times)));
    println!(
        "\nA scroll takes {alone:.2} ms, and {watched:.2} ms with a subscriber that never polls and \
         has dropped {dropped} events."
    );
    Ok(())
}
