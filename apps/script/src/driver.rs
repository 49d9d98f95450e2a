//! One app, as one peer calls it.

use std::{
    fmt,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use serde::de::DeserializeOwned;
use serde_json::Value;
use transom_core::{Clock, Error, Peer};
use transom_protocol::{Call, Endpoint, Fault, Object, Reply, result_of};

use crate::{Apps, variables::Variables};

/// What verbs and scripts run against.
#[derive(Clone)]
#[must_use]
pub struct Driver {
    endpoint: Arc<dyn Endpoint>,
    /// The same, if a script can change the app that it leads to.
    apps: Option<Arc<dyn Apps>>,
    peer: Peer,
    clock: Arc<dyn Clock>,
    folder: PathBuf,
    wants_json: bool,
    variables: Arc<Variables>,
}

impl Driver {
    /// Calls `endpoint` as `peer`. A script's `sleep` passes on `clock`.
    pub fn new(endpoint: Arc<dyn Endpoint>, peer: Peer, clock: Arc<dyn Clock>) -> Self {
        let (folder, variables) = (std::env::temp_dir(), Arc::default());
        Self { endpoint, apps: None, peer, clock, folder, wants_json: true, variables }
    }

    /// Like [`Self::new`], for scripts that `open`, `connect` to and `close` apps.
    pub fn among(apps: Arc<dyn Apps>, peer: Peer, clock: Arc<dyn Clock>) -> Self {
        Self { apps: Some(apps.clone()), ..Self::new(apps, peer, clock) }
    }

    /// Puts what a failed step leaves, and screenshots with no path, in `folder`. By default they
    /// go to the system's temporary folder. Either way each gets a new name.
    pub fn save_in(self, folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), ..self }
    }

    /// Does not ask the app for what only [`Output::json`](crate::Output::json) would show.
    pub fn text_only(self) -> Self {
        Self { wants_json: false, ..self }
    }

    /// Calls a method with the members of `params` that are not null, and reads its result.
    pub async fn ask<T: DeserializeOwned>(&self, method: &str, params: Value) -> Result<T, Fault> {
        result_of(self.call(method, params).await)
    }

    pub(crate) async fn call(&self, method: &str, params: Value) -> Reply {
        let mut params = match params {
            Value::Object(members) => members,
            Value::Null => Object::new(),
            _ => return Err(Error::bad_params("give the params as a JSON object").into()),
        };
        params.retain(|_, value| !value.is_null());
        self.call_exactly(method, params).await
    }

    pub(crate) async fn call_exactly(&self, method: &str, mut params: Object) -> Reply {
        params.values_mut().for_each(|value| self.variables.expand_json(value));
        self.endpoint.call(Call::new(self.peer.clone(), method, params)).await
    }

    pub(crate) async fn sleep(&self, ms: u64) {
        self.clock.sleep(Duration::from_millis(ms)).await;
    }

    pub(crate) fn now(&self) -> Duration {
        self.clock.now()
    }

    /// One that puts these values in the place of their markers.
    pub(crate) fn with_variables(&self, variables: Arc<Variables>) -> Self {
        Self { variables, ..self.clone() }
    }

    pub(crate) fn apps(&self) -> Option<&dyn Apps> {
        self.apps.as_deref()
    }

    pub(crate) fn variables(&self) -> &Variables {
        &self.variables
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    pub(crate) fn wants_json(&self) -> bool {
        self.wants_json
    }
}

impl fmt::Debug for Driver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Driver").field("peer", &self.peer).finish_non_exhaustive()
    }
}
