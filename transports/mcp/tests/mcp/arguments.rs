//! Arguments as real clients send them: in quotes.

use serde_json::json;
use transom_core::Grant;

use crate::{
    app::App,
    clients::{refusal, text},
};

#[tokio::test]
async fn quoted_numbers_and_booleans_are_read_by_their_type_and_text_stays_text() {
    let app = App::granting(Grant::OPERATOR);
    let client = app.client().await;
    for typed in ["42", "true", "null", "{\"a\": 1}", "[1]"] {
        let fill =
            json!({ "target": "id=title", "text": typed, "diff": "False", "submit": "false" });
        assert_eq!(text(&client, "ui_fill", fill).await, "ok");
        assert_eq!(app.ui.state.lock().title, typed);
    }
    assert_eq!(text(&client, "ui_find", json!({ "limit": " 2 " })).await.lines().count(), 3);
    text(&client, "ui_set_value", json!({ "target": "id=volume", "value": "7.5" })).await;
    text(&client, "ui_set_value", json!({ "target": "id=pinned", "value": "true" })).await;
    let state = app.ui.state.lock();
    assert_eq!((state.volume, state.pinned), (7.5, true));
}

#[tokio::test]
async fn a_value_that_is_not_of_its_type_is_refused_by_name() {
    let client = App::granting(Grant::READER).client().await;
    refusal(&client, "ui_find", json!({ "limit": "many" }), "bad_params: limit").await;
    refusal(&client, "ui_find", json!({ "limit": "true" }), "bad_params: limit").await;
    refusal(&client, "ui_batch", json!({ "steps": "[{" }), "bad_params: steps").await;
    let step = json!({ "steps": [{ "method": "ui_find", "params": "limit" }] });
    refusal(&client, "ui_batch", step, "bad_params: steps[0].params").await;
}

#[tokio::test]
async fn a_target_comes_as_text_as_an_object_or_as_that_object_quoted() {
    let app = App::granting(Grant::OPERATOR);
    let client = app.client().await;
    let forms = [
        json!({ "target": "button=New Note" }),
        json!({ "target": { "text": "New Note", "role": "button" } }),
        json!({ "target": "{\"id\": \"add\"}", "modifiers": "{\"shift\": false}" }),
        json!({ "target": { "x": "10", "y": "50" }, "count": "1" }),
        json!({ "x": "10", "y": "50" }),
    ];
    for form in &forms {
        text(&client, "ui_click", form.clone()).await;
    }
    assert_eq!(app.notes().len(), forms.len());
}

#[tokio::test]
async fn quotes_are_read_inside_steps_conditions_and_command_params() {
    let app = App::granting(Grant::OPERATOR);
    let client = app.client().await;
    let add = json!({ "title": "true", "copies": "2", "pin": "true", "numbers": "[\"7\"]" });
    let order = json!({ "command": "notes.add", "params": add.to_string() });
    let wait = json!({ "any": [{ "target": "{\"text\": \"7\"}" }], "timeout_ms": "1000" });
    let steps = json!([
        { "method": "execute", "params": order.to_string() },
        json!({ "method": "ui.wait", "params": wait }).to_string(),
        { "method": "batch", "params": { "commands": json!([order]).to_string() } },
    ]);
    text(&client, "ui_batch", json!({ "steps": steps.to_string(), "keepGoing": "false" })).await;
    assert_eq!(app.notes(), ["true", "true", "7", "true", "true", "7"]);
    assert!(app.ui.state.lock().pinned);
    assert_eq!(app.methods_called(), ["app.version", "engine.commands", "ui.batch"]);
}

#[tokio::test]
async fn a_command_with_nothing_in_quotes_costs_one_call() {
    let app = App::granting(Grant::OPERATOR);
    let order = json!({ "command": "notes.add", "params": { "title": "Milk", "copies": 2 } });
    assert_eq!(text(&app.client().await, "execute", order).await, "ok");
    assert_eq!(app.methods_called(), ["app.version", "engine.execute"]);
}
