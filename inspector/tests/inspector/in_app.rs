//! The inspector inside an app is the person's. With no window system it lies over the app, which
//! is the harder case.

use std::{sync::Arc, time::Duration};

use egui::{Context, Event, FullOutput, Key, Modifiers, OutputCommand, Pos2, Shape, pos2};
use parking_lot::Mutex;
use serde_json::{Value, json};
use transom::{
    Grant,
    testing::{Caller, Harness},
};

use crate::fixture::{assert_has, assert_lacks, click, element, keystroke, notes, rect};

/// What the person gets: the texts of the last pass and where they are, and the clipboard.
#[derive(Clone, Default)]
struct Screen {
    texts: Arc<Mutex<Vec<(String, Pos2)>>>,
    clipboard: Arc<Mutex<String>>,
}

impl egui::Plugin for Screen {
    fn debug_name(&self) -> &'static str {
        "screen"
    }

    fn output_hook(&mut self, _: &Context, output: &mut FullOutput) {
        let (mut texts, mut clipboard) = (self.texts.lock(), self.clipboard.lock());
        texts.clear();
        for shape in output.shapes.iter().map(|it| &it.shape) {
            if let Shape::Text(text) = shape {
                texts.push((text.galley.text().to_owned(), shape.visual_bounding_rect().center()));
            }
        }
        for command in &output.platform_output.commands {
            if let OutputCommand::CopyText(text) = command {
                clipboard.clone_from(text);
            }
        }
    }
}

impl Screen {
    fn text(&self) -> String {
        self.texts.lock().iter().map(|(text, _)| text.as_str()).collect::<Vec<_>>().join("\n")
    }

    fn place_of(&self, wanted: &str) -> Pos2 {
        self.texts.lock().iter().find(|(text, _)| text == wanted).unwrap().1
    }
}

fn watched() -> (Harness<'static>, Screen) {
    let (mut app, screen) = (notes(), Screen::default());
    app.context().add_plugin(screen.clone());
    app.call("ui.snapshot", json!({})).unwrap();
    (app, screen)
}

fn person(app: &mut Harness<'_>, events: impl IntoIterator<Item = Event>) {
    events.into_iter().for_each(|event| app.person([event]));
    app.pass(Duration::from_secs(1));
}

fn f12(app: &mut Harness<'_>) {
    person(app, keystroke(Modifiers::NONE, Key::F12));
}

fn is_open(app: &mut Harness<'_>) -> bool {
    app.call("devtools.state", json!({})).unwrap()["open"] == true
}

/// Opens it, turns Pick on, and points at a Protected field that it does not cover.
fn point_at_the_card(app: &mut Harness<'_>, screen: &Screen) -> Pos2 {
    let at = rect(app, "id=billing.card").right_center() - egui::vec2(8.0, 0.0);
    f12(app);
    person(app, click(screen.place_of("Pick")));
    person(app, [Event::PointerMoved(at)]);
    at
}

#[test]
fn the_persons_f12_opens_and_closes_it_and_an_agents_does_neither() {
    let (mut app, screen) = watched();
    for is_shown in [false, true, false] {
        app.run_text("press F12").unwrap();
        assert_eq!((is_open(&mut app), screen.text().contains("View as")), (is_shown, is_shown));
        f12(&mut app);
    }
}

#[test]
fn an_agent_that_opens_it_finds_nothing_of_it_and_hears_nothing_of_it() {
    let (mut app, screen) = watched();
    app.act_as(&Caller::new("operator,edit_tree".parse().unwrap()));
    let all = |app: &mut Harness<'_>| app.call("ui.snapshot", json!({ "full": true })).unwrap();
    let subscription = app.call("events.subscribe", json!({})).unwrap()["subscription"].take();
    let before = all(&mut app);

    app.run_text("devtools open\nsleep 1000").unwrap();
    assert_has(&screen.text(), "billing.card \"4242");
    assert_has(&screen.text(), "Your grant");
    let after = all(&mut app);
    assert_eq!(after["elements"], before["elements"]);
    assert_eq!(after["generation"], 2, "it has counted the inspector's snapshots");
    let poll = json!({ "subscription": subscription, "timeout_ms": 0 });
    assert_eq!(app.call("events.poll", poll).unwrap()["events"], json!([]));
}

#[test]
fn it_does_not_make_a_text_version_count_the_persons_keys() {
    let (mut app, screen) = watched();
    let field = rect(&mut app, "id=billing.card").right_center() - egui::vec2(8.0, 0.0);
    app.act_as(&Caller::new("operator,act_protected".parse().unwrap()));
    let version = |app: &mut Harness<'_>| {
        let read = app.call("ui.get", json!({ "id": "billing.card", "what": "enabled" }));
        read.unwrap()["version"].as_u64().unwrap()
    };
    let before = version(&mut app);
    f12(&mut app);
    person(&mut app, click(field));
    for digit in ["7", "8", "9"] {
        person(&mut app, [Event::Text(digit.to_owned())]);
    }
    assert_has(&screen.text(), "4242789\"");
    assert_eq!(version(&mut app), before + 1);
}

#[test]
fn no_agent_works_its_controls() {
    let (mut app, screen) = watched();
    app.run_text("devtools open\nsleep 1000").unwrap();
    let Pos2 { x, y } = screen.place_of("Outline");
    let click = json!({ "method": "ui.click", "params": { "x": x, "y": y } });
    let steps = json!([click, { "method": "ui.screenshot" }, click]);
    let _ = app.call("ui.batch", json!({ "steps": steps, "keepGoing": true }));
    assert!(app.call("ui.click", json!({ "x": x, "y": y })).is_err());
    for keys in ["Mod+P", "Mod+F Z Z", "Down", "Shift+Tab Space", "Shift+Tab Shift+Tab Enter"] {
        let _ = app.call("ui.press", json!({ "keys": keys }));
    }
    person(&mut app, [Event::PointerMoved(pos2(1020.0, 100.0))]);
    assert_has(&screen.text(), "Select an element in the tree");
    assert_has(&screen.text(), "Search role");
    assert_lacks(&screen.text(), " × ");
}

#[test]
fn pick_outlines_an_element_and_a_click_copies_its_ref_and_does_not_reach_the_app() {
    let (mut app, screen) = watched();
    let card = element(&mut app, "id=billing.card");
    let target = format!("@{}", card["ref"].as_str().unwrap());
    let at = point_at_the_card(&mut app, &screen);
    assert_has(&screen.text(), &format!("textbox {} {target} id=billing.card\n", card["name"]));

    person(&mut app, click(at));
    assert_eq!(*screen.clipboard.lock(), target);
    assert_has(&screen.text(), "Copy ref");
    assert_eq!(element(&mut app, "id=billing.card")["focused"], false);
    person(&mut app, click(at));
    assert_eq!(element(&mut app, "id=billing.card")["focused"], true);
}

#[test]
fn picking_changes_no_pixel_of_an_agents_screenshot() {
    let (mut app, screen) = watched();
    point_at_the_card(&mut app, &screen);
    app.act_as(&Caller::new(Grant::OPERATOR));
    let picture =
        |app: &mut Harness<'_>| -> Value { app.call("ui.screenshot", json!({})).unwrap() };
    let while_picking = picture(&mut app);
    app.pass(Duration::from_secs(1));
    assert_has(&screen.text(), "id=billing.card\n");

    person(&mut app, keystroke(Modifiers::NONE, Key::Escape));
    assert_lacks(&screen.text(), "id=billing.card\n");
    assert!(picture(&mut app) == while_picking);
}
