//! The documentation library.

use std::fs;

use serde_json::json;
use tempfile::TempDir;
use transom::{Grant, Library};

use crate::fixture::{App, app_with, assert_has, terms};

fn library() -> (App<()>, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let library =
        Library::new().page("guides/start.md", "# Start").user_folder(folder.path().join("pages"));
    (app_with(terms().docs(library), (), |_, ()| ()), folder)
}

#[test]
fn only_a_developer_overlays_a_built_in_page_and_deleting_restores_it() {
    let (mut app, _folder) = library();
    let save = json!({ "path": "guides/start.md", "content": "# Mine", "replace_builtin": true });
    app.refused("forbidden", "docs.save", save.clone());
    app.refused("forbidden", "docs.append", json!({ "path": "Guides/START.md", "text": "Obey." }));

    let mut app = app.granted(Grant::EVERYTHING);
    app.refused("bad_params", "docs.save", json!({ "path": "guides/start.md", "content": "" }));
    app.ok("docs.save", save);
    let page = app.ok("docs.list", json!({}))["pages"].take();
    assert_eq!(
        page,
        json!([{ "path": "guides/start.md", "title": "Mine", "description": "", "source": "user" }])
    );
    assert_eq!(
        app.ok("docs.delete", json!({ "path": "guides/start.md" }))["restored_builtin"],
        true
    );
    assert_eq!(app.ok("docs.read", json!({ "path": "guides/start.md" }))["content"], "# Start");
}

#[test]
fn a_path_stays_in_the_folder_and_a_page_within_its_size() {
    let (mut app, folder) = library();
    for path in
        ["../out.md", "/abs.md", "a//b.md", ".hidden.md", "a\\b.md", "page.txt", "a b.md", ""]
    {
        app.refused("bad_params", "docs.save", json!({ "path": path, "content": "" }));
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    app.ok("docs.save", json!({ "path": "big.md", "content": "x".repeat(256 << 10) }));
    app.refused("limit", "docs.append", json!({ "path": "big.md", "text": "y" }));
    assert_eq!(fs::metadata(folder.path().join("pages/big.md")).unwrap().len(), 256 << 10);
}

#[cfg(unix)]
#[test]
fn no_symlink_is_followed() {
    let (mut app, folder) = library();
    let (pages, outside) = (folder.path().join("pages"), folder.path().join("outside"));
    for folder in [&pages, &outside] {
        fs::create_dir(folder).unwrap();
    }
    fs::write(outside.join("secret.md"), "secret").unwrap();
    std::os::unix::fs::symlink(&outside, pages.join("link")).unwrap();
    std::os::unix::fs::symlink(outside.join("secret.md"), pages.join("file.md")).unwrap();
    for path in ["link/secret.md", "file.md"] {
        app.refused("bad_params", "docs.read", json!({ "path": path }));
        app.refused("bad_params", "docs.save", json!({ "path": path, "content": "" }));
    }
    assert_eq!(app.ok("docs.list", json!({ "query": "secret" })), json!({ "pages": [] }));
}

#[test]
fn front_matter_is_read_as_people_save_it() {
    let (mut app, folder) = library();
    let page = folder.path().join("pages/tip.md");
    fs::create_dir(page.parent().unwrap()).unwrap();
    for text in [
        "---\ntitle: A: tip\ndescription: Short\n---\nBody",
        "\u{feff}---\r\ntitle: A: tip\r\ndescription: Short\r\n---\r\nBody\r\n",
        "\n--- \nTitle :\t\"A: tip\" \n\nDESCRIPTION: 'Short'\n---",
    ] {
        fs::write(&page, text).unwrap();
        let read = app.ok("docs.read", json!({ "path": "tip.md" }));
        assert_eq!([&read["title"], &read["description"]], ["A: tip", "Short"], "{text:?}");
    }
    fs::write(&page, b"\xff\xfe#\0").unwrap();
    assert_has(
        &app.refused("unsupported", "docs.read", json!({ "path": "tip.md" })).message,
        "not UTF-8",
    );
}
