//! An app with no window, and an operator's calls to it.

use serde_json::{Value, json};
use transom::{
    Grant, Host,
    testing::{Caller, Harness},
};
use transom_egui_demo::{Demo, SIZE};

pub(crate) struct App(pub(crate) Harness<'static>);

impl App {
    pub(crate) fn new(host: Host<'static>) -> Self {
        let mut harness = Harness::new(host).unwrap();
        harness.act_as(&Caller::new(Grant::OPERATOR));
        Self(harness)
    }

    /// The demo as it starts.
    pub(crate) fn demo() -> Self {
        Self::new(transom::eframe_app(
            SIZE,
            Box::new(|cc| Ok(Box::new(Demo::new(&cc.egui_ctx, ())))),
        ))
    }

    /// The demo with only this window open.
    pub(crate) fn with(window: &str) -> Self {
        let mut app = Self::demo();
        for name in ["About egui", "Code Example", "Widget Gallery", window] {
            app.click(&format!("button={name}"));
        }
        app
    }

    /// Gives the diff.
    #[track_caller]
    pub(crate) fn act(&mut self, method: &str, mut params: Value) -> String {
        params["diff"] = true.into();
        self.text(method, params, "diff")
    }

    #[track_caller]
    pub(crate) fn click(&mut self, target: &str) -> String {
        self.act("ui.click", json!({ "target": target }))
    }

    #[track_caller]
    pub(crate) fn set(&mut self, target: &str, value: impl Into<Value>) -> String {
        self.act("ui.set_value", json!({ "target": target, "value": value.into() }))
    }

    #[track_caller]
    pub(crate) fn get(&mut self, target: &str, what: &str) -> Value {
        self.0.call("ui.get", json!({ "target": target, "what": what })).unwrap()["value"].take()
    }

    #[track_caller]
    pub(crate) fn outline(&mut self) -> String {
        self.text("ui.snapshot", json!({ "elements": false }), "tree")
    }

    /// The message of a call that has to fail.
    #[track_caller]
    pub(crate) fn refusal(&mut self, method: &str, params: Value) -> String {
        self.0.call(method, params).unwrap_err().message
    }

    #[track_caller]
    pub(crate) fn text(&mut self, method: &str, params: Value, member: &str) -> String {
        self.0.call(method, params).unwrap()[member].as_str().unwrap().to_owned()
    }
}

/// The lines without their indents and refs.
pub(crate) fn lines(outline: &str) -> Vec<String> {
    let bare = |line: &str| match line.split_once(" [ref=") {
        Some((before, after)) => format!("{before}{}", after.split_once(']').unwrap().1),
        None => line.to_owned(),
    };
    outline.lines().map(|line| bare(line.trim_start())).collect()
}

#[track_caller]
pub(crate) fn assert_has(text: &str, part: &str) {
    assert!(lines(text).join("\n").contains(part), "{part} is not in:\n{text}");
}
