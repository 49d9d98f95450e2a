//! Recordings of a person and of agents, and their replays in a fresh app.

use std::time::Duration;

use egui::{Event, Key, Modifiers, MouseWheelUnit, TouchPhase, vec2};
use serde_json::{Value, json};
use transom::{
    AgentExt, Grant, mark, row,
    testing::{Caller, Recorder, Script},
};

use crate::fixture::{App, app, assert_has, assert_lacks, notes};

/// An app, and a recorder that keeps up with it.
struct Take<S = ()> {
    app: App<S>,
    recorder: Recorder,
}

impl<S> Take<S> {
    /// The recorder is a caller of its own, with this grant.
    fn of(app: App<S>, grant: Grant) -> Self {
        let mut app = app.granted(grant);
        let driver = app.driver();
        let recorder = app.block_on(Recorder::start(driver)).unwrap();
        Self { app: app.granted(Grant::EVERYTHING), recorder }
    }

    fn follow(&mut self) {
        self.app.block_on(self.recorder.follow(Duration::ZERO)).unwrap();
    }

    fn click(&mut self, target: &str) {
        let at = self.app.center(target);
        self.app.person_clicks(at);
        self.pause(Duration::from_millis(700));
    }

    fn pause(&mut self, time: Duration) {
        self.follow();
        self.app.pass(time);
        self.follow();
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.app.person_presses(modifiers, key);
        self.pause(Duration::from_millis(300));
    }

    fn type_text(&mut self, text: &str) {
        for c in text.chars() {
            self.app.person([Event::Text(c.into())]);
            self.follow();
        }
    }

    fn replace(&mut self, target: &str, text: &str) {
        self.click(target);
        self.press(Modifiers::COMMAND, Key::A);
        self.type_text(text);
    }

    fn stop(self) -> (App<S>, String) {
        let Self { mut app, recorder } = self;
        let script = app.block_on(recorder.stop()).to_string();
        (app, script)
    }
}

fn steps(script: &str) -> Vec<&str> {
    script.lines().filter(|line| !line.starts_with('#') || line.starts_with("# Not")).collect()
}

/// What the app shows, without what differs between runs.
fn state<S>(app: &mut App<S>) -> Vec<Value> {
    let elements = app.ok("ui.snapshot", json!({}))["elements"].take();
    let facts = |it: &Value| json!([it["name"], it["value"], it["checked"], it["selected"]]);
    elements.as_array().unwrap().iter().map(facts).collect()
}

#[track_caller]
fn replay<S>(app: App<S>, script: &str, values: &[(&str, &str)]) -> App<S> {
    let mut app = app.granted(Grant::EVERYTHING);
    let script = Script::parse("recorded.ui", script).unwrap();
    let script = values.iter().fold(script, |it, (name, value)| it.with_variable(name, *value));
    let driver = app.driver();
    app.block_on(script.run(&driver)).unwrap();
    app
}

#[test]
fn what_a_person_does_becomes_steps_that_bring_a_fresh_app_to_the_same_state() {
    let mut take = Take::of(notes(), Grant::READER);
    take.click("id=notes.add");
    take.replace("id=notes.title", "Buy milk");
    take.press(Modifiers::NONE, Key::Enter);
    take.click("id=notes.pinned");
    take.click("id=notes.folder");
    take.click("button=Work");
    take.click("id=notes.text_size");
    take.click("id=notes.body");
    take.press(Modifiers::COMMAND, Key::N);
    take.click("menuitem=Edit");
    take.click("id=menu.edit.undo");
    take.click("listitem=Reading list");
    take.click("id=notes.delete");
    take.press(Modifiers::NONE, Key::Escape);
    take.click("id=notes.delete");
    take.click("id=notes.delete.confirm");
    let (mut app, script) = take.stop();

    let expected = [
        "click id=notes.add",
        r#"fill id=notes.title "Buy milk" --submit"#,
        "set-value id=notes.pinned true",
        "set-value id=notes.folder Work",
        "set-value id=notes.text_size 18",
        "press Mod+N",
        "menu edit.undo",
        r#"click listitem="Reading list""#,
        "click id=notes.delete",
        "press Escape",
        "click id=notes.delete",
        "click id=notes.delete.confirm",
    ];
    assert_eq!(steps(&script), expected);
    assert_eq!(state(&mut replay(notes(), &script, &[])), state(&mut app));
}

#[test]
fn a_menu_or_a_list_that_is_opened_and_dismissed_leaves_no_step() {
    let mut take = Take::of(notes(), Grant::READER);
    for opener in ["menuitem=File", "id=notes.folder"] {
        take.click(opener);
        take.press(Modifiers::NONE, Key::Escape);
    }
    take.click("id=notes.add");
    assert_eq!(steps(&take.stop().1), ["click id=notes.add"]);
}

#[test]
fn an_agents_acts_are_recorded_though_the_recorder_reads_them_all_at_once() {
    let mut app = notes();
    let driver = app.driver();
    let recorder = app.block_on(Recorder::start(driver)).unwrap();
    let acts = r#"
        exec notes.add '{"title":"Plan"}'
        fill id=notes.body one
        type " two"
        fill id=notes.title Plans --submit
        set-value id=notes.folder Ideas
        set-value id=notes.text_size 20
        click listitem=Groceries
        press Mod+N
        click id=notes.delete
        press Escape"#;
    app.run_text(acts).unwrap();
    let script = app.block_on(recorder.stop()).to_string();

    let expected = [
        r#"exec notes.add "{\"title\":\"Plan\"}""#,
        r#"fill id=notes.body "one two""#,
        "fill id=notes.title Plans --submit",
        "set-value id=notes.folder Ideas",
        "set-value id=notes.text_size 20",
        "click listitem=Groceries",
        "exec notes.add",
        "click id=notes.delete",
        "press Escape",
    ];
    assert_eq!(steps(&script), expected);
    assert_eq!(state(&mut replay(notes(), &script, &[])), state(&mut app));
}

#[test]
fn another_callers_params_are_not_told() {
    let mut take = Take::of(notes(), Grant::READER);
    take.app.ok("engine.execute", json!({ "command": "notes.add", "params": { "title": "x" } }));
    assert_eq!(
        steps(&take.stop().1),
        ["# Not recorded: exec notes.add, whose params are withheld."]
    );
}

#[test]
fn gated_text_becomes_a_variable_whether_or_not_the_recorder_may_read_it() {
    for grant in [Grant::READER, Grant::EVERYTHING] {
        let mut take = Take::of(notes(), grant);
        take.replace("id=billing.card", "5500 0001");
        take.replace("id=account.password", "swordfish");
        let (mut app, script) = take.stop();

        let expected = [
            "fill id=billing.card ${billing_card}",
            "fill id=account.password ${account_password}",
        ];
        assert_eq!(steps(&script), expected, "{grant}");
        assert_lacks(&script, "5500");
        let values = [("billing_card", "5500 0001"), ("account_password", "swordfish")];
        assert_eq!(state(&mut replay(notes(), &script, &values)), state(&mut app));
    }
}

#[test]
fn a_withheld_control_is_a_gap_and_its_command_is_not_named() {
    let mut take = Take::of(notes(), Grant::OPERATOR);
    take.press(Modifiers::COMMAND, Key::Enter);
    let script = take.stop().1;
    assert_has(&script, "# Not recorded: a key, a drag or a withheld control");
    assert_lacks(&script, "pay");
}

#[test]
fn a_detailed_subscription_cannot_tell_how_much_was_typed_in_a_withheld_field() {
    let [short, long] = ["", "a much longer secret"].map(|secret| {
        let (mut app, reader) = (notes(), Caller::new(Grant::OPERATOR));
        let subscription = app.act_as(&reader).call("events.subscribe", json!({ "detail": true }));
        let mut take = Take::of(app, Grant::READER);
        for field in ["id=billing.card", "id=account.password"] {
            take.replace(field, secret);
            take.click("id=notes.pinned");
        }
        take.app.act_as(&reader).call("events.poll", subscription.unwrap()).unwrap()
    });
    assert_has(&short.to_string(), "focused");
    assert_eq!(short, long);
}

#[test]
fn any_text_is_recorded_as_text() {
    let long = "word ".repeat(100);
    for text in ["${home} \"a\" \\n 'b' # c", "--submit", "a\nb\u{202e}\u{fdd0}x\u{fdd1}", &long] {
        let mut take = Take::of(notes(), Grant::READER);
        take.replace("id=notes.body", "");
        take.app.person([Event::Paste(text.to_owned())]);
        let script = take.stop().1;
        assert_eq!(replay(notes(), &script, &[]).text("id=notes.body"), text, "{script}");
    }
}

#[derive(Default)]
struct People {
    names: Vec<&'static str>,
    pressed: Vec<String>,
}

fn people(names: &[&'static str]) -> App<People> {
    app(People { names: names.to_vec(), ..People::default() }, |ui, People { names, pressed }| {
        for name in names.iter() {
            row(name).show(ui, |ui| {
                ui.horizontal(|ui| {
                    ui.label(*name);
                    pressed.extend(
                        ui.button("Call")
                            .agent_id("call")
                            .clicked()
                            .then(|| format!("call {name}")),
                    );
                    pressed.extend(ui.button("Mail").clicked().then(|| format!("mail {name}")));
                });
            });
        }
        for number in 1..=2 {
            pressed.extend(ui.button("More").clicked().then(|| format!("more {number}")));
        }
    })
}

#[test]
fn look_alikes_are_told_apart_by_their_row_wherever_that_moves_and_else_by_number() {
    let mut take = Take::of(people(&["Ann", "Bo", "Cy"]), Grant::READER);
    for (text, index) in [("Call", 1), ("Mail", 2), ("More", 1)] {
        let found = take.app.ok("ui.find", json!({ "text": text, "role": "button" }));
        take.click(found["elements"][index]["ref"].as_str().unwrap());
    }
    let script = take.stop().1;
    let expected =
        ["click id=call --near Bo", "click button=Mail --near Cy", "click button=More --nth 2"];
    assert_eq!(steps(&script), expected);
    let replayed = replay(people(&["Cy", "Di", "Ann", "Bo"]), &script, &[]);
    assert_eq!(replayed.state().pressed, ["call Bo", "mail Cy", "more 2"]);

    let failure = people(&["Ann"]).run_text(&script).unwrap_err();
    assert_has(&failure.to_string(), r#"not_found: there is no id="call" near "Bo""#);
}

#[test]
fn a_row_that_was_scrolled_to_in_a_lazy_list_is_sought() {
    let many = || {
        let mut app = notes();
        app.ok("ui.scene", json!({ "name": "many" }));
        app
    };
    let mut take = Take::of(many(), Grant::READER);
    let over = take.app.center("id=notes.list");
    let (unit, phase, modifiers) = (MouseWheelUnit::Point, TouchPhase::Move, Modifiers::NONE);
    take.app.person([Event::PointerMoved(over)]);
    let (delta, source) = (vec2(0.0, -2000.0), egui::MouseWheelSource::Wheel);
    take.app.person([Event::MouseWheel { unit, delta, phase, source, modifiers }]);
    take.pause(Duration::from_secs(1));
    take.click("listitem=Note 65");
    let script = take.stop().1;
    assert_eq!(steps(&script), [r#"click listitem="Note 65" --seek id=notes.list"#]);
    assert_eq!(replay(many(), &script, &[]).text("id=notes.title"), "Note 65");
}

fn slow_app() -> App<(Option<f64>, bool)> {
    app((None, false), |ui, (since, is_done)| {
        if ui.button("Start").clicked() {
            *since = Some(ui.time());
        }
        let left = since.map(|since| since + 8.0 - ui.time());
        if let Some(left) = left.filter(|&left| left > 0.0) {
            ui.request_repaint_after(Duration::from_secs_f64(left));
        } else if left.is_some() {
            *is_done |= mark("finish").add(ui, egui::Button::new("Finish")).clicked();
        }
    })
}

#[test]
fn a_replay_waits_for_what_the_person_waited_for() {
    let mut take = Take::of(slow_app(), Grant::READER);
    take.click("button=Start");
    take.pause(Duration::from_secs(8));
    take.click("id=finish");
    let script = take.stop().1;
    assert_has(&script, "click button=Start\nwait id=finish --timeout 2");
    assert!(replay(slow_app(), &script, &[]).state().1);

    let mut take = Take::of(notes(), Grant::READER);
    take.click("id=notes.sync");
    take.pause(Duration::from_secs(1));
    take.click("id=notes.add");
    let (mut app, script) = take.stop();
    assert_has(&script, "click id=notes.sync\nwait --gone id=notes.progress");
    assert_eq!(state(&mut replay(notes(), &script, &[])), state(&mut app));
}
