//! Scripts that choose their own app. The one that they open is this test program, started again.

use std::{env, fs::File, io, process::Command, thread};

use rustix::process::{Pid, Signal, kill_process};
use transom::{Builder, Grant};

use crate::{
    fixture::{Ran, User, assert_has, run_notes},
    launch::Launched,
};

#[test]
#[ignore = "the app that the other tests open"]
fn opened_app() {
    if let Ok(grant) = env::var("TRANSOM_TEST_GRANT") {
        run_notes(Builder::new("opened").control_port(0, grant.parse().unwrap()), || ());
    }
}

/// The line that opens it, if it is given `--control 0`. While it runs, it holds `alive` open.
fn open(grant: &str) -> String {
    let program = env::current_exe().unwrap();
    let app = r#"[ "$*" = "--control 0" ] && exec "$0" --ignored opened_app 3>alive"#;
    format!("open env -- TRANSOM_TEST_GRANT={grant} sh -c '{app}' '{}'", program.display())
}

/// The thread ends when the opened app does.
fn watch_life(user: &User) -> thread::JoinHandle<String> {
    let path = user.path("alive");
    assert!(Command::new("mkfifo").arg(&path).status().unwrap().success());
    thread::spawn(move || io::read_to_string(File::open(path).unwrap()).unwrap())
}

fn port_of(user: &User) -> u16 {
    user.folders().apps().unwrap()[0].endpoints.tcp.unwrap().port()
}

#[test]
fn steps_go_to_the_opened_app_and_close_ends_it_even_if_it_may_not_be_asked_to() {
    for (grant, listed) in [("operator", "read act"), ("reader", "read")] {
        let user = User::with_notes(Grant::PROTECTED_READER);
        let life = watch_life(&user);
        let script = format!("grant\n{}\ngrant\nclose", open(grant));
        let text = user.pipe("run - --verbose", &script).text();
        assert_has(&text, "1  grant\n        read read_protected\n");
        assert_has(&text, &format!("3  grant\n        {listed}\n"));
        life.join().unwrap();
    }
}

#[test]
fn a_script_that_fails_saves_its_evidence_and_stops_the_app_that_it_opened() {
    let user = User::new();
    let life = watch_life(&user);
    let script = format!("{}\nassert text id=notes.status Paid\nclose", open("reader"));
    user.pipe("run -", &script).fails(1, "<stdin>:2: assertion_failed").fails(1, "line-002.txt");
    life.join().unwrap();
}

#[test]
fn ctrl_c_stops_the_app_that_a_script_opened() {
    let user = User::new();
    let life = watch_life(&user);
    user.write("a.ui", format!("{}\necho ready\nsleep 600000", open("reader")));
    let mut run = user.command("run a.ui").spawn().unwrap();
    io::Read::read_exact(run.stdout.as_mut().unwrap(), &mut [0; 5]).unwrap();
    kill_process(Pid::from_child(&run), Signal::INT).unwrap();
    Ran::of(run).fails(1, "the script was stopped");
    life.join().unwrap();
}

#[test]
fn a_script_that_passes_with_no_close_leaves_its_app_running() {
    let user = User::new();
    let report = user.pipe("--json run -", &open("reader")).json();
    let pid = report["result"]["steps"][0]["result"]["pid"].as_i64().unwrap();
    let _launched = Launched(Pid::from_raw(pid.try_into().unwrap()));
    assert_eq!(user.ok("get text id=notes.status"), "Ready");
}

#[test]
fn a_second_app_is_not_opened_before_the_first_is_closed() {
    let script = [open("reader"), open("reader")].join("\n");
    User::new().pipe("run -", &script).fails(1, "<stdin>:2: already_open");
}

#[test]
fn an_app_that_does_not_start_is_told_with_its_line_and_its_log() {
    let ran = User::new().pipe("run -", "version\nopen false");
    ran.fails(1, "<stdin>:2: exited: ").fails(1, "its output is in ");
}

#[test]
fn after_close_no_step_reaches_an_app_and_a_connected_one_quits_only_when_told_to() {
    let user = User::with_notes(Grant::OPERATOR);
    let connect = format!("connect {}", port_of(&user));
    let script = format!("{connect}\nclose\nclick id=notes.add");
    user.pipe("run -", &script).fails(1, "<stdin>:3: app_gone: the script has closed its app");
    assert_eq!(user.ok("get text id=notes.status"), "Ready");

    user.pipe("run -", &format!("{connect}\nclose --quit")).text();
    user.run("wait id=never --timeout 60000").fails(1, "app_gone");
}
