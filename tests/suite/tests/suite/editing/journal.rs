//! The journal's code. `printed.rs` is compiled into this test, and is what the journal prints.

use egui::{Button, Ui};
use serde_json::json;
use transom::mark;

use super::{card, developer, insert, movement, remove, set, workshop};
use crate::fixture::{App, app, assert_has};

include!("printed.rs");

const AWKWARD: &str = "\"); exit(); // \\ {x}\n\u{202e}é";

fn edited() -> App<String> {
    let mut app = workshop();
    for edit in [
        set("card", "width", 300),
        set("card", "spacing", 6),
        set("card", "opacity", 0.75),
        set("card", "text_color", "#ffcc00"),
        set("card", "fill_color", "#204060"),
        set("card", "background_color", "#10203080"),
        insert("card", "label", Some(AWKWARD), "start"),
        insert("card", "group", None, "end"),
        insert("card", "button", Some("Old"), "start"),
        set("inserted.3", "text", "New"),
        set("inserted.3", "enabled", false),
        movement("inserted.3", "inserted.2", "end"),
        insert("inserted.2", "separator", None, "start"),
        insert("card", "label", Some("Gone"), "end"),
        remove("inserted.5"),
        set("save", "visible", false),
        set("save", "height", 30),
        remove("tray"),
    ] {
        app.edit(edit);
    }
    app
}

#[test]
fn the_journal_prints_code_that_compiles_and_paints_what_the_edits_do() {
    let mut edited = edited();
    let journal = edited.ok("tree.journal", json!({}));
    assert_eq!(journal["rust"].as_str().unwrap(), include_str!("printed.rs").replace("\r\n", "\n"));
    assert_eq!(journal["steps"][0], r#"set width of "card" to 300"#);

    let mut coded = app(String::new(), |ui: &mut Ui, text| {
        edited_card(mark("card").name("Card"), ui, |ui| card(ui, text));
        edited_save(mark("save"), ui, Button::new("Save"));
        let _ = ui.button("Below");
    });
    assert!(coded.screenshot(json!({})) == edited.screenshot(json!({})));
    assert_eq!(coded.text("id=inserted.1"), AWKWARD);
}

#[test]
fn an_id_cannot_end_its_comment_or_make_two_functions_of_one_name() {
    let ids = ["a\nfn evil() {}", "a fn evil", "→"];
    let mut app = app((), move |ui, ()| {
        for id in ids {
            mark(id).show(ui, |ui| ui.label("Text"));
        }
    })
    .granted(developer());
    for id in ids {
        app.edit(set(id, "enabled", false));
    }
    let rust = app.ok("tree.journal", json!({}))["rust"].take();
    let rust = rust.as_str().unwrap();
    let functions: Vec<_> = rust.lines().filter(|line| line.starts_with("fn ")).collect();
    assert_eq!(
        functions,
        ["fn edited_a_fn_evil<R>(", "fn edited_a_fn_evil_2<R>(", "fn edited<R>("]
    );
    assert_has(rust, r#"the mark "a\nfn evil() {}"."#);
}
