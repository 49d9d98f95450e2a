//! A piece of the app's code with typed params, behind JSON.

use std::panic::{AssertUnwindSafe, catch_unwind};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::{Value, json};
use transom_core::{CommandError, Error, Grant, Quoted};

use super::Needs;
use crate::{Object, params, schema};

/// What is said in place of a message that the caller may not read.
pub(super) const WITHHELD_REASON: &str = "the reason is withheld; ask the user";

/// Why a command failed. Any error converts to it with `?`, and a text with `.into()`.
pub type Failure = Box<dyn std::error::Error>;

/// The params of a command that takes none.
#[derive(Clone, Copy, Debug, Default, Deserialize, JsonSchema)]
pub struct NoParams {}

/// What can be known of a routine on any thread.
#[derive(Clone, Debug)]
pub(crate) struct Signature {
    pub(crate) name: String,
    pub(crate) needs: Needs,
    pub(crate) schema: Object,
    fits: fn(Object) -> Result<(), String>,
}

pub(super) struct Routine<S> {
    pub(super) signature: Signature,
    run: Box<Run<S>>,
}

type Run<S> = dyn Fn(&mut S, &str) -> Result<String, Problem> + Send + Sync;

enum Problem {
    Params(serde_json::Error),
    Failed(String),
}

impl Signature {
    /// The params as text for the app, if they fit.
    pub(crate) fn check(&self, mut params: Object) -> Result<String, Error> {
        params::tidy(&mut params);
        let is_known = |name: &String| schema::properties(&self.schema).any(|(it, _)| it == name);
        let fit = match params.keys().find(|name| !is_known(name)) {
            Some(name) => Err(format!("there is no param {}", Quoted(name))),
            // The params' `Deserialize` is the app's code too.
            None => catch_unwind(AssertUnwindSafe(|| (self.fits)(params.clone())))
                .map_err(|_| CommandError::Panicked { id: self.name.clone() })?,
        };
        fit.map_err(|cause| {
            let params = schema::summary(&self.schema).unwrap_or_else(|| "no params".to_owned());
            CommandError::BadParams {
                id: self.name.clone(),
                msg: format!("{cause}; it takes {params}"),
            }
        })?;
        Ok(Value::Object(params).to_string())
    }
}

impl<S> Routine<S> {
    pub(super) fn new<P: DeserializeOwned + JsonSchema, R: Serialize>(
        name: &str,
        needs: Needs,
        run: impl Fn(&mut S, P) -> Result<R, Failure> + Send + Sync + 'static,
    ) -> Self {
        let mut schema = schema::flat::<P>();
        schema.insert("additionalProperties".to_owned(), false.into());
        let fits = |params| params::parse::<P>(params).map(drop);
        Self {
            signature: Signature { name: name.to_owned(), needs, schema, fits },
            run: Box::new(move |state, params| {
                let params = serde_json::from_str(params).map_err(Problem::Params)?;
                let result = run(state, params).map_err(|it| Problem::Failed(it.to_string()))?;
                serde_json::to_string(&result).map_err(|it| Problem::Failed(it.to_string()))
            }),
        }
    }

    /// Whether it only reads what `grant` may not. Then even its failing would tell something.
    pub(super) fn is_closed_to(&self, grant: Grant) -> bool {
        !self.signature.needs.mutates() && !self.signature.needs.is_readable_by(grant)
    }

    fn withheld(&self) -> String {
        json!({ "withheld": self.signature.needs.returns() }).to_string()
    }

    /// Runs it, and gives what `grant` may know of the outcome.
    pub(super) fn run(&self, state: &mut S, params: &str, grant: Grant) -> Result<String, Error> {
        if self.is_closed_to(grant) {
            return Ok(self.withheld());
        }
        let Signature { name, needs, .. } = &self.signature;
        let (id, is_readable) = (name.clone(), needs.is_readable_by(grant));
        Err(Error::Command(match catch_unwind(AssertUnwindSafe(|| (self.run)(state, params))) {
            Ok(Ok(result)) if is_readable => return Ok(result),
            Ok(Ok(_)) => return Ok(self.withheld()),
            Ok(Err(Problem::Params(error))) => {
                CommandError::BadParams { id, msg: error.to_string() }
            }
            Ok(Err(Problem::Failed(msg))) if is_readable => CommandError::Failed { id, msg },
            Ok(Err(Problem::Failed(_))) => {
                CommandError::Failed { id, msg: WITHHELD_REASON.to_owned() }
            }
            Err(_) => CommandError::Panicked { id },
        }))
    }
}
