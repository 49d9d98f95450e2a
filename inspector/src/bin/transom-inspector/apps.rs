//! The running apps, and the way to one.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use egui::Context;
use transom_core::{Channel, Peer};
use transom_inspector::Link;
use transom_script::Driver;
use transom_server::Runtime;
use transom_wire::{App, Client, FileError, Folders, Watch};

/// The name that an app's user is shown.
const NAME: &str = "Transom Inspector";

pub(crate) struct Apps {
    folders: Folders,
    list: Result<Vec<App>, FileError>,
    is_stale: Arc<AtomicBool>,
    _watch: Watch,
}

impl Apps {
    pub(crate) fn watch(ctx: &Context, folders: Folders) -> Result<Self, FileError> {
        let is_stale = Arc::<AtomicBool>::default();
        let (ctx, flag) = (ctx.clone(), is_stale.clone());
        let watch = folders.watch(move || {
            flag.store(true, Ordering::SeqCst);
            ctx.request_repaint();
        })?;
        Ok(Self { list: folders.apps(), folders, is_stale, _watch: watch })
    }

    /// For an app that has been killed, of which no watch tells.
    pub(crate) fn doubt(&self) {
        self.is_stale.store(true, Ordering::SeqCst);
    }

    pub(crate) fn list(&mut self) -> Result<&[App], &FileError> {
        if self.is_stale.swap(false, Ordering::SeqCst) {
            self.list = self.folders.apps();
        }
        self.list.as_deref()
    }

    /// It shows the user's token or the app's key. With neither, an approval binds to this process.
    pub(crate) fn link(
        &self,
        App { id, endpoints, .. }: &App,
        runtime: &Runtime,
    ) -> Result<Link, String> {
        let address = endpoints.address();
        let address =
            address.ok_or(format!("{id} serves only HTTP; start it with a control port"))?;
        let client = Client::new(address).with_name(NAME);
        let client =
            match (std::env::var("TRANSOM_TOKEN").unwrap_or_default().trim(), endpoints.tcp) {
                ("", None) => client,
                ("", Some(tcp)) => client
                    .with_key(self.folders.control_key(tcp.port()).map_err(|it| it.to_string())?),
                (token, _) => client.with_token(token),
            };
        // A client sends its own credential and name, whatever the peer.
        let driver = Driver::new(Arc::new(client), Peer::new(Channel::InApp), runtime.clock());
        Ok(Link::new(driver, runtime.handle().clone()))
    }
}
