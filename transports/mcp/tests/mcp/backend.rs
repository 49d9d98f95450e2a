//! A window with a few widgets, drawn by no toolkit.

use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::Notify;
use transom_core::{
    AppTime, Backend, Effect, Exposure, Feed, Handle, Instruments, Layer, Marks, NodeSpec, Picture,
    Rect, Report, Role, Stats, Tier, Toggles, Traits, Tree, TreeBuilder, Window,
};

const WINDOW: Handle = Handle(1);
const ADD: Handle = Handle(2);
const TITLE: Handle = Handle(3);
const PINNED: Handle = Handle(4);
const VOLUME: Handle = Handle(5);
const CARD: Handle = Handle(6);

#[derive(Default)]
pub(crate) struct State {
    pub(crate) title: String,
    pub(crate) notes: Vec<String>,
    pub(crate) pinned: bool,
    pub(crate) volume: f64,
    focus: Option<Handle>,
}

/// Both halves of the backend.
#[derive(Clone, Default)]
pub(crate) struct Ui {
    pub(crate) state: Arc<Mutex<State>>,
    woken: Arc<Notify>,
}

impl Ui {
    /// Runs the app. `serve` picks up its commands.
    pub(crate) async fn run(self, feed: Feed, serve: impl Fn(&mut State)) {
        loop {
            feed.publish(self.state.lock().tree());
            while feed.waiting().is_some() {
                let Some(permit) = feed.next_permit(WINDOW) else { continue };
                let (effect, receipt) = permit.redeem();
                let mut report = Report::default();
                let mut state = self.state.lock();
                match effect {
                    Effect::Errand { .. } => serve(&mut state),
                    Effect::Capture => report.capture = Some((picture(), vec![state.tree()])),
                    input => state.apply(input),
                }
                report.focus = state.focus;
                feed.publish(state.tree());
                drop(state);
                receipt.done(report);
            }
            self.woken.notified().await;
        }
    }

    /// Changes the app as its user would.
    pub(crate) fn edit(&self, change: impl FnOnce(&mut State)) {
        change(&mut self.state.lock());
        self.wake(None);
    }
}

impl Backend for Ui {
    fn wake(&self, _: Option<Handle>) {
        self.woken.notify_one();
    }

    fn instruments(&self) -> Option<&dyn Instruments> {
        Some(self)
    }
}

impl Instruments for Ui {
    fn stats(&self, _: Option<transom_core::Clearance>) -> Stats {
        Stats::default()
    }

    fn time(&self) -> AppTime {
        AppTime { paused: false, time: 0.0 }
    }
}

impl State {
    fn apply(&mut self, effect: Effect) {
        match effect {
            Effect::Activate { node: ADD, .. } => self.notes.push("Untitled".into()),
            Effect::Click { at, .. } if place(ADD).contains(at) => {
                self.notes.push("Untitled".into());
            }
            Effect::Activate { node: PINNED, .. } => self.pinned = !self.pinned,
            Effect::SetText { node: TITLE, text } => (self.title, self.focus) = (text, Some(TITLE)),
            Effect::SetNumber { node: VOLUME, value } => self.volume = value,
            _ => {}
        }
    }

    fn tree(&self) -> Arc<Tree> {
        let rect = Rect::new(0.0, 0.0, 200.0, 200.0);
        let widget = |handle: Handle, role, id, name| NodeSpec {
            handle,
            role,
            id: Some(id),
            given_name: Some(name),
            traits: Traits { focusable: true, ..Traits::default() },
            rect: place(handle),
            ..NodeSpec::default()
        };
        let volume = self.volume.to_string();
        let widgets = [
            widget(ADD, Role::Button, "add", "New Note"),
            NodeSpec { value: Some(&self.title), ..widget(TITLE, Role::Textbox, "title", "Title") },
            NodeSpec {
                toggles: Toggles { checked: Some(self.pinned), ..Toggles::default() },
                ..widget(PINNED, Role::Checkbox, "pinned", "Pinned")
            },
            NodeSpec {
                value: Some(&volume),
                limits: Some((0.0, 100.0)),
                ..widget(VOLUME, Role::Slider, "volume", "Volume")
            },
            NodeSpec {
                value: Some("4242"),
                marks: Marks { tier: Tier::Protected, ..Marks::default() },
                ..widget(CARD, Role::Textbox, "card", "Card")
            },
        ];
        let notes = self.notes.iter().zip(100..).map(|(note, handle)| NodeSpec {
            handle: Handle(handle),
            role: Role::Label,
            name: Some(note),
            rect: Rect::new(100.0, 0.0, 100.0, 20.0),
            ..NodeSpec::default()
        });

        let mut builder = TreeBuilder::new(WINDOW, Exposure::All, 0);
        builder.open(&NodeSpec { handle: WINDOW, rect, ..NodeSpec::default() });
        for node in widgets.into_iter().chain(notes) {
            builder.open(&node);
            builder.close();
        }
        let layers = vec![Layer { rect, painted: rect, ..Layer::default() }];
        let window =
            Window { handle: WINDOW, rect, layers, focus: self.focus, ..Window::default() };
        Arc::new(builder.finish(window))
    }
}

fn place(widget: Handle) -> Rect {
    Rect::new(0.0, f32::from(u8::try_from(widget.0).unwrap()) * 20.0, 100.0, 20.0)
}

fn picture() -> Picture {
    Picture { window: WINDOW, width: 200, pixels: vec![[255; 4]; 200 * 200], scale: 1.0 }
}
