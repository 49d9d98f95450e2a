//! Exit codes, `--json`, and what reaches a terminal.

use std::{io, net::TcpListener};

use serde_json::json;
use transom_core::{Grant, is_invisible_control};

use crate::fixture::{Ran, User, assert_has};

#[test]
fn json_is_one_line_whether_a_run_works_fails_or_is_misused() {
    let user = User::with_notes(Grant::OPERATOR);
    assert_eq!(user.ok("call app.ping --json"), r#"{"ok":true,"result":"pong"}"#);
    for (arguments, code, kind) in [
        ("--json get text id=nowhere", 1, "not_found"),
        ("exec notes.ad --json", 1, "unknown"),
        ("--json click Save", 2, "usage"),
        ("scroll sideways --json", 2, "usage"),
        ("--json", 2, "usage"),
        ("--json run absent.ui", 2, "bad_script"),
    ] {
        let ran = user.run(arguments);
        let line = ran.json();
        assert_eq!((ran.code, &line["ok"]), (code, &json!(false)), "{ran:?}");
        assert!(line["detail"]["kind"] == kind && line["error"].is_string(), "{ran:?}");
        assert_eq!(ran.stderr, "");
    }
}

#[test]
fn in_text_an_error_goes_to_standard_error_alone() {
    let user = User::with_notes(Grant::OPERATOR);
    let ran = user.run("get text id=billing.card");
    assert_eq!(ran.fails(1, "error: needs_grant: ").stdout, "");
    ran.fails(1, "`transom grant read_protected`");
    assert_eq!(user.run("click Save").fails(2, "is not a target").stdout, "");
}

#[test]
fn text_from_the_app_cannot_steer_a_terminal_and_is_exact_in_json() {
    let user = User::with_notes(Grant::OPERATOR);
    let title = "a\u{1b}]0;x\u{7}\u{9b}\u{202e}\u{2028}日本";
    user.pipe("exec notes.add -", &json!({ "title": title }).to_string()).text();

    for verb in ["get text id=notes.title", "snapshot", "find 日本", "exec notes.list"] {
        for text in [user.ok(verb), user.ok(&format!("--json {verb}"))] {
            assert_has(&text, "日本");
            assert!(!text.replace('\n', "").contains(is_invisible_control), "{text:?}");
        }
    }
    assert_eq!(user.result("get text id=notes.title")["value"], title);
}

#[test]
fn version_needs_no_app() {
    assert_eq!(User::new().result("version"), json!({ "version": env!("CARGO_PKG_VERSION") }));
}

#[cfg(unix)]
#[test]
fn endless_params_on_standard_input_are_refused() {
    let (user, endless) = (User::with_notes(Grant::OPERATOR), std::fs::File::open("/dev/zero"));
    let child = user.command("exec notes.add -").stdin(endless.unwrap()).spawn().unwrap();
    Ran::of(child).fails(1, "standard input: it can be at most");
}

#[test]
fn a_closed_standard_output_is_no_error() {
    let user = User::with_notes(Grant::READER);
    for arguments in ["snapshot", "--json apps", "completions bash", "--help"] {
        let (_, writer) = io::pipe().unwrap();
        let ran = Ran::of(user.command(arguments).stdout(writer).spawn().unwrap());
        assert_eq!((ran.code, ran.stderr.as_str()), (0, ""), "{arguments}");
    }
}

#[test]
fn an_app_that_never_answers_is_given_up_on() {
    let (user, silent) = (User::new(), TcpListener::bind("127.0.0.1:0").unwrap());
    let port = silent.local_addr().unwrap().port();
    user.write(&format!("control-key.local-{port}"), "0".repeat(64));
    let ran = user.run(&format!("--json --port {port} --key-dir . --call-timeout 20 status"));
    assert_eq!(
        ran.json()["detail"],
        json!({ "kind": "timeout", "elapsed_ms": 20, "outcome": "unknown" })
    );
}

#[test]
fn the_call_timeout_does_not_cut_a_wait_short() {
    let user = User::with_notes(Grant::READER);
    let step = json!({ "method": "ui.wait", "params": { "text": "never", "timeout_ms": 5200 } });
    let batch = json!({ "steps": [step] }).to_string();
    user.pipe("call ui.batch - --call-timeout 5000", &batch).fails(1, "still waiting for the text");
}

#[test]
fn every_verb_has_help_and_completions() {
    let user = User::new();
    let (help, completions) = (user.ok("--help"), user.ok("completions fish"));
    let list = help.split("Verbs:\n").nth(1).unwrap().lines().take_while(|line| !line.is_empty());
    let verbs: Vec<_> = list.filter_map(|line| line.split_whitespace().next()).collect();
    assert!(verbs.contains(&"snapshot") && verbs.contains(&"mcp"), "{help}");
    for verb in verbs {
        assert_has(&user.ok(&format!("help {verb}")), &format!("Usage: transom {verb}"));
        assert_has(&completions, &format!("-a \"{verb}\""));
    }
}
