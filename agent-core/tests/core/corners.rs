//! Scenes that random ones seldom are.

use std::time::Duration;

use transom_core::{
    Act, Click, Error, Exposure, Filter, Grant, Marks, Modifiers, Point, Rect, Role, SnapshotQuery,
    Target, Tier,
};

use crate::{
    app::{App, Change, on_paused_clock},
    random::WHOLE,
    scene::{Content, Floating, Kind, Scene, State, Widget},
};

const PROTECTED: Marks = Marks { tier: Tier::Protected, excluded: false, observe_only: false };

fn widget(role: Role, name: Option<&'static str>, marks: Marks) -> Widget {
    Widget {
        depth: 0,
        kind: Kind { role, ..Kind::default() },
        marks,
        content: Content { name, ..Content::default() },
        state: State::default(),
        is_present: true,
        cell: WHOLE,
        inset: WHOLE,
    }
}

fn scene(widgets: Vec<Widget>) -> Scene {
    Scene { widgets, exposure: Exposure::All, focused: Vec::new(), selected_characters: 0 }
}

/// Clicks the words of an open tooltip that lies over the top left corner of the window.
fn click_tooltip_over(below: &Widget, grant: Grant) -> Result<(), Error> {
    let mut tooltip = widget(Role::Label, Some("hint"), Marks::default());
    (tooltip.kind.floats, tooltip.cell) = (Some(Floating::Tooltip), Rect::new(0., 0., 0.25, 0.25));
    on_paused_clock(async {
        let app = App::new(scene(vec![below.clone(), tooltip]), grant);
        app.serve(app.caller().act(Act::click(Target::text("hint"))), &[]).await
    })
}

#[test]
fn a_click_on_a_tooltip_needs_the_grant_for_what_lies_under_it() {
    let button = widget(Role::Button, Some("Pay"), PROTECTED);
    let mut modal = widget(Role::Dialog, None, PROTECTED);
    (modal.kind.floats, modal.cell) = (Some(Floating::Modal), Rect::new(0.5, 0.5, 0.5, 0.5));
    for below in [button, modal] {
        let refused = click_tooltip_over(&below, Grant::OPERATOR);
        assert!(matches!(refused, Err(Error::NeedsGrant { .. })), "{refused:?}");
        assert_eq!(click_tooltip_over(&below, Grant::PROTECTED_OPERATOR), Ok(()));
    }
}

#[test]
fn an_outline_does_not_tell_whether_a_withheld_label_is_empty() {
    let outline = |secret| {
        let mut dialog = widget(Role::Dialog, None, Marks::default());
        dialog.kind.labelled_by = Some(2);
        let heading = Widget { depth: 1, ..widget(Role::Label, Some("Sure?"), Marks::default()) };
        let widgets = vec![dialog, heading, widget(Role::Label, secret, PROTECTED)];
        on_paused_clock(async {
            let app = App::new(scene(widgets), Grant::READER);
            app.caller().snapshot(&SnapshotQuery::default()).await.unwrap().tree
        })
    };
    assert_eq!(outline(None), outline(Some("secret")));
}

#[test]
fn events_do_not_tell_whether_a_withheld_label_has_changed() {
    let events = |secret| {
        let mut piece = widget(Role::SpinButton, None, Marks::default());
        (piece.kind.piece_of, piece.kind.labelled_by) = (Some(0), Some(2));
        let label = widget(Role::Label, Some("secret"), PROTECTED);
        let mut before = scene(vec![widget(Role::Slider, None, Marks::default()), piece, label]);
        before.focused.push(0);
        // The piece takes the keyboard in the frame in which the label may change.
        let disguise = move |scene: &Scene| {
            let mut shown = scene.clone();
            if scene.focused.last() == Some(&1) {
                shown.widgets[2].content.name = Some(secret);
            }
            shown
        };
        on_paused_clock(async {
            let app = App::disguised(before, Grant::READER, disguise);
            let subscription = app.caller().subscribe(Filter::default()).await.unwrap();
            app.change(&Change::Focus(1));
            app.caller().poll(subscription, Duration::ZERO, 9, None).await.unwrap()
        })
    };
    assert_eq!(events("secret"), events("another"));
}

#[test]
fn a_caller_that_neither_reads_nor_acts_cannot_feel_for_elements_with_the_pointer() {
    let refusal = |is_present| {
        let mut button = Widget { is_present, ..widget(Role::Button, None, Marks::default()) };
        button.kind.id = Some(0);
        on_paused_clock(async {
            let app = App::new(scene(vec![button]), "edit_tree".parse().unwrap());
            let click = Act::click(Target::Point(Point { x: 9.0, y: 9.0 }));
            app.caller().act(click).await.unwrap_err()
        })
    };
    assert_eq!(refusal(true), refusal(false));
}

#[test]
fn an_act_that_no_person_could_make_is_refused_before_it_reaches_the_app() {
    let here = || Target::Point(Point { x: 9.0, y: 9.0 });
    for act in [
        Act::Click { target: here(), click: Click { count: 0, ..Click::default() } },
        Act::Drag { from: here(), to: here(), steps: u16::MAX, modifiers: Modifiers::NONE },
        Act::Scroll { target: None, by: Point { x: 0.0, y: f32::NAN } },
    ] {
        on_paused_clock(async {
            let app = App::new(scene(Vec::new()), Grant::OPERATOR);
            let refused = app.serve(app.caller().act(act), &[]).await;
            assert!(matches!(refused, Err(Error::BadParams { .. })), "{refused:?}");
        });
    }
}
