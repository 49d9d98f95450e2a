//! The verbs that make one call: one line of reply, and 0, 1 or 2 as the exit code.

use serde_json::{Value, json};

use crate::user::{User, assert_has};

const ADD: &str = r#"{"command": "notes.add", "params": {"title": "Café"}}"#;
const LIST: &str = r#"{"command": "notes.list"}"#;
const PAY: &str = r#"{"command": "billing.pay"}"#;

fn each(list: &Value, member: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[member].clone()).collect()
}

#[test]
fn version_names_the_app_the_protocol_and_the_methods() {
    let (user, version) = (User::new(), env!("CARGO_PKG_VERSION"));
    assert_eq!(user.run("version").stdout, [format!("notes {version} (protocol 1)")]);
    let mut result = user.run("version --json").result();
    assert!(result["methods"].take().as_array().unwrap().contains(&json!("ui.snapshot")));
    assert_eq!(
        result,
        json!({ "name": "notes", "version": version, "protocol": 1, "methods": null })
    );
}

#[test]
fn commands_lists_those_that_fit_the_query() {
    let user = User::new();
    let all = each(&user.run("commands --json").result(), "id");
    for id in ["notes.add", "notes.delete", "notes.list", "edit.undo", "billing.pay"] {
        assert!(all.as_array().unwrap().contains(&json!(id)), "no {id} in {all}");
    }
    assert_eq!(
        each(&user.run("commands --json --query ACCOUNT").result(), "id"),
        json!(["billing.pay"])
    );
    assert_eq!(user.run("commands --query undo").stdout, ["edit.undo  Undo"]);
    assert_eq!(user.run("commands --query zzz").stdout, [""; 0]);
}

#[test]
fn describe_gives_one_command_with_its_schema_and_its_state() {
    let user = User::new();
    let add = user.run("describe notes.add").result();
    assert_eq!((&add["shortcut"], &add["mutates"]), (&json!("Mod+N"), &json!(true)));
    assert_eq!(add["params_schema"]["properties"]["title"]["type"], "string");
    assert_eq!(add["params_schema"]["additionalProperties"], false);
    let undo = user.run("describe edit.undo").result();
    assert_eq!(undo["disabled_reason"], "there is nothing to undo");
    assert_eq!(user.run("describe notes").failure(1, "list the commands")["kind"], "unknown");
}

#[test]
fn exec_takes_its_params_from_an_argument_from_standard_input_or_from_nowhere() {
    let (user, params) = (User::new(), json!({ "title": "Café" }));
    assert_eq!(user.run(&format!("exec notes.add '{params}'")).result(), params);
    assert_eq!(user.pipe("exec notes.add -", format!("\u{feff}{params:#}\r\n")).result(), params);
    assert_eq!(user.run("exec notes.add null").result()["title"], "Untitled");
    assert_eq!(user.run("exec notes.add").stdout, [r#"{"ok":true,"result":{"title":"Untitled"}}"#]);
}

#[test]
fn a_command_that_does_not_run_exits_with_1_and_its_kind() {
    let user = User::new();
    for (arguments, words, kind) in [
        ("notes.ad", "did you mean notes.add?", "unknown"),
        ("edit.undo", "there is nothing to undo", "disabled"),
        (r#"notes.add '{"title": 3}'"#, "title: invalid type", "bad_params"),
        (r#"notes.add '{"titel": ""}'"#, "titel", "bad_params"),
        ("billing.pay", "needs act_protected", "needs_grant"),
        ("notes.add --grant reader", "needs act", "needs_grant"),
    ] {
        assert_eq!(user.run(&format!("exec {arguments}")).failure(1, words)["kind"], kind);
    }
    assert_eq!(user.run("exec billing.pay --grant protected_operator").result()["paid"], true);
}

#[test]
fn bad_usage_exits_with_2() {
    let user = User::new();
    for params in ["'{title}'", "[1]", "-"] {
        user.run(&format!("exec notes.add {params}")).failure(2, "give a JSON object");
    }
    user.run("run absent.jsonl").failure(2, "cannot read absent.jsonl");
    for arguments in ["exec", "describe", "--grant reader run"] {
        user.run(arguments).failure(2, "required arguments were not provided");
    }
    user.run("version --loud --json").failure(2, "unexpected argument '--loud'");
    for arguments in ["dance", "version --loud", "mcp --dev"] {
        user.run(arguments).complains(2, "--help");
    }
}

#[test]
fn a_reply_stays_one_harmless_line_whatever_text_is_in_it() {
    let (user, params) = (User::new(), json!({ "title": "a\nb\u{1b}[2J\u{9b}\u{202e}\u{2028}" }));
    let ran = user.pipe("exec notes.add -", params.to_string());
    assert_eq!(ran.result(), params);
    assert!(ran.stdout[0].bytes().all(|byte| byte.is_ascii_graphic()), "{ran:?}");
}

#[test]
fn run_gives_each_step_its_result_however_the_file_was_saved() {
    let user = User::new();
    let clean = user.pipe("run -", format!("{ADD}\n{LIST}\n")).result();
    assert_eq!(
        clean[0],
        json!({ "command": "notes.add", "ok": true, "result": { "title": "Café" } })
    );
    assert_eq!(clean[1]["result"][0], "Café");
    for text in [format!("\u{feff}{ADD}\r\n{LIST}\r\n"), format!("\n\t{ADD} \n \n{LIST}")] {
        user.write("steps.jsonl", text);
        assert_eq!(user.run("run steps.jsonl").result(), clean);
    }
}

#[test]
fn run_stops_at_the_first_failure_unless_it_is_to_keep_going() {
    let user = User::new();
    user.write("steps.jsonl", [ADD, PAY, LIST].join("\n"));
    for (flag, ran) in [("", json!([true, false])), ("--keep-going", json!([true, false, true]))] {
        let detail = user.run(&format!("run steps.jsonl {flag}")).failure(1, "step 2 of 3");
        assert_eq!(each(&detail["steps"], "ok"), ran);
    }
}

#[test]
fn a_line_that_is_no_command_is_named_and_nothing_runs() {
    let user = User::new();
    for (line, cause) in [
        (r#"{"command": "notes.add",}"#, "trailing comma at column 25"),
        (r#"{"comand": "notes.add"}"#, "unknown field `comand`"),
        (r#"{"params": {}}"#, "missing field `command`"),
        (r#"{"command": "notes.add", "params": [1]}"#, "invalid type: sequence"),
        (r#"["notes.add", {}]"#, "invalid type: sequence"),
    ] {
        user.write("steps.jsonl", format!("{ADD}\n\n{line}\n"));
        let ran = user.run("run steps.jsonl");
        assert_eq!(ran.failure(2, &format!("steps.jsonl:3: {cause}")).get("steps"), None);
        ran.failure(2, r#"write one {"command": ID, "params": {…}} on each line"#);
    }
}

#[test]
fn docs_lists_the_pages_and_prints_one() {
    let user = User::new();
    assert_eq!(user.run("docs").stdout, ["guides/agents.md  Working with Notes"]);
    assert_has(&user.run("docs guides/agents.md").stdout.join("\n"), "\n# Working with Notes\n");
    user.run("docs absent.md").failure(1, "there is no page absent.md");
}
