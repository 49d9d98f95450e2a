//! The seam between transports and whatever answers them.

use std::sync::Arc;

use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Map, Value, value::RawValue};
use transom_core::{BoxFuture, Error, Peer, Request};

/// The version of the control protocol, as `app.version` reports it.
pub const PROTOCOL: u32 = 1;

/// A JSON object: a call's params, or a schema.
pub type Object = Map<String, Value>;

/// A method's result, already as JSON text, or why there is none.
pub type Reply = Result<Box<RawValue>, Fault>;

/// Something that answers calls: an app's dispatcher, or a client that is connected to one.
pub trait Endpoint: Send + Sync + 'static {
    /// Answers a call. Dropping the future cancels whatever of it has not reached the app.
    fn call(&self, call: Call) -> BoxFuture<'_, Reply>;
}

impl<T: Endpoint + ?Sized> Endpoint for Arc<T> {
    fn call(&self, call: Call) -> BoxFuture<'_, Reply> {
        T::call(self, call)
    }
}

/// One call of one method.
#[derive(Clone)]
pub struct Call {
    /// Who calls what. A client sends its own credential, and passes on only the peer's name.
    pub request: Request,
    /// The params, not yet checked.
    pub params: Object,
}

impl Call {
    /// A call of `method` by `peer`.
    pub fn new(peer: Peer, method: impl Into<String>, params: Object) -> Self {
        Self { request: Request::new(peer, method), params }
    }
}

/// Leaves out the params, which hold typed text.
impl std::fmt::Debug for Call {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Call").field("request", &self.request).finish_non_exhaustive()
    }
}

/// An error, as the protocol carries it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct Fault {
    /// The kind, the cause and the next step.
    #[serde(rename = "error")]
    pub message: String,
    /// The same for programs: an object with `kind`, and members that depend on it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<Value>,
}

impl Fault {
    /// A fault with no detail.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), detail: None }
    }

    /// A fault of this kind, which its message starts with. `cause` ends with the next step.
    pub fn of_kind(kind: &str, cause: impl std::fmt::Display) -> Self {
        Self::new(format!("{kind}: {cause}")).with("kind", kind)
    }

    /// Adds a member to its detail.
    #[must_use]
    pub fn with(self, name: &str, value: impl Into<Value>) -> Self {
        let mut members =
            if let Some(Value::Object(members)) = self.detail { members } else { Object::new() };
        members.insert(name.to_owned(), value.into());
        Self { detail: Some(members.into()), ..self }
    }

    /// Its `detail.kind`, such as `not_found`.
    pub fn kind(&self) -> Option<&str> {
        self.detail.as_ref()?.get("kind")?.as_str()
    }

    /// Whether the caller got no access at all. A socket closes after such a reply.
    pub fn is_unauthorized(&self) -> bool {
        *self == Error::Unauthorized.into()
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        // The protocol fixes this reply to the letter.
        let detail = serde_json::to_value(&error).ok().filter(|_| error != Error::Unauthorized);
        Self { message: error.to_string(), detail }
    }
}

/// The reply that carries `result`.
pub fn reply(result: &impl Serialize) -> Reply {
    serde_json::value::to_raw_value(result)
        .map_err(|error| Fault::new(format!("the result is not JSON: {error}")))
}

/// Reads a reply's result as a `T`.
pub fn result_of<T: DeserializeOwned>(reply: Reply) -> Result<T, Fault> {
    serde_json::from_str(reply?.get()).map_err(|error| {
        Fault::new(format!("the app's reply is not as the protocol says: {error}"))
    })
}
