//! One run of the app, from its start to its exit.

use std::{collections::HashSet, fs, time::SystemTime};

use parking_lot::Mutex;
use transom_core::{Error, Ref};
use transom_protocol::{Call, Endpoint, Reply};
use transom_wire::{App, Client, Folders};

use super::refs;

pub(super) struct Run {
    app: App,
    /// Tells two runs apart where process ids repeat, as they do in containers.
    announced: Option<SystemTime>,
    client: Client,
    /// After a restart, the refs that this run has shown. Each run counts from `e1`, so any other
    /// could be an earlier run's name for something else.
    shown: Option<Mutex<HashSet<Ref>>>,
}

impl Run {
    pub(super) fn new(folders: &Folders, app: App, client: Client, is_restart: bool) -> Self {
        let (announced, shown) = (announced(folders, &app), is_restart.then(Mutex::default));
        Self { app, announced, client, shown }
    }

    pub(super) fn app(&self) -> &App {
        &self.app
    }

    pub(super) fn is_alive(&self, folders: &Folders) -> bool {
        folders.apps().is_ok_and(|apps| apps.contains(&self.app))
            && announced(folders, &self.app) == self.announced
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

fn announced(folders: &Folders, app: &App) -> Option<SystemTime> {
    let file = folders.runtime().ok()?.join(format!("{}-{}.json", app.id, app.pid));
    fs::metadata(file).and_then(|file| file.modified()).ok()
}
