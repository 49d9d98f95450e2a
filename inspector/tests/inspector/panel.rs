//! What the panel shows of an app, and does to it.

use std::time::Duration;

use allocation_counter::measure;
use egui::{Key, Modifiers, ScrollArea, Ui};
use serde_json::json;
use transom::{Grant, Host, testing::Harness};

use crate::fixture::{Inspected, assert_has, assert_lacks, element, keystroke, notes, rect};

fn inspected() -> Inspected {
    Inspected::new(notes(), Grant::EVERYTHING)
}

fn labels(count: usize) -> Inspected {
    let app = move |ui: &mut Ui| {
        ScrollArea::vertical()
            .show(ui, |ui| (0..count).for_each(|n| _ = ui.label(format!("Row {n}."))));
    };
    Inspected::new(
        Harness::new(Host::new([200.0, 100.0], move |_| Ok(app))).unwrap(),
        Grant::READER,
    )
}

#[test]
fn a_search_keeps_what_fits_every_word_and_what_is_around_that() {
    let mut both = inspected();
    both.work("fill textbox=Search '  TEXTBOX billing.c '");
    let rows = both.rows();
    assert_eq!(rows.len(), 3, "{rows:?}");
    for (row, id) in rows.iter().zip(["billing", "billing.card", "billing.cvc"]) {
        assert_has(row, &format!(" {id} "));
    }
    both.work("fill textbox=Search zebra");
    assert_has(&both.shown(), "No element matches");
}

#[test]
fn a_row_folds_and_the_arrow_keys_walk_the_tree() {
    let mut both = inspected();
    both.work("click 'button=Fold group \"Billing\"'");
    assert_lacks(&both.rows().concat(), "billing.card");
    both.work("click 'treeitem=group \"Billing\"'");
    for key in [Key::ArrowRight, Key::ArrowDown, Key::ArrowUp] {
        both.panel.person(keystroke(Modifiers::NONE, key));
    }
    assert_has(&both.rows().concat(), "billing.card");
    both.work("assert exists 'role=label' 'name=group \"Billing\"'");
}

#[test]
fn it_follows_the_app_and_makes_no_call_while_nothing_happens() {
    let mut both = inspected();
    both.work("click button=Events");
    let before = both.calls();
    both.app.pass(Duration::from_mins(3));
    both.panel.pass(Duration::from_mins(3));
    assert_eq!(both.calls(), before);

    both.use_app("fill id=notes.search Zebra");
    assert_has(&both.rows().concat(), "notes.search \"Zebra\"");
    assert_has(&both.shown(), "agent  changed     textbox");
}

#[test]
fn a_frame_costs_the_same_with_ten_thousand_elements_as_with_a_hundred() {
    let cost = |both: &mut Inspected| {
        both.rows();
        both.panel.person([]);
        measure(|| both.panel.person([])).bytes_total
    };
    let (few, mut many) = (cost(&mut labels(100)), labels(10_000));
    assert_has(&many.shown(), "10000 elements");
    assert!(cost(&mut many) < few + few / 10);
    many.work("fill textbox=Search 'row 9999.'");
    assert_eq!(many.rows(), ["label \"Row 9999.\" offscreen"]);
}

#[test]
fn a_click_on_the_picture_selects_what_is_there() {
    let mut both = inspected();
    let (picture, button) =
        (rect(&mut both.panel, "image=window"), rect(&mut both.app, "id=notes.add"));
    let at = picture.min + button.center().to_vec2() * picture.width() / transom_notes::SIZE[0];
    both.work(&format!("click {},{}", at.x, at.y));
    let reference = element(&mut both.app, "id=notes.add")["ref"].take();
    assert_has(&both.shown(), &format!("Copied @{}", reference.as_str().unwrap()));
    both.work("assert exists role=label name=notes.add");
}

#[test]
fn view_as_shows_that_grants_outline_and_names_the_mark_that_withholds() {
    let mut both = inspected();
    assert_has(&both.shown(), "4242");
    both.work("click 'combobox=View as'\nclick button=operator\nclick treeitem=billing.card");
    let shown = both.shown();
    assert_lacks(&shown, "4242");
    assert_has(&shown, "billing.card withheld Protected");
    assert_has(&shown, "is marked Protected; the grant lacks read_protected");

    both.work("click button=Outline");
    let expected =
        both.app.call("ui.snapshot", json!({ "as": "operator" })).unwrap()["tree"].take();
    let expected = expected.as_str().unwrap();
    assert_has(&both.shown(), &format!("{} bytes", expected.len()));
    both.work("click 'checkbox=Unlisted too'");
    assert_has(&both.rows().concat(), "not listed");
}

#[test]
fn a_viewer_is_shown_and_offered_no_more_than_its_own_grant() {
    let mut both = Inspected::new(notes(), Grant::OPERATOR);
    both.work("click 'combobox=View as'");
    let shown = both.shown();
    assert_has(&shown, "reader");
    for more in ["4242", "protected_reader", "read_private", "Frames", "Undo history"] {
        assert_lacks(&shown, more);
    }
}

#[test]
fn it_shows_the_apps_own_panels_and_its_counters() {
    let mut both = inspected();
    both.work("click 'button=Undo history'");
    both.use_app("click id=notes.add");
    assert_has(&both.shown(), "Added a note");

    both.work("click button=Frames\nclick 'button=Reset counters'");
    let frames = both.app.call("app.stats", json!({})).unwrap()["frames"].as_u64().unwrap();
    assert!(frames < 5, "{frames}");
    assert_has(&both.shown(), "Mean frame");
}

#[test]
fn its_controls_edit_a_scope_and_undo_that() {
    let mut both = inspected();
    both.work("click treeitem=billing.pay\nclick button=Edit");
    assert_has(&both.shown(), "is no edit point");
    both.work("click 'button=Edit billing'\nclick checkbox=enabled\nclick 'button=+ button'");
    both.app.run_text("assert disabled id=billing.pay\nassert exists id=inserted.1").unwrap();
    assert_has(&both.shown(), "2. insert button");

    both.work("click button=Undo\nclick button=Undo");
    both.app.run_text("assert enabled id=billing.pay").unwrap();
    assert_has(&both.shown(), "No edit is in force");
}

#[test]
fn it_says_when_the_app_has_gone() {
    let mut both = inspected();
    both.use_app("quit");
    assert_has(&both.shown(), "app_gone");
}

#[test]
fn what_it_records_and_saves_replays_on_a_fresh_app() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new note.ui");
    let mut both = inspected();
    both.work("click button=Record");
    both.use_app("click id=notes.add");
    both.use_app("fill id=notes.title 'Buy milk'");
    both.work(&format!("click button=Stop\nfill textbox=File '{}'", path.display()));
    both.work("click button=Save");

    let mut fresh = notes();
    fresh.run_script(&path).unwrap();
    fresh.run_text("assert value id=notes.title 'Buy milk'").unwrap();
    both.work("click button=Save");
    assert_has(&both.shown(), "choose another name");
}
