//! Which app a run reaches.

use transom::{Builder, Grant};

use crate::fixture::{User, assert_has};

fn with_two_apps() -> User {
    let user = User::with_notes(Grant::OPERATOR);
    user.start(Builder::new("diary").control_port(0, Grant::READER));
    user
}

#[test]
fn with_no_app_the_list_is_empty_and_a_verb_says_to_start_one() {
    let user = User::new();
    assert_eq!(user.result("apps"), serde_json::json!([]));
    user.run("snapshot").fails(1, "no app is running; start it");
}

#[test]
fn with_several_apps_the_error_lists_them() {
    let (user, pid) = (with_two_apps(), std::process::id());
    user.run("grant").fails(1, &format!("diary (pid {pid}), notes (pid {pid})"));
    assert_has(&user.ok("apps"), &format!("notes  pid {pid}  tcp 127.0.0.1:"));
}

#[test]
fn a_selector_works_before_and_after_the_verb() {
    let user = with_two_apps();
    assert_eq!(user.ok("--app diary grant"), "read");
    assert_eq!(user.ok("grant --app notes"), "read act");

    let port = user.folders().apps().unwrap()[0].endpoints.tcp.unwrap().port();
    assert_eq!(user.ok(&format!("grant --port {port}")), "read");
    user.run(&format!("--app notes grant --port {port}")).fails(2, "only one of");
}

#[test]
fn a_pid_chooses_its_process() {
    let (user, pid) = (User::with_notes(Grant::READER), std::process::id());
    assert_eq!(user.ok(&format!("--pid {pid} grant")), "read");
    user.run(&format!("--pid {} grant", pid + 1)).fails(1, "or choose from notes");
}

#[test]
fn a_key_can_be_in_another_folder() {
    let (owner, user) = (User::with_notes(Grant::READER), User::new());
    let port = owner.folders().apps().unwrap()[0].endpoints.tcp.unwrap().port();
    user.run(&format!("--port {port} grant")).fails(1, "there is no key file");
    let folder = owner.path("transom");
    assert_eq!(user.ok(&format!("--port {port} --key-dir '{}' grant", folder.display())), "read");
}
