//! The runtime folder: keys, discovery files, and what is swept.

use std::{fs, path::Path};

use serde_json::{Value, json};
use transom_wire::{
    AppId, ControlKey, Endpoints, FileError, FindError, Folders, RuntimeFiles, Selector,
};

fn fresh() -> (tempfile::TempDir, Folders) {
    let folder = tempfile::tempdir().unwrap();
    let folders = Folders::at(folder.path());
    (folder, folders)
}

fn announce(folders: &Folders, id: &str, port: u16) -> (RuntimeFiles, ControlKey) {
    let (mut files, key) =
        (RuntimeFiles::new(folders, id.parse().unwrap()).unwrap(), ControlKey::generate());
    files.write_key(port, &key).unwrap();
    let tcp = Some(([127, 0, 0, 1], port).into());
    let mut endpoints = Endpoints::default();
    endpoints.tcp = tcp;
    files.announce(endpoints).unwrap();
    (files, key)
}

fn names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn the_files_have_their_fixed_names_and_contents_and_go_on_drop() {
    let (folder, folders) = fresh();
    let (files, key) = announce(&folders, "notes", 7000);
    let pid = std::process::id();
    let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();

    let text = read("control-key.local-7000");
    assert!(text.len() == 64 && text.bytes().all(|byte| byte.is_ascii_hexdigit()));
    assert!(key.matches(&text) && key.matches(folders.control_key(7000).unwrap().as_str()));
    assert_eq!(
        serde_json::from_str::<Value>(&read(&format!("notes-{pid}.json"))).unwrap(),
        json!({ "id": "notes", "pid": pid, "protocol": 1, "endpoints": { "tcp": "127.0.0.1:7000" } })
    );

    drop(files);
    assert!(names(folder.path()).is_empty());
    assert!(matches!(folders.control_key(7000), Err(FileError::NoKey { .. })));
}

#[test]
fn apps_are_found_by_id_pid_or_port_and_a_miss_names_the_choices() {
    let (_folder, folders) = fresh();
    let find = |selector| folders.find(&selector).map(|app| app.id.to_string());
    let pid = std::process::id();
    let _notes = announce(&folders, "notes", 7000);
    assert_eq!(find(Selector::Any).unwrap(), "notes");
    assert_eq!(find(Selector::Pid(pid)).unwrap(), "notes");
    assert!(matches!(find(Selector::Pid(pid + 1)), Err(FindError::NotRunning { .. })));

    let _mail = announce(&folders, "mail", 7001);
    assert_eq!(find(Selector::Id("notes".into())).unwrap(), "notes");
    assert_eq!(find(Selector::Port(7001)).unwrap(), "mail");
    let both = format!("mail (pid {pid}), notes (pid {pid})");
    assert!(find(Selector::Any).unwrap_err().to_string().ends_with(&both));
    assert_eq!(
        find(Selector::Id("note".into())).unwrap_err().to_string(),
        format!("no app with the id \"note\" is running; start it, or choose from {both}")
    );
}

#[test]
fn listing_creates_no_folder() {
    let (folder, _) = fresh();
    assert_eq!(Folders::at(folder.path().join("none")).apps().unwrap(), []);
    assert!(names(folder.path()).is_empty());
}

#[test]
fn what_a_dead_app_left_is_not_listed_and_is_swept_and_nothing_else_is() {
    let (folder, folders) = fresh();
    let _running = announce(&folders, "mail", 7001);
    let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
    // Some process always has this pid, as after a reboot.
    let stale = json!({ "id": "notes", "pid": 1, "protocol": 1, "endpoints": {} }).to_string();
    write("approvals.json", "{}");
    write("data-1.json", "{\"notes\":[]}");
    write("copy.json", &stale);
    write("control-key.local-notes", "");
    let kept = names(folder.path());
    write("notes-1.json", &stale);
    write("notes-1.sock", "");
    write("control-key.local-7000", ControlKey::generate().as_str());

    assert_eq!(folders.find(&Selector::Any).unwrap().id.as_str(), "mail");
    RuntimeFiles::new(&folders, "other".parse().unwrap()).unwrap();
    assert_eq!(names(folder.path()), kept);
}

#[test]
fn a_second_server_for_one_app_is_refused_and_harms_no_file() {
    let (folder, folders) = fresh();
    let (first, _) = announce(&folders, "notes", 7000);
    fs::write(first.socket_path(), "").unwrap();
    let second = RuntimeFiles::new(&folders, "notes".parse().unwrap());
    assert!(matches!(second, Err(FileError::AlreadyServing { .. })));
    assert_eq!(names(folder.path()).len(), 3);
}

#[test]
fn an_id_cannot_leave_the_folder_or_steer_a_terminal() {
    for id in ["", "../notes", "a/b", "a\\b", ".notes", "a b", "a\u{1b}[2J", &"a".repeat(65)] {
        assert!(!id.parse::<AppId>().unwrap_err().to_string().contains('\u{1b}'));
    }
    assert!("org.example.My-App_2".parse::<AppId>().is_ok());
}

#[test]
fn a_key_file_from_an_editor_reads_the_same_and_a_damaged_one_is_named() {
    let (folder, folders) = fresh();
    let (path, key) = (folder.path().join("control-key.local-7"), ControlKey::generate());
    fs::write(&path, format!("\u{feff}{}\r\n", key.as_str().to_uppercase())).unwrap();
    assert!(key.matches(folders.control_key(7).unwrap().as_str()));

    fs::write(&path, "abc").unwrap();
    let message = folders.control_key(7).unwrap_err().to_string();
    assert!(message.contains("control-key.local-7") && message.contains("64 hex digits"));
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    fn mode(path: &Path) -> u32 {
        fs::symlink_metadata(path).unwrap().permissions().mode() & 0o777
    }

    #[test]
    fn the_folder_and_its_files_are_owner_only() {
        let (parent, _) = fresh();
        let folder = parent.path().join("a/b");
        let _files = announce(&Folders::at(&folder), "notes", 7000);
        let modes: Vec<_> = names(&folder).iter().map(|name| mode(&folder.join(name))).collect();
        assert_eq!((mode(&folder), modes), (0o700, vec![0o600; 2]));
    }

    #[test]
    fn a_symlink_in_a_files_place_is_neither_read_nor_written_through() {
        let (folder, folders) = fresh();
        let (target, old) = (folder.path().join("target"), ControlKey::generate());
        fs::write(&target, old.as_str()).unwrap();
        symlink(&target, folder.path().join("control-key.local-7000")).unwrap();
        assert!(folders.control_key(7000).unwrap_err().to_string().contains("not a plain file"));

        let (_files, key) = announce(&folders, "notes", 7000);
        assert!(key.matches(folders.control_key(7000).unwrap().as_str()));
        assert_eq!(fs::read_to_string(target).unwrap(), old.as_str());
    }

    #[test]
    fn a_folder_that_is_a_symlink_or_open_to_others_is_refused() {
        let (parent, open) = fresh();
        symlink(parent.path(), parent.path().join("link")).unwrap();
        for name in ["link", "link/", "link/."] {
            let linked = Folders::at(parent.path().join(name));
            assert!(linked.runtime().unwrap_err().to_string().contains("symlink"), "{name}");
        }

        fs::set_permissions(parent.path(), fs::Permissions::from_mode(0o777)).unwrap();
        assert!(open.data().unwrap_err().to_string().contains("mode 700"));
        assert!(open.apps().is_err());
    }
}
