//! An app with every part, which keeps a record of the calls that reach it.

use std::sync::Arc;

use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Deserialize;
use tokio::{runtime::Handle, sync::watch};
use transom_core::{BoxFuture, Catalog, Clock, Grant, Policy, Surface, Terms, Tier};
use transom_mcp::{Server, ToolSet, client::Client};
use transom_policy::{ConsentOptions, FirstOf, Oversight, everybody};
use transom_protocol::{
    Call, Command, Commands, Dispatcher, Endpoint, Library, Logs, Needs, NoParams, Reply,
};
use transom_server::TokioClock;

use crate::{
    backend::{State, Ui},
    clients::{connect, soon},
};

pub(crate) const MANUAL: &str = "# Notes\n\nSay \"hello\".\n";

pub(crate) struct App {
    pub(crate) ui: Ui,
    pub(crate) calls: Mutex<Vec<Call>>,
    under_way: watch::Sender<usize>,
    dispatcher: Dispatcher,
    _user_docs: tempfile::TempDir,
}

#[derive(Deserialize, JsonSchema)]
struct Add {
    title: Option<String>,
    copies: Option<usize>,
    pin: Option<bool>,
    #[serde(default)]
    numbers: Vec<u8>,
}

pub(crate) fn commands() -> Commands<State> {
    let add = |state: &mut State, Add { title, copies, pin, numbers }| {
        let title = title.unwrap_or_else(|| "Untitled".into());
        state.notes.extend(std::iter::repeat_n(title, copies.unwrap_or(1)));
        state.notes.extend(numbers.iter().map(u8::to_string));
        state.pinned = pin.unwrap_or_default();
        Ok(())
    };
    let list = |state: &mut State, NoParams {}| Ok(state.notes.clone());
    Commands::new()
        .command(Command::new("notes.add", "New Note", Needs::to_act(Tier::Open), add))
        .command(Command::new("notes.list", "List", Needs::to_read(Tier::Open), list))
        .method("notes.count", Needs::to_read(Tier::Open), |state, NoParams {}| {
            Ok(state.notes.len())
        })
        .view(|_| "light", |_, NoParams {}| Ok(()))
        .scene("empty", |state| state.notes.clear())
}

pub(crate) fn clock() -> Arc<dyn Clock> {
    Arc::new(TokioClock::new(Handle::current()))
}

/// Asks the user about everybody whom `known` does not admit.
pub(crate) fn asking(known: FirstOf) -> Oversight {
    Oversight::asking(known, clock(), ConsentOptions::new())
}

impl App {
    pub(crate) fn granting(grant: Grant) -> Arc<Self> {
        Self::under(everybody(grant))
    }

    pub(crate) fn under(policy: impl Policy) -> Arc<Self> {
        Self::new(Terms::new(policy), commands())
    }

    pub(crate) fn new(terms: Terms, commands: Commands<State>) -> Arc<Self> {
        let user_docs = tempfile::tempdir().unwrap();
        let mut offer = transom_protocol::App::new("notes");
        offer.has_inspector = true;
        offer.manifest = commands.manifest().unwrap();
        offer.docs = Some(Library::new().page("intro.md", MANUAL).user_folder(user_docs.path()));
        offer.logs = Some(Logs::of("notes", Tier::Open));
        let catalog = Catalog { commands: offer.manifest.rules(), ..Catalog::default() };

        let (ui, mut feed) = (Ui::default(), None);
        let surface = Surface::new(clock(), Terms { catalog, ..terms }, |given| {
            feed = Some(given);
            ui.clone()
        });
        let desk = surface.desk();
        tokio::spawn(ui.clone().run(feed.unwrap(), move |state| commands.serve(&desk, state)));
        Arc::new(Self {
            ui,
            calls: Mutex::default(),
            under_way: watch::Sender::new(0),
            dispatcher: Dispatcher::new(surface, offer),
            _user_docs: user_docs,
        })
    }

    pub(crate) fn server(self: &Arc<Self>, tools: ToolSet) -> Server {
        Server::new(self.clone(), tools)
    }

    pub(crate) async fn client(self: &Arc<Self>) -> Client {
        connect(&self.server(ToolSet::All)).await
    }

    pub(crate) fn notes(&self) -> Vec<String> {
        self.ui.state.lock().notes.clone()
    }

    pub(crate) fn methods_called(&self) -> Vec<String> {
        self.calls.lock().iter().map(|call| call.request.method.clone()).collect()
    }

    pub(crate) async fn until_called(&self, method: &str) {
        let was_called = |_: &usize| self.methods_called().iter().any(|called| called == method);
        soon(self.under_way.subscribe().wait_for(was_called)).await.unwrap();
    }

    /// Waits until just so many calls have neither been answered nor dropped.
    pub(crate) async fn until_under_way(&self, calls: usize) {
        soon(self.under_way.subscribe().wait_for(|&now| now == calls)).await.unwrap();
    }
}

struct UnderWay<'a>(&'a watch::Sender<usize>);

impl Drop for UnderWay<'_> {
    fn drop(&mut self) {
        self.0.send_modify(|calls| *calls -= 1);
    }
}

impl Endpoint for App {
    fn call(&self, call: Call) -> BoxFuture<'_, Reply> {
        self.calls.lock().push(call.clone());
        self.under_way.send_modify(|calls| *calls += 1);
        let under_way = UnderWay(&self.under_way);
        Box::pin(async move {
            let _under_way = under_way;
            self.dispatcher.call(call).await
        })
    }
}
