//! What a person can get to, an agent can, and nothing else.

use serde_json::json;

use crate::fixture::{App, assert_has};

#[test]
fn a_covered_control_is_refused_until_a_click_raises_its_window() {
    let mut app = App::demo();
    let increment = app.get("button=Increment", "rect");
    let over = json!({ "x": increment[0], "y": increment[1].as_f64().unwrap() - 60.0 });
    app.act("ui.drag", json!({ "from": "window=About egui", "to": over }));

    let refusal = app.refusal("ui.click", json!({ "target": "button=Increment" }));
    assert_has(&refusal, r#"covered by window "About egui""#);
    assert_has(&refusal, r#"click window "⌨️ Code Example" to raise it"#);
    assert_eq!(app.click("window=Code Example"), "");
    assert_has(&app.click("button=Increment"), "Arthur is 43");
}

#[test]
fn a_click_on_a_window_presses_nothing_in_it() {
    // Its middle is one large button.
    let mut app = App::with("Interactive Container");
    assert_eq!(app.click("window=Interactive Container"), "");
    assert_has(&app.click("text=0"), r#"~ generic "1""#);
}

#[test]
fn a_control_in_a_zoomed_scene_is_reached() {
    let mut app = App::with("Scene");
    assert_has(&app.click("checkbox=Checkbox"), r#"checkbox "Checkbox" [checked]"#);
    app.set("combobox=Take your pick", "Third");
    assert_eq!(app.get("radio=Third", "checked"), true);
}

#[test]
fn a_nested_row_is_scrolled_to_and_opened() {
    let mut app = App::with("Misc Demos");
    app.click("button=Tree");
    app.click("button=Many circles");
    app.act("ui.scroll_into_view", json!({ "target": "button=Label" }));
    app.click("button=Misc widgets");
    assert_eq!(app.get("button=child #1", "visible"), false);
    assert_has(&app.click("button=child #1"), r#"button "child #1" [expanded]"#);
}

#[test]
fn a_far_row_of_a_lazy_list_is_reached_with_the_wheel() {
    let mut app = App::with("Scrolling");
    app.click("button=Scroll a lot of lines");
    let top =
        |app: &mut App, n| app.get(&format!("text=This is row {n}/"), "rect")[1].as_f64().unwrap();
    let height = top(&mut app, 3) - top(&mut app, 2);
    let mut turn = |rows: f64| {
        app.act("ui.scroll", json!({ "target": "window=Scrolling", "dy": height * rows }))
    };
    // Rects are rounded, so the first turn only comes near. Its diff says how near.
    let shown = turn(8995.0);
    let first: f64 = shown.split(['/', ' ']).find_map(|word| word.parse().ok()).unwrap();
    turn(8995.0 - first);
    assert_eq!(app.get("text=This is row 9000/", "visible"), true);
}

#[test]
fn a_modal_blocks_what_is_behind_it_and_its_own_field_is_the_one_meant() {
    let mut app = App::demo();
    app.click("button=Modals");
    app.click("button=Open User Modal");
    let refusal = app.refusal("ui.click", json!({ "target": "button=Increment" }));
    assert_has(&refusal, r#"covered by dialog "Edit User""#);

    // A field behind it is called "Name", and its own is labelled "Name:".
    let filled = app.act("ui.fill", json!({ "target": "textbox=Name", "text": "Ada" }));
    assert_has(&filled, r#"textbox "Name:" [value="Ada"]"#);
    assert_has(&app.act("ui.press", json!({ "keys": "Escape Escape" })), "- dialog");
    assert_eq!(app.get("textbox=Name", "text"), "Arthur");
}
