//! The handle on an attached app.

use std::{sync::Arc, thread};

use tokio::sync::{mpsc, oneshot};
use transom_core::{Ability, Backend, BoxFuture, Error, Feed, Handle, Tree};

use crate::{
    AttachError, Profile, Rules, Survey,
    error::GONE,
    platform::Platform,
    worker::{Order, Worker},
};

/// The accessibility API to go through.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Adapter {
    /// AT-SPI, with X11 for keys and pictures.
    #[cfg(target_os = "linux")]
    #[default]
    AtSpi,
    /// Whatever the `xa11y` library uses on this system.
    #[cfg(any(feature = "portable", not(target_os = "linux")))]
    #[cfg_attr(not(target_os = "linux"), default)]
    Portable,
}

/// A running app that has been found and has answered. Dropping it lets go of the app.
#[derive(Debug)]
pub struct Attachment {
    profile: Profile,
    orders: mpsc::UnboundedSender<Order>,
}

type Found = oneshot::Sender<Result<Profile, AttachError>>;

impl Attachment {
    /// Attaches to the app with this name or process id. It blocks for a few seconds at most.
    ///
    /// # Panics
    ///
    /// If called from asynchronous code.
    pub fn to(app: &str, adapter: Adapter, rules: Rules) -> Result<Self, AttachError> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
        let (orders, inbox) = mpsc::unbounded_channel();
        let (found, profile) = oneshot::channel();
        let app = app.to_owned();
        let work = move || {
            match adapter {
                #[cfg(target_os = "linux")]
                Adapter::AtSpi => {
                    runtime.block_on(serve(crate::atspi::AtSpi::find(&app), rules, found, inbox));
                }
                #[cfg(any(feature = "portable", not(target_os = "linux")))]
                Adapter::Portable => {
                    runtime.block_on(serve(
                        crate::portable::Portable::find(&app),
                        rules,
                        found,
                        inbox,
                    ));
                }
            }
            // A call into a stopped app may never return.
            runtime.shutdown_background();
        };
        thread::Builder::new().name("transom-native".into()).spawn(work)?;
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

async fn serve(
    platform: impl Future<Output = Result<impl Platform, AttachError>>,
    rules: Rules,
    found: Found,
    inbox: mpsc::UnboundedReceiver<Order>,
) {
    match platform.await {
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
