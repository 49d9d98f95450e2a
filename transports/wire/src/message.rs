//! Requests and replies as JSON text.

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;
use transom_core::{Error, Outcome};
use transom_protocol::{Fault, Object, Reply};

use crate::lines::without_padding;

/// A request. Its members stay text until its credential has been checked.
#[derive(Deserialize)]
pub(crate) struct Message<'a> {
    #[serde(borrow, default, deserialize_with = "even_null")]
    pub(crate) id: Option<&'a RawValue>,
    pub(crate) method: String,
    #[serde(borrow)]
    params: Option<&'a RawValue>,
    #[serde(borrow)]
    key: Option<&'a RawValue>,
    #[serde(borrow)]
    token: Option<&'a RawValue>,
    #[serde(borrow)]
    client: Option<&'a RawValue>,
}

/// What a request says of its sender.
#[derive(Default, Deserialize)]
pub(crate) struct Claims<'a> {
    #[serde(borrow)]
    pub(crate) key: Option<&'a RawValue>,
    #[serde(borrow)]
    pub(crate) token: Option<&'a RawValue>,
    #[serde(borrow)]
    pub(crate) client: Option<&'a RawValue>,
}

pub(crate) const AUTH: &str = "auth";

impl<'a> Message<'a> {
    pub(crate) fn parse(bytes: &'a [u8]) -> Result<Self, Fault> {
        let malformed = |cause: &dyn std::fmt::Display| {
            let advice = r#"send one JSON object, such as {"method":"app.ping"}"#;
            Error::bad_params(format!("this is not a request ({cause}); {advice}"))
        };
        let text = str::from_utf8(without_padding(bytes)).map_err(|error| malformed(&error))?;
        // Serde would read a struct from an array too.
        if !text.starts_with('{') {
            return Err(malformed(&"it does not start with {").into());
        }
        Ok(serde_json::from_str(text).map_err(|error| malformed(&error))?)
    }

    pub(crate) fn is_auth(&self) -> bool {
        self.method == AUTH
    }

    pub(crate) fn claims(&self) -> Claims<'a> {
        let params = self.params.filter(|params| self.is_auth() && is_object(params));
        let inner: Claims<'a> =
            params.and_then(|params| serde_json::from_str(params.get()).ok()).unwrap_or_default();
        Claims {
            key: inner.key.or(self.key),
            token: inner.token.or(self.token),
            client: inner.client.or(self.client),
        }
    }

    /// The params for the endpoint. Those of `auth` are credentials, and go no further.
    pub(crate) fn params(&self) -> Result<Object, Error> {
        match self.params.filter(|_| !self.is_auth()) {
            None => Ok(Object::new()),
            Some(params) if is_object(params) => serde_json::from_str(params.get())
                .map_err(|error| Error::bad_params(format!("params cannot be read: {error}"))),
            Some(_) => Err(Error::bad_params("params must be an object, null or left out")),
        }
    }
}

/// The reply as one line, with its ending.
pub(crate) fn reply_line(id: Option<&RawValue>, reply: &Reply) -> Vec<u8> {
    #[derive(Serialize)]
    struct Envelope<'a> {
        #[serde(skip_serializing_if = "Option::is_none")]
        id: Option<&'a RawValue>,
        ok: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        result: Option<&'a RawValue>,
        #[serde(flatten)]
        fault: Option<&'a Fault>,
    }

    let (result, fault) = (reply.as_deref().ok(), reply.as_ref().err());
    let size = result.map_or(0, |result| result.get().len());
    line_of(&Envelope { id, ok: reply.is_ok(), result, fault }, size)
}

/// The line for a fault that answers no request in particular.
pub(crate) fn fault_line(fault: impl Into<Fault>) -> Vec<u8> {
    reply_line(None, &Err(fault.into()))
}

/// `size` is about how many bytes the largest member takes.
pub(crate) fn line_of(message: &impl Serialize, size: usize) -> Vec<u8> {
    let mut line = Vec::with_capacity(size + 256);
    // Neither writing to memory nor serialising JSON's own types can fail.
    _ = serde_json::to_writer(&mut line, message);
    // Raw JSON may be indented. Strings escape their line breaks, so these are only white space.
    if memchr::memchr2(b'\n', b'\r', &line).is_some() {
        line.retain(|byte| !matches!(byte, b'\n' | b'\r'));
    }
    line.push(b'\n');
    line
}

pub(crate) fn app_gone(outcome: Outcome) -> Fault {
    Error::app_gone(Some(outcome)).into()
}

/// A fault of `kind` that says what came of the call.
pub(crate) fn fault(kind: &str, cause: impl std::fmt::Display, outcome: Outcome) -> Fault {
    Fault::of_kind(kind, cause).with("outcome", serde_json::json!(outcome))
}

/// Tells a member that is `null` from one that is left out.
pub(crate) fn even_null<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    member: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(member).map(Some)
}

fn is_object(value: &RawValue) -> bool {
    value.get().starts_with('{')
}
