//! What marks withhold, however egui hangs it in its tree.

use egui::{Area, Color32, Id, LayerId, Modal, Order, Rect, Ui, Window, pos2, vec2};
use serde_json::json;
use transom::{AgentExt, Commands, Grant, Mark, mark, row};

use crate::fixture::{app, app_with, assert_has, assert_lacks, terms};

const INK: Color32 = Color32::from_rgb(0xfe, 0x01, 0xfd);

type Show = fn(&mut Ui);

fn secret(ui: &mut Ui) {
    let _ = ui.button("4111");
    let (_, rect) = ui.allocate_space(vec2(30.0, 30.0));
    ui.painter().rect_filled(rect, 0.0, INK);
}

/// The ways to show something from inside a scope.
const PLACES: [(&str, Show); 7] = [
    ("inline", secret),
    ("window", |ui| drop(Window::new("4111 window").show(ui.ctx(), secret))),
    ("modal", |ui| drop(Modal::new(Id::unique("modal")).show(ui.ctx(), secret))),
    ("area", |ui| {
        drop(Area::new(Id::unique("area")).fixed_pos([200.0, 200.0]).show(ui.ctx(), secret));
    }),
    ("tooltip", |ui| {
        let anchor = egui::PopupAnchor::Position(pos2(200.0, 200.0));
        egui::Tooltip::always_open(ui.ctx().clone(), ui.layer_id(), Id::unique("tip"), anchor)
            .show(secret);
    }),
    ("viewport", |ui| {
        let id = egui::ViewportId::from_hash_of("child");
        ui.ctx().show_viewport_immediate(id, egui::ViewportBuilder::default(), |ui, _| secret(ui));
    }),
    ("another layer's painter", |ui| {
        let _ = ui.button("4111");
        let painter = ui.layer_painter(LayerId::new(Order::Foreground, Id::unique("loose")));
        painter.rect_filled(Rect::from_min_size(pos2(300.0, 300.0), vec2(20.0, 20.0)), 0.0, INK);
    }),
];

#[test]
fn all_that_is_made_inside_a_scope_inherits_its_mark() {
    for (place, show) in PLACES {
        for (restrict, opens) in
            [(Mark::protected as fn(_) -> _, true), (Mark::private, true), (Mark::excluded, false)]
        {
            let mut app = app((), move |ui, ()| drop(restrict(mark("scope")).show(ui, show)));
            app.pass(std::time::Duration::from_secs(1));
            assert_lacks(&app.ok("ui.snapshot", json!({ "full": true })).to_string(), "4111");
            assert!(!app.screenshot(json!({})).has(INK), "{place}");

            let mut app = app.granted(Grant::EVERYTHING);
            assert_eq!(app.outline().contains("4111"), opens, "{place}");
            assert_eq!(app.screenshot(json!({})).has(INK), opens, "{place}");
        }
    }
}

#[test]
fn a_scope_clips_its_painting() {
    let mut app = app((), |ui, ()| {
        mark("scope").protected().show(ui, |ui| {
            ui.label("Secret");
            ui.painter().rect_filled(Rect::EVERYTHING.intersect(ui.clip_rect()), 0.0, INK);
        });
    });
    assert!(!app.screenshot(json!({})).has(INK));
}

#[test]
fn the_strictest_mark_wins_whichever_is_outside() {
    let mut app = app((), |ui, ()| {
        mark("outer")
            .private()
            .show(ui, |ui| mark("inner").protected().add(ui, egui::Label::new("4111")));
    })
    .granted(Grant::PROTECTED_OPERATOR);
    assert_eq!(app.get("id=inner", "element")["withheld"], "private");
}

#[test]
fn a_label_from_a_withheld_scope_does_not_name_an_open_field() {
    let mut app = app(String::new(), |ui, text| {
        let label = mark("label").protected().add(ui, egui::Label::new("4111"));
        ui.text_edit_singleline(text).labelled_by(label.id);
    });
    assert_lacks(&app.outline(), "4111");
    assert_has(&app.granted(Grant::EVERYTHING).outline(), r#"textbox "4111""#);
}

#[test]
fn which_rows_a_withheld_list_has_is_content() {
    let outline = |rows| {
        app(rows, |ui, rows| {
            mark("list").protected().height(100.0).show(ui, |ui| {
                (0..*rows).for_each(|n| drop(row(n).id("row").add(ui, egui::Button::new("Pay"))));
            });
        })
        .ok("ui.snapshot", json!({ "full": true }))
    };
    assert_eq!(outline(0), outline(30));
}

#[test]
fn no_point_reaches_an_excluded_button() {
    let mut app = app((0, Rect::ZERO), |ui, (clicks, rect)| {
        let button = mark("reset").excluded().add(ui, egui::Button::new("Reset"));
        (*clicks, *rect) = (*clicks + i32::from(button.clicked()), button.rect);
    })
    .granted(Grant::EVERYTHING);
    app.outline();
    let rect = app.state().1;
    for at in [rect.center(), rect.center_bottom() + vec2(0.0, 2.0)] {
        app.refused("not_found", "ui.click", json!({ "x": at.x, "y": at.y }));
    }
    app.press("Tab Enter Space Tab Space");
    assert_eq!(app.state().0, 0);
}

#[test]
fn with_marked_elements_only_the_rest_is_as_good_as_excluded() {
    let mut app = app_with(terms().commands(Commands::new()).marked_only(), (), |ui, ()| {
        ui.button("Shown").agent_id("shown");
        secret(ui);
    });
    assert_eq!(app.outline(), r#"- button "Shown" [ref=e1] [id=shown]"#);
    app.refused("not_found", "ui.click", json!({ "target": "text=4111" }));
    assert!(!app.screenshot(json!({})).has(INK));
}

#[test]
fn marks_hold_after_the_app_clears_eguis_memory() {
    let mut app = app((), |ui, ()| {
        mark("scope").protected().show(ui, |ui| {
            ui.label("4111");
            ui.memory_mut(|memory| memory.data.clear());
        });
    });
    assert_lacks(&app.outline(), "4111");
}
