//! What takes a process of its own: standard input, `TRANSOM_DIR` and signals.

use std::{
    env,
    io::{BufRead, BufReader, Lines, Write},
    process::{Child, ChildStdout, Command, Stdio},
};

use serde_json::{Value, json};
use transom_server::{Folders, Options, Runtime};

use crate::app::{file_count, mirror};

const IS_CHILD: &str = "TRANSOM_TEST_CHILD";

/// An app that serves until its standard input ends.
pub(crate) struct App {
    pub(crate) process: Child,
    output: Lines<BufReader<ChildStdout>>,
    folder: tempfile::TempDir,
}

impl App {
    fn start(options: Options) -> Self {
        let mut app = Self::spawn(options.stdio());
        app.send();
        app.expect_reply();
        app
    }

    /// Runs the calling test again in a child process. There, this call is the app.
    pub(crate) fn spawn(options: Options) -> Self {
        if env::var_os(IS_CHILD).is_some() {
            let runtime = Runtime::new().unwrap();
            let server = runtime.serve("notes", mirror(), options).unwrap();
            runtime.block_on(server.stdio_ended());
            drop(server);
            std::process::exit(0);
        }
        let folder = tempfile::tempdir().unwrap();
        let mut process = Command::new(env::current_exe().unwrap())
            .args(["--exact", std::thread::current().name().unwrap()])
            .envs([(IS_CHILD, "1".as_ref()), ("TRANSOM_DIR", folder.path())])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let output = BufReader::new(process.stdout.take().unwrap()).lines();
        Self { process, output, folder }
    }

    pub(crate) fn send_line(&mut self, line: &Value) {
        writeln!(self.process.stdin.as_ref().unwrap(), "{line}").unwrap();
    }

    /// Passes over what the test runner prints.
    pub(crate) fn line_with(&mut self, text: &str) -> String {
        self.output.by_ref().map(Result::unwrap).find(|line| line.contains(text)).unwrap()
    }

    fn send(&mut self) {
        self.send_line(&json!({ "method": "ping" }));
    }

    fn expect_reply(&mut self) {
        self.line_with(r#"{"ok":true,"result":"Stdio false"}"#);
    }
}

#[test]
fn stdio_alone_writes_no_file_and_ends_after_the_last_reply() {
    let mut app = App::start(Options::new());
    assert_eq!(file_count(app.folder.path()), 0);
    app.send();
    drop(app.process.stdin.take());
    app.expect_reply();
    assert!(app.process.wait().unwrap().success());
}

#[cfg(target_os = "linux")]
#[test]
fn pipes_take_no_further_thread_and_stay_blocking_for_the_apps_own_use() {
    use std::fs;

    use rustix::fs::OFlags;

    let app = App::start(Options::new());
    let process = format!("/proc/{}", app.process.id());
    let threads = fs::read_dir(format!("{process}/task")).unwrap();
    let names = threads.map(|it| fs::read_to_string(it.unwrap().path().join("comm")).unwrap());
    assert_eq!(names.filter(|name| name == "transom\n").count(), 1);

    for descriptor in [0, 1] {
        let info = fs::read_to_string(format!("{process}/fdinfo/{descriptor}")).unwrap();
        let flags = info.lines().find_map(|line| line.strip_prefix("flags:")).unwrap();
        assert_eq!(u32::from_str_radix(flags.trim(), 8).unwrap() & OFlags::NONBLOCK.bits(), 0);
    }
}

#[test]
fn a_killed_app_is_no_longer_listed_and_the_next_one_sweeps_its_files() {
    let mut app = App::start(Options::new().control_port(0).unix_socket());
    let folders = Folders::at(app.folder.path());
    let pids: Vec<_> = folders.apps().unwrap().iter().map(|found| found.pid).collect();
    assert_eq!(pids, [app.process.id()]);

    app.process.kill().unwrap();
    app.process.wait().unwrap();
    assert_eq!(folders.apps().unwrap(), []);
    assert_ne!(file_count(app.folder.path()), 0);
    drop(Runtime::new().unwrap().serve("mail", mirror(), Options::new().folders(folders).http(0)));
    assert_eq!(file_count(app.folder.path()), 0);
}

#[cfg(unix)]
#[test]
fn on_request_a_signal_removes_the_files_and_still_ends_the_app() {
    use std::os::unix::process::ExitStatusExt;

    use rustix::process::{Pid, Signal, kill_process};

    for signal in [Signal::TERM, Signal::INT] {
        let options = Options::new().control_port(0).unix_socket().remove_files_on_signal();
        let mut app = App::start(options);
        assert_eq!(file_count(app.folder.path()), 3);
        // Waiting would close it, and the app would end of its own accord.
        let _input = app.process.stdin.take();
        kill_process(Pid::from_child(&app.process), signal).unwrap();
        assert_eq!(app.process.wait().unwrap().signal(), Some(signal.as_raw()));
        assert_eq!(file_count(app.folder.path()), 0);
    }
}
