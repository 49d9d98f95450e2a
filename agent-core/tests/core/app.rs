//! A backend that shows a [`Scene`] and records each permit, on a clock that moves only when
//! everything waits.

use std::{cell::RefCell, sync::Arc, time::Duration};

use parking_lot::Mutex;
use proptest::prelude::*;
use tokio::{
    sync::{Notify, watch},
    time::{Instant, sleep},
};
use transom_core::{
    Access, Admission, Backend, BoxFuture, Catalog, Channel, Clock, CommandRule, Effect, Error,
    Feed, Grant, Handle, Peer, Permit, Policy, Report, Request, Surface, Task, Terms,
};

use crate::{
    oracle::COMMANDS,
    random::{self, WHOLE, WIDGETS},
    requests::LISTED_KEY,
    scene::{Scene, WINDOW, Widget, index_of},
};

pub(crate) struct App {
    pub(crate) feed: Feed,
    surface: Surface,
    woken: Arc<Notify>,
    grants: Arc<Grants>,
    pub(crate) scene: RefCell<Scene>,
    disguise: Box<dyn Fn(&Scene) -> Scene>,
    shown: RefCell<Scene>,
    pub(crate) deliveries: RefCell<Vec<Delivery>>,
}

/// A permit, and how things stood when it was made.
#[derive(Debug)]
pub(crate) struct Delivery {
    pub(crate) effect: Effect,
    /// The commands that the app was handed under it.
    pub(crate) commands: Vec<String>,
    pub(crate) scene: Scene,
    pub(crate) grant: Grant,
}

/// Something that happens while a request is under way.
#[derive(Clone, Debug)]
pub(crate) enum Change {
    /// A widget takes the content, the state and the place of this one.
    Content(usize, Widget),
    /// It takes its marks.
    Marks(usize, Widget),
    /// It becomes this one, where it is in the tree.
    Replacement(usize, Widget),
    Focus(usize),
    /// The policy has a new answer, and tells nobody.
    Grant(Grant),
}

/// Changes that leave the marks and the grant as they are.
pub(crate) fn content_change() -> impl Strategy<Value = Change> {
    prop_oneof![
        4 => (WIDGETS, random::widget(0)).prop_map(|(at, widget)| Change::Content(at, widget)),
        1 => WIDGETS.prop_map(Change::Focus),
    ]
}

pub(crate) fn any_change() -> impl Strategy<Value = Change> {
    let other = || (WIDGETS, random::widget(0));
    prop_oneof![
        content_change(),
        other().prop_map(|(at, widget)| Change::Marks(at, widget)),
        other().prop_map(|(at, widget)| Change::Replacement(at, widget)),
        random::grant().prop_map(Change::Grant),
    ]
}

pub(crate) fn on_paused_clock<T>(test: impl Future<Output = T>) -> T {
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    runtime.enable_time().start_paused(true).build().unwrap().block_on(test)
}

impl App {
    pub(crate) fn new(scene: Scene, grant: Grant) -> Self {
        Self::disguised(scene, grant, Scene::clone)
    }

    /// It shows what `disguise` makes of its scene.
    pub(crate) fn disguised(
        scene: Scene,
        grant: Grant,
        disguise: impl Fn(&Scene) -> Scene + 'static,
    ) -> Self {
        let grants = Arc::new(Grants { grant: grant.into(), changes: Mutex::default() });
        let terms =
            Terms { policy: grants.clone(), ceiling: Grant::EVERYTHING, catalog: catalog() };
        let (woken, mut feed) = (Arc::new(Notify::new()), None);
        let surface = Surface::new(Arc::new(TokioClock(Instant::now())), terms, |given| {
            feed = Some(given);
            Bell(woken.clone())
        });
        let app = Self {
            feed: feed.unwrap(),
            surface,
            woken,
            grants,
            shown: scene.clone().into(),
            scene: scene.into(),
            disguise: Box::new(disguise),
            deliveries: RefCell::default(),
        };
        app.publish();
        app
    }

    /// The caller whose grant is under test.
    pub(crate) fn caller(&self) -> Access {
        self.surface.access(Request::new(Peer::new(Channel::Stdio), "test"))
    }

    /// Another caller, who may do everything.
    pub(crate) fn owner(&self) -> Access {
        self.surface.access(Request::new(Peer::new(Channel::InApp), "test"))
    }

    /// Runs frames until `request` is answered. Each starts with one of `changes`, so these fall
    /// after the request has been checked and before each of its steps is delivered.
    pub(crate) async fn serve<T>(&self, request: impl Future<Output = T>, changes: &[Change]) -> T {
        let mut changes = changes.iter();
        let frames = async {
            loop {
                if changes.len() == 0 {
                    self.until_a_step_waits().await;
                }
                sleep(Duration::from_millis(1)).await;
                if let Some(change) = changes.next() {
                    self.change(change);
                }
                self.deliver();
            }
        };
        let reply = tokio::select! {
            biased;
            reply = request => reply,
            () = frames => unreachable!(),
        };
        changes.for_each(|change| self.change(change));
        reply
    }

    pub(crate) async fn until_a_step_waits(&self) {
        while self.feed.waiting().is_none() {
            self.woken.notified().await;
        }
    }

    /// Carries out the next permit, if there is one.
    pub(crate) fn deliver(&self) {
        if let Some(permit) = self.feed.next_permit(WINDOW) {
            self.carry_out(permit);
        }
    }

    pub(crate) fn carry_out(&self, permit: Permit) {
        let ((effect, receipt), scene) = (permit.redeem(), self.shown.borrow().clone());
        let mut commands = Vec::new();
        self.surface.desk().serve(|order, _| {
            let Task::Command(id) = &order.task else { panic!("{order:?} was never sent") };
            commands.push(id.clone());
            Ok(String::new())
        });
        let capture =
            (effect == Effect::Capture).then(|| (scene.picture(), vec![Arc::new(scene.tree())]));
        self.scene.borrow_mut().respond_to(&effect);
        self.publish();

        let grant = *self.grants.grant.lock();
        self.deliveries.borrow_mut().push(Delivery { effect, commands, scene, grant });
        let focus = self.scene.borrow().focused.last().copied().map(crate::scene::handle);
        receipt.done(Report { focus, capture, ..Report::default() });
    }

    pub(crate) fn change(&self, change: &Change) {
        let mut scene = self.scene.borrow_mut();
        match change.clone() {
            Change::Content(at, other) => {
                let Widget { depth, kind, marks, .. } = scene.widgets[at].clone();
                scene.widgets[at] = Widget { depth, kind, marks, ..other };
            }
            Change::Marks(at, other) => scene.widgets[at].marks = other.marks,
            Change::Replacement(at, other) => {
                scene.widgets[at] = Widget { depth: scene.widgets[at].depth, ..other };
            }
            Change::Focus(at) => scene.focused.push(at),
            Change::Grant(grant) => *self.grants.grant.lock() = grant,
        }
        drop(scene);
        self.publish();
    }

    /// Has the requests that are under way decided again.
    pub(crate) fn announce_grant(&self) {
        self.grants.changes.lock().send_replace(());
    }

    fn publish(&self) {
        let shown = (self.disguise)(&self.scene.borrow());
        self.feed.publish(Arc::new(shown.tree()));
        self.shown.replace(shown);
    }
}

impl Scene {
    fn respond_to(&mut self, effect: &Effect) {
        match effect {
            Effect::Reveal { node } => self.widgets[index_of(*node)].cell = WHOLE,
            Effect::Activate { node, .. } => {
                let checked = &mut self.widgets[index_of(*node)].content.checked;
                *checked = checked.map(|checked| !checked);
            }
            Effect::Focus { node } | Effect::Select { node, .. } => {
                self.focused.push(index_of(*node));
            }
            Effect::SetText { node, text } | Effect::InsertText { node, text, .. } => {
                self.widgets[index_of(*node)].content.value = Some(text.clone());
                self.focused.push(index_of(*node));
            }
            _ => {}
        }
    }
}

fn catalog() -> Catalog {
    let commands = COMMANDS.map(|(id, needs, keys)| CommandRule {
        id: id.to_owned(),
        needs: needs.iter().copied().collect(),
        mutates: true,
        shortcuts: vec![keys.parse().unwrap()],
    });
    Catalog { commands: commands.into(), chords: vec![LISTED_KEY.parse().unwrap()] }
}

struct Grants {
    grant: Mutex<Grant>,
    changes: Mutex<watch::Sender<()>>,
}

impl Policy for Grants {
    fn decide(&self, request: &Request) -> Result<Admission, Error> {
        let is_owner = request.peer.channel == Channel::InApp;
        Ok(if is_owner { Grant::EVERYTHING } else { *self.grant.lock() }.into())
    }

    fn announce_changes(&self, changes: &watch::Sender<()>) {
        self.changes.lock().clone_from(changes);
    }
}

pub(crate) struct Bell(pub(crate) Arc<Notify>);

impl Backend for Bell {
    fn wake(&self, _: Option<Handle>) {
        self.0.notify_one();
    }
}

pub(crate) struct TokioClock(pub(crate) Instant);

impl Clock for TokioClock {
    fn now(&self) -> Duration {
        self.0.elapsed()
    }

    fn sleep(&self, duration: Duration) -> BoxFuture<'static, ()> {
        Box::pin(sleep(duration))
    }
}
