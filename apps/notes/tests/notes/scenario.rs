//! One operator's session, which has to go the same way however the operator comes in.

use std::{sync::mpsc, thread};

use serde_json::{Value, json};
use transom::{Builder, Grant};
use transom_notes::{Data, ID, NotesApp, SIZE};

use crate::{
    calls::{
        Call::{
            self, AskFor, Batch, Commands, Execute, Fill, Find, Get, Poll, Press, Screenshot,
            SetValue, Snapshot, Subscribe, Type, Unsubscribe, Wait,
        },
        Reply,
    },
    clients::SOCKETS,
    user::{PATIENCE, User, assert_has},
};

const TITLE: &str = "id=notes.title";
const BODY: &str = "id=notes.body";
const STATUS: &str = "id=notes.status";

/// Each call, and its reply.
type Transcript = Vec<(String, Reply)>;

struct Operator<'a> {
    ask: &'a mut dyn FnMut(&Call) -> Reply,
    transcript: Transcript,
}

#[test]
fn one_session_gives_the_same_replies_on_every_transport() {
    let ways = SOCKETS.iter().chain(&["/mcp", "serve", "mcp", "in-app"]);
    let start = |&way| thread::Builder::new().name(String::from(way)).spawn(move || through(way));
    let sessions: Vec<_> = ways.map(|way| (way, start(way).unwrap())).collect();
    let transcripts: Vec<_> = sessions.into_iter().map(|(way, it)| (way, it.join())).collect();

    let first = transcripts[0].1.as_ref().unwrap();
    for (way, transcript) in &transcripts {
        let transcript = transcript.as_ref().expect(way);
        assert_eq!(transcript.len(), first.len());
        for (step, wanted) in transcript.iter().zip(first) {
            assert_eq!(step, wanted, "{way} differs from {}", transcripts[0].0);
        }
    }
}

/// Plays the session against a fresh copy of the app.
fn through(way: &str) -> Transcript {
    let user = User::new();
    let put = if way.ends_with("mcp") { Call::as_tool } else { Call::as_method };
    match way {
        "in-app" => in_app(),
        "serve" | "mcp" => {
            let mut app = user.start(way);
            play(&mut |call| put(call, &mut app))
        }
        _ => {
            let app = user.headless("--control 0");
            let mut connection = app.connect(way, app.own_key());
            play(&mut |call| put(call, &mut *connection))
        }
    }
}

fn in_app() -> Transcript {
    let (opened, session) = mpsc::channel();
    let app = thread::spawn(move || {
        let create: eframe::AppCreator<'_> = Box::new(|cc| {
            let terms = Builder::new(ID).no_sockets().ceiling(Grant::EVERYTHING);
            let app = NotesApp::new(&cc.egui_ctx, Data::default(), terms)?;
            opened.send(app.session("Tester", Grant::OPERATOR)).unwrap();
            Ok(Box::new(app))
        });
        transom::eframe_app(SIZE, create).run().unwrap();
    });
    let session = session.recv().unwrap();
    let transcript = play(&mut |call| {
        let ((done, reply), call) = (mpsc::channel(), call.clone());
        let _work = session.spawn(async move |app| done.send(call.typed(&app).await));
        reply.recv_timeout(PATIENCE).unwrap().map_err(|error| error.to_string())
    });
    let _quitting = session.spawn(async |app| app.quit().await);
    app.join().unwrap();
    transcript
}

fn play(ask: &mut dyn FnMut(&Call) -> Reply) -> Transcript {
    let mut operator = Operator { ask, transcript: Vec::new() };
    for part in [reads, acts, refusals, conflicts, batches, commands, events] {
        part(&mut operator);
    }
    operator.gets(Snapshot, "Groceries");
    operator.transcript
}

fn reads(it: &mut Operator<'_>) {
    it.gets(Call::Grant, r#"["read","act"]"#);
    let outline = it.gets(Snapshot, "[id=billing.card] [withheld]");
    for secret in ["4242", "737", "horse", "Refund", "staff"] {
        assert!(!outline.contains(secret), "{outline}");
        assert_eq!(it.gets(Find(secret), ""), "");
    }
    assert_eq!(it.gets(Find("groceries"), "e").split(' ').count(), 2);
    it.gets(Get(TITLE), r#"{"value":"Groceries","version":1}"#);
    it.gets(Wait("Bike repair", 1000), "");
    it.gets(Screenshot, "1040×680");
}

fn acts(it: &mut Operator<'_>) {
    it.gets(click("id=notes.add"), r#"+ listitem "Untitled""#);
    it.gets(Fill(TITLE, "Café 東京", None), r#"[value="Café 東京"]"#);
    it.gets(Type(" 👩‍💻"), "Café 東京 👩‍💻");
    it.gets(Press("Enter"), "Saved: Café 東京 👩‍💻");
    it.gets(SetValue("checkbox=Pinned", "true"), "[checked]");
    it.gets(SetValue("id=notes.folder", "Work"), r#"[value="Work"]"#);
    it.gets(SetValue("id=notes.text_size", "18"), r#"[value="18"]"#);
}

fn refusals(it: &mut Operator<'_>) {
    let excluded = it.is_refused(Get("id=staff.note"), "not_found");
    let absent = it.is_refused(Get("id=staff.none"), "not_found");
    assert_eq!(excluded.replace("note", "none"), absent);
    it.is_refused(Get("id=billing.card"), "needs_grant: reading");
    it.is_refused(click("id=billing.pay"), "needs_grant: acting");
    it.is_refused(Press("Mod+Enter"), "needs_grant: running");
    it.is_refused(Fill("id=account.password", "guess", None), "forbidden");
    it.is_refused(Press("Mod+Q"), "forbidden");
    it.is_refused(AskFor("read_protected"), "unsupported");
    it.is_refused(Fill(TITLE, "two\nlines", None), "bad_params");
    it.is_refused(Wait("4242", 20), "timeout");
    it.is_refused(Wait("4242", 600_001), "limit");

    it.gets(Commands(vec!["notes.add", "notes.add"]), "Untitled");
    it.is_refused(click("listitem=Untitled"), "ambiguous: 2 elements");
    it.gets(click("id=notes.delete"), "[id=notes.delete.confirm]");
    it.is_refused(click("id=notes.add"), "not_actionable");
    let confirm = it.gets(Find("notes.delete.confirm"), "e");
    it.gets(click(&confirm), "Deleted: Untitled");
    it.is_refused(click(&confirm), "stale_ref");
}

fn conflicts(it: &mut Operator<'_>) {
    let reading: Value = it.gets(Get(BODY), "version").parse().unwrap();
    let base = reading["version"].as_u64();
    it.gets(Fill(BODY, "first", base), r#"[value="first"]"#);
    it.is_refused(Fill(BODY, "second", base), "version_conflict");
    it.gets(Get(BODY), r#""value":"first""#);
}

fn batches(it: &mut Operator<'_>) {
    let steps = vec![click("id=notes.add"), Fill(TITLE, "Batched", None), Press("Enter")];
    it.gets(Batch(steps), "Saved: Batched");
    let steps =
        vec![Fill(BODY, "before", None), click("id=billing.pay"), Fill(BODY, "after", None)];
    it.is_refused(Batch(steps), "needs_grant");
    it.gets(Get(BODY), r#""value":"before""#);
}

fn commands(it: &mut Operator<'_>) {
    it.gets(Execute("notes.add", json!({ "title": "Ordered" })), r#"{"title":"Ordered"}"#);
    it.gets(Execute("notes.list", json!({})), r#"["Ordered","Batched","#);
    it.gets(Press("Mod+Z"), r#"- listitem "Ordered""#);
    it.is_refused(Execute("zzz", json!({})), "unknown");
    it.is_refused(Commands(vec!["notes.list", "billing.pay", "notes.add"]), "needs_grant");
    it.gets(Get(STATUS), "Undone");
    it.is_refused(Commands(vec!["edit.undo"; 30]), "disabled");
}

fn events(it: &mut Operator<'_>) {
    it.gets(Subscribe("id=notes.pinned"), r#"{"subscription":1}"#);
    it.gets(click("id=notes.pinned"), "[checked]");
    let polled: Value = it.gets(Poll(1), r#""by":"agent""#).parse().unwrap();
    let verbs = polled["events"].as_array().unwrap().iter().map(|event| &event["verb"]);
    assert!(verbs.eq(&["clicked", "toggled", "ui_changed"]), "{polled}");
    it.gets(Poll(1), r#""events":[]"#);
    it.gets(Unsubscribe(1), "");
    it.is_refused(Poll(1), "bad_params");
}

fn click(target: &str) -> Call {
    Call::Click(target.to_owned())
}

impl Operator<'_> {
    #[track_caller]
    fn gets(&mut self, call: Call, words: &str) -> String {
        let result = self.asks(call).unwrap();
        assert_has(&result, words);
        result
    }

    #[track_caller]
    fn is_refused(&mut self, call: Call, start: &str) -> String {
        let message = self.asks(call).unwrap_err();
        assert!(message.starts_with(start), "{message}");
        message
    }

    #[expect(clippy::needless_pass_by_value, reason = "the scenario reads better")]
    fn asks(&mut self, call: Call) -> Reply {
        let reply = (self.ask)(&call).map_err(|message| {
            // Times differ from run to run, and a typed caller counts its own steps.
            let message = message.split(" (step ").next().unwrap();
            let is_timeout = message.starts_with("timeout");
            message.chars().filter(|c| !(is_timeout && c.is_ascii_digit())).collect()
        });
        self.transcript.push((format!("{call:?}"), reply.clone()));
        reply
    }
}
