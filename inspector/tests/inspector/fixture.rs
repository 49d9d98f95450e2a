//! An app, and a panel that inspects it from another context.

use std::{
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};

use egui::{Event, Key, Modifiers, Pos2, Rect, Ui, pos2, vec2};
use serde_json::{Value, json};
use tokio::runtime::Handle;
use transom::{
    Builder, Grant, Host, Logs, Tier,
    testing::{Caller, Driver, Harness},
};
use transom_core::{BoxFuture, Channel, Peer};
use transom_inspector::{Link, Panel, Place};
use transom_notes::{Data, NotesApp};
use transom_protocol::{Call, Endpoint, Reply, reply};
use transom_server::TokioClock;
pub(crate) use transom_test_support::{assert_has, assert_lacks};

pub(crate) fn notes() -> Harness<'static> {
    let terms = Builder::new("notes").no_sockets().logs(Logs::of("transom_notes", Tier::Open));
    let create: eframe::AppCreator<'_> =
        Box::new(|cc| Ok(Box::new(NotesApp::new(&cc.egui_ctx, Data::default(), terms)?)));
    Harness::new(transom::eframe_app(transom_notes::SIZE, create)).unwrap()
}

pub(crate) struct Inspected {
    pub(crate) app: Harness<'static>,
    pub(crate) panel: Harness<'static>,
    calls: Arc<Counting>,
}

struct Counting(Driver, AtomicUsize);

impl Endpoint for Counting {
    fn call(&self, Call { request, params }: Call) -> BoxFuture<'_, Reply> {
        self.1.fetch_add(1, Ordering::SeqCst);
        Box::pin(async move { reply(&self.0.ask::<Value>(&request.method, params.into()).await?) })
    }
}

impl Inspected {
    pub(crate) fn new(mut app: Harness<'static>, viewer: Grant) -> Self {
        let driver = app.act_as(&Caller::new(viewer)).driver();
        let calls = Arc::new(Counting(driver, AtomicUsize::new(0)));
        app.act_as(&Caller::new(Grant::EVERYTHING));
        let runtime = app.block_on(async { Handle::current() });
        let clock = Arc::new(TokioClock::new(runtime.clone()));
        let link = Link::new(Driver::new(calls.clone(), Peer::new(Channel::InApp), clock), runtime);

        let mut panel = Panel::new(link, Place::Apart);
        let host = Host::new([1100.0, 900.0], |_| Ok(move |ui: &mut Ui| panel.show(ui)));
        let mut both = Self { app, panel: Harness::new(host).unwrap(), calls };
        both.settle();
        both
    }

    /// Runs the two by turns, until the panel has made no call for a while.
    pub(crate) fn settle(&mut self) {
        let mut quiet_turns = 0;
        for _ in 0..30 {
            let before = self.calls();
            self.panel.pass(Duration::from_millis(300));
            self.app.pass(Duration::from_millis(300));
            quiet_turns = if self.calls() == before { quiet_turns + 1 } else { 0 };
            if quiet_turns == 2 {
                return;
            }
        }
        panic!("the panel goes on calling");
    }

    pub(crate) fn calls(&self) -> usize {
        self.calls.1.load(Ordering::SeqCst)
    }

    /// Runs each line of a script on the panel.
    #[track_caller]
    pub(crate) fn work(&mut self, script: &str) {
        for line in script.lines() {
            if let Err(failure) = self.panel.run_text(line) {
                panic!("{failure}\n{}", self.shown());
            }
            self.settle();
        }
    }

    #[track_caller]
    pub(crate) fn use_app(&mut self, script: &str) {
        self.app.run_text(script).unwrap();
        self.settle();
    }

    /// The names and values of all that the panel shows, uncut.
    pub(crate) fn shown(&mut self) -> String {
        self.texts(json!({})).join("\n")
    }

    pub(crate) fn rows(&mut self) -> Vec<String> {
        self.texts(json!({ "role": "treeitem" }))
    }

    fn texts(&mut self, mut search: Value) -> Vec<String> {
        search["limit"] = 1000.into();
        let found = self.panel.call("ui.find", search).unwrap();
        let elements = found["elements"].as_array().unwrap().iter();
        let texts = elements.flat_map(|it| [&it["name"], &it["value"]]).filter_map(Value::as_str);
        texts.map(str::to_owned).collect()
    }
}

pub(crate) fn element(app: &mut Harness<'_>, target: &str) -> Value {
    app.call("ui.get", json!({ "target": target, "what": "element" })).unwrap()["value"].take()
}

pub(crate) fn rect(app: &mut Harness<'_>, target: &str) -> Rect {
    let [x, y, width, height] =
        serde_json::from_value(element(app, target)["rect"].take()).unwrap();
    Rect::from_min_size(pos2(x, y), vec2(width, height))
}

pub(crate) fn keystroke(modifiers: Modifiers, key: Key) -> [Event; 2] {
    [true, false].map(|pressed| Event::Key {
        key,
        physical_key: None,
        pressed,
        repeat: false,
        modifiers,
    })
}

pub(crate) fn click(pos: Pos2) -> [Event; 2] {
    let (button, modifiers) = (egui::PointerButton::Primary, Modifiers::NONE);
    [true, false].map(|pressed| Event::PointerButton { pos, button, pressed, modifiers })
}
