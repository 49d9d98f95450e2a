//! `edit_tree` opens no tier.

use egui::{Button, Color32, Label, Painter, Popup, Rect, RichText, TextEdit, Ui, vec2};
use serde_json::{Value, json};
use transom::{Grant, mark, testing::Caller};

use super::{developer, insert, looks, movement, remove, set};
use crate::fixture::{App, app, assert_has, assert_lacks, notes};

const SECRET: Color32 = Color32::from_rgb(0xfe, 0x01, 0xfd);

/// Secrets whose scopes have no fixed size. At the app's own width each takes one line.
fn vault(secret: &str, width: Option<f32>) -> App<(String, bool)> {
    let draw = move |ui: &mut Ui, (secret, has_late_part): &mut (String, bool)| {
        let outer = width.into_iter().fold(mark("outer"), transom::Mark::width);
        outer.show(ui, |ui| {
            ui.label("Open");
            mark("protected").protected().show(ui, |ui| _ = ui.button(&*secret));
            mark("private").private().add(ui, Label::new(&*secret));
            mark("excluded").excluded().show(ui, |ui| _ = ui.label(&*secret));
            ui.add(TextEdit::singleline(secret).password(true));
            if *has_late_part {
                mark("late").protected().add(ui, Label::new(&*secret));
            }
        });
        mark("after").add(ui, Button::new("After"));
    };
    app((secret.to_owned(), false), draw).granted(developer())
}

fn twins(width: Option<f32>) -> [App<(String, bool)>; 2] {
    ["pin", "a much longer secret, of several words"].map(|secret| vault(secret, width))
}

fn replies<S>(app: &mut App<S>) -> Vec<Result<Value, transom::testing::Fault>> {
    let clicks = (0..12).map(|row| ("ui.hover", json!({ "x": 100, "y": 20 + 12 * row })));
    let reads = ["ui.screenshot", "tree.describe", "tree.journal"].map(|it| (it, json!({})));
    let probes = [("ui.snapshot", json!({ "full": true }))].into_iter().chain(reads).chain(clicks);
    probes.map(|(method, params)| app.call(method, params)).collect()
}

#[test]
fn no_edit_lets_an_editor_tell_twins_apart() {
    let mut edits = vec![("events.subscribe", json!({ "capacity": 4096 }))];
    for id in ["protected", "private", "excluded", "late", "outer"] {
        edits.extend([
            ("tree.inspect", json!({ "id": id })),
            set(id, "width", 60),
            set(id, "spacing", 20),
            set(id, "background_color", "#ff0000"),
            set(id, "opacity", 0.5),
            insert(id, "separator", None, "start"),
            set(id, "height", 70),
            ("tree.undo", json!({})),
            set(id, "visible", false),
            ("tree.reset", json!({ "id": id, "property": "visible" })),
        ]);
    }
    edits.extend([remove("outer"), ("tree.undo", json!({}))]);
    edits.push(("events.poll", json!({ "subscription": 1, "timeout_ms": 0, "max": 4096 })));

    let mut twins = twins(None);
    for (method, params) in edits {
        let [one, other] = twins.each_mut().map(|app| {
            let reply = app.call(method, params.clone());
            let is_narrow = reply.is_ok() && params["property"] == "spacing";
            app.change(|(_, has_late_part)| *has_late_part |= is_narrow);
            (reply.is_ok().then(|| replies(app)), reply)
        });
        assert!(one == other, "{method} {params}");
    }
    assert_has(&twins[0].outline(), "[edited: width=60");
    assert_has(&twins[0].outline(), "id=late");
}

#[test]
fn the_same_width_in_the_apps_code_would_tell_them_apart() {
    let [one, other] = twins(Some(60.0)).each_mut().map(replies);
    assert!(one != other);
}

#[test]
fn a_trusted_editor_gives_nothing_away_to_a_reader() {
    let [one, other] = twins(None).map(|app| {
        let mut app = app.granted(Grant::EVERYTHING);
        app.edit(set("private", "width", 40));
        let secret = app.state().0.clone();
        app.edit(insert("protected", "label", Some(&secret), "start"));
        replies(&mut app.granted(developer()))
    });
    assert!(one == other);
}

#[test]
fn editing_a_restricted_scope_takes_the_right_to_read_and_use_it() {
    let mut app = notes().granted(developer());
    app.cannot("needs_grant", set("billing", "height", 400));
    app.cannot("forbidden", remove("billing.cvc"));
    assert_has(&app.cannot("not_actionable", remove("account.agents")), "observe-only");
    assert_lacks(&app.ok("tree.describe", json!({})).to_string(), "billing");
    app.act_as(&Caller::new("protected_reader,act,edit_tree".parse().unwrap()));
    assert_has(&app.cannot("needs_grant", remove("billing")), "act_protected");

    let mut app = app.granted(Grant::EVERYTHING);
    let [excluded, absent] = ["staff", "stuff"].map(|id| app.cannot("not_found", remove(id)));
    assert_eq!(excluded.replace("staff", "stuff"), absent);
}

#[test]
fn what_is_inserted_into_a_restricted_scope_has_its_tier_for_good() {
    let mut app = notes();
    app.edit(insert("billing", "label", Some("4000 0000"), "start"));
    assert_has(&app.outline(), "4000 0000");
    let refusal = app.cannot("unsupported", movement("inserted.1", "notes.list", "end"));
    assert_has(&refusal, "no edit changes a tier");

    let mut app = app.granted(developer());
    assert_lacks(&app.outline(), "4000 0000");
    assert_eq!(app.ok("tree.journal", json!({})), json!({ "steps": [], "rust": "" }));
    app.cannot("needs_grant", ("tree.undo", json!({})));
}

#[test]
fn an_edit_does_not_reach_a_restricted_namesake() {
    let mut app = app((), |ui, ()| {
        mark("note").show(ui, |ui| ui.label("Open"));
        mark("note").private().show(ui, |ui| ui.label("Closed"));
    })
    .granted(developer());
    app.edit(remove("note"));
    let outline = app.granted(Grant::EVERYTHING).outline();
    assert_has(&outline, "Closed");
    assert_lacks(&outline, "Open");
}

#[test]
fn withheld_content_never_shows_beside_or_without_its_mask() {
    let mut app = app((), |ui, ()| {
        mark("outer").show(ui, |ui| {
            mark("secret").protected().show(ui, |ui| {
                let words = || RichText::new("secret ".repeat(6)).background_color(SECRET);
                let label = ui.label(words());
                // A painter that knows nothing of the `Ui`, and a popup that stays open.
                let own = Painter::new(ui.ctx().clone(), ui.layer_id(), Rect::EVERYTHING);
                own.rect_filled(label.rect.expand2(vec2(200.0, 0.0)), 0.0, SECRET);
                Popup::from_response(&label).gap(80.0).show(|ui| ui.label(words()));
            });
        });
    });
    let (editor, insider) = (Caller::new(developer()), Caller::new(Grant::EVERYTHING));
    for edit in [
        set("outer", "width", 30),
        set("outer", "height", 5),
        set("outer", "opacity", 0),
        set("outer", "visible", false),
        remove("outer"),
    ] {
        app.act_as(&editor);
        app.edit(edit.clone());
        // The popup fades in.
        app.pass(std::time::Duration::from_secs(1));
        let (outline, pixels) = looks(&mut app);
        assert!(!pixels.has(SECRET), "{edit:?}");
        assert_lacks(&outline, "secret secret");
        app.act_as(&insider);
        assert!(app.screenshot(json!({})).has(SECRET), "{edit:?}");
        app.undo();
    }
}
