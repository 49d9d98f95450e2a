//! A user who runs the program.

use std::{
    fs,
    io::{BufRead, BufReader, Read, Write},
    path::PathBuf,
    process::{Child, Command, ExitStatus, Stdio},
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    thread,
    time::Duration,
};

use serde_json::Value;
use tempfile::TempDir;
pub(crate) use transom_test_support::assert_has;

/// Fails a test that would otherwise hang.
pub(crate) const PATIENCE: Duration = Duration::from_mins(1);

pub(crate) struct User(TempDir);

/// A run of the program. Dropping it kills the program.
pub(crate) struct Running {
    pub(crate) process: Child,
    pub(crate) stdout: Lines,
    pub(crate) stderr: Lines,
}

/// A run that has ended.
#[derive(Debug)]
pub(crate) struct Ran {
    pub(crate) status: ExitStatus,
    pub(crate) stdout: Vec<String>,
    pub(crate) stderr: String,
}

/// A headless copy that is serving its sockets.
pub(crate) struct Serving {
    pub(crate) run: Running,
    pub(crate) discovery: Value,
    /// The control key, if it has that port.
    pub(crate) key: Option<String>,
}

/// The lines of a stream, until it ends.
pub(crate) struct Lines(Receiver<String>);

impl User {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// What `TRANSOM_DIR` names.
    pub(crate) fn folder(&self) -> PathBuf {
        self.0.path().join("transom")
    }

    pub(crate) fn runtime_files(&self) -> Vec<String> {
        let entries = fs::read_dir(self.folder()).into_iter().flatten();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), contents).unwrap();
    }

    /// `arguments` are quoted as in a shell.
    pub(crate) fn start(&self, arguments: &str) -> Running {
        let mut command = Command::new(env!("CARGO_BIN_EXE_transom-notes"));
        command.args(shlex::split(arguments).unwrap()).current_dir(&self.0);
        command.env("TRANSOM_DIR", self.folder()).env_remove("DISPLAY");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut process = command.spawn().unwrap();
        let stdout = Lines::of(process.stdout.take().unwrap());
        let stderr = Lines::of(process.stderr.take().unwrap());
        Running { process, stdout, stderr }
    }

    pub(crate) fn run(&self, arguments: &str) -> Ran {
        self.start(arguments).end()
    }

    pub(crate) fn pipe(&self, arguments: &str, input: impl AsRef<[u8]>) -> Ran {
        let run = self.start(arguments);
        run.process.stdin.as_ref().unwrap().write_all(input.as_ref()).unwrap();
        run.end()
    }

    /// Returns once the app has said where it listens.
    pub(crate) fn headless(&self, flags: &str) -> Serving {
        let mut run = self.start(&format!("--headless {flags}"));
        let announcement = run.stderr.next().unwrap();
        assert_has(&announcement, "notes serves agents on");
        let read = |name: String| fs::read_to_string(self.folder().join(name)).unwrap();
        let discovery = read(format!("notes-{}.json", run.process.id()));
        let discovery: Value = serde_json::from_str(&discovery).unwrap();
        let port = discovery["endpoints"]["tcp"].as_str().and_then(|it| it.rsplit(':').next());
        let key = port.map(|port| read(format!("control-key.local-{port}")).trim().to_owned());
        Serving { run, discovery, key }
    }
}

impl Running {
    /// Closes its input, and waits for it to exit.
    pub(crate) fn end(mut self) -> Ran {
        drop(self.process.stdin.take());
        let stdout = self.stdout.by_ref().collect();
        let stderr = self.stderr.by_ref().collect::<Vec<_>>().join("\n");
        Ran { status: self.process.wait().unwrap(), stdout, stderr }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

impl Ran {
    /// The result in the one line that a success prints.
    #[track_caller]
    pub(crate) fn result(&self) -> Value {
        let mut reply = self.reply(0);
        assert_eq!(reply["ok"], true);
        reply["result"].take()
    }

    /// The detail in the one line that a failure prints, whose error has these words.
    #[track_caller]
    pub(crate) fn failure(&self, code: i32, words: &str) -> Value {
        let mut reply = self.reply(code);
        assert_eq!(reply["ok"], false);
        assert_has(reply["error"].as_str().unwrap(), words);
        reply["detail"].take()
    }

    /// Checks that it ended with `code`, and with these words on standard error alone.
    #[track_caller]
    pub(crate) fn complains(&self, code: i32, words: &str) {
        assert!(self.status.code() == Some(code) && self.stdout.is_empty(), "{self:?}");
        assert_has(&self.stderr, words);
    }

    #[track_caller]
    fn reply(&self, code: i32) -> Value {
        assert!(self.status.code() == Some(code) && self.stdout.len() == 1, "{self:?}");
        serde_json::from_str(&self.stdout[0]).unwrap()
    }
}

impl Serving {
    pub(crate) fn endpoint(&self, transport: &str) -> &str {
        self.discovery["endpoints"][transport].as_str().unwrap()
    }
}

impl Lines {
    pub(crate) fn of(stream: impl Read + Send + 'static) -> Self {
        let (sender, lines) = mpsc::channel();
        let mut read = BufReader::new(stream).lines().map_while(Result::ok);
        thread::spawn(move || read.try_for_each(|line| sender.send(line)));
        Self(lines)
    }
}

impl Iterator for Lines {
    type Item = String;

    fn next(&mut self) -> Option<String> {
        let line = self.0.recv_timeout(PATIENCE);
        assert_ne!(line, Err(RecvTimeoutError::Timeout), "the app is silent");
        line.ok()
    }
}
