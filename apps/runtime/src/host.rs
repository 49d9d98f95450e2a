//! Running an app with no window. The app starts its surface as it always does, and finds here how
//! it is being hosted.

#[cfg(feature = "eframe")]
mod eframe;

use std::{
    fmt,
    sync::{Arc, Weak},
};

use egui::{Context, Id, Ui, Vec2};
use parking_lot::Mutex;
use transom_core::{BoxFuture, Grant};
use transom_egui::Headless;
use transom_protocol::Dispatcher;
use transom_server::Runtime;

#[cfg(feature = "eframe")]
pub use self::eframe::eframe_app;
use crate::{Agents, Builder, agents::Running, executor::Executor};

/// Why an app could not be made.
pub type AppError = Box<dyn std::error::Error + Send + Sync>;

type AppUi<'a> = Box<dyn FnMut(&mut Ui) + 'a>;
type Make<'a> = Box<dyn FnOnce(&Context) -> Result<AppUi<'a>, AppError> + 'a>;

/// An app that is yet to be run on a real egui context with no window, display or GPU.
pub struct Host<'a> {
    size: Vec2,
    make: Make<'a>,
}

/// How an app is being run.
#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(not(feature = "verbs"), expect(dead_code, reason = "only verbs make some"))]
pub(crate) enum Role {
    Windowed,
    Headless,
    /// For the process at the other end of its standard input, with this grant.
    Piped(Pipe, Grant),
    /// For one of its own verbs. It opens no socket.
    Called,
    /// By a test. It opens no socket, and has no ceiling.
    Tested,
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(not(feature = "verbs"), expect(dead_code, reason = "only verbs make one"))]
pub(crate) enum Pipe {
    Lines,
    #[cfg(feature = "mcp")]
    Mcp(Option<transom_server::ToolSet>),
}

/// What a host leaves in the context for [`Builder::start`].
#[derive(Clone)]
pub(crate) struct Hosting {
    pub(crate) role: Role,
    pub(crate) executor: Executor,
    started: Arc<Mutex<Option<Started>>>,
}

struct Started {
    alive: Weak<()>,
    dispatcher: Arc<Dispatcher>,
    stdio_ended: Option<BoxFuture<'static, ()>>,
}

/// An app that has been made, and runs while something is awaited beside it.
pub(crate) struct Hosted<'a> {
    app: AppUi<'a>,
    /// The surface of an app that has started none itself.
    stand_in: Option<Agents>,
    pub(crate) screen: Headless,
    pub(crate) executor: Executor,
    #[cfg_attr(
        not(any(feature = "verbs", feature = "testing")),
        expect(dead_code, reason = "only verbs and tests call it")
    )]
    pub(crate) dispatcher: Arc<Dispatcher>,
    stdio_ended: Option<BoxFuture<'static, ()>>,
    is_closed: bool,
}

impl<'a> Host<'a> {
    /// `make` sets the app up on a context, and gives the code of its interface. That code has to
    /// keep the app's [`Agents`], if it starts any. The screen has this `size`, in points.
    pub fn new<A: FnMut(&mut Ui) + 'a>(
        size: impl Into<Vec2>,
        make: impl FnOnce(&Context) -> Result<A, AppError> + 'a,
    ) -> Self {
        Self { size: size.into(), make: Box::new(|ctx| Ok(Box::new(make(ctx)?))) }
    }

    /// Runs the app until it closes. It listens as it would in a window, but prompts nobody.
    pub fn run(self) -> Result<(), AppError> {
        self.serve(Role::Headless)
    }

    pub(crate) fn serve(self, role: Role) -> Result<(), AppError> {
        let runtime = Runtime::new()?;
        let mut hosted = self.make(role, Executor::on(runtime.clone()))?;
        let ended = hosted.stdio_ended.take().unwrap_or_else(|| Box::pin(std::future::pending()));
        runtime.block_on(hosted.until(ended));
        Ok(())
    }

    pub(crate) fn make(self, role: Role, executor: Executor) -> Result<Hosted<'a>, AppError> {
        let screen = Headless::new(self.size);
        let hosting = Hosting { role, executor: executor.clone(), started: Arc::default() };
        screen.context().data_mut(|data| data.insert_temp(Id::NULL, hosting.clone()));
        let app = (self.make)(screen.context())?;

        let has_started = hosting.started.lock().is_some();
        let stand_in =
            (!has_started).then(|| Builder::new("app").no_sockets().start(screen.context()));
        let stand_in = stand_in.transpose()?;
        let started = hosting.started.lock().take();
        let Started { dispatcher, stdio_ended, .. } =
            started.filter(|started| started.alive.strong_count() > 0).ok_or(
                "the app has dropped its `Agents`, which closed its surface; keep it in the app",
            )?;
        Ok(Hosted { app, stand_in, screen, executor, dispatcher, stdio_ended, is_closed: false })
    }
}

impl Hosting {
    pub(crate) fn of(ctx: &Context) -> Option<Self> {
        ctx.data(|data| data.get_temp(Id::NULL))
    }

    pub(crate) fn started(&self, dispatcher: Arc<Dispatcher>, running: &Running) {
        let (alive, server) = (Arc::downgrade(&running.alive), running.server.as_ref());
        let stdio_ended = server.map(|server| Box::pin(server.stdio_ended()) as BoxFuture<'_, ()>);
        *self.started.lock() = Some(Started { alive, dispatcher, stdio_ended });
    }
}

impl Hosted<'_> {
    /// Runs the app until `work` is done. Gives `None` if the app closes first.
    async fn until<T>(&mut self, work: impl Future<Output = T>) -> Option<T> {
        tokio::select! {
            biased;
            result = work => Some(result),
            () = self.screen.run(&*self.executor.clock, &mut self.app), if !self.is_closed => {
                // Dropping the app closes its surface, which answers whatever is under way.
                (self.app, self.stand_in, self.is_closed) = (Box::new(|_: &mut Ui| ()), None, true);
                None
            }
        }
    }

    /// Runs the app beside `work`, which goes on to its end even if the app closes.
    #[cfg(any(feature = "verbs", feature = "testing"))]
    pub(crate) async fn beside<T>(&mut self, work: impl Future<Output = T>) -> T {
        let mut work = std::pin::pin!(work);
        match self.until(&mut work).await {
            Some(result) => result,
            None => work.await,
        }
    }
}

impl fmt::Debug for Host<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Host").field("size", &self.size).finish_non_exhaustive()
    }
}
