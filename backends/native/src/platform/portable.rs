//! Windows and macOS, through the `xa11y` library. Its calls block, so each runs on another thread.

mod describe;

use std::{ops::Range, sync::Arc, time::Duration};

use futures_util::future::LocalBoxFuture;
use rustc_hash::FxHashMap;
use sysinfo::{Pid, ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System};
use tokio::{sync::Semaphore, task::spawn_blocking, time::timeout};
use transom_core::{Effect, Error, Handle, Role};
use xa11y::{ElementData, Provider};

use crate::{
    AttachError, Profile,
    error::{DEADLINE, GONE, declined, silent},
    node::{MAX_DEPTH, MAX_NODES, Node, handle_of, too_big, vanished},
    pane::{Item, Pane},
    platform::{Platform, Sent, lacks},
    process::{choose, refuse_hosts},
    scroller::Scroller,
};

/// Some toolkits show a button as pressed for a moment before they click it.
const CLICK_LAG: Duration = Duration::from_millis(270);

/// The actions that can stand for a click, best first.
const CLICKS: [&str; 5] = ["press", "toggle", "select", "expand", "show_menu"];

pub(crate) struct Portable {
    name: String,
    pid: u32,
    /// It keeps every element that it has given out, so each reading gets a new one.
    provider: Arc<dyn Provider>,
    /// The elements of the last reading.
    elements: FxHashMap<Handle, ElementData>,
    /// The library reports no caret, so this is where one was last put.
    selection: Option<(Handle, Range<usize>)>,
    caller: Caller,
}

/// Makes one call at a time, so that a stopped app holds up one thread at most.
struct Caller(Arc<Semaphore>);

impl Caller {
    async fn call<T: Send + 'static>(
        &self,
        call: impl FnOnce() -> xa11y::Result<T> + Send + 'static,
    ) -> Result<xa11y::Result<T>, Error> {
        let answer = async {
            let turn = self.0.clone().acquire_owned().await;
            spawn_blocking(move || (call(), turn).0).await
        };
        timeout(DEADLINE, answer).await.map_err(|_| silent())?.map_err(|_| declined("answer"))
    }
}

impl Portable {
    pub(crate) async fn find(wanted: &str) -> Result<Self, AttachError> {
        let caller = Caller(Arc::new(Semaphore::new(1)));
        let list = || xa11y::create_provider().and_then(|it| Ok((it.list_apps()?, it)));
        let (apps, provider) = caller.call(list).await?.map_err(unavailable)?;
        let named = |app: ElementData| Some((app.name.clone().unwrap_or_default(), app.pid?));
        let mut running: Vec<_> = apps.into_iter().filter_map(named).collect();
        running.sort();
        running.dedup();
        let (name, pid) = running.swap_remove(choose(wanted, running.clone())?);
        refuse_hosts(pid)?;
        Ok(Self { name, pid, provider, elements: FxHashMap::default(), selection: None, caller })
    }

    fn nodes(
        &mut self,
        elements: Vec<ElementData>,
        (parent, depth): (Handle, usize),
    ) -> LocalBoxFuture<'_, Result<Vec<Node>, Error>> {
        Box::pin(async move {
            if depth > MAX_DEPTH || self.elements.len() > MAX_NODES {
                return Err(too_big());
            }
            let (mut nodes, mut namesakes) = (Vec::new(), FxHashMap::default());
            for element in elements {
                // An id can be missing or shared, so the place among its like counts too.
                let kind = (element.role.to_snake_case(), element.stable_id.clone());
                let place: &mut usize = namesakes.entry(kind.clone()).or_default();
                *place += 1;
                let handle = handle_of((parent, kind, *place));
                let Some(mut node) = describe::node(&element, handle, depth) else { continue };
                self.elements.insert(handle, element);
                if !node.role.is_text_field() {
                    let children =
                        self.ask(handle, |it, element| it.get_children(Some(element))).await?;
                    node.children =
                        self.nodes(children.unwrap_or_default(), (handle, depth + 1)).await?;
                    node.children.retain(|child| !describe::is_echo(child, node.name.as_deref()));
                }
                // The library reports no relations either.
                let label = nodes
                    .last()
                    .filter(|it: &&Node| it.role == Role::Label && node.role.is_control());
                node.labelled_by = label.filter(|_| node.name.is_none()).map(|label| label.handle);
                nodes.push(node);
            }
            Ok(nodes)
        })
    }

    async fn ask<T: Send + 'static>(
        &self,
        handle: Handle,
        call: impl FnOnce(&dyn Provider, &ElementData) -> xa11y::Result<T> + Send + 'static,
    ) -> Result<xa11y::Result<T>, Error> {
        let element = self.elements.get(&handle).ok_or_else(vanished)?;
        let (provider, element) = (self.provider.clone(), element.clone());
        self.caller.call(move || call(&*provider, &element)).await
    }

    /// The library's own messages can quote an element, so they are not passed on.
    async fn tell(
        &self,
        handle: Handle,
        call: impl FnOnce(&dyn Provider, &ElementData) -> xa11y::Result<()> + Send + 'static,
    ) -> Result<(), Error> {
        self.ask(handle, call).await?.map_err(|error| match error {
            xa11y::Error::ActionNotSupported { .. }
            | xa11y::Error::TextValueNotSupported
            | xa11y::Error::Unsupported { .. } => lacks("doing that to this control"),
            _ => declined("take that"),
        })
    }

    /// The library's own typing neither replaces a selection nor goes to the end.
    async fn insert(&mut self, field: &Node, text: String) -> Result<(), Error> {
        // The library gives no text both for an empty field and for one that it could not read.
        let Some(old) = field.value.as_ref().filter(|old| !old.is_empty()) else {
            self.selection = None;
            return self.tell(field.handle, move |it, element| it.type_text(element, &text)).await;
        };
        let end = old.chars().count();
        let own = self.selection.take().filter(|(handle, _)| *handle == field.handle);
        let range = own.map_or(end..end, |(_, range)| range);
        let caret = range.start + text.chars().count();
        let (before, after) = (old.chars().take(range.start), old.chars().skip(range.end));
        let new: String = before.chain(text.chars()).chain(after).collect();
        self.tell(field.handle, move |it, element| it.set_value(element, &new)).await?;
        self.selection = (range.end < end).then_some((field.handle, caret..caret));
        Ok(())
    }

    async fn reveal(&self, pane: &Pane, item: &Item) -> Result<(), Error> {
        // Some toolkits take the request and do nothing, so the scroll bars are set as well.
        let asked = self.tell(item.node.handle, |it, element| it.scroll_into_view(element)).await;
        let scrollers = Scroller::around(pane, item);
        for scroller in &scrollers {
            let (bar, value) = (scroller.bar.node.handle, scroller.towards(pane, item));
            self.tell(bar, move |it, element| it.set_numeric_value(element, value)).await?;
        }
        if scrollers.is_empty() { asked } else { Ok(()) }
    }
}

impl Platform for Portable {
    fn profile(&self) -> Profile {
        let (name, toolkit) = (self.name.clone(), "unknown".to_owned());
        Profile { name, pid: self.pid, toolkit, abilities: Vec::new(), reports_changes: false }
    }

    async fn read(&mut self) -> Result<Vec<Node>, Error> {
        let pid = self.pid;
        let list = move || {
            let provider = xa11y::create_provider()?;
            Ok((provider.app_windows(&provider.app_by_pid(pid)?)?, provider))
        };
        let (windows, provider) = self.caller.call(list).await?.map_err(|error| match error {
            // It says the same of an app with no window on Windows, and of a busy one on macOS.
            xa11y::Error::SelectorNotMatched { .. } if !is_running(pid) => GONE,
            _ => declined("list its windows"),
        })?;
        (self.provider, self.elements) = (provider, FxHashMap::default());
        self.nodes(windows, (Handle::default(), 0)).await
    }

    async fn perform(&mut self, effect: &Effect, pane: &Pane) -> Result<Sent, Error> {
        let item = |handle| pane.target(handle);
        match effect.clone() {
            Effect::Activate { node, .. } => {
                let action = CLICKS.into_iter().find(|&click| {
                    self.elements
                        .get(&node)
                        .is_some_and(|it| it.actions.iter().any(|own| own == click))
                });
                self.tell(node, move |it, element| {
                    it.perform_action(element, action.unwrap_or("press"))
                })
                .await?;
                return Ok(Sent::Input(CLICK_LAG));
            }
            Effect::Reveal { node } => self.reveal(pane, item(node)?).await?,
            Effect::Focus { node } if item(node)?.node.focused => return Ok(Sent::Nothing),
            Effect::Focus { node } => self.tell(node, |it, element| it.focus(element)).await?,
            Effect::Select { node, range } => {
                let [from, to] =
                    [range.start, range.end].map(|at| at.try_into().unwrap_or(u32::MAX));
                self.tell(node, move |it, element| it.set_text_selection(element, from, to))
                    .await?;
                self.selection = Some((node, range));
            }
            Effect::SetText { node, text } => {
                self.selection = None;
                self.tell(node, move |it, element| it.set_value(element, &text)).await?;
            }
            Effect::InsertText { node, text, .. } => self.insert(&item(node)?.node, text).await?,
            Effect::SetNumber { node, value } => {
                self.tell(node, move |it, element| it.set_numeric_value(element, value)).await?;
            }
            _ => return Err(lacks("using the pointer or the keyboard")),
        }
        Ok(Sent::AT_ONCE)
    }
}

impl Scroller<'_> {
    /// [`Self::centring`], or else a guess from how far through the view's items it comes.
    fn towards(&self, pane: &Pane, item: &Item) -> f64 {
        let is_inside =
            |it: &&Item| pane.around(it).any(|outer| outer.node.handle == self.view.node.handle);
        let inside =
            || pane.items.iter().filter(is_inside).filter(|it| it.node.role == item.node.role);
        let before = inside().take_while(|it| it.node.handle != item.node.handle).count();
        let [before, last] = [before, inside().count().saturating_sub(1)]
            .map(|it| f64::from(u32::try_from(it).unwrap_or(0)));
        let (min, max) = self.bar.node.limits.unwrap_or_default();
        self.centring(item).unwrap_or(min + (max - min) * before / last.max(1.0))
    }
}

fn is_running(pid: u32) -> bool {
    let (Ok(mut system), pid) = (System::new(), Pid::from_u32(pid)) else { return false };
    let only = ProcessesToUpdate::Some(&[pid]);
    system.refresh_processes_specifics(only, true, ProcessRefreshKind::nothing());
    system.process(pid).is_some_and(|process| process.status() != ProcessStatus::Zombie)
}

#[expect(clippy::needless_pass_by_value, reason = "it is given to `map_err`")]
fn unavailable(error: xa11y::Error) -> Error {
    Error::unsupported(format!("the system's accessibility API is not available: {error}"))
}
