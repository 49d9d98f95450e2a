//! The app's process, as seen from outside.

use std::{
    fs::{self, File},
    path::PathBuf,
    process::{Child, Command},
};

use serde_json::Value;
use tempfile::TempDir;

pub(crate) struct App {
    folder: TempDir,
    process: Child,
}

/// Where callers look the app up. It stays the same across restarts.
#[derive(Clone)]
pub(crate) struct Directory(PathBuf);

#[derive(Clone, Copy, Debug)]
pub(crate) struct Footprint {
    pub(crate) resident_kib: usize,
    pub(crate) threads: usize,
    pub(crate) descriptors: usize,
}

impl App {
    pub(crate) fn start() -> Self {
        let folder = TempDir::new().unwrap();
        Self { process: spawn(&folder), folder }
    }

    pub(crate) fn directory(&self) -> Directory {
        Directory(self.folder.path().join("run"))
    }

    pub(crate) fn kill_and_start(&mut self) {
        self.assert_alive();
        self.process.kill().unwrap();
        self.process.wait().unwrap();
        self.process = spawn(&self.folder);
    }

    pub(crate) fn assert_alive(&mut self) {
        let said = self.read("stderr");
        assert!(self.process.try_wait().unwrap().is_none() && !said.contains("panic"), "{said}");
    }

    /// How often it has opened its surface.
    pub(crate) fn starts(&self) -> usize {
        self.read("stderr").matches("tally serves agents").count()
    }

    pub(crate) fn journal(&self) -> String {
        self.read("journal")
    }

    pub(crate) fn footprint(&self) -> Footprint {
        let process = PathBuf::from(format!("/proc/{}", self.process.id()));
        let count = |folder| fs::read_dir(process.join(folder)).unwrap().count();
        let status = fs::read_to_string(process.join("status")).unwrap();
        let resident = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
        let resident_kib = resident.trim_end_matches("kB").trim().parse().unwrap();
        Footprint { resident_kib, threads: count("task"), descriptors: count("fd") }
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.folder.path().join(name)).unwrap()
    }
}

impl Drop for App {
    fn drop(&mut self) {
        _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

impl Directory {
    /// Where the running app listens. Its discovery file is locked for as long as it does.
    pub(crate) fn endpoint(&self, transport: &str) -> Option<String> {
        let mut paths = fs::read_dir(&self.0).ok()?.flatten().map(|entry| entry.path());
        let is_locked =
            |path: &PathBuf| File::open(path).is_ok_and(|it| it.try_lock_shared().is_err());
        let live =
            paths.find(|path| path.extension() == Some("json".as_ref()) && is_locked(path))?;
        let discovery: Value = serde_json::from_slice(&fs::read(live).ok()?).unwrap();
        Some(discovery["endpoints"][transport].as_str()?.trim_start_matches("http://").to_owned())
    }
}

fn spawn(folder: &TempDir) -> Child {
    let stderr = File::options().create(true).append(true).open(folder.path().join("stderr"));
    let mut command = Command::new(env!("CARGO_BIN_EXE_tally"));
    command.arg(folder.path().join("journal")).env("TRANSOM_DIR", folder.path().join("run"));
    // Otherwise glibc keeps the peak of each thread, and resident memory says little of what is in use.
    command.envs([("MALLOC_ARENA_MAX", "1"), ("MALLOC_MMAP_THRESHOLD_", "131072")]);
    command.stderr(stderr.unwrap()).spawn().unwrap()
}
