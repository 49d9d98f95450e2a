//! What the parts of the panel share in one frame, and the calls that they make for the person.

use std::{cell::RefCell, collections::VecDeque};

use egui::{Context, Ui};
use serde::de::DeserializeOwned;
use serde_json::Value;
use transom_core::Ref;
use transom_protocol::Fault;

use crate::{
    Link,
    follower::About,
    link::{Query, Task},
    look,
    outline::{Lens, Outline},
};

pub(crate) struct Session<'a> {
    pub(crate) link: &'a Link,
    pub(crate) about: &'a About,
    pub(crate) outline: &'a Outline,
    pub(crate) lens: Lens,
    /// It grows whenever the app may have changed.
    pub(crate) changes: u64,
    /// The same, and with each of its frames that the inspector hears of.
    pub(crate) frames: u64,
    pub(crate) errands: &'a RefCell<Errands>,
    /// The ref that a part wants selected.
    pub(crate) selects: RefCell<Option<Ref>>,
}

/// The answer to one call, kept until its params or a count of changes are others.
pub(crate) type Reading<T> = Query<(Value, u64), T>;

/// Calls that change the app. They run in order.
#[derive(Default)]
pub(crate) struct Errands {
    waiting: VecDeque<(&'static str, Value)>,
    running: Option<Task<Result<Value, Fault>>>,
    pub(crate) done: u64,
    /// Of the latest.
    pub(crate) failure: Option<Fault>,
}

impl Session<'_> {
    /// Gives the result of a call, and otherwise shows why there is none.
    pub(crate) fn read<'r, T: DeserializeOwned + Send + 'static>(
        &self,
        ui: &mut Ui,
        reading: &'r mut Reading<T>,
        (method, params): (&'static str, Value),
        changes: u64,
    ) -> Option<&'r T> {
        let key = (params.clone(), changes);
        let answer = reading.get((ui.ctx(), self.link), key, || self.link.ask(method, params));
        look::answered(ui, answer)
    }

    pub(crate) fn call(&self, method: &'static str, params: Value) {
        self.errands.borrow_mut().waiting.push_back((method, params));
    }

    pub(crate) fn select(&self, reference: Ref) {
        self.selects.replace(Some(reference));
    }
}

impl Errands {
    pub(crate) fn is_idle(&self) -> bool {
        self.running.is_none() && self.waiting.is_empty()
    }

    /// Notes what came of the last one.
    pub(crate) fn collect(&mut self) {
        if let Some(result) = Task::finish(&mut self.running) {
            (self.done, self.failure) = (self.done + 1, result.err());
        }
    }

    pub(crate) fn start_next(&mut self, ctx: &Context, link: &Link) {
        if self.running.is_none() {
            let next = self.waiting.pop_front();
            self.running = next.map(|(method, params)| link.spawn(ctx, link.ask(method, params)));
        }
    }
}
