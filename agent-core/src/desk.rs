//! Commands and an app's own methods. They need the app's state, so the app has to come and fetch
//! them; it is handed only those that their caller may run at that moment.

use std::{collections::VecDeque, fmt, sync::Arc, time::Duration};

use parking_lot::Mutex;

use crate::{
    Access, CommandError, Effect, Error, Grant, Invocation, Quoted,
    act::{Plan, Turn},
    stage::Stage,
};

/// How long the app serves orders in one pass, before it lets a frame through.
const SERVING_TIME: Duration = Duration::from_millis(12);

/// A batch ends once its results and errors come to more than this many bytes.
pub const MAX_BATCH_BYTES: usize = 32 << 20;

/// Something for the app's own code to run. The core does not look into `params`.
#[derive(Clone)]
pub struct Order {
    /// What to run.
    pub task: Task,
    /// Its params, as the app and its callers have agreed.
    pub params: String,
}

/// What an [`Order`] runs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Task {
    /// The command with this id. It needs what the [`Catalog`](crate::Catalog) says.
    Command(String),
    /// A method that only the app can answer.
    Method {
        /// Its name.
        name: String,
        /// The grant that it needs.
        needs: Grant,
        /// It can change the app.
        mutates: bool,
    },
}

/// Where an app picks up [`Order`]s.
#[derive(Clone, Debug)]
pub struct Desk(Arc<Stage>);

/// One request's orders.
pub(crate) struct Errand {
    access: Access,
    keep_going: bool,
    progress: Mutex<Progress>,
}

#[derive(Default)]
struct Progress {
    left: VecDeque<Result<Order, Error>>,
    results: Vec<Result<String, Error>>,
    bytes: usize,
}

impl Desk {
    pub(crate) fn new(stage: Arc<Stage>) -> Self {
        Self(stage)
    }

    /// Tells subscribers that a command has run: for the order in hand, or else for the person.
    pub fn announce(&self, invocation: impl FnOnce() -> Invocation) {
        self.0.subscribers.note(invocation, self.0.actor());
    }

    /// Calls `run` with each order that is due, and its caller's grant. Call this in every pass.
    pub fn serve(&self, mut run: impl FnMut(&Order, Grant) -> Result<String, Error>) {
        let Some(errand) = self.0.errand.lock().take() else {
            return;
        };
        let end = self.0.clock.now() + SERVING_TIME;
        while let Some(next) = errand.next() {
            let result = next.and_then(|order| run(&order, errand.access.may_order(&order.task)?));
            let mut progress = errand.progress.lock();
            if result.is_err() && !errand.keep_going {
                progress.left.clear();
            }
            progress.add(result);
            if self.0.clock.now() >= end {
                break;
            }
        }
    }
}

impl Progress {
    fn add(&mut self, result: Result<String, Error>) {
        self.bytes += result.as_ref().map_or_else(|error| error.to_string().len(), String::len);
        self.results.push(result);
        if self.bytes > MAX_BATCH_BYTES && !std::mem::take(&mut self.left).is_empty() {
            self.results.push(Err(Error::limit(format!(
                "a batch gives {MAX_BATCH_BYTES} bytes at most; send this step and the rest anew"
            ))));
        }
    }
}

impl Errand {
    fn next(&self) -> Option<Result<Order, Error>> {
        self.progress.lock().left.pop_front()
    }
}

/// Orders that have not run when their request ends never do.
struct Cancel(Arc<Errand>);

impl Drop for Cancel {
    fn drop(&mut self) {
        self.0.progress.lock().left.clear();
    }
}

impl Access {
    /// Has the app run one order, and gives its result.
    pub async fn order(&self, order: Order) -> Result<String, Error> {
        let result = self.orders(vec![Ok(order)], false).await?.pop();
        result.unwrap_or(Err(Error::app_gone(None)))
    }

    /// Has the app run orders one after another, and gives their results. An `Err` among them
    /// fails in its turn. The first failure is the last result, unless `keep_going`.
    pub async fn orders(
        &self,
        orders: Vec<Result<Order, Error>>,
        keep_going: bool,
    ) -> Result<Vec<Result<String, Error>>, Error> {
        self.in_one_frame(move |access| async move {
            Turn::take(access).await?.run_orders(orders, keep_going).await
        })
        .await
    }

    /// The one check that a command passes, whether it is executed, batched, picked from a menu or
    /// pressed as a shortcut. Gives the caller's grant.
    pub fn may_order(&self, task: &Task) -> Result<Grant, Error> {
        let grant = self.grant()?;
        let (name, needs, _) = self.terms_of(task)?;
        self.is_about(name);
        grant.require(needs, format_args!("running {}", Quoted(name))).map(|()| grant)
    }

    /// A task's name, the grant that it needs, and whether it mutates.
    fn terms_of<'a>(&'a self, task: &'a Task) -> Result<(&'a str, Grant, bool), Error> {
        match task {
            Task::Method { name, needs, mutates } => Ok((name, *needs, *mutates)),
            Task::Command(id) => match self.surface.0.catalog.command(id) {
                Some(rule) => Ok((id, rule.needs, rule.mutates)),
                None => Err(CommandError::Unknown { id: id.clone(), suggestions: vec![] }.into()),
            },
        }
    }
}

impl Turn {
    pub(crate) async fn run_orders(
        &self,
        orders: Vec<Result<Order, Error>>,
        keep_going: bool,
    ) -> Result<Vec<Result<String, Error>>, Error> {
        let access = self.access();
        let mutates = |order: &Order| access.terms_of(&order.task).is_ok_and(|(.., yes)| yes);
        let mutates = orders.iter().flatten().any(mutates);
        let progress = Mutex::new(Progress { left: orders.into(), ..Progress::default() });
        let Cancel(errand) =
            &Cancel(Arc::new(Errand { access: access.clone(), keep_going, progress }));

        loop {
            let done = {
                let mut progress = errand.progress.lock();
                // What is refused already need not wake the app.
                while let Some(Err(refusal)) = progress.left.front().map(|next| {
                    next.as_ref().map_err(Error::clone).and_then(|it| access.may_order(&it.task))
                }) {
                    progress.results.push(Err(refusal));
                    let refused = if keep_going { 1 } else { progress.left.len() };
                    progress.left.drain(..refused);
                }
                if progress.left.is_empty() {
                    return Ok(std::mem::take(&mut progress.results));
                }
                progress.results.len()
            };

            let plan =
                Plan { errand: Some(errand.clone()), ..Plan::new(Effect::Errand { mutates }) };
            let performed = async {
                if done > 0 {
                    self.give_way().await?;
                }
                self.perform(move |_| Ok(plan.clone())).await
            };
            let performed = performed.await;
            let mut progress = errand.progress.lock();
            match performed {
                // The results so far are the caller's only way to know what has run.
                Err(error) if !progress.results.is_empty() => {
                    if !std::mem::take(&mut progress.left).is_empty() {
                        progress.results.push(Err(error));
                    }
                }
                Err(error) => return Err(error),
                Ok(_) if progress.results.len() > done => {}
                Ok(_) => {
                    let cause =
                        "the app does not serve its commands on this screen; use its controls";
                    return Err(Error::unsupported(cause));
                }
            }
        }
    }
}

/// Leaves out the params, which hold typed text.
impl fmt::Debug for Order {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Order").field("task", &self.task).finish_non_exhaustive()
    }
}
