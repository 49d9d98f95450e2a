//! `transom launch`. The app is this test program, started again.

use std::{env, fs, io::Write};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;
use transom::{Builder, Grant, Request};

use crate::fixture::{Ran, User, assert_has, run_notes};

/// More than a pipe holds.
const FLOOD_BYTES: usize = 256 << 10;

/// Ends the app if a test fails before it has quit.
pub(crate) struct Launched(pub(crate) Option<Pid>);

impl Drop for Launched {
    fn drop(&mut self) {
        self.0.map(|pid| kill_process(pid, Signal::KILL));
    }
}

#[test]
#[ignore = "the app that the other tests launch"]
fn noisy_app() {
    if env::var_os("TRANSOM_TEST_CHILD").is_some() {
        let noisy = |_: &Request| {
            std::io::stdout().write_all(&vec![b'.'; FLOOD_BYTES]).unwrap();
            std::io::stderr().write_all(b"asked\n").unwrap();
            Grant::OPERATOR
        };
        run_notes(Builder::new("notes").policy(noisy), || ());
    }
}

fn launch_drive_and_quit(wrapper: &str) {
    let (user, program) = (User::new(), env::current_exe().unwrap());
    let app = format!("env TRANSOM_TEST_CHILD=1 '{}' --ignored noisy_app", program.display());
    let result = user.result(&format!("launch -- {wrapper} {app}"));
    let pid = result["pid"].as_i64().unwrap();
    let mut launched = Launched(Pid::from_raw(pid.try_into().unwrap()));

    assert_eq!(user.ok(&format!("--pid {pid} get text id=notes.status")), "Ready");
    let log = fs::read_to_string(result["log"].as_str().unwrap()).unwrap();
    assert!(log.len() > FLOOD_BYTES && log.contains("asked\n"));
    assert_eq!(user.ok("quit"), "closing");
    launched.0 = None;
}

#[test]
fn the_app_is_ready_at_once_and_outlives_the_launcher_however_much_it_prints() {
    launch_drive_and_quit("");
}

#[test]
fn the_app_is_found_behind_a_wrapper() {
    launch_drive_and_quit(r#"sh -c '"$@"; exit' sh"#);
}

#[test]
#[ignore = "the app that the next test launches"]
fn keyless_app() {
    if env::var_os("TRANSOM_TEST_CHILD").is_some() {
        run_notes(Builder::new("notes").ask_user(), || ());
    }
}

#[test]
fn an_app_that_cannot_let_the_program_in_gets_a_next_step_that_works() {
    let (user, program) = (User::new(), env::current_exe().unwrap());
    let app = format!("env TRANSOM_TEST_CHILD=1 '{}' --ignored keyless_app", program.display());
    let text = user.ok(&format!("launch -- {app}"));
    let pid = user.result("apps")[0]["pid"].as_i64().unwrap();
    let _launched = Launched(Pid::from_raw(pid.try_into().unwrap()));
    assert_has(&text, "launch it with a control port");
    assert!(!text.contains("snapshot"), "{text}");
}

#[test]
fn warnings_from_the_start_of_an_app_reach_the_user_as_plain_text() {
    let noise = r#"printf "warning: rule 3\033[2J\r\nforewarned\nGtk-WARNING **: no theme\n" >&2"#;
    for flag in ["", "--json"] {
        let (user, program) = (User::new(), env::current_exe().unwrap());
        let app = format!("env TRANSOM_TEST_CHILD=1 '{}' --ignored keyless_app", program.display());
        let ran = user.run(&format!(r#"{flag} launch -- sh -c '{noise}; exec "$@"' sh {app}"#));
        let pid = user.result("apps")[0]["pid"].as_i64().unwrap();
        let _launched = Launched(Pid::from_raw(pid.try_into().unwrap()));
        if flag.is_empty() {
            assert_eq!(ran.stderr, "warning: rule 3\\u{1b}[2J\nGtk-WARNING **: no theme\n");
        } else {
            let warnings = json!(["warning: rule 3\u{1b}[2J", "Gtk-WARNING **: no theme"]);
            assert_eq!((&ran.json()["result"]["warnings"], &*ran.stderr), (&warnings, ""));
        }
    }
}

#[test]
fn an_app_that_ends_first_gives_its_code_and_what_it_printed() {
    let user = User::new();
    let arguments = r#"launch -- sh -c 'printf "no \033[2Jdisplay" >&2; exit 3'"#;
    user.run(arguments).fails(1, "exit status: 3").fails(1, r"no \u{1b}[2Jdisplay");

    let detail = &user.run(&format!("--json {arguments}")).json()["detail"];
    assert_eq!((&detail["code"], &detail["output"]), (&3.into(), &"no \u{1b}[2Jdisplay".into()));
}

#[test]
fn a_program_that_does_not_exist_is_named() {
    User::new().run("launch -- ./absent").fails(1, "cannot start ./absent");
}

#[test]
fn a_program_that_is_never_ready_is_stopped_and_another_app_is_not_taken_for_it() {
    let user = User::new();
    assert!(
        std::process::Command::new("mkfifo").arg(user.path("alive")).status().unwrap().success()
    );
    let mut launcher = user.command("launch -- sh -c 'sleep 600 >alive; exit'").spawn().unwrap();
    let alive = fs::File::open(user.path("alive")).unwrap();

    user.start(Builder::new("other").control_port(0, Grant::READER));
    user.ok("snapshot");
    assert!(launcher.try_wait().unwrap().is_none());

    kill_process(Pid::from_child(&launcher), Signal::INT).unwrap();
    Ran::of(launcher).fails(1, "the app was stopped");
    // The pipe ends when its last writer does.
    assert_eq!(std::io::read_to_string(alive).unwrap(), "");
}

#[test]
fn the_wait_for_readiness_has_an_end() {
    assert_has(
        &User::new().run("launch --timeout 10 -- sleep 600").stderr,
        "not ready after 10 ms",
    );
}
