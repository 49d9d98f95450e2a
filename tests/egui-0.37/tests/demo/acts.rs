//! An act that answers has happened.

use serde_json::json;

use crate::fixture::{App, assert_has};

#[test]
fn a_slider_that_keeps_its_value_says_so() {
    let mut app = App::with("Sliders");
    app.click("checkbox=Use steps");
    let set = json!({ "target": "slider=f64 demo slider", "value": 13 });
    assert_has(&app.refusal("ui.set_value", set), r#"stayed at "10""#);
    app.set("slider=f64 demo slider", 10);
    assert_has(&app.set("slider=f64 demo slider", 28), r#"[value="30"]"#);
}

#[test]
fn the_track_of_a_range_slider_takes_no_value_and_its_handles_do() {
    let mut app = App::with("Widget Gallery");
    let set = json!({ "target": "slider=RangeSlider", "value": 30 });
    assert_has(&app.refusal("ui.set_value", set), "has no number of its own");
    assert_has(&app.set("slider=low", 30), r#"slider "low" [value="30"]"#);
}

#[test]
fn a_mixed_checkbox_can_be_set_either_way() {
    for wanted in [false, true] {
        let mut app = App::with("Misc Demos");
        app.click("button=Checkboxes");
        assert_eq!(app.get("checkbox=Check/uncheck all", "checked"), json!(null));
        app.set("checkbox=Check/uncheck all", wanted);
        for item in ["checkbox=Item 1", "checkbox=Item 2"] {
            assert_eq!(app.get(item, "checked"), wanted);
        }
    }
}

#[test]
fn a_hover_answers_with_the_tooltip_and_leaves_the_style_as_it_was() {
    let mut app = App::with("Widget Gallery");
    let style = app.0.context().global_style();
    let hovered = app.act("ui.hover", json!({ "target": "checkbox=Visible" }));
    assert_has(&hovered, r#"+ tooltip "Uncheck to hide all the widgets.""#);
    app.0.pass(std::time::Duration::from_secs(1));
    assert_eq!(app.get("tooltip=Uncheck", "visible"), true);

    let after = app.0.context().global_style();
    assert_eq!(after.interaction, style.interaction);
    assert_eq!(after.scroll_animation, style.scroll_animation);
}

#[test]
fn a_scroll_that_the_app_would_animate_has_landed_by_the_answer() {
    let mut app = App::with("Table");
    app.click("radio=Thousands of rows of same height");
    assert_has(&app.set("slider=Row to scroll to", 5000), r#"+ generic "5000""#);
}

#[test]
fn an_item_is_dragged_to_another_column() {
    let mut app = App::with("Drag and Drop");
    app.act("ui.drag", json!({ "from": "text=Item A", "to": "text=Item F" }));
    assert_eq!(app.get("text=Item A", "rect")[0], app.get("text=Item F", "rect")[0]);
}

#[test]
fn a_context_menu_and_its_submenu_are_used() {
    let mut app = App::with("Popups");
    let secondary = json!({ "target": "button=Click, right-click", "button": "secondary" });
    assert_has(&app.act("ui.click", secondary), "+ menu");
    assert_has(&app.click("button=Popups can have submenus"), r#"+ button "Item""#);
    assert_has(&app.click("button=Item"), "- menu");
}

#[test]
fn the_code_editor_takes_typing_a_selection_a_tab_and_undo() {
    let mut app = App::with("Code Editor");
    app.act("ui.fill", json!({ "target": "textbox=Code", "text": "fn a() {\n}" }));
    app.0.pass(std::time::Duration::from_secs(2));
    app.act("ui.set_caret", json!({ "target": "textbox=Code", "at": 3, "length": 1 }));
    app.act("ui.type", json!({ "text": "main" }));
    app.act("ui.press", json!({ "keys": "End Enter Tab" }));
    assert_eq!(app.get("textbox=Code", "text"), "fn main() {\n\t\n}");
    app.act("ui.press", json!({ "keys": "Mod+Z" }));
    assert_eq!(app.get("textbox=Code", "text"), "fn a() {\n}");
}

#[test]
fn a_completion_is_picked_with_the_keyboard() {
    let mut app = App::with("Completion");
    app.act("ui.type", json!({ "target": "textbox=Type", "text": ":smi" }));
    app.act("ui.press", json!({ "keys": "Down Enter" }));
    assert_eq!(app.get("textbox=Type", "text"), "😄");
}

#[test]
fn zooming_leaves_the_headless_screen_as_many_pixels() {
    let mut app = App::demo();
    app.click("button=File");
    app.click("button=Zoom In");
    app.0.pass(std::time::Duration::from_secs(1));
    let ctx = app.0.context();
    assert!(ctx.zoom_factor() > 1.0);
    assert!((ctx.viewport_rect().width() * ctx.pixels_per_point() - 1280.0).abs() < 1.0);
}
