//! Editing the interface at its marked scopes.

mod journal;
mod withheld;

use egui::{Button, Color32, Ui};
use serde_json::{Value, json};
use transom::{Builder, Commands, Grant, mark, row, testing::Caller};

use crate::fixture::{App, Image, app, app_with, assert_has, assert_lacks, notes, terms};

fn developer() -> Grant {
    "operator,edit_tree".parse().unwrap()
}

fn card(ui: &mut Ui, text: &mut String) {
    ui.label("Hello");
    let _ = ui.button("One");
    ui.text_edit_singleline(text);
}

fn workshop() -> App<String> {
    let draw = |ui: &mut Ui, text: &mut String| {
        mark("card").name("Card").show(ui, |ui| card(ui, text));
        mark("save").add(ui, Button::new("Save"));
        mark("tray").show(ui, |ui| ui.label("Tray"));
        let _ = ui.button("Below");
    };
    app(String::new(), draw).granted(developer())
}

/// The outline and the pixels.
fn looks<S>(app: &mut App<S>) -> (String, Image) {
    (app.outline(), app.screenshot(json!({})))
}

fn set(id: &str, property: &str, value: impl Into<Value>) -> (&'static str, Value) {
    ("tree.set", json!({ "id": id, "property": property, "value": value.into() }))
}

fn insert(id: &str, element: &str, text: Option<&str>, at: &str) -> (&'static str, Value) {
    ("tree.insert", json!({ "id": id, "element": element, "text": text, "at": at }))
}

fn movement(id: &str, parent: &str, at: &str) -> (&'static str, Value) {
    ("tree.move", json!({ "id": id, "parent": { "id": parent }, "at": at }))
}

fn remove(id: &str) -> (&'static str, Value) {
    ("tree.remove", json!({ "id": id }))
}

impl<S> App<S> {
    #[track_caller]
    fn edit(&mut self, (method, params): (&str, Value)) -> Value {
        self.ok(method, params)
    }

    #[track_caller]
    fn cannot(&mut self, kind: &str, (method, params): (&str, Value)) -> String {
        self.refused(kind, method, params).message
    }

    #[track_caller]
    fn undo(&mut self) {
        self.ok("tree.undo", json!({}));
    }

    #[track_caller]
    fn rect(&mut self, target: &str) -> [f32; 4] {
        serde_json::from_value(self.get(target, "rect")).unwrap()
    }
}

#[test]
fn each_edit_changes_the_snapshot_and_the_pixels_and_undo_restores_both() {
    let edits = [
        set("card", "visible", false),
        set("card", "visible", true),
        set("card", "enabled", false),
        ("tree.reset", json!({ "id": "card", "property": "enabled" })),
        set("card", "width", 120),
        set("card", "height", 100),
        set("card", "spacing", 12),
        set("card", "opacity", 0.5),
        set("card", "text_color", "#ff0000"),
        set("card", "fill_color", "#00ff00"),
        set("card", "background_color", "#0000ff80"),
        ("tree.reset", json!({ "id": "card" })),
        set("save", "fill_color", "#ff00ff"),
        set("save", "visible", false),
        insert("card", "label", Some("First"), "start"),
        insert("card", "button", Some("Last"), "end"),
        insert("tray", "separator", None, "end"),
        insert("tray", "group", None, "start"),
        movement("inserted.1", "inserted.4", "end"),
        set("inserted.1", "text", "Moved"),
        remove("inserted.2"),
        remove("save"),
        remove("card"),
    ];
    let mut app = workshop();
    let mut history = vec![looks(&mut app)];
    for edit in edits {
        assert_eq!(app.edit(edit.clone())["edits"], history.len());
        let (before, after) = (history.last().unwrap(), looks(&mut app));
        assert_ne!(before.0, after.0, "{edit:?}");
        assert!(before.1 != after.1, "the pixels are the same after {edit:?}");
        history.push(after);
    }
    history.pop();
    while let Some((outline, pixels)) = history.pop() {
        app.undo();
        let now = looks(&mut app);
        assert_eq!(now.0, outline);
        assert!(now.1 == pixels, "undoing edit {} left other pixels", history.len() + 1);
    }
    assert_has(&app.cannot("not_actionable", ("tree.undo", json!({}))), "no edit to undo");
}

#[test]
fn an_operator_is_forbidden_every_method_and_changes_nothing() {
    let mut app = workshop();
    app.edit(insert("card", "label", Some("Mine"), "end"));
    let before = looks(&mut app);
    let mut app = app.granted(Grant::PROTECTED_OPERATOR);
    let reads = ["tree.describe", "tree.undo", "tree.journal", "tree.vocabulary"];
    for call in reads.map(|method| (method, json!({}))).into_iter().chain([
        ("tree.inspect", json!({ "id": "card" })),
        ("tree.reset", json!({ "id": "card" })),
        set("card", "visible", false),
        insert("card", "separator", None, "end"),
        movement("inserted.1", "tray", "end"),
        remove("card"),
    ]) {
        assert_has(&app.cannot("forbidden", call), "needs edit_tree");
    }
    assert!(looks(&mut app) == before);
}

#[test]
fn properties_do_what_they_say() {
    let mut app = workshop();
    let (card, below) = (app.rect("id=card"), app.rect("text=Below"));
    app.edit(set("card", "visible", "False"));
    assert_lacks(&app.outline(), "Hello");
    assert_eq!(app.rect("text=Below")[1].to_bits(), below[1].to_bits());
    app.refused("not_found", "ui.click", json!({ "target": "text=One" }));
    app.undo();

    app.edit(remove("card"));
    assert_lacks(&app.outline(), "Card");
    assert!(app.rect("text=Below")[1] < below[1] - card[3]);
    app.undo();

    app.edit(set("card", "enabled", false));
    app.refused("not_actionable", "ui.click", json!({ "target": "text=One" }));
    app.edit(set("card", "enabled", true));
    app.click("text=One");

    app.edit(set("card", "width", "150"));
    app.edit(set("card", "height", 90.0));
    app.edit(set("card", " Background-Colour", "123456"));
    assert_eq!(app.get("id=card", "rect"), json!([card[0], card[1], 150.0, 90.0]));
    let color = Color32::from_rgb(0x12, 0x34, 0x56);
    assert!(app.screenshot(json!({})).has(color));
    assert_has(
        &app.outline(),
        "[edited: enabled=true width=150 height=90 background_color=#123456]",
    );
}

#[test]
fn inserted_elements_stand_where_they_were_put() {
    let mut app = workshop();
    app.edit(insert("card", "label", Some("B"), "start"));
    app.edit(insert("card", "label", Some("A"), "start"));
    app.edit(insert("card", "button", Some("Y"), "end"));
    let last = app.edit(insert("card", "button", Some("Z"), "end"));
    assert_eq!(
        (&last["id"], &last["ref"]),
        (&json!("inserted.4"), &json!(app.reference("text=Z")))
    );
    let order = ["id=inserted.2", "id=inserted.1", "text=Hello", "id=inserted.3", "id=inserted.4"];
    assert!(order.map(|target| app.center(target).y).is_sorted());

    app.edit(movement("inserted.4", "tray", "start"));
    assert_eq!(last["ref"], app.reference("id=inserted.4"));
    assert_eq!(app.get("id=inserted.4", "element")["parent"], app.reference("id=tray"));
    app.click("id=inserted.4");
}

#[test]
fn the_apps_widgets_keep_their_refs_and_the_keyboard_through_edits() {
    let mut app = workshop();
    let field = app.ok("ui.find", json!({ "role": "textbox" }))["elements"][0]["ref"].take();
    app.fill(field.as_str().unwrap(), "kept");
    let refs = |app: &mut App<String>| ["text=One", "text=Below"].map(|it| app.reference(it));
    let before = refs(&mut app);
    app.edit(insert("card", "label", Some("First"), "start"));
    app.edit(set("card", "background_color", "#202020"));
    app.edit(remove("save"));
    assert_eq!(refs(&mut app), before);
    app.ok("ui.type", json!({ "text": " on" }));
    assert_eq!(*app.state(), "kept on");
}

#[test]
fn a_hidden_widget_is_shown_again_by_its_ref() {
    let mut app = workshop();
    let (before, save) = (looks(&mut app), app.reference("id=save"));
    app.ok("tree.set", json!({ "target": save, "property": "visible", "value": false }));
    app.ok("tree.reset", json!({ "target": save }));
    assert!(looks(&mut app) == before);
}

#[test]
fn undo_gives_a_stretched_side_panel_its_width_back() {
    let mut app = app((), |ui, ()| {
        egui::Panel::left("side").show(ui, |ui| {
            ui.take_available_width();
            mark("list").show(ui, |ui| ui.label("List"));
        });
        ui.label("Page");
    })
    .granted(developer());
    let (before, page) = (looks(&mut app), app.center("text=Page"));
    app.edit(set("list", "width", 350));
    assert!(app.center("text=Page").x > page.x + 100.0);
    app.undo();
    assert!(looks(&mut app) == before);
}

#[test]
fn an_edit_of_a_row_follows_its_key() {
    let mut app = app(vec!["a", "b"], |ui, names| {
        for name in names {
            row(*name).add(ui, Button::new(*name));
        }
    })
    .granted(developer());
    app.ok("tree.set", json!({ "target": "listitem=b", "property": "enabled", "value": false }));
    app.change(|names| *names = vec!["c", "b", "a"]);
    let enabled = ["a", "b", "c"].map(|name| app.get(&format!("listitem={name}"), "enabled"));
    assert_eq!(enabled, [true, false, true]);
}

#[test]
fn describe_and_inspect_say_what_can_be_edited() {
    let mut app = workshop();
    app.edit(insert("tray", "label", Some("New"), "end"));
    app.edit(set("card", "opacity", 0.25));
    let points = app.ok("tree.describe", json!({}))["points"].take();
    let kinds: Vec<_> = points.as_array().unwrap().iter().map(|it| &it["kind"]).collect();
    assert_eq!(kinds, ["scope", "widget", "scope", "label"]);
    assert_eq!(points[0]["set"], json!({ "opacity": 0.25 }));
    assert_eq!(points[3]["parent"], points[2]["ref"]);
    assert_eq!(app.ok("tree.describe", json!({ "id": "card" }))["points"], json!([points[0]]));

    let inserted = app.ok("tree.inspect", json!({ "id": "inserted.1" }));
    assert_eq!(inserted["verbs"], json!(["set", "reset", "remove", "move"]));
    assert_eq!(inserted["properties"][9], "text");
    let unmarked = app.ok("tree.inspect", json!({ "target": "text=One" }));
    assert_eq!((&unmarked["point"], &unmarked["verbs"]), (&points[0], &json!([])));
    assert_has(unmarked["refusal"].as_str().unwrap(), r#"edit id="card" around it"#);
}

#[test]
fn a_client_reads_inspections_back_into_the_cores_types() {
    use transom_core::edit::{Inspection, Property, Value};

    let mut app = workshop();
    app.edit(insert("tray", "label", Some("New"), "end"));
    for (property, value) in [("text", "#ff0000"), ("text_color", "#ff0000"), ("opacity", "0.1")] {
        app.edit(set("inserted.1", property, value));
    }
    let reply = app.ok("tree.inspect", json!({ "id": "inserted.1" }));
    let set = serde_json::from_value::<Inspection>(reply).unwrap().point.unwrap().set;
    assert_eq!(set[&Property::Text], Value::Text("#ff0000".to_owned()));
    assert_eq!(set[&Property::TextColor], Value::Color([255, 0, 0, 255]));
    assert_eq!(set[&Property::Opacity], Value::Number(0.1));
}

#[test]
fn what_immediate_mode_cannot_do_is_unsupported_with_the_reason() {
    let mut app = workshop();
    for (edit, reason) in [
        (("tree.remove", json!({ "target": "text=Below" })), "only marked scopes"),
        (movement("save", "tray", "end"), "only inserted elements move"),
        (insert("save", "separator", None, "end"), "is one widget"),
        (set("save", "text", "Keep"), "only inserted labels and buttons"),
    ] {
        assert_has(&app.cannot("unsupported", edit), reason);
    }
    let mut app = self::app((), |ui, ()| {
        mark("off").add(ui, |ui: &mut Ui| ui.add_enabled(false, Button::new("Off")));
    })
    .granted(developer());
    assert_has(&app.cannot("unsupported", set("off", "enabled", true)), "disabled by the app");
}

#[test]
fn bad_values_are_refused_and_leave_no_edit() {
    let mut app = workshop();
    for (edit, cause) in [
        (set("card", "colour", "#000000"), "is not a property; use visible, enabled"),
        (set("card", "width", -1), "from 0 to 4096"),
        (set("card", "width", 1e300), "from 0 to 4096"),
        (set("card", "opacity", "NaN"), "from 0 to 1"),
        (set("card", "visible", 1), "true or false"),
        (set("card", "text_color", "#+12345"), "#rrggbb"),
        (set("card", "text_color", "red\n"), "#rrggbb"),
        (insert("card", "slider", None, "end"), "use label, button, separator, group"),
        (insert("card", "label", None, "end"), "needs a text"),
        (insert("card", "group", Some("Name"), "end"), "takes no text"),
        (insert("card", "group", None, "middle"), "use start or end"),
    ] {
        assert_has(&app.cannot("bad_params", edit), cause);
    }
    assert_eq!(app.ok("tree.journal", json!({})), json!({ "steps": [], "rust": "" }));
}

#[test]
fn the_limits_are_those_that_the_vocabulary_states() {
    let mut app = workshop();
    let limits = app.ok("tree.vocabulary", json!({}))["limits"].take();
    let limit = |name: &str| usize::try_from(limits[name].as_u64().unwrap()).unwrap();

    app.cannot("limit", insert("card", "label", Some(&"é".repeat(limit("text_chars") + 1)), "end"));
    let mut parent = "card".to_owned();
    for _ in 0..limit("nesting") {
        parent = app.edit(insert(&parent, "group", None, "end"))["id"].as_str().unwrap().to_owned();
    }
    app.cannot("limit", insert(&parent, "separator", None, "end"));
    assert_has(&app.cannot("bad_params", movement("inserted.1", &parent, "end")), "inside itself");
    let other = app.edit(insert("tray", "group", None, "end"))["id"].take();
    app.cannot("limit", movement("inserted.1", other.as_str().unwrap(), "end"));
    app.edit(insert("tray", "label", Some(&"é".repeat(limit("text_chars"))), "end"));

    app.edit(remove("card"));
    app.edit(remove("tray"));
    while app.edit(set("save", "opacity", 0.5))["edits"] != limit("edits") {}
    app.cannot("limit", set("save", "opacity", 1));
    app.undo();
    app.edit(set("save", "opacity", 1));
}

#[test]
fn a_scope_in_another_window_is_edited_there() {
    let mut app = app((), |ui, ()| {
        let id = egui::ViewportId::from_hash_of("tools");
        ui.ctx().show_viewport_immediate(id, egui::ViewportBuilder::default(), |ui, _| {
            mark("tools").show(ui, |ui| ui.label("Hammer"));
        });
    })
    .granted(developer());
    app.ok("ui.wait", json!({ "text": "Hammer" }));
    app.edit(remove("tools"));
    assert_lacks(&app.outline(), "Hammer");
    app.undo();
    assert_has(&app.outline(), "Hammer");
}

#[test]
fn only_a_caller_that_can_edit_is_offered_the_methods() {
    let mut app = app_with(terms().commands(Commands::new()), (), |_, ()| ());
    assert_lacks(&app.ok("app.version", json!({})).to_string(), "tree.");
    app.act_as(&Caller::new(developer()));
    assert_has(&app.ok("app.version", json!({})).to_string(), "tree.set");

    let marked_only = Builder::new("test").no_sockets().marked_only();
    let mut app = app_with(marked_only, (), |ui, ()| _ = mark("a").add(ui, Button::new("A")))
        .granted(developer());
    assert_has(&app.cannot("unsupported", set("a", "opacity", 0)), "only its marked elements");
}

#[test]
fn a_script_edits_the_sample() {
    let mut app = notes();
    let before = looks(&mut app);
    app.run_text(
        "tree insert id=notes.list label 'Pinned first' --at start
         tree set id=inserted.1 text-color '#ff0000'
         tree insert id=notes.list group --at START
         tree move id=inserted.1 id=inserted.2
         assert exists 'name=Pinned first'
         tree describe
         tree inspect id=inserted.1
         tree journal
         tree vocabulary
         tree reset id=inserted.1
         tree remove id=inserted.2",
    )
    .unwrap();
    assert!(looks(&mut app) == before);
    app.run_text("tree undo\nassert exists 'name=Pinned first'").unwrap();
}

#[test]
fn the_journal_says_which_row_an_edit_is_of() {
    let app = app((), |ui, ()| {
        mark("list").show(ui, |ui| {
            for name in ["Trip", "Bike\nrepair"] {
                row(name).add(ui, Button::new(name));
            }
        });
    });
    let mut app = app.granted(developer());
    app.ok("tree.remove", json!({ "target": "text=repair" }));
    let journal = app.ok("tree.journal", json!({}));
    assert_eq!(journal["steps"], json!([r#"remove the listitem "Bike\nrepair" in "list""#]));
    assert_has(
        journal["rust"].as_str().unwrap(),
        r#"of the listitem "Bike\nrepair" in "list" alone"#,
    );
}
