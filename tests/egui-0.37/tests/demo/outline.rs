//! What an agent is told.

use serde_json::json;

use crate::fixture::{App, assert_has, lines};

#[test]
fn the_first_snapshot_has_the_windows_that_the_app_starts_with() {
    let outline = App::demo().outline();
    for window in ["About egui", "⌨️ Code Example", "🗄️ Widget Gallery"] {
        assert_has(&outline, &format!("- window \"{window}\""));
    }
}

#[test]
fn every_window_of_the_demo_opens_with_its_controls_and_closes() {
    let mut app = App::with("Band");
    app.click("button=Band");
    let closed = app.outline();
    let buttons = closed.lines().filter_map(|line| line.strip_prefix("- button \""));
    let names: Vec<_> = buttons.map(|rest| rest.split_once('"').unwrap().0).collect();
    assert!(names.len() > 40, "{names:?}");

    for name in names.into_iter().filter(|&name| name != "Organize windows") {
        let target = format!("button={name}");
        let opened = app.click(&target);
        assert_has(&opened, "+ window \"");
        assert_has(&opened, "+ button \"Close window\"");
        app.click(&target);
        assert!(!app.outline().contains("- window"), "{name} is still open");
    }
}

#[test]
fn a_slider_is_one_line_and_its_number_can_still_be_named() {
    let mut app = App::with("Sliders");
    let mut named = lines(&app.outline());
    named.retain(|line| line.contains("\"f64 demo slider\""));
    assert_eq!(named, [r#"- slider "f64 demo slider" [value="10"]"#]);

    app.set("spinbutton=f64 demo slider", 20);
    assert_eq!(app.get("text=f64 demo slider", "value"), "20");
    let full = app.text("ui.snapshot", json!({ "full": true }), "tree");
    assert_has(&full, r#"- spinbutton "f64 demo slider""#);
}

#[test]
fn title_bars_drag_handles_and_wrapped_rows_add_no_lines() {
    for window in ["About egui", "Drag and Drop"] {
        let outline = App::with(window).outline();
        assert!(!outline.contains("generic"), "{outline}");
    }
}

#[test]
fn a_canvas_is_listed_though_it_has_no_name() {
    assert!(lines(&App::with("Painting").outline()).contains(&"- generic".to_owned()));
}

#[test]
fn text_that_wraps_before_its_first_word_is_on_screen() {
    let mut app = App::with("About egui");
    assert_eq!(app.get("link=here", "visible"), true);
    let hit = app.0.call("ui.hit_test", json!({ "target": "link=here" })).unwrap();
    assert_eq!(hit["reachable"], true);
}

#[test]
fn a_dialog_and_a_table_cell_go_by_their_first_label() {
    let opened = App::with("Modals").click("button=Open User Modal");
    let expected = [
        r#"+ dialog "Edit User""#,
        r#"+ textbox "Name:" [value="John Doe"]"#,
        r#"+ combobox "Role" [value="user"]"#,
        r#"+ button "Save""#,
        r#"+ button "Cancel""#,
    ];
    assert_eq!(lines(&opened), expected);
    assert_has(&App::with("Table").outline(), "- generic \"Extra thick row\"\n- generic \"1\"");
}

#[test]
fn look_alikes_are_told_apart_by_their_windows() {
    let refusal = App::demo().refusal("ui.click", json!({ "target": "button=Close window" }));
    assert!(refusal.starts_with("ambiguous"), "{refusal}");
    assert_has(&refusal, r#"in window "About egui""#);
    assert_has(&refusal, r#"in window "🗄️ Widget Gallery""#);
}

#[test]
fn the_demos_password_is_withheld_with_no_mark() {
    let mut app = App::with("Misc Demos");
    let opened = app.click("button=Misc widgets");
    assert_has(&opened, "+ textbox [withheld]");
    assert!(!app.outline().contains("hunter2"));
}
