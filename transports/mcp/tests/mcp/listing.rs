//! Which tools are listed, and how.

use std::{collections::HashSet, sync::Arc};

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use transom_core::{Grant, Terms, Tier};
use transom_mcp::ToolSet;
use transom_policy::everybody;
use transom_protocol::{Command, Commands, METHODS, Needs, NoParams};

use crate::{
    app::{App, commands},
    backend::State,
    clients::{Raw, connect, request, text, tool_names},
};

fn app_with_every_method() -> Arc<App> {
    let terms = Terms { ceiling: Grant::EVERYTHING, ..Terms::new(everybody(Grant::OPERATOR)) };
    App::new(terms, commands())
}

#[derive(Deserialize, JsonSchema)]
struct Folder {
    inside: Vec<Folder>,
}

/// Commands whose ids and schemas would not do as they are.
fn awkward_app() -> Arc<App> {
    let named = |id: &str| {
        let own_id = id.to_owned();
        Command::new(id, id, Needs::to_act(Tier::Open), move |_: &mut State, NoParams {}| {
            Ok(own_id.clone())
        })
    };
    let count = |_: &mut State, folder: Folder| Ok(folder.inside.len());
    let long = "long".repeat(20);
    let ids = ["a.b", "a_b", "ui.click", &format!("{long}.one"), &format!("{long}.two")];
    let all = ids.into_iter().map(named).fold(commands(), Commands::command);
    let all = all.command(Command::new("count", "Count", Needs::to_read(Tier::Open), count));
    App::new(Terms::new(everybody(Grant::OPERATOR)), all)
}

#[tokio::test]
async fn every_tool_of_the_method_table_is_listed_with_describe_command() {
    let terms = Terms { ceiling: Grant::EVERYTHING, ..Terms::new(everybody(Grant::EVERYTHING)) };
    let mut listed = tool_names(&App::new(terms, commands()).client().await).await;
    let tools = METHODS.iter().filter_map(|method| method.tool);
    let mut expected: Vec<_> = tools.chain(["describe_command"]).collect();
    listed.sort();
    expected.sort_unstable();
    assert_eq!(listed, expected);
}

#[tokio::test]
async fn a_tool_that_the_app_cannot_serve_is_not_listed() {
    let app = App::new(Terms::new(everybody(Grant::OPERATOR)), Commands::new());
    let listed = tool_names(&app.client().await).await;
    assert!(listed.contains(&"ui_click".to_owned()));
    for absent in ["execute", "ui_set", "ui_scene", "app_stats"] {
        assert!(!listed.contains(&absent.to_owned()), "{absent}");
    }
}

#[tokio::test]
async fn the_tools_that_edit_are_not_listed_for_a_caller_without_edit_tree() {
    let listed = tool_names(&app_with_every_method().client().await).await;
    assert!(listed.contains(&"ui_scene".to_owned()));
    assert!(!listed.iter().any(|name| name.starts_with("tree_")), "{listed:?}");
}

#[tokio::test]
async fn the_lists_stay_within_their_budgets() {
    for (set, budget) in [(ToolSet::All, 14_000), (ToolSet::Core, 6_000)] {
        let mut raw = Raw::new(&app_with_every_method().server(set));
        raw.send(request(1, "tools/list", json!({}))).await;
        let line = raw.line().await;
        let tools = line.matches("inputSchema").count();
        println!("{set}: {tools} tools, {} bytes", line.len());
        assert!(tools >= 12 && line.len() <= budget);
        assert!([r#""as""#, r#""detail""#, "unlisted"].iter().all(|word| !line.contains(word)));
    }
}

#[tokio::test]
async fn the_core_set_is_short_and_other_tools_still_work() {
    let client = connect(&app_with_every_method().server(ToolSet::Core)).await;
    let listed = tool_names(&client).await;
    assert_eq!(listed.len(), 13);
    assert!(!listed.contains(&"ui_hover".to_owned()));
    assert_eq!(text(&client, "ui_hover", json!({ "target": "id=add" })).await, "ok");
}

#[tokio::test]
async fn names_are_legal_and_distinct_and_schemas_are_flat() {
    let tools = connect(&awkward_app().server(ToolSet::PerCommand)).await.tools().await.unwrap();
    let mut names = HashSet::new();
    for tool in tools {
        let (name, schema) = (tool.name, Value::Object(tool.schema));
        assert!(name.len() <= 48, "{name}");
        assert!(name.bytes().all(|it| it.is_ascii_alphanumeric() || b"_-".contains(&it)), "{name}");
        assert!(schema["type"] == "object" && schema["properties"].is_object(), "{name}");
        for keyword in ["oneOf", "anyOf", "allOf", "$ref", "\"format\""] {
            assert!(!schema.to_string().contains(keyword), "{name} has {keyword}");
        }
        assert!(names.insert(name));
    }
    assert!(names.contains("count"));
}

#[tokio::test]
async fn each_command_tool_runs_its_own_command() {
    let app = awkward_app();
    let client = connect(&app.server(ToolSet::PerCommand)).await;
    for (tool, id) in [("a_b", "a.b"), ("a_b_2", "a_b"), ("ui_click_2", "ui.click")] {
        assert_eq!(text(&client, tool, Value::Null).await, format!("\"{id}\""));
    }
    assert_eq!(text(&client, "count", json!({ "inside": [{ "inside": [] }] })).await, "1");

    let tools = client.tools().await.unwrap();
    let add = tools.iter().find(|tool| tool.name == "notes_add").unwrap();
    assert_eq!(add.schema["properties"]["copies"]["type"], "integer");
    text(&client, "notes_add", json!({ "title": "7", "copies": "2" })).await;
    assert_eq!(app.notes(), ["7", "7"]);
}

#[tokio::test]
async fn only_tools_that_change_nothing_are_marked_read_only() {
    let client = connect(&app_with_every_method().server(ToolSet::PerCommand)).await;
    let tools = client.tools().await.unwrap();
    let is_read_only = |name| tools.iter().find(|tool| tool.name == name).unwrap().is_read_only;
    for reads in ["ui_snapshot", "screenshot", "describe_command", "read_doc", "notes_list"] {
        assert!(is_read_only(reads), "{reads}");
    }
    for writes in ["ui_click", "ui_batch", "execute", "save_doc", "ui_clock", "notes_add"] {
        assert!(!is_read_only(writes), "{writes}");
    }
}

#[test]
fn a_tool_set_is_read_from_its_name() {
    for set in [ToolSet::All, ToolSet::Core, ToolSet::PerCommand] {
        assert_eq!(set.to_string().to_uppercase().parse(), Ok(set));
    }
    let error = "few".parse::<ToolSet>().unwrap_err().to_string();
    assert_eq!(error, "\"few\" is not a tool set; use all, core or per-command");
}
