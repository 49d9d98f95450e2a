//! What each method does. A method's params are a type, whose field comments are its help.

pub(crate) mod agent;
pub(crate) mod app;
pub(crate) mod batch;
pub(crate) mod devtools;
pub(crate) mod docs;
pub(crate) mod engine;
pub(crate) mod events;
pub(crate) mod input;
pub(crate) mod menu;
pub(crate) mod read;
pub(crate) mod rights;
pub(crate) mod screenshot;
pub(crate) mod tree;

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::value::RawValue;
use transom_core::{Access, Error};

use crate::{Fault, app::Served};

/// The params of a method, and what is done with them.
pub(crate) trait Handler: DeserializeOwned + JsonSchema + Send + 'static {
    /// It has a `target`, which can also be given as `ref`, `id`, or `x` and `y`.
    const HAS_TARGET: bool = false;

    fn run(self, context: Context) -> impl Future<Output = Result<impl Serialize, Refusal>> + Send;
}

/// The caller and the app of one call.
#[derive(Clone)]
pub(crate) struct Context {
    pub(crate) access: Access,
    pub(crate) app: Arc<Served>,
}

/// A [`Reply`](crate::Reply) that has not left the dispatcher yet.
pub(crate) type Answer = Result<Box<RawValue>, Refusal>;

/// Why a method gave no result.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub(crate) enum Refusal {
    /// It has not been put into words, so the app can still give it a next step of its own.
    Typed(#[from] Error),
    Worded(#[from] Fault),
}

impl From<Refusal> for Fault {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Typed(error) => error.into(),
            Refusal::Worded(fault) => fault,
        }
    }
}

/// The result `{}`.
#[derive(Serialize)]
pub(crate) struct Done {}
