//! Every method through every interface, on the sample app.

use std::{
    process::Command,
    time::{Duration, Instant},
};

use serde_json::{Map, Value, json};
use transom::AppError;
use transom_protocol::METHODS;

use crate::{
    Options,
    callers::Interface,
    lines, median, millis,
    served::{App, Served},
    table_head,
};

/// A name for its row, a method, and its params.
pub(crate) type Call = (&'static str, &'static str, Value);

pub(crate) fn run(options: &Options) -> Result<(), AppError> {
    let named = |(name, params)| (name, name, params);
    let calls: Vec<Call> = round().into_iter().map(named).collect();
    table_head("The sample, ms", &Interface::NAMES);
    time_everywhere(options, (App::Notes, 0), options.rounds, &calls)?;
    // The sample keeps no pages of the user's.
    let writes = writes().map(named);
    time_everywhere(options, (App::Rows, 0), options.rounds, &writes)?;

    let is_timed = |name| calls.iter().chain(&writes).any(|call| call.1 == name);
    let left: Vec<_> = METHODS.iter().map(|it| it.name).filter(|&it| !is_timed(it)).collect();
    println!("\nNot timed: {}", left.join(", "));
    let start_nothing = |_| {
        let began = Instant::now();
        lines::output(&mut Command::new("true"), "").map(|_| began.elapsed())
    };
    let empty = median((0..options.rounds).map(start_nothing).collect::<Result<_, _>>()?);
    println!("\nAn empty process takes {:.2} ms.", millis(empty));
    Ok(())
}

/// Makes the calls in order, round after round, on a fresh app for each interface. Prints a row
/// for each. A param that is null takes the value of the latest result with that name.
pub(crate) fn time_everywhere(
    options: &Options,
    (app, size): (App, usize),
    rounds: usize,
    calls: &[Call],
) -> Result<(), AppError> {
    let calls: Vec<_> = calls.iter().filter(|call| options.wants(call.0)).collect();
    let mut rows: Vec<_> = calls.iter().map(|call| format!("| {} |", call.0)).collect();
    for interface in Interface::ALL.into_iter().filter(|_| !calls.is_empty()) {
        let mut served = Served::start(app, size)?;
        let mut caller = interface.open(&mut served, &options.transom)?;
        let (mut times, mut latest) = (vec![Vec::<Duration>::new(); calls.len()], Map::new());
        for _ in 0..rounds {
            let offered = calls.iter().zip(&mut times).filter(|(call, _)| interface.has(call.1));
            for ((_, method, params), times) in offered {
                let mut params = params.clone();
                let blanks = params.as_object_mut().into_iter().flatten();
                for (name, blank) in blanks.filter(|(_, value)| value.is_null()) {
                    *blank = latest.get(name).cloned().unwrap_or_default();
                }
                let (result, time) = caller.call(method, &params)?;
                if let Value::Object(result) = result {
                    latest.extend(result);
                }
                times.push(time);
            }
        }
        for (row, times) in rows.iter_mut().zip(times) {
            let cell = (!times.is_empty()).then(|| figure(millis(median(times))));
            row.extend([" ", cell.as_deref().unwrap_or("–"), " |"]);
        }
    }
    for row in rows {
        println!("{row}");
    }
    Ok(())
}

/// With no more digits than the noise leaves.
fn figure(value: f64) -> String {
    format!("{value:.*}", usize::from(value < 10.0) + usize::from(value < 1.0))
}

fn writes() -> [(&'static str, Value); 3] {
    let path = "guides/plans.md";
    [
        ("docs.save", json!({ "path": path, "content": "# Plans" })),
        ("docs.append", json!({ "path": path, "text": "For Friday" })),
        ("docs.delete", json!({ "path": path })),
    ]
}

/// It leaves the app much as it found it.
fn round() -> Vec<(&'static str, Value)> {
    let (title, none) = (json!({ "id": "notes.title" }), json!({}));
    let list = json!({ "id": "notes.list" });
    let get = json!({ "method": "ui.get", "params": title });
    vec![
        ("app.ping", none.clone()),
        ("app.version", none.clone()),
        ("agent.grant", none.clone()),
        ("agent.activity", none.clone()),
        ("ui.snapshot", none.clone()),
        ("ui.find", json!({ "role": "button" })),
        ("ui.get", title.clone()),
        ("ui.wait", json!({ "text": "New Note" })),
        ("ui.hit_test", title.clone()),
        ("ui.inspect", none.clone()),
        ("ui.screenshot", none.clone()),
        ("ui.highlight", json!({ "id": "notes.title", "ms": 1 })),
        ("events.subscribe", none.clone()),
        ("ui.click", json!({ "id": "notes.pinned" })),
        ("events.poll", json!({ "subscription": null })),
        ("events.unsubscribe", json!({ "subscription": null })),
        ("ui.fill", json!({ "id": "notes.title", "text": "Plans" })),
        ("ui.type", json!({ "id": "notes.title", "text": " for Friday" })),
        ("ui.press", json!({ "keys": "Home" })),
        ("ui.key", json!({ "key": "End" })),
        ("ui.set_caret", json!({ "id": "notes.title", "at": 1 })),
        ("ui.set_value", json!({ "id": "notes.text_size", "value": 18 })),
        ("ui.focus", json!({ "id": "notes.body" })),
        ("ui.hover", json!({ "id": "notes.add" })),
        ("ui.move", json!({ "x": 600, "y": 300 })),
        ("ui.drag", json!({ "from": "id=notes.title", "to": "id=notes.body" })),
        ("ui.scroll", json!({ "id": "notes.body", "dy": 0 })),
        ("ui.scroll_into_view", title),
        ("ui.batch", json!({ "steps": [get, get, get] })),
        ("engine.commands", none.clone()),
        ("engine.execute", json!({ "command": "notes.list" })),
        (
            "engine.batch",
            json!({ "commands": [{ "command": "notes.add" }, { "command": "edit.undo" }] }),
        ),
        ("ui.menu.list", none.clone()),
        ("ui.menu.invoke", json!({ "id": "notes.list" })),
        ("ui.set", json!({ "theme": "dark" })),
        ("app.stats", none.clone()),
        ("app.logs", none.clone()),
        ("app.clock", none.clone()),
        ("ui.scene", none.clone()),
        ("ui.access", json!({ "as": "reader" })),
        ("devtools.state", none.clone()),
        ("devtools.panel", json!({ "title": "Undo history" })),
        ("devtools.toggle", json!({ "open": false })),
        ("tree.vocabulary", none.clone()),
        ("tree.describe", none.clone()),
        ("tree.inspect", list.clone()),
        ("tree.set", json!({ "id": "notes.list", "property": "opacity", "value": 0.5 })),
        ("tree.insert", json!({ "id": "notes.list", "element": "label", "text": "New" })),
        ("tree.move", json!({ "id": null, "parent": list, "at": "start" })),
        ("tree.remove", json!({ "id": null })),
        ("tree.journal", none.clone()),
        ("tree.undo", none.clone()),
        ("tree.reset", list),
        ("docs.categories", none.clone()),
        ("docs.list", json!({ "query": "note" })),
        ("docs.read", json!({ "path": "guides/agents.md" })),
    ]
}
