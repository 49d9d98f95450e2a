//! One run of the app, from its start to its exit.

use std::{collections::HashSet, fs, sync::OnceLock, time::SystemTime};

use parking_lot::Mutex;
use serde_json::value::RawValue;
use transom_core::{Error, Ref};
use transom_protocol::{Call, Endpoint, Reply};
use transom_wire::{App, Client, Folders};

use super::refs;
use crate::link::VERSION;

pub(super) struct Run {
    app: App,
    /// Tells two runs apart where process ids repeat, as they do in containers.
    announced: Option<SystemTime>,
    client: Client,
    /// Kept, so that the tool list stays the same once the app no longer greets us.
    version: OnceLock<Box<RawValue>>,
    /// After a restart, the refs that this run has shown. Each run counts from `e1`, so any other
    /// could be an earlier run's name for something else.
    shown: Option<Mutex<HashSet<Ref>>>,
}

impl Run {
    pub(super) fn new(folders: &Folders, app: App, client: Client, is_restart: bool) -> Self {
        let (announced, shown) = (announced(folders, &app), is_restart.then(Mutex::default));
        Self { app, announced, client, version: OnceLock::new(), shown }
    }

    pub(super) fn app(&self) -> &App {
        &self.app
    }

    pub(super) fn is_alive(&self, folders: &Folders) -> bool {
        folders.apps().is_ok_and(|apps| apps.contains(&self.app))
            && announced(folders, &self.app) == self.announced
    }

    pub(super) async fn call(&self, call: Call) -> Reply {
        if call.request.method == VERSION {
            return self.version(call).await;
        }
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

    async fn version(&self, call: Call) -> Reply {
        if let Some(known) = self.version.get() {
            return Ok(known.clone());
        }
        let version = self.client.call(call).await?;
        Ok(self.version.get_or_init(|| version).clone())
    }
}

fn announced(folders: &Folders, app: &App) -> Option<SystemTime> {
    let file = folders.runtime().ok()?.join(format!("{}-{}.json", app.id, app.pid));
    fs::metadata(file).and_then(|file| file.modified()).ok()
}
