//! Success means that it happened.

use std::time::Duration;

use egui::{Button, Id, Modal, ScrollArea, Sense, TextEdit, Window};
use serde_json::json;
use transom::{AgentExt, Commands, mark};

use crate::fixture::{app, app_with, assert_has, assert_lacks, notes, terms};

#[test]
fn a_scrolled_out_button_is_reached() {
    let mut app = app(None, |ui, clicked| {
        ScrollArea::vertical().show(ui, |ui| {
            for row in (0..300).filter(|row| ui.button(format!("Row {row}")).clicked()) {
                *clicked = Some(row);
            }
        });
    });
    app.click("text=Row 250");
    assert_eq!(*app.state(), Some(250));
}

#[test]
fn a_button_in_a_scroll_area_that_is_itself_scrolled_out_is_reached() {
    let mut app = app(false, |ui, clicked| {
        ScrollArea::vertical().show(ui, |ui| {
            ui.add_space(2000.0);
            ScrollArea::vertical()
                .id_salt("inner")
                .min_scrolled_height(100.0)
                .max_height(100.0)
                .show(ui, |ui| {
                    ui.add_space(900.0);
                    *clicked |= ui.button("Deep").clicked();
                    ui.add_space(900.0);
                });
            ui.add_space(2000.0);
        });
    });
    app.click("text=Deep");
    assert!(*app.state());
}

#[test]
fn a_far_row_of_a_lazy_list_in_a_dialog_is_reached() {
    let mut app = app(None, |ui, clicked| {
        Modal::new(Id::unique("pick")).show(ui.ctx(), |ui| {
            ui.set_width(200.0);
            mark("rows").show(ui, |ui| {
                ScrollArea::vertical().max_height(200.0).show_rows(
                    ui,
                    18.0,
                    100_000,
                    |ui, rows| {
                        for row in rows.filter(|row| ui.button(format!("Row {row}")).clicked()) {
                            *clicked = Some(row);
                        }
                    },
                );
            });
        });
    });
    app.ok("ui.scroll", json!({ "id": "rows", "dy": 22 * 75_000 }));
    app.click("text=Row 75003");
    assert_eq!(*app.state(), Some(75_003));
}

#[test]
fn what_a_window_or_a_modal_covers_is_refused_by_name() {
    let mut app = app(0, |ui, clicks| {
        *clicks += i32::from(ui.button("Under").clicked());
        Window::new("Palette")
            .fixed_pos([0.0, 0.0])
            .show(ui.ctx(), |ui| ui.label("Colours and more"));
    });
    let fault = app.refused("not_actionable", "ui.click", json!({ "target": "text=Under" }));
    assert_has(&fault.message, r#"covered by window "Palette""#);
    assert_eq!(*app.state(), 0);

    let mut app = notes();
    app.click("id=notes.delete");
    let fault =
        app.refused("not_actionable", "ui.fill", json!({ "id": "notes.title", "text": "x" }));
    assert_has(&fault.message, "Delete this note?");
    app.refused("not_actionable", "ui.press", json!({ "keys": "Mod+N" }));
}

#[test]
fn disabled_read_only_and_observe_only_targets_say_so() {
    let mut app = app(String::new(), |ui, text| {
        ui.add_enabled(false, Button::new("Off"));
        ui.add_enabled(false, TextEdit::singleline(text)).agent_id("off");
        ui.text_edit_singleline(&mut "fixed").agent_id("fixed");
        mark("watched").observe_only().add(ui, TextEdit::singleline(text));
    });
    assert_has(
        &app.refused("not_actionable", "ui.click", json!({ "target": "text=Off" })).message,
        "disabled",
    );
    for (id, cause) in [("off", "disabled"), ("fixed", "read-only"), ("watched", "observe-only")] {
        assert_has(
            &app.refused("not_actionable", "ui.fill", json!({ "id": id, "text": "x" })).message,
            cause,
        );
    }
    assert_eq!(*app.state(), "");
}

#[test]
fn an_act_waits_briefly_for_its_target_to_appear_and_be_enabled() {
    let mut app = app(false, |ui, clicked| {
        ui.request_repaint();
        if ui.time() > 0.3 {
            *clicked |= ui.add_enabled(ui.time() > 0.6, Button::new("Late")).clicked();
        }
    });
    app.click("text=Late");
    assert!(*app.state());
}

#[test]
fn equal_matches_are_ambiguous_for_an_act_and_first_for_a_read() {
    let mut app = app((), |ui, ()| {
        for name in ["Apples", "Pears"] {
            ui.horizontal(|ui| (ui.label(name), ui.button("Remove")));
        }
    });
    let fault = app.refused("ambiguous", "ui.click", json!({ "target": "text=Remove" }));
    assert_has(&fault.message, r#"button "Remove" after "Pears""#);
    assert_eq!(app.text("text=remove"), "Remove");
}

#[test]
fn a_result_that_is_drawn_above_its_button_is_in_the_diff() {
    let mut app = app(0, |ui, count| {
        ui.label(format!("Count {count}"));
        *count += i32::from(ui.button("More").clicked());
        ui.collapsing("Details", |ui| ui.button("Inside"));
    });
    assert_has(
        app.ok("ui.click", json!({ "target": "text=More", "diff": true }))["diff"]
            .as_str()
            .unwrap(),
        "Count 1",
    );
    let opened =
        app.ok("ui.click", json!({ "target": "text=Details", "diff": true }))["diff"].take();
    assert_has(opened.as_str().unwrap(), r#"+ button "Inside""#);
    assert_lacks(opened.as_str().unwrap(), "offscreen");
}

#[test]
fn clicks_have_the_count_the_button_and_the_modifiers_that_were_asked_for() {
    let mut app = app(Vec::new(), |ui, seen| {
        let pad = ui.allocate_response([80.0, 40.0].into(), Sense::click()).agent_id("pad");
        let kinds = [
            ("triple", pad.triple_clicked()),
            ("double", pad.double_clicked()),
            ("shift", pad.clicked() && ui.input(|input| input.modifiers.shift)),
            ("single", pad.clicked()),
            ("secondary", pad.secondary_clicked()),
            ("middle", pad.middle_clicked()),
        ];
        seen.extend(kinds.iter().find(|kind| kind.1).map(|kind| kind.0));
    });
    for how in [
        json!({}),
        json!({}),
        json!({ "count": 2 }),
        json!({ "count": 3.0 }),
        json!({ "modifiers": "Shift" }),
        json!({ "button": "secondary" }),
        json!({ "button": "middle" }),
    ] {
        let mut params = how;
        params["id"] = "pad".into();
        app.ok("ui.click", params);
    }
    assert_eq!(
        *app.state(),
        ["single", "single", "double", "triple", "shift", "secondary", "middle"]
    );
}

#[test]
fn a_context_menu_opens_and_its_item_closes_it() {
    let mut app = app(false, |ui, renamed| {
        ui.button("File").context_menu(|ui| *renamed |= ui.button("Rename").clicked());
    });
    app.ok("ui.click", json!({ "target": "text=File", "button": "secondary" }));
    app.click("text=Rename");
    assert!(*app.state());
    assert_lacks(&app.outline(), "Rename");
}

#[test]
fn only_a_chord_that_the_author_lists_reaches_the_apps_own_handler() {
    let mut app =
        app_with(terms().commands(Commands::new()).allow_chord("F5"), Vec::new(), |ui, keys| {
            keys.extend(
                [egui::Key::F5, egui::Key::F6]
                    .into_iter()
                    .filter(|&key| ui.input(|it| it.key_pressed(key))),
            );
        });
    app.press("F5");
    app.refused("forbidden", "ui.press", json!({ "keys": "F6" }));
    assert_eq!(*app.state(), [egui::Key::F5]);
}

#[test]
fn an_act_whose_request_is_cancelled_never_runs() {
    let mut app = app(0, |ui, clicks| *clicks += i32::from(ui.button("More").clicked()));
    app.outline();
    let driver = app.driver();
    let click = driver.ask::<serde_json::Value>("ui.click", json!({ "target": "text=More" }));
    app.block_on(async { assert!(futures_util::FutureExt::now_or_never(click).is_none()) });
    app.pass(Duration::from_secs(1));
    assert_eq!(*app.state(), 0);
}

#[test]
fn an_app_that_animates_for_ever_still_answers() {
    let mut app = app(0, |ui, clicks| {
        ui.spinner();
        *clicks += i32::from(ui.button("More").clicked());
    });
    app.click("text=More");
    app.screenshot(json!({}));
    app.refused("timeout", "ui.wait", json!({ "for": "idle", "timeout_ms": 300 }));
    assert_eq!(*app.state(), 1);
}

#[test]
fn an_app_that_allows_one_pass_to_a_frame_is_served_all_the_same() {
    let mut app = app(0, |ui, clicks| {
        ui.options_mut(|options| options.max_passes = std::num::NonZeroUsize::MIN);
        ui.label(format!("Count {clicks}"));
        *clicks += i32::from(ui.button("More").clicked());
    });
    app.click("text=More");
    assert_has(&app.outline(), "Count 1");
}

#[test]
fn a_button_that_pastes_the_systems_clipboard_says_that_nothing_was_pasted() {
    let mut app = app((), |ui, ()| {
        if ui.button("Paste").clicked() {
            ui.send_viewport_cmd(egui::ViewportCommand::RequestPaste);
        }
    });
    let fault = app.refused("not_actionable", "ui.click", json!({ "target": "button=Paste" }));
    assert_has(&fault.message, "nothing was pasted");
    app.ok("ui.hover", json!({ "target": "button=Paste" }));
}

#[test]
fn a_scroll_that_moves_nothing_says_so_when_asked_for_a_diff() {
    let mut app = app((), |ui, ()| {
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            (0..100).for_each(|row| drop(ui.label(format!("Row {row}"))));
        });
    });
    app.ok("ui.wait", json!({ "for": "idle" }));
    let scroll = |dy| app.ok("ui.scroll", json!({ "dy": dy, "diff": true }))["moved"].as_bool();
    assert_eq!([-50, 50, 100_000, 50].map(scroll), [Some(false), None, None, Some(false)]);
    assert_eq!(app.ok("ui.scroll", json!({ "dy": 50 })), json!({}));
}
