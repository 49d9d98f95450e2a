//! An app that stands still behind a real dispatcher, and an endpoint that records its calls.

use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::{Value, json};
use tempfile::TempDir;
use transom_core::{
    Backend, BoxFuture, Channel, Clock, Exposure, Feed, Grant, Handle, Marks, NodeSpec, Peer, Rect,
    Request, Role, Surface, Terms, Tier, Toggles, Traits, Tree, TreeBuilder, Window,
};
use transom_protocol::{App, Call, Dispatcher, Endpoint, Fault, Reply, reply};
use transom_script::{Driver, Failure, Script};
use transom_server::TokioClock;

pub(crate) const PNG: &[u8] = b"pixels";
pub(crate) const ROWS: usize = 600;

pub(crate) struct Bench {
    pub(crate) driver: Driver,
    pub(crate) clock: Arc<dyn Clock>,
    pub(crate) folder: TempDir,
    calls: Arc<Mutex<Vec<Value>>>,
}

impl Bench {
    /// The still app, as `grant` sees it.
    pub(crate) fn granting(grant: Grant) -> Self {
        let terms = Terms { ceiling: Grant::EVERYTHING, ..Terms::new(move |_: &Request| grant) };
        let surface = Surface::new(clock(), terms, |feed| {
            feed.publish(Arc::new(tree()));
            Still { _feed: feed }
        });
        Self::of(Dispatcher::new(surface, App::new("still")))
    }

    /// Gives this answer to every call but a screenshot.
    pub(crate) fn answering(answer: Result<Value, Fault>) -> Self {
        Self::of(Fixed(answer))
    }

    fn of(inner: impl Endpoint) -> Self {
        let (calls, clock, folder) = (Arc::default(), clock(), TempDir::new().unwrap());
        let endpoint = Arc::new(Recorder { inner, calls: Arc::clone(&calls) });
        let driver = Driver::new(endpoint, Peer::new(Channel::InApp), clock.clone());
        Self { driver: driver.save_in(folder.path()), clock, folder, calls }
    }

    /// The text that each step gives.
    pub(crate) async fn run(&self, text: &str) -> Result<Vec<String>, Failure> {
        let (script, mut texts) = (Script::parse("test.ui", text)?, Vec::new());
        script.run_with(&self.driver, |step| texts.push(step.output.text().to_owned())).await?;
        Ok(texts)
    }

    /// `[method, params]` for each call since the last look.
    pub(crate) fn take_calls(&self) -> Vec<Value> {
        std::mem::take(&mut self.calls.lock())
    }
}

fn clock() -> Arc<dyn Clock> {
    Arc::new(TokioClock::new(tokio::runtime::Handle::current()))
}

/// Also takes the pictures, for which neither endpoint has pixels.
struct Recorder<E> {
    inner: E,
    calls: Arc<Mutex<Vec<Value>>>,
}

impl<E: Endpoint> Endpoint for Recorder<E> {
    fn call(&self, call: Call) -> BoxFuture<'_, Reply> {
        use base64::{Engine, engine::general_purpose::STANDARD};

        self.calls.lock().push(json!([call.request.method, call.params]));
        if call.request.method == "ui.screenshot" {
            return Box::pin(async { reply(&json!({ "png": STANDARD.encode(PNG), "width": 3 })) });
        }
        self.inner.call(call)
    }
}

struct Fixed(Result<Value, Fault>);

impl Endpoint for Fixed {
    fn call(&self, _: Call) -> BoxFuture<'_, Reply> {
        Box::pin(async { reply(&self.0.clone()?) })
    }
}

struct Still {
    _feed: Feed,
}

impl Backend for Still {
    fn wake(&self, _: Option<Handle>) {}
}

fn tree() -> Tree {
    let rect = Rect::new(0.0, 0.0, 800.0, 600.0);
    let node =
        |role, id, name| NodeSpec { role, id, name: Some(name), rect, ..NodeSpec::default() };
    let ticked = |on| Toggles { checked: Some(on), ..Toggles::default() };
    let greyed = Traits { disabled: true, ..Traits::default() };
    let protected = Marks { tier: Tier::Protected, ..Marks::default() };
    let long = format!("{}end", "x".repeat(200));
    let rows: Vec<_> = (1..=ROWS).map(|number| format!("Row {number}")).collect();

    let form = vec![
        NodeSpec { value: Some("Groceries"), ..node(Role::Textbox, Some("title"), "Title") },
        NodeSpec { value: Some(&long), ..node(Role::Textbox, Some("body"), "Body") },
        node(Role::Button, Some("save"), "Save"),
        NodeSpec { traits: greyed, ..node(Role::Button, Some("undo"), "Undo") },
        NodeSpec { rect: Rect::default(), ..node(Role::Button, Some("far"), "Far") },
        NodeSpec { toggles: ticked(true), ..node(Role::Checkbox, Some("on"), "On") },
        NodeSpec { toggles: ticked(false), ..node(Role::Checkbox, Some("off"), "Off") },
        NodeSpec {
            toggles: Toggles { selected: Some(true), ..Toggles::default() },
            ..node(Role::Tab, Some("tab"), "First")
        },
        node(Role::Label, Some("padded"), " two words\n"),
        node(Role::Label, None, "Summary"),
        node(Role::Label, Some("hostile"), "a\u{1b}[2J\u{202e}\r\nb"),
    ];
    let billing = vec![
        NodeSpec { value: Some("4242"), ..node(Role::Textbox, Some("card"), "Card") },
        NodeSpec { traits: greyed, ..node(Role::Button, Some("pay"), "Pay") },
        NodeSpec { toggles: ticked(true), ..node(Role::Checkbox, Some("renew"), "Renew") },
        NodeSpec { rect: Rect::default(), ..node(Role::Button, Some("refund"), "Refund") },
        node(Role::Label, None, "Overdue"),
    ];
    let groups = [
        (node(Role::Group, Some("form"), "Form"), form),
        (
            node(Role::List, Some("rows"), "Rows"),
            rows.iter().map(|name| node(Role::ListItem, None, name)).collect(),
        ),
        (NodeSpec { marks: protected, ..node(Role::Group, Some("billing"), "Billing") }, billing),
    ];

    let mut builder = TreeBuilder::new(Handle(0), Exposure::All, ROWS);
    let mut handles = (1..).map(Handle);
    for (group, children) in groups {
        builder.open(&NodeSpec { handle: handles.next().unwrap(), ..group });
        for child in children {
            builder.open(&NodeSpec { handle: handles.next().unwrap(), ..child });
            builder.close();
        }
        builder.close();
    }
    builder.finish(Window { rect, focus: Some(Handle(2)), at_rest: true, ..Window::default() })
}
