//! What an app chooses before it opens its surface.

use std::{fmt, marker::PhantomData};

use egui::Context;
use transom_core::{Capability, Exposure, Grant, Policy};
use transom_policy::FirstOf;
use transom_protocol::{App, Commands, Library, Logs};
use transom_server::Folders;

use crate::{Agents, StartError, start};

/// Sets up an app's surface. It has no `start` until it has been told who may come in.
///
/// `S` is the state that the app's commands work on.
#[must_use]
pub struct Builder<S = (), Terms = Closed> {
    commands: Commands<S>,
    plan: Plan,
    terms: PhantomData<Terms>,
}

/// A [`Builder`] that does not know yet who may come in.
#[derive(Debug)]
pub enum Closed {}

/// A [`Builder`] that does.
#[derive(Debug)]
pub enum Open {}

pub(crate) struct Plan {
    pub(crate) offer: App,
    pub(crate) ceiling: Grant,
    /// What is added to the ceiling, whichever call came last.
    pub(crate) dev_powers: Grant,
    pub(crate) exposure: Exposure,
    pub(crate) chords: Vec<String>,
    pub(crate) policy: Option<FirstOf>,
    pub(crate) control: Option<(u16, Grant)>,
    pub(crate) asks_user: bool,
    pub(crate) folders: Option<Folders>,
    pub(crate) bridge: Bridge,
    pub(crate) handles_signals: bool,
    #[cfg(feature = "mcp")]
    pub(crate) tools: transom_server::ToolSet,
}

/// The program that an MCP client is told to start.
#[derive(Clone, Copy)]
pub(crate) enum Bridge {
    Transom,
    OwnVerb,
}

impl Builder {
    /// For the app with this id: letters, digits, dots, dashes and underscores.
    pub fn new(id: impl Into<String>) -> Self {
        let plan = Plan {
            offer: App::new(id),
            ceiling: Grant::PROTECTED_OPERATOR,
            dev_powers: Grant::NOTHING,
            exposure: Exposure::All,
            chords: Vec::new(),
            policy: None,
            control: None,
            asks_user: false,
            folders: None,
            bridge: Bridge::Transom,
            handles_signals: false,
            #[cfg(feature = "mcp")]
            tools: transom_server::ToolSet::default(),
        };
        Self { commands: Commands::default(), plan, terms: PhantomData }
    }
}

impl<Terms> Builder<(), Terms> {
    /// All the app's commands. Call [`Agents::serve`] in every pass to run them.
    pub fn commands<S>(self, commands: Commands<S>) -> Builder<S, Terms> {
        Builder { commands, plan: self.plan, terms: PhantomData }
    }
}

impl<S, Terms> Builder<S, Terms> {
    /// Listens on a Unix socket and loopback HTTP, and asks the app's user about each new caller.
    /// A headless app has nobody to ask, and refuses them.
    pub fn ask_user(mut self) -> Builder<S, Open> {
        self.plan.asks_user = true;
        self.open()
    }

    /// Listens on a Unix socket and loopback HTTP, and gives each request what `policy` says. A
    /// caller that it gives nothing goes on to the next policy, and last to [`Self::ask_user`].
    pub fn policy(mut self, policy: impl Policy) -> Builder<S, Open> {
        self.plan.policy = Some(self.plan.policy.unwrap_or_default().or(policy));
        self.open()
    }

    /// Opens the keyed TCP port, or any free one for 0. Its key gets `grant` on every transport.
    /// There is one such port: of this and [`Self::dev`], the last call counts.
    pub fn control_port(mut self, port: u16, grant: Grant) -> Builder<S, Open> {
        self.plan.control = Some((port, grant));
        self.open()
    }

    /// For the app's developer: a keyed port with `protected_operator,edit_tree` and no prompt. A
    /// release build opens nothing for this.
    pub fn dev(mut self) -> Builder<S, Open> {
        if !cfg!(debug_assertions) {
            return self.open();
        }
        self.plan.dev_powers = Grant::of(Capability::EditTree);
        let grant = Grant::PROTECTED_OPERATOR | self.plan.dev_powers;
        self.control_port(0, grant)
    }

    /// For an app that only its own [sessions](Agents::session), verbs and tests call. It asks for
    /// no socket, and takes back none that another call has asked for.
    pub fn no_sockets(self) -> Builder<S, Open> {
        self.open()
    }

    /// The app's version, for `app.version`.
    pub fn version(mut self, version: impl Into<String>) -> Self {
        self.plan.offer.version = version.into();
        self
    }

    /// The most that anybody gets, whatever a policy says. By default `protected_operator`.
    pub fn ceiling(mut self, ceiling: Grant) -> Self {
        self.plan.ceiling = ceiling;
        self
    }

    /// Exposes only marked elements and what they contain. Screenshots mask all the rest.
    pub fn marked_only(mut self) -> Self {
        self.plan.exposure = Exposure::MarkedOnly;
        self
    }

    /// Says that the app has commands and no interface, so that `ui.*` is refused with a hint.
    pub fn commands_only(mut self) -> Self {
        self.plan.offer.has_ui = false;
        self
    }

    /// Lets any caller with `act` press a chord that the app handles itself, such as `F5`.
    pub fn allow_chord(mut self, chord: impl Into<String>) -> Self {
        self.plan.chords.push(chord.into());
        self
    }

    /// The app's manual.
    pub fn docs(mut self, library: Library) -> Self {
        self.plan.offer.docs = Some(library);
        self
    }

    /// Answers `app.logs` from this layer. Add a clone of it to the app's `tracing` subscriber.
    pub fn logs(mut self, logs: Logs) -> Self {
        self.plan.offer.logs = Some(logs);
        self
    }

    /// The tools that MCP lists.
    #[cfg(feature = "mcp")]
    pub fn tools(mut self, tools: transom_server::ToolSet) -> Self {
        self.plan.tools = tools;
        self
    }

    /// Keeps runtime files and remembered approvals here, and not in the user's folders.
    pub fn folders(mut self, folders: Folders) -> Self {
        self.plan.folders = Some(folders);
        self
    }

    /// Says that this program has the `mcp --attach` verb, so that "Connect an assistant" names it
    /// and not the `transom` program.
    pub fn has_own_bridge(mut self) -> Self {
        self.plan.bridge = Bridge::OwnVerb;
        self
    }

    /// Removes the runtime files on SIGTERM and SIGINT too. Not for an app that handles those.
    pub fn remove_files_on_signal(mut self) -> Self {
        self.plan.handles_signals = true;
        self
    }

    fn open(self) -> Builder<S, Open> {
        Builder { commands: self.commands, plan: self.plan, terms: PhantomData }
    }
}

impl<S: 'static> Builder<S, Open> {
    /// Opens the surface of the app that runs on `ctx`, and says on standard error where it listens.
    /// A context gets one try.
    pub fn start(self, ctx: &Context) -> Result<Agents<S>, StartError> {
        start::start(ctx, self.plan, self.commands).map_err(StartError)
    }
}

impl<S, Terms> fmt::Debug for Builder<S, Terms> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Builder").field("id", &self.plan.offer.name).finish_non_exhaustive()
    }
}
