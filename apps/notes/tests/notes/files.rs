//! What the app leaves in `TRANSOM_DIR`, and for how long.

use serde_json::json;

use crate::user::{User, assert_has};

#[test]
fn quitting_is_answered_and_removes_every_file() {
    let user = User::new();
    let app = user.headless("--control 0");
    assert_ne!(user.runtime_files(), [""; 0]);
    let reply = app.call("tcp", app.own_key(), "app.quit", &json!({}));
    assert_eq!(reply["result"], json!({ "closing": true }));
    assert!(app.run.end().status.success());
    assert_eq!(user.runtime_files(), [""; 0]);
}

#[test]
fn without_control_there_is_no_port_and_no_key() {
    let user = User::new();
    let app = user.headless("");
    assert_eq!(app.discovery["endpoints"].get("tcp"), None);
    assert!(user.runtime_files().iter().all(|name| name.starts_with("notes-")));
    assert_has(app.endpoint("http"), "http://127.0.0.1:");
}

#[test]
fn an_app_on_a_pipe_writes_nothing() {
    let user = User::new();
    let mut app = user.start("serve");
    let reply = crate::clients::Carrier::exchange(&mut app, json!({ "method": "app.ping" }));
    assert_eq!((&reply["result"], user.runtime_files()), (&json!("pong"), Vec::new()));
}

#[cfg(unix)]
mod unix {
    use std::{fs, os::unix::fs::PermissionsExt};

    use rustix::process::{Pid, Signal, kill_process};
    use serde_json::json;

    use crate::user::User;

    #[test]
    fn the_discovery_file_names_each_endpoint_and_only_the_owner_can_read_any_file() {
        let user = User::new();
        let app = user.headless("--control 0");
        let (pid, [tcp, http]) = (app.run.process.id(), ["tcp", "http"].map(|it| app.endpoint(it)));
        let port: u16 = tcp.strip_prefix("127.0.0.1:").unwrap().parse().unwrap();
        let names = [
            format!("control-key.local-{port}"),
            format!("notes-{pid}.json"),
            format!("notes-{pid}.sock"),
        ];
        let endpoints = json!({ "tcp": tcp, "unix": user.folder().join(&names[2]), "http": http });
        let wanted = json!({ "id": "notes", "pid": pid, "protocol": 1, "endpoints": endpoints });
        assert_eq!(app.discovery, wanted);

        assert_eq!(user.runtime_files(), names);
        for name in names.iter().map(String::as_str).chain([""]) {
            let mode = fs::metadata(user.folder().join(name)).unwrap().permissions().mode();
            assert_eq!(mode & 0o077, 0, "{name}");
        }
        let key = app.key.unwrap();
        assert!(key.len() == 64 && key.bytes().all(|digit| digit.is_ascii_hexdigit()), "{key}");
    }

    #[test]
    fn sigterm_and_sigint_remove_the_files_of_that_copy_alone() {
        let user = User::new();
        let _other = user.headless("--control 0");
        let others = user.runtime_files();
        for signal in [Signal::TERM, Signal::INT] {
            let app = user.headless("--control 0");
            assert_eq!(user.runtime_files().len(), 2 * others.len());
            kill_process(Pid::from_child(&app.run.process), signal).unwrap();
            assert!(!app.run.end().status.success());
            assert_eq!(user.runtime_files(), others);
        }
    }

    #[test]
    fn the_next_copy_sweeps_what_a_killed_one_has_left() {
        let user = User::new();
        drop(user.headless("--control 0"));
        assert_eq!(user.runtime_files().len(), 3);
        let pid = user.headless("").run.process.id();
        assert_eq!(user.runtime_files(), ["json", "sock"].map(|it| format!("notes-{pid}.{it}")));
    }
}
