//! Several copies of an app share one file of approvals, and some are killed.

use std::{
    env,
    io::{BufRead, BufReader},
    path::Path,
    process::{self, Child, Command, Stdio},
    thread,
};

use transom_core::{Error, Grant};

use crate::{
    approvals::place,
    fixture::{App, REMEMBER, SECOND, bearer, only, paired},
};

const FILE: &str = "TEST_APPROVALS_FILE";
const COUNT: &str = "TEST_APPROVALS_COUNT";
const SAVED: &str = "saved ";

/// In a process that [`start_copy`] has started, approves callers and exits.
fn act_as_copy() {
    let Some(file) = env::var_os(FILE) else { return };
    let app = App::remembering(Path::new(&file));
    for _ in 0..env::var(COUNT).unwrap().parse().unwrap() {
        let peer = app.remember("friend");
        assert!(app.sync());
        println!("\n{SAVED}{}", peer.token.unwrap());
    }
    process::exit(0);
}

/// Runs the calling test again, through `command`. That test starts with [`act_as_copy`].
fn start_copy(command: &mut Command, file: &Path, approvals: usize) -> Child {
    command.args(["--exact", "--nocapture", thread::current().name().unwrap()]);
    command.env(FILE, file).env(COUNT, approvals.to_string());
    command.stdout(Stdio::piped()).spawn().unwrap()
}

fn this_program() -> Command {
    Command::new(env::current_exe().unwrap())
}

/// The tokens that a copy says it has saved, as it says so.
fn saved_by(copy: &mut Child) -> impl Iterator<Item = String> + use<> {
    let lines = BufReader::new(copy.stdout.take().unwrap()).lines().map(Result::unwrap);
    lines.filter_map(|line| line.strip_prefix(SAVED).map(str::to_owned))
}

#[track_caller]
fn assert_all_are_kept(file: &Path, tokens: &[String]) {
    let app = App::remembering(file);
    assert_eq!(app.consent().file_problem(), None);
    for token in tokens {
        assert_eq!(app.call(&bearer(token)), Ok(Grant::OPERATOR));
    }
}

#[test]
fn processes_that_write_at_once_lose_none_of_each_others_approvals() {
    act_as_copy();
    let (_folder, file) = place();
    let mut tokens = Vec::new();
    for mut copy in [(); 3].map(|()| start_copy(&mut this_program(), &file, 25)) {
        tokens.extend(saved_by(&mut copy));
        assert!(copy.wait().unwrap().success());
    }
    assert_eq!(tokens.len(), 75);
    assert_all_are_kept(&file, &tokens);
}

#[test]
fn approvals_survive_a_writer_that_is_killed_again_and_again() {
    act_as_copy();
    let (_folder, file) = place();
    let mut tokens = Vec::new();
    for round in 1..=8 {
        let mut copy = start_copy(&mut this_program(), &file, 10_000);
        let mut saved = saved_by(&mut copy);
        tokens.extend(saved.by_ref().take(round));
        copy.kill().unwrap();
        copy.wait().unwrap();
        tokens.extend(saved);
        assert_all_are_kept(&file, &tokens);
    }
    assert!(tokens.len() >= 36);
}

/// A limit on file size has the kernel kill the writer part of the way through its bytes.
#[cfg(unix)]
#[test]
fn approvals_survive_a_kill_in_the_middle_of_a_write() {
    use std::os::unix::process::ExitStatusExt;

    act_as_copy();
    let (_folder, file) = place();
    let mut limited = Command::new("sh");
    limited.args(["-c", r#"ulimit -c 0 && ulimit -f 4 && exec "$0" "$@""#]);
    let mut copy = start_copy(limited.arg(env::current_exe().unwrap()), &file, 100);
    let mut tokens: Vec<_> = saved_by(&mut copy).collect();
    assert!(copy.wait().unwrap().signal().is_some());
    let draft = std::fs::read(file.with_added_extension("new")).unwrap();
    assert!(serde_json::from_slice::<serde_json::Value>(&draft).unwrap_err().is_eof());
    assert!(!draft.is_empty() && !tokens.is_empty());
    assert_all_are_kept(&file, &tokens);

    let next = App::remembering(&file);
    tokens.extend(next.remember("next").token);
    assert!(next.sync());
    assert_all_are_kept(&file, &tokens);
}

#[test]
fn a_copy_does_not_bring_back_what_another_has_forgotten() {
    let (_folder, file) = place();
    let first = App::remembering(&file);
    first.remember("forgotten");
    assert!(first.sync());
    let second = App::remembering(&file);
    first.consent().forget(only(first.consent().approvals()).id);
    assert!(first.sync());

    let kept = paired("kept");
    second.meet(&kept, REMEMBER);
    assert!(second.sync());
    let approval = only(App::remembering(&file).consent().approvals());
    assert_eq!(approval.name.as_deref(), Some("kept"));
}

#[test]
fn an_answer_in_one_copy_closes_the_prompt_in_another() {
    let ((_folder, file), peer) = (place(), paired("friend"));
    let (first, second) = (App::remembering(&file), App::remembering(&file));
    assert_eq!(second.call(&peer), Err(Error::ConsentPending));
    first.meet(&peer, REMEMBER);
    assert!(first.sync() && second.sync());
    assert_eq!(second.consent().prompts(), []);
    assert_eq!(second.call(&peer), Ok(Grant::OPERATOR));
}

#[test]
fn a_copy_refuses_the_first_request_of_a_token_that_another_has_revoked() {
    let (_folder, file) = place();
    let first = App::remembering(&file);
    let peer = first.remember("friend");
    assert!(first.sync());
    let second = App::remembering(&file);
    let mut wait = second.wait(&peer);
    first.oversight.revoke(first.agent().id);
    assert!(first.sync());

    second.clock.advance(SECOND / 4);
    assert_eq!(second.call(&paired("stranger")), Err(Error::ConsentPending));
    assert_eq!(second.call(&peer), Err(Error::ConsentPending));
    assert_eq!(wait.outcome(), Some(Err(Error::Revoked)));
}
