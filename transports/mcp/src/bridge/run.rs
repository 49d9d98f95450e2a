//! One run of the app, from its start to its exit.

use std::collections::HashSet;

use parking_lot::Mutex;
use transom_core::{Error, Ref};
use transom_protocol::{Call, Endpoint, Reply};
use transom_wire::{App, Client, Folders, Presence};

use super::refs;

pub(super) struct Run {
    app: App,
    presence: Presence,
    client: Client,
    /// After a restart, the refs that this run has shown. Each run counts from `e1`, so any other
    /// could be an earlier run's name for something else.
    shown: Option<Mutex<HashSet<Ref>>>,
}

impl Run {
    pub(super) fn new(folders: &Folders, app: App, client: Client, is_restart: bool) -> Self {
        let (presence, shown) = (folders.follow(&app), is_restart.then(Mutex::default));
        Self { app, presence, client, shown }
    }

    pub(super) fn app(&self) -> &App {
        &self.app
    }

    pub(super) fn is_alive(&self) -> bool {
        self.presence.is_running()
    }

    pub(super) async fn call(&self, call: Call) -> Reply {
        let Some(shown) = &self.shown else { return self.client.call(call).await };
        let targets = refs::targeted(&call.request.method, &call.params);
        if let Some(reference) = targets.into_iter().find(|it| !shown.lock().contains(it)) {
            let change = "is from before the app restarted".to_owned();
            return Err(Error::StaleRef { reference, change, generation: 0 }.into());
        }
        let reply = self.client.call(call).await;
        shown.lock().extend(refs::shown_in(&reply));
        reply
    }
}
