//! Single ways by which a secret could get out, or gated state be reached.

use std::time::Duration;

use egui::{Button, DragValue, Event, Label, Rect, Sense, TextEdit, Ui, pos2, vec2};
use serde_json::{Value, json};
use transom::{
    AgentExt, Capability, Command, Commands, Grant, Library, Mark, Needs, NoParams, Tier, mark,
    row,
    testing::{Caller, Fault},
};

use crate::fixture::{App, app, app_with, assert_lacks, terms};

const SECRETS: [&str; 2] = ["4111", "5500 0000 0000 0004"];

/// What `probe` learns is the same for both secrets, and is not for a caller who may read them.
#[track_caller]
fn assert_tells_nothing<T: PartialEq>(
    draw: fn(&mut Ui, &mut String),
    probe: impl Fn(&mut App<String>) -> T,
) {
    let tells = |grant| {
        let [one, other] = SECRETS.map(|it| probe(&mut app(it.to_owned(), draw).granted(grant)));
        one != other
    };
    assert!(!tells(Grant::OPERATOR), "the secret shows");
    assert!(tells(Grant::EVERYTHING), "this probe could never show the secret");
}

fn vault() -> Mark<'static> {
    mark("vault").protected().height(120.0)
}

/// A field, and a keyed button for each group of digits, between two open buttons.
fn form(ui: &mut Ui, secret: &mut String) {
    let _ = ui.button("Before 4111");
    vault().show(ui, |ui| {
        ui.text_edit_singleline(secret).agent_id("card");
        ui.horizontal(|ui| {
            for group in secret.split(' ').enumerate() {
                row(group).id(format!("group.{}", group.1)).add(ui, Button::new(group.1));
            }
        });
        ui.add_enabled(secret.len() > 4, Button::new("Pay")).agent_id("pay");
    });
    let _ = ui.button("After 4111");
}

fn asking(method: &str, params: Value) -> impl Fn(&mut App<String>) -> Result<Value, Fault> {
    move |app| app.call(method, params.clone())
}

fn insider<S, T>(app: &mut App<S>, then: &Caller, act: impl FnOnce(&mut App<S>) -> T) -> T {
    app.act_as(&Caller::new(Grant::EVERYTHING));
    let result = act(app);
    app.act_as(then);
    result
}

#[test]
fn a_text_target_is_no_guessing_oracle() {
    for method in ["ui.get", "ui.click", "ui.hit_test", "ui.highlight", "ui.scroll_into_view"] {
        assert_tells_nothing(form, asking(method, json!({ "target": "text=5500" })));
    }
}

#[test]
fn find_and_wait_are_no_guessing_oracles() {
    assert_tells_nothing(form, asking("ui.find", json!({ "text": "5500" })));
    assert_tells_nothing(form, asking("ui.wait", json!({ "text": "5500" })));
    assert_tells_nothing(form, asking("ui.wait", json!({ "for": "gone", "target": "text=5500" })));
    assert_tells_nothing(form, asking("ui.wait", json!({ "for": "enabled", "id": "pay" })));
}

#[test]
fn a_diff_holds_no_withheld_change() {
    let doubling = |ui: &mut Ui, secret: &mut String| {
        if ui.button("Double").clicked() {
            *secret = secret.repeat(2);
        }
        form(ui, secret);
    };
    assert_tells_nothing(
        doubling,
        asking("ui.click", json!({ "target": "text=Double", "diff": true })),
    );
}

#[test]
fn candidates_and_error_texts_hold_nothing_withheld() {
    assert_tells_nothing(form, asking("ui.click", json!({ "target": "text=11" })));
    assert_tells_nothing(form, asking("ui.click", json!({ "id": "pay" })));
    assert_tells_nothing(form, asking("ui.set_caret", json!({ "id": "card", "at": 10 })));
    let stale = json!({ "id": "card", "text": "", "base_version": 99 });
    assert_tells_nothing(form, asking("ui.fill", stale));
}

#[test]
fn row_keys_in_ids_are_withheld_with_their_list() {
    assert_tells_nothing(form, asking("ui.get", json!({ "id": "group.4111", "what": "role" })));
    assert_tells_nothing(form, asking("ui.inspect", json!({})));
}

#[test]
fn no_point_feels_the_shape_of_withheld_content() {
    for method in ["ui.hit_test", "ui.get"] {
        assert_tells_nothing(form, |app| {
            let points = (10..200).step_by(15).map(|x| json!({ "x": x, "y": 60 }));
            points.map(|point| app.call(method, point)).collect::<Vec<_>>()
        });
    }
}

#[test]
fn no_point_feels_what_overflows_a_withheld_scope() {
    let narrow = |ui: &mut Ui, secret: &mut String| {
        let button = Button::new(&*secret).wrap_mode(egui::TextWrapMode::Extend);
        mark("card").protected().cell(60.0).add(ui, button);
    };
    let feel = |secret: &str| {
        let mut app = app(secret.to_owned(), narrow);
        (60..100).map(|x| app.call("ui.hover", json!({ "x": x, "y": 16 }))).collect::<Vec<_>>()
    };
    let [one, other] = SECRETS.map(feel);
    assert_eq!(one, other);
    assert!(one[0].is_err() && one[39].is_ok());
}

fn open_menu(ui: &mut Ui, secret: &mut String) {
    mark("card").protected().popups_only().show(ui, |ui| {
        ui.menu_button("Cards", |ui| drop(ui.button(&*secret)));
        ui.button("Hint").on_hover_text(&*secret);
    });
}

#[test]
fn neither_a_mask_nor_the_pointer_measures_a_withheld_popup() {
    for (method, opener) in [("ui.click", "text=Cards"), ("ui.hover", "text=Hint")] {
        assert_tells_nothing(open_menu, |app| {
            app.ok(method, json!({ "target": opener }));
            app.screenshot(json!({}))
        });
    }
    assert_tells_nothing(open_menu, |app| {
        app.click("text=Cards");
        let points = (10..200).step_by(15).map(|x| json!({ "x": x, "y": 40 }));
        let feel = |at: Value| [app.call("ui.hit_test", at.clone()), app.call("ui.hover", at)];
        points.map(feel).collect::<Vec<_>>()
    });
}

#[test]
fn tab_and_the_arrows_do_not_count_withheld_controls() {
    for key in ["Tab", "Shift+Tab", "Up"] {
        assert_tells_nothing(form, |app| {
            app.ok("ui.focus", json!({ "target": "text=After" }));
            let step = |_| (app.call("ui.press", json!({ "keys": key })), focused(app));
            (0..6).map(step).collect::<Vec<_>>()
        });
    }
}

fn focused<S>(app: &mut App<S>) -> Value {
    app.ok("ui.snapshot", json!({}))["focused"].take()
}

#[test]
fn an_agents_tab_never_gives_the_keyboard_to_what_it_may_not_use() {
    for restrict in [Mark::excluded, Mark::protected, Mark::observe_only] {
        let mut app = app(false, move |ui, was_focused| {
            ui.button("First").agent_id("first");
            *was_focused |= restrict(mark("gated")).add(ui, DragValue::new(&mut 0)).has_focus();
            ui.button("Second").agent_id("second");
            // As the overlay is: in a layer of its own, after all the rest.
            mark("overlay").excluded().show(ui, |ui| {
                let area = egui::Area::new(egui::Id::unique("overlay")).fixed_pos([8.0, 200.0]);
                *was_focused |= area.show(ui.ctx(), |ui| ui.button("Stop")).inner.has_focus();
            });
        });
        app.press("Tab Down");
        assert_eq!(app.get("id=second", "focused"), true);
        app.press("Down Tab");
        assert_eq!(app.get("id=first", "focused"), true);
        app.press("Tab Tab Tab Tab Shift+Tab Shift+Tab Shift+Tab Shift+Tab");
        assert!(!*app.state());
    }
}

#[test]
fn a_callers_keys_do_not_tell_when_a_hidden_widget_goes() {
    let answers = |goes: bool| {
        let mut app = app(true, |ui, is_there| {
            let opener = ui.button("Open");
            vault().show(ui, |ui| {
                if *is_there && opener.clicked() {
                    ui.button("Hidden").request_focus();
                } else if *is_there {
                    let _ = ui.button("Hidden");
                }
            });
        });
        app.click("text=Open");
        assert!(app.context().memory(egui::Memory::focused).is_some());
        app.change(|is_there| *is_there = !goes);
        [
            app.call("ui.type", json!({ "text": "x" })),
            app.call("ui.press", json!({ "keys": "Enter" })),
        ]
    };
    assert_eq!(answers(true), answers(false));
}

#[test]
fn a_drag_needs_the_grant_at_both_ends() {
    let mut app = app(0, |ui, drops| {
        for (id, restrict) in [("open", (|it| it) as fn(_) -> _), ("safe", Mark::protected)] {
            let button = restrict(mark(id)).add(ui, Button::new(id).sense(Sense::drag()));
            button.dnd_set_drag_payload(());
            *drops += i32::from(button.dnd_release_payload::<()>().is_some());
            ui.add_space(20.0);
        }
    });
    let ways = [("id=open", "id=safe"), ("id=safe", "id=open")]
        .map(|(from, to)| json!({ "from": from, "to": to }));
    for way in ways.clone() {
        app.refused("needs_grant", "ui.drag", way);
    }
    assert_eq!(*app.state(), 0);
    let mut app = app.granted(Grant::PROTECTED_OPERATOR);
    for way in ways {
        app.ok("ui.drag", way);
    }
    assert_eq!(*app.state(), 2);
}

fn two_fields(ui: &mut Ui, (secret, open): &mut (String, String)) {
    mark("card").protected().add(ui, TextEdit::singleline(secret));
    ui.text_edit_singleline(open).agent_id("open");
}

#[test]
fn copy_and_paste_do_not_carry_what_the_caller_may_write_but_not_read() {
    let writer = Grant::OPERATOR.with(Capability::ActProtected);
    let mut app = app(("4111".to_owned(), String::new()), two_fields).granted(writer);
    app.ok("ui.focus", json!({ "id": "card" }));
    for keys in ["Mod+A Mod+C", "Mod+A Mod+X"] {
        app.refused("needs_grant", "ui.press", json!({ "keys": keys }));
    }
    app.ok("ui.focus", json!({ "id": "open" }));
    app.refused("not_actionable", "ui.press", json!({ "keys": "Mod+V" }));
    assert_eq!(*app.state(), ("4111".to_owned(), String::new()));
}

#[test]
fn a_cut_that_is_refused_leaves_the_clipboard_as_it_was() {
    let mut app = app((String::new(), "first".to_owned()), two_fields);
    app.ok("ui.focus", json!({ "id": "open" }));
    app.text("id=open");
    app.press("Mod+A Mod+C");
    app.change(|(_, open)| *open = "other".to_owned());
    app.refused("version_conflict", "ui.press", json!({ "keys": "Mod+X" }));
    app.press("Mod+A Mod+V");
    assert_eq!(app.state().1, "first");
}

#[test]
fn undo_does_not_bring_back_what_a_field_held_while_it_was_withheld() {
    // One editor for all notes, as in most apps.
    let mut app = app(("4111".to_owned(), true), |ui, (text, is_private)| {
        let editor = if *is_private { mark("editor").private() } else { mark("editor") };
        editor.add(ui, TextEdit::singleline(text));
    });
    app.pass(Duration::from_secs(1));
    app.person_clicks(pos2(100.0, 16.0));
    app.person([Event::Text(" 1".to_owned())]);
    app.pass(Duration::from_secs(5));
    assert_eq!(app.state().0, "4111 1");
    app.change(|note| *note = ("Groceries".to_owned(), false));
    app.ok("ui.focus", json!({ "id": "editor" }));
    app.press("Mod+Z");
    assert_lacks(&app.text("id=editor"), "4111");
}

#[test]
fn no_gap_in_refs_versions_or_sequence_numbers_tells_of_withheld_content() {
    let numbers = |secret: &str, writes: usize| {
        let caller = Caller::new(Grant::OPERATOR);
        let mut app = app((secret.to_owned(), String::new()), |ui, (secret, open)| {
            form(ui, secret);
            ui.text_edit_singleline(open).agent_id("open");
        });
        app.act_as(&caller);
        let subscription = app.ok("events.subscribe", json!({}));
        insider(&mut app, &caller, |app| {
            for _ in 0..writes {
                app.ok("ui.snapshot", json!({ "full": true }));
                app.fill("id=card", &format!("{secret} {writes}"));
            }
        });
        app.fill("id=open", "x");
        let field = app.ok("ui.get", json!({ "id": "open" }));
        (field, app.ok("events.poll", subscription), app.ok("ui.snapshot", json!({})))
    };
    assert_eq!(numbers(SECRETS[0], 1), numbers(SECRETS[1], 4));
}

#[test]
fn a_read_of_withheld_content_does_not_tell_by_failing() {
    let answers = |balance: i32| {
        let needs = Needs::to_read(Tier::Open).returning(Tier::Protected);
        let check = |balance: &mut i32, NoParams {}| Ok(u32::try_from(*balance)?);
        let command =
            Command::new("check", "Check", needs, check).enabled_if(|it| *it != 0, "empty");
        let commands = Commands::new().command(command).method("own.check", needs, check);
        let mut app = app_with(terms().commands(commands), balance, |_, _| ());
        [
            app.call("engine.execute", json!({ "command": "check" })),
            app.call("own.check", json!({})),
        ]
    };
    assert_eq!([answers(0), answers(-1)], [answers(1), answers(1)]);
}

#[test]
fn docs_pages_tell_a_caller_without_read_nothing() {
    let answers = |library: Library, grant| {
        let mut app = app_with(terms().commands(Commands::new()).docs(library), (), |_, ()| ())
            .granted(grant);
        [("docs.read", json!({ "path": "card.md" })), ("docs.list", json!({ "query": "4111" }))]
            .map(|(method, params)| app.call(method, params))
    };
    let twins = |grant| {
        [Library::new().page("card.md", "4111"), Library::new()].map(|it| answers(it, grant))
    };
    let [one, other] = twins(Grant::of(Capability::Act));
    assert_eq!(one, other);
    let [one, other] = twins(Grant::READER);
    assert_ne!(one, other);
}

#[test]
fn a_mark_that_comes_between_a_request_and_its_delivery_holds() {
    let mut app = app((false, 0), |ui, (is_locked, clicks)| {
        let pay = if *is_locked { mark("pay").protected() } else { mark("pay") };
        *clicks += i32::from(pay.add(ui, Button::new("Pay")).clicked());
        // Input waits while the person holds a button, and letting go locks it.
        *is_locked |= ui.input(|it| it.pointer.any_released());
    });
    app.outline();
    let (driver, far) = (app.driver(), pos2(400.0, 300.0));
    app.person([Event::PointerMoved(far), crate::fixture::pointer_button(far, true)]);
    let mut click = Box::pin(driver.ask::<Value>("ui.click", json!({ "id": "pay" })));
    let early =
        app.block_on(async { tokio::time::timeout(Duration::from_millis(100), &mut click).await });
    assert!(early.is_err());
    app.person([crate::fixture::pointer_button(far, false)]);
    assert_eq!(app.block_on(click).unwrap_err().kind(), Some("needs_grant"));
    assert_eq!(app.state().1, 0);
}

#[test]
fn with_marked_elements_only_an_unmarked_widget_over_a_marked_one_is_masked() {
    let picture = |secret: Option<&'static str>, is_on_top: bool| {
        let mut app =
            app_with(terms().commands(Commands::new()).marked_only(), (), move |ui, ()| {
                let place = Rect::from_min_size(pos2(10.0, 10.0), vec2(200.0, 30.0));
                for is_marked in [is_on_top, !is_on_top] {
                    if is_marked {
                        ui.place(place, Button::new("Shown").frame(false)).agent_id("shown");
                    } else if let Some(secret) = secret {
                        ui.place(place, Label::new(secret));
                    }
                }
            });
        app.screenshot(json!({}))
    };
    for is_on_top in [true, false] {
        let [one, other] = SECRETS.map(|secret| picture(Some(secret), is_on_top));
        assert!(one == other && one != picture(None, is_on_top));
    }
}
