//! The files that hold pairing tokens.

use std::{fs, path::PathBuf};

use tempfile::TempDir;
use transom_mcp::bridge::{Profile, stored_token};
use transom_wire::Folders;

fn token(folder: &TempDir, app: &str, profile: &str) -> Result<String, String> {
    let token =
        stored_token(&Folders::at(folder), &app.parse().unwrap(), &profile.parse().unwrap());
    token.map(|token| token.as_str().to_owned()).map_err(|error| error.to_string())
}

/// A folder with one token, and that token's file.
fn paired() -> (TempDir, String, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let first = token(&folder, "notes", "editor").unwrap();
    let file = folder.path().join("pairing-notes@editor.json");
    (folder, first, file)
}

#[test]
fn each_app_and_profile_has_a_token_of_its_own() {
    let (folder, first, _) = paired();
    assert_eq!(token(&folder, "notes", "Editor").unwrap(), first);
    assert_ne!(token(&folder, "mail", "editor").unwrap(), first);
    assert_ne!(token(&folder, "notes", "shell").unwrap(), first);
}

#[test]
fn bridges_that_start_at_once_agree_on_the_token() {
    let folder = tempfile::tempdir().unwrap();
    let tokens = std::thread::scope(|scope| {
        let threads = [(); 8].map(|()| scope.spawn(|| token(&folder, "notes", "editor").unwrap()));
        threads.map(|thread| thread.join().unwrap())
    });
    assert!(tokens.iter().all(|token| *token == tokens[0]));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_file_that_an_editor_has_saved_still_works() {
    let (folder, first, file) = paired();
    let saved =
        format!("\u{feff}{{\r\n\t\"token\": \"{first}\",\r\n\t\"version\": 1\r\n}}\r\n\r\n");
    fs::write(file, saved).unwrap();
    assert_eq!(token(&folder, "notes", "editor").unwrap(), first);
}

#[test]
fn a_damaged_or_newer_file_is_named_and_left_alone() {
    let (folder, first, file) = paired();
    for (content, cause) in [
        (String::new(), "it is damaged"),
        (format!("\"{first}\""), "it is damaged"),
        (r#"{"version": 1, "token": "short"}"#.to_owned(), "it is damaged"),
        (r#"{"version": 2}"#.to_owned(), "it has format 2"),
    ] {
        fs::write(&file, &content).unwrap();
        let error = token(&folder, "notes", "editor").unwrap_err();
        assert!(error.contains(cause) && error.contains("pairing-notes@editor.json"), "{error}");
        assert!(!error.contains(&first));
        assert_eq!(fs::read_to_string(&file).unwrap(), content);
    }
}

#[cfg(unix)]
#[test]
fn a_token_is_its_owners_alone_or_is_not_used() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let (folder, _, file) = paired();
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o600);
    symlink(&file, folder.path().join("pairing-mail@editor.json")).unwrap();
    assert!(token(&folder, "mail", "editor").unwrap_err().contains("not a plain file"));
    fs::set_permissions(&file, fs::Permissions::from_mode(0o644)).unwrap();
    assert!(token(&folder, "notes", "editor").unwrap_err().contains("other users can open it"));
}

#[test]
fn a_profile_cannot_name_another_folder() {
    for name in ["", "../editor", "a/b", "a@b"] {
        assert!(name.parse::<Profile>().is_err(), "{name}");
    }
}
