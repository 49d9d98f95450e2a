//! The inspector inside the app. It has a window of its own, excluded from the surface, and so
//! neither covers the app nor makes it draw.

use std::sync::{Arc, Weak};

use egui::{Context, Event, Key, RawInput, Ui, ViewportBuilder, ViewportId};
use parking_lot::Mutex;
use tokio::sync::watch;
use transom_core::{Admission, Channel, Deed, Error, Grant, Peer, Policy, Request};
use transom_egui::{is_agent_pass, is_inspector_open, is_pictured, show_inspector};
use transom_inspector::{Link, Panel, Place};
use transom_policy::Oversight;
use transom_protocol::Dispatcher;
use transom_script::Driver;

use crate::{executor::Executor, overlay};

const NAME: &str = "transom inspector";

const SIZE: [f32; 2] = [880.0, 600.0];

pub(crate) struct Inspector {
    title: Arc<str>,
    /// Weak, as the panel leads back to the context.
    panel: Weak<Mutex<Panel>>,
    was_open: bool,
    /// The person has pressed the key, so the window may take the keyboard.
    is_asked_for: bool,
}

/// The person's inspector gets all up to the app's ceiling. It is no agent, so it is not listed as
/// one, and goes on when they are stopped.
pub(crate) struct Besides(Oversight);

impl Inspector {
    /// Call it before the backend's plugin is added, so that the input it sees is the person's alone.
    /// Gives the policy that lets it in.
    pub(crate) fn install(ctx: &Context, app: &str, agents: Oversight) -> Besides {
        let title = format!("Inspector: {app}").into();
        ctx.add_plugin(Self { title, panel: Weak::new(), was_open: false, is_asked_for: false });
        Besides(agents)
    }

    /// The inspector works for as long as the result is kept.
    pub(crate) fn connect(ctx: &Context, app: Arc<Dispatcher>, on: &Executor) -> Arc<Mutex<Panel>> {
        let mut peer = Peer::new(Channel::InApp);
        peer.token = Some(NAME.to_owned());
        let link = Link::new(Driver::new(app, peer, on.clock.clone()), on.handle.clone());
        let panel = Arc::new(Mutex::new(Panel::new(link, Place::InApp)));
        ctx.with_plugin(|inspector: &mut Self| inspector.panel = Arc::downgrade(&panel));
        panel
    }

    fn show_window(&self, ui: &mut Ui) {
        let (panel, title, is_active) = (self.panel.clone(), self.title.clone(), self.is_asked_for);
        overlay::draw_excluded(ui, NAME, move |ctx| {
            let window = ViewportBuilder::default().with_title(&*title).with_active(is_active);
            let (window, panel) = (window.with_inner_size(SIZE), panel.clone());
            ctx.show_viewport_deferred(viewport(), window, move |ui, _| {
                if ui.viewport_id() == viewport() && ui.input(|it| it.viewport().close_requested())
                {
                    show_inspector(ui, Some(false));
                }
                // With no window of its own it shares the app's passes, and would take their keys.
                if is_agent_pass(ui) {
                    ui.input_mut(|input| input.events.clear());
                }
                // Its window can have one more frame after it is closed.
                if let Some(panel) = panel.upgrade().filter(|_| is_inspector_open(ui)) {
                    panel.lock().show(ui);
                }
            });
        });
    }
}

impl egui::Plugin for Inspector {
    fn debug_name(&self) -> &'static str {
        NAME
    }

    fn input_hook(&mut self, ctx: &Context, input: &mut RawInput) {
        input.events.retain(|event| match event {
            Event::Key { key: Key::F12, pressed, modifiers, .. } if modifiers.is_none() => {
                // On release, as nothing tells yet whether a press is a repeat.
                if !pressed {
                    self.is_asked_for = true;
                    show_inspector(ctx, None);
                }
                false
            }
            _ => true,
        });
        let is_app = self.was_open && input.viewport_id != viewport();
        if let Some(panel) = self.panel.upgrade().filter(|_| is_app) {
            panel.lock().look_at_input(ctx, input);
        }
    }

    fn on_end_pass(&mut self, ui: &mut Ui) {
        let (is_open, here) = (is_inspector_open(ui), ui.viewport_id());
        let Some(panel) = self.panel.upgrade().filter(|_| is_open || self.was_open) else { return };
        self.was_open = is_open;
        if !is_open {
            self.is_asked_for = false;
            return panel.lock().rest();
        }
        // Not even a mask will do: its size would follow the withheld name that it covers.
        if is_pictured(ui) {
            ui.request_repaint();
        } else if here != viewport() {
            panel.lock().paint_over(ui);
        }
        if here == ViewportId::ROOT {
            self.show_window(ui);
        }
    }
}

fn viewport() -> ViewportId {
    ViewportId::from_hash_of(NAME)
}

/// No socket has this channel, and a session's token is of another form.
fn is_inspector(Request { peer, .. }: &Request) -> bool {
    peer.channel == Channel::InApp && peer.token.as_deref() == Some(NAME)
}

#[deny(clippy::missing_trait_methods, reason = "a default would bypass the person's controls")]
impl Policy for Besides {
    fn decide(&self, request: &Request) -> Result<Admission, Error> {
        if is_inspector(request) { Ok(Grant::EVERYTHING.into()) } else { self.0.decide(request) }
    }

    fn greets(&self, request: &Request) -> bool {
        is_inspector(request) || self.0.greets(request)
    }

    fn ask_for(&self, request: &Request, wanted: Grant) -> Result<(), Error> {
        self.0.ask_for(request, wanted)
    }

    fn announce_changes(&self, changes: &watch::Sender<()>) {
        self.0.announce_changes(changes);
    }

    fn record(&self, request: &Request, deed: Deed) {
        if !is_inspector(request) {
            self.0.record(request, deed);
        }
    }

    fn history(&self, request: &Request) -> Vec<Deed> {
        self.0.history(request)
    }
}
