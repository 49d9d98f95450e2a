//! `ui.batch`, and what it has in common with `engine.batch`.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{json, value::RawValue};
use transom_core::{Access, Error, MAX_BATCH_BYTES, Quoted};

use super::{Context, Handler, Refusal};
use crate::{Fault, Kind, Method, Object, Part, Reply, dispatcher::dispatch};

const MAX_STEPS: usize = 10_000;

/// How long reads may follow one another. Between acts, the UI thread is what runs them.
const READING_TIME: Duration = Duration::from_millis(8);

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Batch {
    steps: Vec<Step>,
    #[serde(default, rename = "keepGoing", alias = "keep_going")]
    keep_going: bool,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Step {
    /// Such as ui.fill or ui.wait
    method: String,
    params: Option<Object>,
}

#[derive(Serialize)]
struct Steps {
    steps: Vec<Finished>,
}

/// One step of a batch, as its reply lists it.
#[derive(Serialize)]
pub(super) struct Finished {
    #[serde(flatten)]
    name: Name,
    ok: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<Box<RawValue>>,
    #[serde(flatten)]
    fault: Option<Fault>,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Name {
    Method(String),
    Command(String),
}

impl Handler for Batch {
    async fn run(self, Context { access, app }: Context) -> Result<impl Serialize, Refusal> {
        within_limit(self.steps.len())?;
        let mut methods = self.steps.iter().filter_map(|step| Method::named(&step.method));
        if let Some(Method { name, .. }) = methods.find(|method| method.stands_alone) {
            let cause = format!("{name} cannot be a step of a batch; call it on its own");
            return Err(Error::bad_params(cause).into());
        }
        let total = self.steps.len();
        let steps = access.in_one_frame(|access| self.run_steps(Context { access, app })).await;
        Ok(Steps { steps: conclude(steps, total)? })
    }
}

impl Batch {
    async fn run_steps(self, Context { access, app }: Context) -> Vec<Finished> {
        let (mut finished, mut bytes, mut reading_since) = (Vec::new(), 0, access.clock().now());
        for Step { method, params } in self.steps {
            let known = Method::named(&method);
            let touches_files =
                known.is_some_and(|it| matches!(it.part, Part::Docs | Part::UserDocs));
            if touches_files || access.clock().now() >= reading_since + READING_TIME {
                leave_the_ui_thread(&access).await;
                reading_since = access.clock().now();
            }

            let context = Context { access: access.for_method(&method), app: app.clone() };
            let mut reply = dispatch(context, &method, params.unwrap_or_default()).await;
            if reply.is_ok() && known.is_some_and(|it| it.kind == Kind::Input) {
                reading_since = access.clock().now();
            }
            bytes += size_of_reply(&reply);
            if bytes > MAX_BATCH_BYTES {
                let cause =
                    format!("this step ran, but a batch gives {MAX_BATCH_BYTES} bytes at most");
                reply = Err(Error::limit(cause).into());
            }
            let is_over = reply.as_ref().is_err_and(|fault| {
                let is_final = matches!(fault.kind(), None | Some("revoked" | "app_gone"));
                !self.keep_going || is_final || bytes > MAX_BATCH_BYTES
            });
            finished.push(Finished::new(Name::Method(method), reply));
            if is_over {
                break;
            }
        }
        finished
    }
}

/// An error counts too, as a conflict holds the whole text of its field.
fn size_of_reply(reply: &Reply) -> usize {
    match reply {
        Ok(result) => result.get().len(),
        Err(fault) => json!(fault).to_string().len(),
    }
}

/// What waits is carried on by the caller's own thread.
pub(super) async fn leave_the_ui_thread(access: &Access) {
    access.clock().sleep(Duration::from_millis(1)).await;
}

pub(super) fn within_limit(steps: usize) -> Result<(), Error> {
    if steps > MAX_STEPS {
        return Err(Error::limit(format!("a batch has at most {MAX_STEPS} steps; split it")));
    }
    Ok(())
}

impl Finished {
    pub(super) fn new(name: Name, reply: Reply) -> Self {
        match reply {
            Ok(result) => Self { name, ok: true, result: Some(result), fault: None },
            Err(fault) => Self { name, ok: false, result: None, fault: Some(fault) },
        }
    }
}

/// The steps, or else the first failure with all the steps in its detail.
pub(super) fn conclude(steps: Vec<Finished>, total: usize) -> Result<Vec<Finished>, Fault> {
    let mut faults =
        steps.iter().zip(1..).filter_map(|(it, n)| Some((n, &it.name, it.fault.as_ref()?)));
    let Some((number, Name::Method(name) | Name::Command(name), fault)) = faults.next() else {
        return Ok(steps);
    };
    Err(Fault {
        message: format!("{fault} (step {number} of {total}, {})", Quoted(name)),
        detail: Some(json!({ "kind": fault.kind().unwrap_or("failed"), "steps": steps })),
    })
}
