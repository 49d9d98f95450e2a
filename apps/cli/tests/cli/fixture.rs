//! A user with a folder of their own, who starts the sample app and runs the program.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    path::{Path, PathBuf},
    process::{Child, Command, Output, Stdio},
    sync::mpsc,
    thread,
};

use serde_json::Value;
use tempfile::TempDir;
use transom::{Builder, Folders, Grant, Open};
use transom_notes::{Data, ID, NotesApp, SIZE};
pub(crate) use transom_test_support::assert_has;

pub(crate) struct User(TempDir);

/// A run of the program that has ended.
#[derive(Debug)]
pub(crate) struct Ran {
    pub(crate) code: i32,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl User {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// One who runs the sample, whose key gets `grant`.
    pub(crate) fn with_notes(grant: Grant) -> Self {
        let user = Self::new();
        user.start(Builder::new(ID).control_port(0, grant));
        user
    }

    /// Returns once the sample serves. It runs on a thread until it is told to quit.
    pub(crate) fn start(&self, terms: Builder<(), Open>) {
        let (terms, (ready, is_ready)) = (terms.folders(self.folders()), mpsc::channel());
        thread::spawn(move || run_notes(terms, move || ready.send(()).unwrap()));
        is_ready.recv().unwrap();
    }

    pub(crate) fn folders(&self) -> Folders {
        Folders::at(self.path("transom"))
    }

    pub(crate) fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    /// The program, with arguments that are quoted as in a shell.
    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_transom"));
        command.args(shlex::split(arguments).unwrap()).current_dir(&self.0);
        command.env("TRANSOM_DIR", self.path("transom")).env("TMPDIR", self.0.path());
        command.env_remove("TRANSOM_TOKEN");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub(crate) fn run(&self, arguments: &str) -> Ran {
        self.pipe(arguments, "")
    }

    pub(crate) fn pipe(&self, arguments: &str, input: &str) -> Ran {
        let child = self.command(arguments).spawn().unwrap();
        child.stdin.as_ref().unwrap().write_all(input.as_bytes()).unwrap();
        Ran::of(child)
    }

    /// Starts the program, and waits until its first line on standard error has these words.
    pub(crate) fn run_until(&self, arguments: &str, words: &str) -> Child {
        let mut child = self.command(arguments).spawn().unwrap();
        let mut line = String::new();
        BufReader::with_capacity(1, child.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
        assert!(line.contains(words), "{line}");
        child
    }

    /// What a run that succeeds prints.
    #[track_caller]
    pub(crate) fn ok(&self, arguments: &str) -> String {
        self.run(arguments).text()
    }

    /// The result of a run with `--json` that succeeds.
    #[track_caller]
    pub(crate) fn result(&self, arguments: &str) -> Value {
        let ran = self.run(&format!("--json {arguments}"));
        assert_eq!((ran.code, &ran.json()["ok"]), (0, &Value::Bool(true)), "{ran:?}");
        ran.json()["result"].take()
    }
}

impl Ran {
    pub(crate) fn of(child: Child) -> Self {
        let Output { status, stdout, stderr } = child.wait_with_output().unwrap();
        let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: status.code().unwrap(), stdout, stderr }
    }

    #[track_caller]
    pub(crate) fn text(&self) -> String {
        assert_eq!(self.code, 0, "{self:?}");
        self.stdout.trim_end().to_owned()
    }

    /// The one line that `--json` prints.
    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        assert_eq!(self.stdout.lines().count(), 1, "{self:?}");
        serde_json::from_str(&self.stdout).unwrap()
    }

    /// Checks that it ended with `code`, and said these words on standard error.
    #[track_caller]
    pub(crate) fn fails(&self, code: i32, words: &str) -> &Self {
        assert!(self.code == code && self.stderr.contains(words), "no {words:?} in {self:?}");
        self
    }
}

/// Runs the sample, headless, until it closes.
pub(crate) fn run_notes(terms: Builder<(), Open>, ready: impl FnOnce()) {
    let host = transom::eframe_app(
        SIZE,
        Box::new(|cc| {
            let app =
                NotesApp::new(&cc.egui_ctx, Data::default(), terms.ceiling(Grant::EVERYTHING));
            ready();
            Ok(Box::new(app?))
        }),
    );
    host.run().unwrap();
}
