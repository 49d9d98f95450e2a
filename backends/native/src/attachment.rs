//! The handle on an attached app.

use std::{sync::Arc, thread};

use tokio::sync::{mpsc, oneshot};
use transom_core::{Ability, Backend, BoxFuture, Error, Feed, Handle, Tree};

use crate::{
    Adapter, AttachError, Profile, Rules, Survey,
    error::GONE,
    platform::{Platform, Work},
    worker::{Order, Worker},
};

/// A reading recurses as deep as the app nests, which in a debug build is too much for the default.
const STACK_BYTES: usize = 32 << 20;

/// A running app that has been found and has answered. Dropping it lets go of the app.
#[derive(Debug)]
pub struct Attachment {
    profile: Profile,
    orders: mpsc::UnboundedSender<Order>,
}

impl Attachment {
    /// Attaches to the app with this name or process id. It blocks for a few seconds at most.
    ///
    /// # Panics
    ///
    /// If called from asynchronous code.
    pub fn to(app: &str, adapter: Adapter, rules: Rules) -> Result<Self, AttachError> {
        // zbus takes this runtime's I/O if any crate turns on its `tokio` feature.
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let (orders, inbox) = mpsc::unbounded_channel();
        let (found, profile) = oneshot::channel();
        let app = app.to_owned();
        let work = move || {
            runtime.block_on(adapter.find(&app, Serving { rules, found, inbox }));
            // A call into a stopped app may never return.
            runtime.shutdown_background();
        };
        thread::Builder::new().name("transom-native".into()).stack_size(STACK_BYTES).spawn(work)?;
        Ok(Self { profile: profile.blocking_recv().map_err(|_| GONE)??, orders })
    }

    /// What is known of the app.
    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// Reads the app, and says what works and what the rules match. It blocks.
    ///
    /// # Panics
    ///
    /// If called from asynchronous code.
    pub fn survey(&self) -> Result<Survey, Error> {
        let (answer, survey) = oneshot::channel();
        _ = self.orders.send(Order::Survey(answer));
        survey.blocking_recv().map_err(|_| GONE)?
    }

    /// Completes when the app is known to have ended. Until it is dropped, the app stays attached.
    pub fn ended(&self) -> impl Future<Output = ()> + Send + use<> {
        let orders = self.orders.clone();
        async move { orders.closed().await }
    }

    /// The backend for [`Surface::new`](transom_core::Surface::new).
    pub fn into_backend(self, feed: Feed) -> impl Backend {
        _ = self.orders.send(Order::Serve(feed));
        Native(self)
    }
}

struct Serving {
    rules: Rules,
    found: oneshot::Sender<Result<Profile, AttachError>>,
    inbox: mpsc::UnboundedReceiver<Order>,
}

impl Work for Serving {
    async fn run(self, platform: Result<impl Platform, AttachError>) {
        let Self { rules, found, inbox } = self;
        match platform {
            Ok(platform) => {
                let mut profile = platform.profile();
                // Like a shortcut, it would get round a rule for the app's own Quit.
                profile.abilities.retain(|&it| it != Ability::Quit || !rules.restricts());
                _ = found.send(Ok(profile));
                Worker::new(platform, rules).run(inbox).await;
            }
            Err(error) => _ = found.send(Err(error)),
        }
    }
}

struct Native(Attachment);

impl Backend for Native {
    fn wake(&self, _: Option<Handle>) {
        _ = self.0.orders.send(Order::Wake);
    }

    fn refresh(&self) -> Option<BoxFuture<'static, Result<(), Error>>> {
        let (answer, refreshed) = oneshot::channel();
        _ = self.0.orders.send(Order::Refresh(answer));
        Some(Box::pin(async { refreshed.await.unwrap_or(Err(GONE)) }))
    }

    fn unfolded(&self) -> Option<BoxFuture<'static, Result<Arc<Tree>, Error>>> {
        let (answer, tree) = oneshot::channel();
        _ = self.0.orders.send(Order::Unfold(answer));
        Some(Box::pin(async { tree.await.unwrap_or(Err(GONE)) }))
    }

    fn can(&self, ability: Ability) -> bool {
        self.0.profile.abilities.contains(&ability)
    }
}
