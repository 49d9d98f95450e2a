//! Apps to test on, and short ways to call them.

use std::{
    cell::{RefCell, RefMut},
    ops::{Deref, DerefMut},
    rc::Rc,
};

use base64::{Engine, engine::general_purpose::STANDARD};
use egui::{CentralPanel, Event, Key, Modifiers, PointerButton, Pos2, Ui, pos2};
use serde_json::{Value, json};
use transom::{
    Builder, Commands, Grant, Host, Open,
    testing::{Caller, Fault, Harness},
};
use transom_notes::{Data, NotesApp};
pub(crate) use transom_test_support::{assert_has, assert_lacks};

/// An app whose state a test can look at.
pub(crate) struct App<S = ()> {
    harness: Harness<'static>,
    state: Rc<RefCell<S>>,
}

pub(crate) fn terms() -> Builder<(), Open> {
    Builder::new("test").no_sockets()
}

/// The sample, for a caller with every capability.
pub(crate) fn notes() -> App {
    notes_from(Data::default(), terms())
}

pub(crate) fn notes_from(data: Data, terms: Builder<(), Open>) -> App {
    let host = transom::eframe_app(
        transom_notes::SIZE,
        Box::new(|cc| Ok(Box::new(NotesApp::new(&cc.egui_ctx, data, terms)?))),
    );
    App { harness: Harness::new(host).unwrap(), state: Rc::default() }
}

/// A small app, for an operator.
pub(crate) fn app<S: 'static>(state: S, ui: impl FnMut(&mut Ui, &mut S) + 'static) -> App<S> {
    app_with(terms().commands(Commands::new()), state, ui)
}

pub(crate) fn app_with<S: 'static>(
    terms: Builder<S, Open>,
    state: S,
    mut draw: impl FnMut(&mut Ui, &mut S) + 'static,
) -> App<S> {
    let state = Rc::new(RefCell::new(state));
    let shared = state.clone();
    let host = Host::new([480.0, 360.0], |ctx| {
        let agents = terms.start(ctx)?;
        Ok(move |ui: &mut Ui| {
            agents.serve(&mut shared.borrow_mut());
            CentralPanel::default().show(ui, |ui| draw(ui, &mut shared.borrow_mut()));
        })
    });
    App { harness: Harness::new(host).unwrap(), state }.granted(Grant::OPERATOR)
}

impl<S> App<S> {
    pub(crate) fn granted(mut self, grant: Grant) -> Self {
        self.harness.act_as(&Caller::new(grant));
        self
    }

    pub(crate) fn state(&self) -> RefMut<'_, S> {
        self.state.borrow_mut()
    }

    /// Changes the state as the app's own background work would.
    pub(crate) fn change(&mut self, change: impl FnOnce(&mut S)) {
        change(&mut self.state());
        self.context().request_repaint();
        self.pass(std::time::Duration::from_millis(50));
    }

    #[track_caller]
    pub(crate) fn ok(&mut self, method: &str, params: Value) -> Value {
        match self.call(method, params) {
            Ok(result) => result,
            Err(fault) => panic!("{method}: {fault}"),
        }
    }

    /// The call fails with this kind.
    #[track_caller]
    pub(crate) fn refused(&mut self, kind: &str, method: &str, params: Value) -> Fault {
        let fault = self.call(method, params).unwrap_err();
        assert_eq!(fault.kind(), Some(kind), "{method}: {fault}");
        fault
    }

    #[track_caller]
    pub(crate) fn click(&mut self, target: &str) {
        self.ok("ui.click", json!({ "target": target }));
    }

    #[track_caller]
    pub(crate) fn fill(&mut self, target: &str, text: &str) {
        self.ok("ui.fill", json!({ "target": target, "text": text }));
    }

    #[track_caller]
    pub(crate) fn press(&mut self, keys: &str) {
        self.ok("ui.press", json!({ "keys": keys }));
    }

    #[track_caller]
    pub(crate) fn get(&mut self, target: &str, what: &str) -> Value {
        self.ok("ui.get", json!({ "target": target, "what": what }))["value"].take()
    }

    #[track_caller]
    pub(crate) fn text(&mut self, target: &str) -> String {
        self.get(target, "text").as_str().unwrap().to_owned()
    }

    /// The ref of an element, as a target.
    #[track_caller]
    pub(crate) fn reference(&mut self, target: &str) -> String {
        self.get(target, "element")["ref"].as_str().unwrap().to_owned()
    }

    #[track_caller]
    pub(crate) fn center(&mut self, target: &str) -> Pos2 {
        let [x, y, width, height]: [f32; 4] =
            serde_json::from_value(self.get(target, "rect")).unwrap();
        pos2(x + width / 2.0, y + height / 2.0)
    }

    #[track_caller]
    pub(crate) fn outline(&mut self) -> String {
        self.ok("ui.snapshot", json!({}))["tree"].as_str().unwrap().to_owned()
    }

    #[track_caller]
    pub(crate) fn screenshot(&mut self, params: Value) -> Image {
        let png =
            STANDARD.decode(self.ok("ui.screenshot", params)["png"].as_str().unwrap()).unwrap();
        let mut reader = png::Decoder::new(std::io::Cursor::new(png)).read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let frame = reader.next_frame(&mut bytes).unwrap();
        let pixels =
            bytes.chunks(frame.color_type.samples()).map(|it| [it[0], it[1], it[2]]).collect();
        Image { width: frame.width as usize, pixels }
    }

    pub(crate) fn person_clicks(&mut self, at: Pos2) {
        self.person([Event::PointerMoved(at), pointer_button(at, true)]);
        self.person([pointer_button(at, false)]);
    }

    pub(crate) fn person_presses(&mut self, modifiers: Modifiers, key: Key) {
        self.person(self::key(modifiers, key));
    }
}

pub(crate) fn pointer_button(pos: Pos2, pressed: bool) -> Event {
    let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
    Event::PointerButton { pos, button, pressed, modifiers }
}

/// A key's press and its release.
pub(crate) fn key(modifiers: Modifiers, key: Key) -> [Event; 2] {
    let stroke =
        |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
    [true, false].map(stroke)
}

impl<S> Deref for App<S> {
    type Target = Harness<'static>;

    fn deref(&self) -> &Self::Target {
        &self.harness
    }
}

impl<S> DerefMut for App<S> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.harness
    }
}

#[derive(PartialEq)]
pub(crate) struct Image {
    pub(crate) width: usize,
    pub(crate) pixels: Vec<[u8; 3]>,
}

impl Image {
    pub(crate) fn has(&self, colour: egui::Color32) -> bool {
        self.pixels.contains(&[colour.r(), colour.g(), colour.b()])
    }
}
