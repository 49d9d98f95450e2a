//! The stated limits, and writers that race, on every transport of the real program.

use std::{collections::BTreeSet, io::Write, sync::Barrier, thread};

use serde_json::{Value, json};

use crate::{
    clients::{Carrier, SOCKETS, tool_call},
    user::{Serving, User, assert_has},
};

/// A way in, on which a method is called by its name or by its tool's.
struct Way<'a> {
    carrier: Box<dyn Carrier + 'a>,
    name: &'a str,
}

impl<'a> Way<'a> {
    fn to(app: &'a Serving, name: &'a str) -> Self {
        Self { carrier: app.connect(name, app.own_key()), name }
    }

    /// The text of the result, or of the error.
    fn call(&mut self, method: &str, params: &Value) -> Result<String, String> {
        let reply = self.carrier.exchange(if self.name.ends_with("mcp") {
            let tool = match method {
                "ui.screenshot" => "screenshot",
                "engine.batch" => "batch",
                _ => &method.replace('.', "_"),
            };
            tool_call(tool, params)
        } else {
            json!({ "method": method, "params": params })
        });
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let result = &reply["result"];
        match (reply.get("error"), result.pointer("/content/0/text")) {
            (Some(error), _) => Err(text(error)),
            (None, Some(error)) if result["isError"] == true => Err(text(error)),
            (None, content) => Ok(text(content.unwrap_or(result))),
        }
    }

    #[track_caller]
    fn refuses(&mut self, method: &str, params: &Value, words: &str) {
        let outcome = self.call(method, params);
        let is_named = outcome.as_ref().is_err_and(|error| error.contains(words));
        assert!(is_named, "{method} on {}: no {words:?} in {outcome:?}", self.name);
    }

    #[track_caller]
    fn title(&mut self) -> (String, u64) {
        let reading = self.call("ui.get", &json!({ "target": TITLE })).unwrap();
        let reading: Value = reading.parse().unwrap();
        (reading["value"].as_str().unwrap().to_owned(), reading["version"].as_u64().unwrap())
    }
}

const TITLE: &str = "id=notes.title";

fn sockets() -> impl Iterator<Item = &'static str> + Clone {
    SOCKETS.iter().copied().chain(["/mcp"])
}

/// Each way has an app of its own.
fn on_every_transport(check: impl Fn(&mut Way<'_>)) {
    let user = User::new();
    for name in sockets() {
        check(&mut Way::to(&user.headless("--control 0"), name));
    }
    for name in ["serve", "mcp"] {
        check(&mut Way { carrier: Box::new(user.start(name)), name });
    }
}

fn nested(levels: usize) -> Value {
    (0..levels).fold(Value::Null, |inner, _| json!([inner]))
}

#[test]
fn a_request_past_a_limit_is_refused_by_name_and_changes_nothing() {
    let fill = |text: &str| json!({ "target": TITLE, "text": text });
    let fills = vec![json!({ "method": "ui.fill", "params": fill("x") }); 10_001];
    let adds = vec![json!({ "command": "notes.add" }); 10_001];
    let idle = json!({ "for": "idle" });
    let refusals = [
        ("ui.fill", fill(&"x".repeat((2 << 20) + 1)), "at most 2097152 bytes"),
        ("ui.type", fill(&"x".repeat((2 << 20) + 1)), "at most 2097152 bytes"),
        ("ui.press", json!({ "keys": "Tab ".repeat(65) }), "at most 64 chords"),
        ("ui.drag", json!({ "from": TITLE, "to": TITLE, "steps": 201 }), "200"),
        ("ui.batch", json!({ "steps": fills }), "at most 10000 steps"),
        ("engine.batch", json!({ "commands": adds }), "at most 10000 steps"),
        ("ui.wait", json!({ "for": "idle", "timeout_ms": 600_001 }), "at most 600000 ms"),
        ("ui.wait", json!({ "any": vec![idle; 33] }), "from 1 to 32"),
        ("events.poll", json!({ "subscription": 1, "timeout_ms": 600_001 }), "at most 600000 ms"),
        ("events.subscribe", json!({ "capacity": 4097 }), "from 1 to 4096"),
        ("events.subscribe", json!({ "verb": "clicked,".repeat(129) }), "at most 128 words"),
        ("ui.screenshot", json!({ "max_px": 8193 }), "at most 8192 pixels"),
    ];
    on_every_transport(|way| {
        let title = way.title();
        for (method, params, words) in &refusals {
            way.refuses(method, params, words);
        }
        for _ in 0..16 {
            way.call("events.subscribe", &json!({ "capacity": 4096 })).unwrap();
        }
        way.refuses("events.subscribe", &json!({}), "at most 16 subscriptions");
        way.call("ui.wait", &json!({ "for": "idle", "timeout_ms": 600_000 })).unwrap();
        assert_eq!(way.title(), title);
    });
}

#[test]
fn params_nest_a_hundred_levels_deep_and_not_two_hundred() {
    on_every_transport(|way| {
        way.refuses("ui.get", &json!({ "target": TITLE, "deep": nested(100) }), "unknown field");
        way.refuses("ui.find", &json!({ "text": nested(200) }), "recursion limit");
    });
}

#[test]
fn a_request_over_four_mebibytes_is_refused() {
    let long = json!({ "text": "x".repeat(4 << 20) });
    on_every_transport(|way| {
        way.refuses("ui.find", &long, "at most 4194304 bytes");
    });
}

/// Only MCP can have many calls under way on one connection.
#[test]
fn a_call_beyond_the_128_under_way_is_refused_while_those_go_on() {
    let user = User::new();
    let mut app = user.start("mcp");
    let mut wait = tool_call("ui_wait", &json!({ "text": "never", "timeout_ms": 600_000 }));
    for id in 0..128 {
        wait["id"] = id.into();
        writeln!(app.process.stdin.as_ref().unwrap(), "{wait}").unwrap();
    }
    wait["id"] = 128.into();
    assert_has(&app.exchange(wait).to_string(), "at most 128 calls under way");
}

#[test]
fn eight_writers_that_race_on_one_field_lose_no_update() {
    const WRITERS: usize = 8;
    const WRITES: usize = 10;

    let user = User::new();
    let (app, all_have_read) = (user.headless("--control 0"), Barrier::new(WRITERS));
    let write = |writer: usize, mut way: Way<'_>| {
        let (mut written, mut conflicts) = (0, 0);
        while written < WRITES {
            let (text, version) = way.title();
            if written + conflicts == 0 {
                all_have_read.wait();
            }
            let text = format!("{text} {writer}.{written}");
            let fill = json!({ "target": TITLE, "text": text, "base_version": version });
            match way.call("ui.fill", &fill) {
                Ok(_) => written += 1,
                Err(error) => {
                    assert_has(&error, "version_conflict");
                    conflicts += 1;
                }
            }
        }
        conflicts
    };
    let (before, _) = Way::to(&app, "tcp").title();
    let conflicts: usize = thread::scope(|scope| {
        let start = |(writer, name)| {
            let way = Way::to(&app, name);
            scope.spawn(move || write(writer, way))
        };
        let writers: Vec<_> = (0..WRITERS).zip(sockets().cycle()).map(start).collect();
        writers.into_iter().map(|writer| writer.join().unwrap()).sum()
    });

    let (after, _) = Way::to(&app, "tcp").title();
    let updates: Vec<_> = after.strip_prefix(&before).unwrap().split_whitespace().collect();
    assert_eq!(updates.len(), WRITERS * WRITES);
    assert_eq!(BTreeSet::from_iter(&updates).len(), updates.len());
    assert!(conflicts >= WRITERS - 1, "the writers did not race");
}
