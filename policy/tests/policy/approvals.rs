//! Remembered approvals, and their file.

use std::{fs, path::PathBuf};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use tempfile::TempDir;
use transom_core::{Error, Grant, Peer};
use transom_policy::{Answer, ConsentOptions, FileProblem, FirstOf, Term, key_holders};

use crate::fixture::{ALLOW, App, REMEMBER, SECOND, key_holder, only, paired, process, with_token};

/// A place for the file, in a folder that does not exist yet.
pub(crate) fn place() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("notes").join("approvals.json");
    (folder, file)
}

/// A file with one approval in it, and its holder.
fn saved() -> (TempDir, PathBuf, Peer) {
    let (folder, file) = place();
    let app = App::remembering(&file);
    let peer = app.remember("friend");
    assert!(app.sync());
    (folder, file, peer)
}

#[test]
fn only_a_remembered_approval_survives_a_restart() {
    let (_folder, file) = place();
    let (operator, reader, guest) = (paired("operator"), paired("reader"), paired("guest"));
    let app = App::remembering(&file);
    app.meet(&operator, REMEMBER);
    app.meet(&reader, Answer::ReadOnly(Term::Remembered));
    app.meet(&guest, ALLOW);
    let listed = app.consent().approvals();
    assert!(app.sync());
    drop(app);

    let app = App::remembering(&file);
    assert_eq!(app.consent().approvals(), listed);
    assert_eq!(app.call(&operator), Ok(Grant::OPERATOR));
    assert_eq!(app.call(&reader), Ok(Grant::READER));
    assert_eq!(app.call(&guest), Err(Error::ConsentPending));
}

#[test]
fn closing_the_app_at_once_still_saves_the_answer() {
    let (_folder, file) = place();
    let peer = App::remembering(&file).remember("friend");
    assert_eq!(App::remembering(&file).call(&peer), Ok(Grant::OPERATOR));
}

#[test]
fn the_file_has_a_version_and_only_the_hash_of_the_token() {
    let (_folder, file, peer) = saved();
    let mut contents: Value = serde_json::from_slice(&fs::read(file).unwrap()).unwrap();
    assert!(contents["approvals"][0]["approved_at"].take().is_u64());
    let approval = json!({
        "token_sha256": hex::encode(Sha256::digest(peer.token.unwrap())),
        "grant": "read,act",
        "name": "friend",
        "program": null,
        "parent_program": null,
        "approved_at": null,
    });
    assert_eq!(contents, json!({"version": 1, "approvals": [approval]}));
}

#[cfg(unix)]
#[test]
fn the_file_and_its_folder_are_the_owners_alone() {
    use std::os::unix::fs::MetadataExt;
    let (_folder, file, _) = saved();
    assert_eq!(file.metadata().unwrap().mode() & 0o777, 0o600);
    assert_eq!(file.parent().unwrap().metadata().unwrap().mode() & 0o777, 0o700);
}

#[test]
fn only_a_token_that_came_in_alone_can_be_remembered() {
    let (folder, file) = place();
    let app = App::with(key_holders(Grant::READER), ConsentOptions::new().remember_in(&file));
    assert_eq!(app.call(&process(7)), Err(Error::ConsentPending));
    assert!(!app.prompt().can_remember);
    app.answer(REMEMBER);
    assert_eq!(app.call(&process(7)), Ok(Grant::OPERATOR));

    let alone = paired("both");
    app.ask_for(&with_token(key_holder(), alone.token.as_deref().unwrap()), "act");
    assert!(!app.prompt().can_remember);
    app.answer(REMEMBER);
    assert_eq!(app.call(&alone), Err(Error::ConsentPending));
    assert!(app.prompt().can_remember);

    assert!(app.sync());
    assert_eq!(fs::read_dir(folder).unwrap().count(), 0);
}

#[test]
fn a_reader_that_is_given_act_for_good_has_one_approval() {
    let (_folder, file) = place();
    let (app, peer) = (App::remembering(&file), paired("reader"));
    app.meet(&peer, Answer::ReadOnly(Term::ThisRun));
    app.ask_for(&peer, "act");
    app.answer(REMEMBER);
    assert!(app.sync());
    assert_eq!(only(App::remembering(&file).consent().approvals()).grant, Grant::OPERATOR);
}

#[test]
fn forgetting_or_revoking_lasts_across_a_restart() {
    let ways: [fn(&App); 2] = [
        |app| app.consent().forget(only(app.consent().approvals()).id),
        |app| assert!(app.oversight.revoke(app.agent().id)),
    ];
    for end in ways {
        let (_folder, file, peer) = saved();
        let app = App::remembering(&file);
        let mut wait = app.wait(&peer);
        end(&app);
        assert!(matches!(wait.outcome(), Some(Err(Error::Revoked | Error::ConsentPending))));
        assert!(app.sync());
        assert_eq!(App::remembering(&file).call(&peer), Err(Error::ConsentPending));
    }
}

#[test]
fn a_lowered_ceiling_bounds_an_earlier_approval() {
    let (_folder, file, peer) = saved();
    let options = ConsentOptions::new().remember_in(file).ceiling(Grant::READER);
    assert_eq!(App::with(FirstOf::new(), options).call(&peer), Ok(Grant::READER));
}

#[test]
fn a_file_as_an_editor_saves_it_means_the_same() {
    let (_folder, file, peer) = saved();
    let text = fs::read_to_string(&file).unwrap().replace("read,act", "Read, ACT");
    fs::write(&file, format!("\u{feff}\r\n{}", text.replace('\n', " \r\n\r\n"))).unwrap();
    assert_eq!(App::remembering(&file).call(&peer), Ok(Grant::OPERATOR));
}

#[test]
fn a_damaged_or_newer_file_grants_nothing_says_so_and_is_not_overwritten() {
    let (_folder, file, peer) = saved();
    let good = fs::read_to_string(&file).unwrap();
    for (bad, says) in [
        (String::new(), "is damaged"),
        (good.trim_end().trim_end_matches('}').to_owned(), "is damaged"),
        (good.replace(r#""version": 1,"#, ""), "missing field `version`"),
        (good.replace("read,act", "read,read_private"), "other than read and act"),
        (good.replace(r#"_sha256": ""#, r#"_sha256": "0"#), "is damaged"),
        (good.replace(r#"_at": "#, r#"_at": 999"#), "not in seconds"),
        (good.clone() + &" ".repeat(4 << 20), "at most 4 MiB"),
        (good.replace(r#""version": 1"#, r#""version": 2"#), "newer format 2"),
    ] {
        fs::write(&file, &bad).unwrap();
        let app = App::remembering(&file);
        let problem = app.consent().file_problem().unwrap().to_string();
        assert!(problem.contains(says) && problem.contains("approvals.json"), "{problem}");

        assert_eq!(app.call(&peer), Err(Error::ConsentPending));
        assert!(!app.prompt().can_remember);
        app.answer(REMEMBER);
        assert_eq!(app.call(&peer), Ok(Grant::OPERATOR));
        app.oversight.revoke(app.agent().id);
        assert!(!app.sync());
        drop(app);
        assert!(fs::read_to_string(&file).unwrap() == bad, "overwritten, though {says}");
    }
}

#[test]
fn damage_while_the_app_runs_ends_approvals_until_it_is_repaired() {
    let (_folder, file, peer) = saved();
    let (app, good) = (App::remembering(&file), fs::read(&file).unwrap());
    fs::write(&file, "{").unwrap();
    assert!(!app.sync());
    assert!(matches!(app.consent().file_problem(), Some(FileProblem::Damaged { .. })));
    assert!(app.frames() > 0);
    assert_eq!(app.consent().approvals(), []);

    fs::write(&file, good).unwrap();
    assert!(app.sync());
    assert_eq!(app.call(&peer), Ok(Grant::OPERATOR));
}

#[test]
fn an_answer_that_cannot_be_written_holds_and_is_written_later() {
    let (_folder, file) = place();
    let obstacle = file.with_added_extension("new");
    fs::create_dir_all(&obstacle).unwrap();
    let app = App::remembering(&file);
    let peer = app.remember("friend");
    assert!(!app.sync());
    assert!(matches!(app.consent().file_problem(), Some(FileProblem::Inaccessible { .. })));
    assert_eq!(app.call(&peer), Ok(Grant::OPERATOR));

    fs::remove_dir(obstacle).unwrap();
    assert!(app.sync());
    assert_eq!(App::remembering(&file).call(&peer), Ok(Grant::OPERATOR));
}

#[test]
fn no_decision_or_control_waits_for_a_file_that_is_held_up() {
    let (_folder, file, old) = saved();
    let app = App::remembering(&file);
    let lock = fs::File::open(file.with_added_extension("lock")).unwrap();
    lock.lock().unwrap();

    assert_eq!(app.call(&old), Ok(Grant::OPERATOR));
    app.oversight.revoke(app.agent().id);
    let new = app.remember("new");
    assert_eq!((app.call(&old), app.call(&new)), (Err(Error::Revoked), Ok(Grant::OPERATOR)));
    assert!(!app.consent().sync(SECOND / 4), "the lock was ignored");

    drop(lock);
    assert!(app.sync());
    assert_eq!(App::remembering(&file).consent().approvals(), app.consent().approvals());
}
