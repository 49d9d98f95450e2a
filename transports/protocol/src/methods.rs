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
use transom_core::Access;

use crate::{Fault, dispatcher::Served};

/// The params of a method, and what is done with them.
pub(crate) trait Handler: DeserializeOwned + JsonSchema + Send + 'static {
    /// It has a `target`, which can also be given as `ref`, `id`, or `x` and `y`.
    const HAS_TARGET: bool = false;

    fn run(self, context: Context) -> impl Future<Output = Result<impl Serialize, Fault>> + Send;
}

/// The caller and the app of one call.
#[derive(Clone)]
pub(crate) struct Context {
    pub(crate) access: Access,
    pub(crate) app: Arc<Served>,
}

/// The result `{}`.
#[derive(Serialize)]
pub(crate) struct Done {}
