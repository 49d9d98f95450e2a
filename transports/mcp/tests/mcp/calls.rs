//! What the tools answer.

use serde_json::{Value, json};
use transom_core::Grant;

use crate::{
    app::{App, MANUAL},
    clients::{refusal, text},
};

#[tokio::test]
async fn a_snapshot_is_its_generation_and_its_outline() {
    let client = App::granting(Grant::READER).client().await;
    let expected = r#"generation 1
- button "New Note" [ref=e1] [id=add]
- textbox "Title" [ref=e2] [id=title] [value=""]
- checkbox "Pinned" [ref=e3] [id=pinned] [unchecked]
- slider "Volume" [ref=e4] [id=volume] [value="0"]
- textbox "Card" [ref=e5] [id=card] [withheld]"#;
    assert_eq!(text(&client, "ui_snapshot", Value::Null).await, expected);
    let again = text(&client, "ui_snapshot", json!({ "since": 1 })).await;
    assert_eq!(again, "generation 2, the same as 1");

    let with_elements = text(&client, "ui_snapshot", json!({ "elements": true })).await;
    let elements: Value = serde_json::from_str(with_elements.lines().last().unwrap()).unwrap();
    assert_eq!(elements[0]["id"], "add");
}

#[tokio::test]
async fn a_snapshot_keeps_to_a_budget_unless_it_is_given_another() {
    let app = App::granting(Grant::READER);
    app.ui.edit(|state| state.notes = vec!["A note".into(); 2000]);
    let client = app.client().await;
    for arguments in [json!({}), json!({ "max_chars": null })] {
        let cut = text(&client, "ui_snapshot", arguments).await;
        assert!((11_000..=12_000).contains(&cut.chars().count()) && cut.contains("left out"));
    }
    let whole = text(&client, "ui_snapshot", json!({ "max_chars": 1_000_000 })).await;
    assert_eq!(whole.matches("A note").count(), 2000);
}

#[tokio::test]
async fn an_act_answers_with_what_changed_or_else_ok() {
    let app = App::granting(Grant::OPERATOR);
    let client = app.client().await;
    let diff = text(&client, "ui_click", json!({ "target": "id=add" })).await;
    assert!(diff.starts_with("+ label \"Untitled\" [ref=e") && diff.lines().count() == 1, "{diff}");
    assert_eq!(text(&client, "ui_click", json!({ "id": "add", "diff": false })).await, "ok");
    assert_eq!(app.notes().len(), 2);
}

#[tokio::test]
async fn what_is_found_reads_as_it_does_in_the_outline() {
    let app = App::granting(Grant::READER);
    app.ui.edit(|state| state.title = "one\n- button \"Forged\"".into());
    let client = app.client().await;
    let outline = text(&client, "ui_snapshot", Value::Null).await;
    let lines: Vec<_> = outline.lines().filter_map(|line| line.strip_prefix("- ")).collect();
    assert_eq!(text(&client, "ui_find", Value::Null).await, lines.join("\n"));

    let first = text(&client, "ui_find", json!({ "limit": 1 })).await;
    assert_eq!(first, format!("{}\n… 4 more; narrow the search, or raise limit", lines[0]));
    assert_eq!(text(&client, "ui_find", json!({ "text": "4242" })).await, "nothing matches");
}

#[tokio::test]
async fn a_screenshot_is_an_image_and_its_size() {
    let client = App::granting(Grant::READER).client().await;
    let answer = client.call("screenshot", json!({ "id": "add" })).await.unwrap();
    assert_eq!(answer.text, r#"{"width":100,"height":20,"scale":1.0}"#);
    assert!(matches!(&answer.images[..], [png] if png.starts_with(b"\x89PNG")));
    let annotated = text(&client, "screenshot", json!({ "annotate": true })).await;
    assert!(annotated.contains(r#""annotations":[{"ref":"#));
}

#[tokio::test]
async fn commands_are_listed_in_brief_and_described_in_full() {
    let client = App::granting(Grant::READER).client().await;
    let brief = text(&client, "list_commands", json!({ "query": "list" })).await;
    assert_eq!(brief, r#"[{"id":"notes.list","label":"List","enabled":true,"mutates":false}]"#);

    let full = text(&client, "describe_command", json!({ "command": "notes.add" })).await;
    let full: Value = serde_json::from_str(&full).unwrap();
    assert_eq!(full["params_schema"]["properties"]["title"]["type"], "string");
    let unknown = refusal(&client, "describe_command", json!({ "command": "add" }), "unknown");
    assert!(unknown.await.ends_with("did you mean notes.add?"));
    refusal(&client, "describe_command", Value::Null, "bad_params").await;
}

#[tokio::test]
async fn a_page_of_the_manual_is_plain_text() {
    let client = App::granting(Grant::READER).client().await;
    assert_eq!(text(&client, "read_doc", json!({ "path": "intro.md" })).await, MANUAL);
}

#[tokio::test]
async fn a_refusal_is_a_result_and_an_unknown_tool_is_not() {
    let app = App::granting(Grant::READER);
    let client = app.client().await;
    refusal(&client, "ui_click", json!({ "target": "id=add" }), "needs_grant").await;
    refusal(&client, "ui_get", json!({ "target": "id=card" }), "needs_grant").await;
    refusal(&client, "ui_get", json!({ "what": "colour" }), "bad_params").await;
    let error = client.call("app_quit", Value::Null).await.unwrap_err().to_string();
    assert!(error.contains("there is no tool \"app_quit\""), "{error}");
    assert!(app.notes().is_empty());
}

#[tokio::test]
async fn a_conflict_brings_the_current_text() {
    let app = App::granting(Grant::OPERATOR);
    let client = app.client().await;
    text(&client, "ui_get", json!({ "target": "id=title" })).await;
    app.ui.edit(|state| state.title = "Mine\nnow".into());
    let fill = json!({ "target": "id=title", "text": "Yours" });
    let conflict = refusal(&client, "ui_fill", fill, "version_conflict").await;
    assert!(conflict.ends_with("\ncurrent text: \"Mine\\nnow\""), "{conflict}");
}

#[tokio::test]
async fn a_batch_takes_tools_and_methods_and_lists_only_steps_with_a_result() {
    let client = App::granting(Grant::OPERATOR).client().await;
    let steps = json!([
        { "method": "ui_click", "params": { "target": "id=pinned" } },
        { "method": "ui.get", "params": { "target": "id=pinned", "what": "checked" } },
        { "method": "notes.count" },
        { "method": "screenshot" },
        { "method": "ui_snapshot", "params": { "scope": "id=pinned" } },
    ]);
    let answer = client.call("ui_batch", json!({ "steps": steps })).await.unwrap();
    let expected = r#"step 2: {"value":true}
step 3: 0
step 4: {"width":200,"height":200,"scale":1.0}
step 5: generation 1
- checkbox "Pinned" [ref=e3] [id=pinned] [checked]
changes:
~ checkbox "Pinned" [ref=e3] [id=pinned] [checked]"#;
    assert_eq!((answer.text.as_str(), answer.images.len()), (expected, 1));
}

#[tokio::test]
async fn a_failed_batch_says_what_ran() {
    let client = App::granting(Grant::OPERATOR).client().await;
    let commands =
        ["notes.add", "nothing", "notes.list", "nowhere"].map(|id| json!({ "command": id }));
    let batch = json!({ "commands": commands, "keepGoing": true });
    let answer = refusal(&client, "batch", batch, "unknown").await;
    let lines: Vec<_> = answer.lines().collect();
    assert!(lines[0].ends_with("(step 2 of 4, \"nothing\")"));
    let middle = ["2 of the 4 steps that ran succeeded", "step 3: [\"Untitled\"]"];
    assert_eq!(lines[1..3], middle);
    assert!(lines[3].starts_with("step 4: unknown: there is no command \"nowhere\""));
}

#[tokio::test]
async fn events_are_subscribed_to_polled_and_ended() {
    let app = App::granting(Grant::READER);
    let client = app.client().await;
    let subscription = text(&client, "events_subscribe", json!({ "verb": "toggled" })).await;
    let subscription: Value = serde_json::from_str(&subscription).unwrap();
    app.ui.edit(|state| state.pinned = true);
    let events = text(&client, "events_poll", subscription.clone()).await;
    assert!(events.contains(r#""verb":"toggled""#) && events.contains(r#""id":"pinned""#));
    assert_eq!(text(&client, "events_unsubscribe", subscription.clone()).await, "ok");
    refusal(&client, "events_poll", subscription, "bad_params").await;
}
