//! Marks on egui 0.37, around widgets of its demo.

use eframe::egui::{Id, Modal, Ui, Window};
use egui_demo_lib::{View, WidgetGallery};
use serde_json::json;
use transom::{AgentExt, Grant, Host, mark, row, testing::Caller};

use crate::fixture::{App, assert_has, lines};

fn app(ui: impl FnMut(&mut Ui) + 'static) -> App {
    App::new(Host::new([800.0, 900.0], |_| Ok(ui)))
}

/// A Protected gallery that holds `secret`, and one widget under each other mark.
fn marked(secret: &'static str) -> App {
    let (mut gallery, mut text) = (WidgetGallery::default(), secret.to_owned());
    app(move |ui| {
        ui.button("Open").agent_id("open");
        mark("pin")
            .private()
            .show(ui, |ui| ui.text_edit_singleline(&mut text).agent_id("pin.field"));
        mark("staff").excluded().show(ui, |ui| ui.button(secret).agent_id("staff.button"));
        mark("watch").observe_only().show(ui, |ui| ui.button("Launch"));
        mark("gallery").name("Gallery").protected().show(ui, |ui| {
            gallery.ui(ui);
            Window::new("Inner").default_pos([500.0, 700.0]).fixed_size([200.0, 60.0]).show(
                ui.ctx(),
                |ui| {
                    ui.label(secret);
                    ui.allocate_space(ui.available_size());
                },
            );
        });
    })
}

#[test]
fn each_mark_refuses_in_its_own_way() {
    let mut app = marked("1234");
    app.click("id=open");
    for (target, kind) in [
        ("id=gallery", "needs_grant"),
        ("id=pin.field", "forbidden"),
        ("id=staff.button", "not_found"),
        ("button=Launch", "not_actionable"),
    ] {
        let refusal = app.refusal("ui.click", json!({ "target": target }));
        assert!(refusal.starts_with(kind), "{target}: {refusal}");
    }

    app.0.act_as(&Caller::new(Grant::PROTECTED_OPERATOR));
    app.set("combobox=Take your pick", "Second");
    assert_eq!(app.get("radio=Second", "checked"), true);
    assert_eq!(app.get("label=1234", "visible"), true);
}

#[test]
fn two_secrets_give_an_operator_the_same_outline_and_pixels() {
    let seen = |secret| {
        let mut app = marked(secret);
        app.outline();
        app.0.pass(std::time::Duration::from_secs(1));
        (app.outline(), app.text("ui.screenshot", json!({}), "png"))
    };
    let (one, other) = (seen("1234"), seen("another secret"));
    assert_has(&one.0, r#"- group "Gallery" [id=gallery] [withheld]"#);
    assert_eq!(one.0, other.0);
    assert!(one.1 == other.1, "the screenshots differ");
}

#[test]
fn a_withheld_label_neither_names_a_dialog_nor_decides_what_does() {
    let outline = |is_overdrawn: bool| {
        let mut app = app(move |ui| {
            Modal::new(Id::unique("account")).show(ui.ctx(), |ui| {
                let balance = mark("balance").protected().width(100.0).height(20.0);
                balance.show(ui, |ui| is_overdrawn.then(|| ui.label("Overdrawn")));
                ui.label("Account");
            });
        });
        app.outline()
    };
    assert_eq!(lines(&outline(true)), [r#"- dialog "Account""#, "- group [id=balance] [withheld]"]);
    assert_eq!(outline(true), outline(false));
}

#[test]
fn a_keyed_row_keeps_its_ref_when_the_list_is_reversed() {
    let mut names = ["Ada", "Bo", "Cy"];
    let mut app = app(move |ui| {
        if ui.button("Reverse").clicked() {
            names.reverse();
        }
        for name in names {
            row(name).add(ui, eframe::egui::Button::new(name));
        }
    });
    let before = app.get("listitem=Ada", "element");
    app.click("button=Reverse");
    let after = app.get("listitem=Ada", "element");
    assert_ne!(before["rect"], after["rect"]);
    assert_eq!(before["ref"], after["ref"]);
}
