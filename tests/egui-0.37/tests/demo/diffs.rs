//! What an act answers with.

use serde_json::json;

use crate::fixture::{App, assert_has, lines};

#[test]
fn a_closed_window_is_one_line() {
    let closed = App::with("Sliders").click("button=Close window");
    assert_eq!(lines(&closed), [r#"~ button "↔️ Sliders""#, r#"- window "↔️ Sliders""#]);
}

#[test]
fn many_removed_elements_are_counted() {
    let hidden = lines(&App::with("Widget Gallery").click("checkbox=Visible"));
    assert_eq!(hidden.iter().filter(|line| line.starts_with('-')).count(), 8);
    assert!(hidden.last().unwrap().ends_with("more removed"), "{hidden:?}");
}

#[test]
fn scrolling_to_a_target_does_not_bury_what_the_act_changed() {
    let mut app = App::with("Misc Demos");
    app.click("button=Checkboxes");
    let ticked = lines(&app.click("checkbox=Check/uncheck all"));
    let (note, changes) = ticked.split_last().unwrap();
    assert_eq!(changes.len(), 3, "{ticked:?}");
    assert!(changes.iter().all(|line| line.ends_with("[checked]")), "{ticked:?}");
    assert!(note.contains("came on screen") && note.contains("went off screen"), "{note}");
}

#[test]
fn scrolling_alone_lists_what_came_on_screen() {
    let shown = App::with("Tooltips")
        .act("ui.scroll_into_view", json!({ "target": "text=This is line 500" }));
    assert_has(&shown, r#"~ label "This is line 500""#);
    assert!(!shown.contains("[offscreen]"), "{shown}");
}

#[test]
fn a_field_that_loses_the_keyboard_is_listed_only_if_nothing_else_changed() {
    let mut app = App::with("Widget Gallery");
    let focus = json!({ "target": "textbox=Write something" });
    app.act("ui.focus", focus.clone());
    assert_has(&app.act("ui.press", json!({ "keys": "Escape" })), "~ textbox");
    app.act("ui.focus", focus);
    assert!(!app.click("checkbox=Checkbox").contains("textbox"));
}
