//! A caller that mixes good requests with junk, slow drips and disconnects.

use std::{
    collections::BTreeMap,
    ops::RangeInclusive,
    thread::sleep,
    time::{Duration, Instant},
};

use rand::{RngExt, SeedableRng, rngs::StdRng};
use serde_json::json;

use crate::{
    app::Directory,
    link::{Answer, Call, Link, Way},
};

pub(crate) struct Caller {
    number: usize,
    token: String,
    directory: Directory,
    link: Option<Link>,
    random: StdRng,
    /// Each line that it has tried to get into the journal, and how often that may be there.
    pub(crate) lines: Vec<(String, RangeInclusive<usize>)>,
    pub(crate) counts: BTreeMap<&'static str, usize>,
}

impl Caller {
    pub(crate) fn new(number: usize, directory: Directory) -> Self {
        let (token, random) = (format!("caller-{number}"), StdRng::seed_from_u64(number as u64));
        let (link, lines, counts) = Default::default();
        Self { number, token, directory, link, random, lines, counts }
    }

    /// Leaves no connection open.
    pub(crate) fn work_until(&mut self, end: Instant) {
        while Instant::now() < end {
            if self.do_something().is_none() {
                self.link = None;
            }
            self.pause(0..=200_000);
        }
        self.link = None;
    }

    /// Says whether the app has agreed to close.
    pub(crate) fn ask_to_quit(&mut self) -> bool {
        let link = Link::open(&self.directory, Way::Unix);
        let answer =
            link.and_then(|mut link| self.ask(&mut link, &Call("app.quit", "", json!({}))));
        answer.is_some_and(|answer| answer.is_ok())
    }

    /// Gives `None` if its connection is of no more use.
    fn do_something(&mut self) -> Option<()> {
        let way = [Way::Unix, Way::Port, Way::Rpc, Way::Mcp][self.number % 4];
        let mut link = self.link.take().or_else(|| Link::open(&self.directory, way))?;
        match self.random.random_range(0..100) {
            0..40 => self.read(&mut link)?,
            40..72 => self.act(&mut link, usize::MAX)?,
            72..77 => {
                self.count("drips");
                self.act(&mut link, 7)?;
            }
            77..87 => return self.leave_mid_act(link),
            87..90 => return self.leave_mid_request(link),
            _ => return self.send_junk(link),
        }
        self.link = link.lasts().then_some(link);
        Some(())
    }

    fn read(&mut self, link: &mut Link) -> Option<()> {
        let call = match self.random.random_range(0..200) {
            0 => Call("ui.screenshot", "screenshot", json!({ "max_px": 100 })),
            1..60 => Call("ui.snapshot", "ui_snapshot", json!({})),
            60..80 => Call("ui.wait", "ui_wait", json!({ "text": "never", "timeout_ms": 20 })),
            // Never polled or ended. Queues of the usual size would take minutes to reach their bound.
            80..90 => Call("events.subscribe", "events_subscribe", json!({ "capacity": 4 })),
            _ => Call("ui.get", "ui_get", json!({ "target": self.field() })),
        };
        if let Err(error) = self.ask(link, &call)? {
            let is_due = call.0 == "events.subscribe" && error.starts_with("limit");
            assert!(is_due || is_interruption(&error), "{}: {error}", call.0);
        }
        self.count("reads");
        Some(())
    }

    /// Sends the request `piece` bytes at a time.
    fn act(&mut self, link: &mut Link, piece: usize) -> Option<()> {
        let (call, lines) = self.new_act();
        let request = link.request(&self.token, &call);
        let sent = request.chunks(piece).try_for_each(|bytes| {
            self.pause(0..=if bytes.len() < request.len() { 20_000 } else { 0 });
            link.send(bytes)
        });
        let answer = sent.and_then(|()| link.receive());
        let (count, times) = match &answer {
            Some(Ok(_)) => ("acts that ran", 1..=1),
            Some(Err(error)) if !is_interruption(error) => panic!("{}: {error}", call.0),
            Some(Err(error)) if lines.len() == 1 && !error.contains("may have taken effect") => {
                ("acts that did not run", 0..=0)
            }
            Some(Err(_)) | None => ("acts with no verdict", 0..=1),
        };
        self.expect(count, lines, &times);
        answer?.ok().map(drop)
    }

    fn leave_mid_act(&mut self, mut link: Link) -> Option<()> {
        let (call, lines) = self.new_act();
        self.expect("disconnects mid-act", lines, &(0..=1));
        link.send(&link.request(&self.token, &call))?;
        self.pause(0..=5000);
        None
    }

    fn leave_mid_request(&mut self, mut link: Link) -> Option<()> {
        let (call, lines) = self.new_act();
        self.expect("disconnects mid-request", lines, &(0..=0));
        let request = link.request(&self.token, &call);
        // A last line needs no ending, so it has to lose more than that.
        link.send(&request[..self.random.random_range(0..request.len() - 1)])?;
        self.pause(0..=500_000);
        None
    }

    fn send_junk(&mut self, mut link: Link) -> Option<()> {
        let (call, lines) = self.new_act();
        self.expect("junk", lines, &(0..=0));
        let framed = |body: &[u8]| link.framed(&self.token, call.1, body);
        let junk = match self.random.random_range(0..50) {
            0 => framed(&vec![b'x'; 5 << 20]),
            1..10 => framed(&b"{\"params\":[".repeat(5000)),
            10..20 => link.request("stranger", &call),
            20..30 => link.request(&self.token, &Call(call.0, call.1, json!({ "no": [call.2] }))),
            30..40 => framed(&[&b"\0"[..], &self.random.random::<[u8; 32]>()].concat()),
            _ => [&b"\0"[..], &self.random.random::<[u8; 32]>(), b"\r\n\r\n"].concat(),
        };
        link.send(&junk)?;
        let answer = link.receive()?;
        assert!(answer.is_err(), "junk was answered with {answer:?}");
        None
    }

    /// A call, and the new lines that it puts in the journal.
    fn new_act(&mut self) -> (Call, Vec<String>) {
        let lines = [0, 1].map(|next| format!("{}-{}", self.number, self.lines.len() + next));
        let fill = json!({ "target": self.field(), "text": lines[0], "submit": true });
        let note = |line: &str| json!({ "command": "note", "params": { "line": line } });
        let (call, count) = match self.random.random_range(0..4) {
            0 => (Call("ui.fill", "ui_fill", fill), 1),
            1 => (Call("engine.execute", "execute", note(&lines[0])), 1),
            2 => (
                Call(
                    "engine.batch",
                    "batch",
                    json!({ "commands": lines.each_ref().map(|it| note(it)) }),
                ),
                2,
            ),
            _ => {
                let steps = [("ui.fill", fill), ("engine.execute", note(&lines[1]))];
                let steps =
                    steps.map(|(method, params)| json!({ "method": method, "params": params }));
                (Call("ui.batch", "ui_batch", json!({ "steps": steps })), 2)
            }
        };
        (call, lines[..count].to_vec())
    }

    fn ask(&self, link: &mut Link, call: &Call) -> Option<Answer> {
        link.send(&link.request(&self.token, call))?;
        link.receive()
    }

    fn expect(&mut self, count: &'static str, lines: Vec<String>, times: &RangeInclusive<usize>) {
        self.count(count);
        self.lines.extend(lines.into_iter().map(|line| (line, times.clone())));
    }

    fn count(&mut self, what: &'static str) {
        *self.counts.entry(what).or_default() += 1;
    }

    fn field(&self) -> String {
        format!("id=field.{}", self.number)
    }

    fn pause(&mut self, microseconds: RangeInclusive<u64>) {
        sleep(Duration::from_micros(self.random.random_range(microseconds)));
    }
}

/// What a good request can get from a restart, a loaded machine, or a fill that its caller left.
fn is_interruption(error: &str) -> bool {
    ["app_gone", "timeout", "version_conflict"].iter().any(|kind| error.starts_with(kind))
}
