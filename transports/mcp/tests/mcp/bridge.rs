//! The bridge, in front of apps that come and go.

use std::sync::Arc;

use serde_json::{Value, json};
use tempfile::TempDir;
use transom_core::Grant;
use transom_mcp::{bridge, client::Client};
use transom_policy::{Answer, FirstOf, Oversight, PairingToken, Term, key_holders};
use transom_server::{Options, Runtime, Server};
use transom_wire::{Folders, Selector};

use crate::{
    app::{App, asking},
    clients::{connect, endless_wait, refusal, text, tool_names},
};

struct Machine(TempDir);

/// An app that admits the key, and asks its user about anybody else.
struct Running {
    app: Arc<App>,
    oversight: Oversight,
    server: Server,
}

impl Machine {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn start(&self, id: &str) -> Running {
        self.start_with(id, Options::new().unix_socket().control_port(0))
    }

    fn start_with(&self, id: &str, options: Options) -> Running {
        let oversight = asking(FirstOf::new().or(key_holders(Grant::OPERATOR)));
        let (app, options) = (App::under(oversight.clone()), options.folders(Folders::at(&self.0)));
        let server = Runtime::new().unwrap().serve(id, app.clone(), options).unwrap();
        Running { app, oversight, server }
    }

    async fn bridge(&self, choose: impl FnOnce(&mut bridge::Options)) -> Client {
        let mut options = bridge::Options::default();
        options.folders = Some(Folders::at(&self.0));
        choose(&mut options);
        connect(&bridge::server(options).unwrap()).await
    }
}

impl Running {
    fn last_token(&self) -> Option<String> {
        self.app.calls.lock().last().unwrap().request.peer.token.clone()
    }
}

fn dev(options: &mut bridge::Options) {
    options.dev = true;
}

fn add() -> Value {
    json!({ "target": "id=add" })
}

#[tokio::test]
async fn a_bridge_that_starts_first_lists_the_standard_tools_and_replays_nothing() {
    let machine = Machine::new();
    let (client, stranger) = (machine.bridge(dev).await, machine.bridge(|_| {}).await);
    let (all, most) = (tool_names(&client).await, tool_names(&stranger).await);
    let has = |tools: &[String], name: &str| tools.iter().any(|tool| tool == name);
    assert!(has(&all, "app_logs") && has(&most, "execute") && !has(&most, "app_logs"));
    let gone = refusal(&client, "ui_click", add(), "app_gone").await;
    assert_eq!(gone, "app_gone: no app is running; start it\noutcome: not_run");

    let notes = machine.start("notes");
    text(&client, "ui_click", add()).await;
    assert_eq!(notes.app.notes().len(), 1);
}

#[tokio::test]
async fn a_stranger_pairs_and_its_tool_list_does_not_change_with_consent() {
    let machine = Machine::new();
    let notes = machine.start("notes");
    let client = machine.bridge(|_| {}).await;
    let (tools, consent) = (client.tools().await.unwrap(), notes.oversight.consent().unwrap());
    assert!(consent.prompts().is_empty());

    refusal(&client, "ui_click", add(), "consent_pending").await;
    let peer = notes.app.calls.lock().pop().unwrap().request.peer;
    assert!(!peer.has_key && PairingToken::recognises(&peer.token.unwrap()));
    assert_eq!(peer.client.unwrap(), "tester");
    assert!(consent.answer(consent.prompts()[0].id, Answer::ReadAndAct(Term::ThisRun)));
    text(&client, "ui_click", add()).await;
    assert_eq!(client.tools().await.unwrap(), tools);

    notes.oversight.stop_all();
    refusal(&client, "ui_click", add(), "revoked").await;
    assert_eq!((client.tools().await.unwrap(), notes.app.notes().len()), (tools, 1));
}

#[tokio::test]
async fn only_a_profile_keeps_its_token_for_the_next_bridge() {
    let machine = Machine::new();
    let notes = machine.start("notes");
    let mut tokens = Vec::new();
    for profile in [Some("editor"), Some("editor"), Some("other"), None, None] {
        let profile = profile.map(|name| name.parse().unwrap());
        machine.bridge(|it| it.profile = profile).await;
        tokens.push(notes.last_token().unwrap());
    }
    assert_eq!(tokens[0], tokens[1]);
    assert_eq!(tokens.iter().collect::<std::collections::HashSet<_>>().len(), 4);
}

#[tokio::test]
async fn naming_a_port_uses_its_key() {
    let machine = Machine::new();
    let (notes, mail) = (machine.start("notes"), machine.start("mail"));
    let app = Selector::Port(mail.server.endpoints().tcp.unwrap().port());
    let client = machine.bridge(|it| it.app = app).await;
    text(&client, "ui_click", add()).await;
    assert_eq!((notes.app.notes().len(), mail.app.notes().len(), mail.last_token()), (0, 1, None));
}

#[cfg(unix)]
#[tokio::test]
async fn dev_says_so_when_the_app_has_no_key() {
    let machine = Machine::new();
    let _notes = machine.start_with("notes", Options::new().unix_socket());
    let client = machine.bridge(dev).await;
    refusal(&client, "ui_click", add(), "unsupported: notes has no control key").await;
}

#[tokio::test]
async fn after_a_restart_a_ref_is_stale_until_the_new_run_has_shown_it() {
    let machine = Machine::new();
    let first = machine.start("notes");
    let client = machine.bridge(dev).await;
    assert!(text(&client, "ui_find", json!({ "text": "New Note" })).await.contains("[ref=e1]"));
    drop(first);

    let second = machine.start("notes");
    let other = text(&machine.bridge(dev).await, "ui_snapshot", Value::Null).await;
    assert!(other.contains("\"New Note\" [ref=e1]"));
    let step = json!({ "method": "ui_click", "params": { "target": "@e1" } });
    for (tool, arguments) in [
        ("ui_click", json!({ "target": "e1" })),
        ("ui_click", json!({ "target": 1.0 })),
        ("ui_click", json!({ "target": "{\"ref\": \"e1\"}" })),
        ("ui_click", json!({ "ref": 1 })),
        ("ui_drag", json!({ "from": "id=add", "to": "ref=e1" })),
        ("ui_snapshot", json!({ "scope": "e1" })),
        ("ui_wait", json!({ "any": [{ "target": "e1" }] })),
        ("ui_batch", json!({ "steps": [step] })),
    ] {
        refusal(&client, tool, arguments, "stale_ref: @e1 is from before the app restarted").await;
    }
    text(&client, "ui_fill", json!({ "target": "id=title", "text": "e1" })).await;
    refusal(&client, "ui_click", json!({ "target": "e1" }), "stale_ref").await;
    assert!(second.app.notes().is_empty());

    text(&client, "ui_snapshot", Value::Null).await;
    text(&client, "ui_click", json!({ "target": "e1" })).await;
    assert_eq!(second.app.notes().len(), 1);
}

#[tokio::test]
async fn a_wait_holds_up_nothing_and_its_outcome_is_unknown_if_the_app_exits() {
    let machine = Machine::new();
    let notes = machine.start("notes");
    let client = machine.bridge(dev).await;
    let meanwhile = async {
        notes.app.until_under_way(1).await;
        text(&client, "ui_click", add()).await;
        drop(notes);
        machine.start("notes")
    };
    let (gone, next) =
        tokio::join!(refusal(&client, "ui_wait", endless_wait(), "app_gone"), meanwhile);
    assert!(gone.ends_with("outcome: unknown"));
    assert!(next.app.methods_called().is_empty());
}

#[tokio::test]
async fn a_bridge_stays_with_the_app_that_it_found() {
    let machine = Machine::new();
    let notes = machine.start("notes");
    let client = machine.bridge(dev).await;
    let mail = machine.start("mail");
    text(&client, "ui_click", add()).await;
    refusal(&machine.bridge(dev).await, "ui_click", add(), "ambiguous").await;

    drop(notes);
    refusal(&client, "ui_click", add(), "app_gone: no app with the id \"notes\"").await;
    assert!(mail.app.methods_called().is_empty());
}
