//! One subscriber's events, in bounded memory.

use std::collections::VecDeque;

use super::{Actor, Event, Invocation, Verb};
use crate::{Element, Tier, tree::Identity};

/// The longest name or value in an event.
const MAX_CHARS: usize = 256;

#[derive(Clone, Debug)]
pub(super) struct Queued {
    pub(super) event: Event,
    /// What its ref is made from. That waits for the poll, as the UI thread takes no ledger lock.
    pub(super) element: Option<(Identity, Tier)>,
    /// The tier that it takes to be told.
    pub(super) tier: Tier,
}

#[derive(Debug, Default)]
pub(super) struct Queue {
    capacity: usize,
    events: VecDeque<Queued>,
    ui_changed: Option<Queued>,
    /// What the last poll took, in case its reply was lost.
    sent: Vec<Queued>,
    issued: u64,
    dropped: u64,
    /// The number of the latest event's turn, if the subscriber wants detail.
    turn: Option<u64>,
    /// The input that the latest event followed from, and the one that the next will.
    told_input: Option<u64>,
    input: u64,
}

impl Queue {
    pub(super) fn new(capacity: usize, detail: bool) -> Self {
        Self { capacity, turn: detail.then_some(0), ..Self::default() }
    }

    /// Says which input the next events follow from.
    pub(super) fn follow(&mut self, input: u64) {
        self.input = input;
    }

    pub(super) fn is_empty(&self) -> bool {
        self.events.is_empty() && self.ui_changed.is_none()
    }

    pub(super) fn push(&mut self, verb: Verb, element: Element<'_>, by: Actor, own: bool) {
        let value = match element.toggles().shown().and_then(|toggles| toggles.checked) {
            Some(checked) if verb == Verb::Toggled => Some(checked.to_string()),
            _ => element.value().shown().map(cut),
        };
        let event = Event {
            id: element.id().map(cut),
            role: Some(element.role()),
            name: element.name().map(cut),
            value,
            tier: self
                .turn
                .map(|_| element.shown_tier().max(element.withheld().unwrap_or_default())),
            ..self.next(verb, by, own)
        };
        let source = Some((element.identity(), element.listed_from()));
        self.events.push_back(Queued { event, element: source, tier: element.shown_tier() });
        self.trim();
    }

    pub(super) fn push_invoked(&mut self, invocation: &Invocation, by: Actor, own: bool) {
        let tier = invocation.tier;
        let event = Event { tier: Some(tier), ..self.next(Verb::Invoked, by, own) };
        self.events.push_back(Queued { event: invocation.describe(&event), element: None, tier });
        self.trim();
    }

    pub(super) fn push_ui_changed(&mut self, by: Actor, own: bool) {
        let event = self.next(Verb::UiChanged, by, own);
        self.ui_changed = Some(Queued { event, element: None, tier: Tier::Open });
    }

    /// Puts back what the last poll took after `seq`.
    pub(super) fn rewind(&mut self, seq: u64) {
        for lost in self.sent.drain(..).rev().take_while(|sent| sent.event.seq > seq) {
            match lost.event.verb {
                Verb::UiChanged => _ = self.ui_changed.get_or_insert(lost),
                _ => self.events.push_front(lost),
            }
        }
        self.trim();
    }

    /// The oldest events, and how many were dropped before them.
    pub(super) fn take(&mut self, max: usize) -> (Vec<Queued>, u64) {
        self.sent.clear();
        while self.sent.len() < max {
            let first = self.events.front().map_or(u64::MAX, |first| first.event.seq);
            let changed = self.ui_changed.take_if(|changed| changed.event.seq < first);
            let Some(next) = changed.or_else(|| self.events.pop_front()) else { break };
            self.sent.push(next);
        }
        (self.sent.clone(), std::mem::take(&mut self.dropped))
    }

    fn next(&mut self, verb: Verb, by: Actor, own: bool) -> Event {
        self.issued += 1;
        // An input with no events gets no number, or gaps would show when withheld content changed.
        let is_new = self.told_input.replace(self.input) != Some(self.input);
        self.turn = self.turn.map(|turn| turn + u64::from(is_new));
        let (seq, turn) = (self.issued, self.turn);
        let (reference, id, role, name, value, tier) = Default::default();
        Event { seq, verb, reference, id, role, name, value, by, own, turn, tier }
    }

    fn trim(&mut self) {
        while self.events.len() > self.capacity {
            self.events.pop_front();
            self.dropped += 1;
        }
    }
}

fn cut(text: &str) -> String {
    let mut chars = text.chars();
    let mut short: String = chars.by_ref().take(MAX_CHARS).collect();
    short.extend(chars.next().map(|_| '…'));
    short
}
