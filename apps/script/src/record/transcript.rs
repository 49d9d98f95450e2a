//! From events to inputs. A turn's events are one input and all that followed from it, so the task
//! is to find that input among its effects.

use std::time::Duration;

use transom_core::{Actor, Event, Ref, Role, Tier, Verb};

use super::{
    event::Told,
    recording::{Popup, Recording},
    writer::Writer,
};
use crate::listing::Listing;

pub(super) struct Transcript {
    writer: Writer,
    focus: Option<Ref>,
    /// The text of the field that the last step fills.
    typed: String,
    turn: Option<u64>,
    /// What that turn has been found to be.
    input: Input,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Input {
    Unknown,
    /// A click, Enter or a command.
    Gesture,
    /// Typing or sliding, in this element.
    Edit(Option<Ref>),
}

impl Transcript {
    pub(super) fn new(listing: Listing, focus: Option<Ref>, now: Duration) -> Self {
        let focused = focus.and_then(|focus| listing.get(focus)).cloned();
        let mut writer = Writer::new(listing, now);
        if let Some(field) = focused.filter(|it| it.role.is_text_field() && !it.read) {
            writer.set(&field, None);
        }
        Self { writer, focus, typed: String::new(), turn: None, input: Input::Unknown }
    }

    pub(super) fn recording(&self) -> &Recording {
        &self.writer.script
    }

    /// `listing` is the app after the events, unless they changed only words.
    pub(super) fn take(
        &mut self,
        events: &[Event],
        dropped: u64,
        listing: Option<Listing>,
        now: Duration,
    ) {
        if dropped > 0 {
            let what = format!("{dropped} events, which came faster than they were read");
            self.writer.script.gap(&what);
        }
        self.writer.scene.look_ahead(listing);
        self.writer.arrivals.now = now;
        for events in events.chunk_by(|one, other| one.turn == other.turn) {
            self.take_turn(events);
        }
        self.writer.scene.advance();
        self.writer.script.is_partly_blind |= self.writer.scene.is_partly_withheld();
    }

    fn take_turn(&mut self, events: &[Event]) {
        let Some(&Event { turn, by, .. }) = events.first() else { return };
        if self.turn != turn {
            (self.turn, self.input) = (turn, Input::Unknown);
        }
        let with = |verb| events.iter().filter(move |event| event.verb == verb);
        let (focused, left) = (with(Verb::Focused).next_back(), self.focus);
        self.focus = focused.map_or(left, |event| event.reference);

        // A shortcut's keys go no further, and a click in a field only puts the caret there.
        let mut gestures: Vec<_> = with(Verb::Invoked).collect();
        if gestures.is_empty() {
            gestures.extend(with(Verb::Submitted).filter(|it| it.role().is_text_field()));
            gestures.extend(with(Verb::Clicked).filter(|it| is_pressed(it.role())));
            gestures.dedup_by_key(|event| event.reference);
        }
        if by != Actor::App {
            self.edits(events, left, &gestures);
        }
        for gesture in gestures {
            self.input = Input::Gesture;
            match gesture.verb {
                Verb::Invoked => self.writer.invoke(gesture),
                Verb::Submitted => self.writer.submit(gesture),
                _ => self.writer.click(gesture),
            }
        }
        // No event tells of typing in a withheld field, but that takes the keyboard first.
        let scene = &self.writer.scene;
        let field = focused.filter(|it| it.role().is_text_field() && !scene.may_read(it.tier()));
        if let Some(field) = field.and_then(|field| scene.element(field)) {
            self.writer.set(&field, None);
        }
        for event in events {
            self.effect(event, focused.is_some());
        }
    }

    /// Records the typing or the sliding among the changes, if there is any.
    fn edits(&mut self, events: &[Event], left: Option<Ref>, gestures: &[&Event]) {
        let edits = || events.iter().filter(|event| event.is_edit());
        let mut typed: Vec<_> =
            edits().filter(|it| [left, self.focus].contains(&it.reference)).collect();
        typed.sort_by_key(|event| event.reference != left);
        // While the person types, an agent only borrows the keyboard.
        typed.extend(edits().find(|it| it.by == Actor::Agent).filter(|_| typed.is_empty()));
        let is_number = |it: &&Event| matches!(it.role(), Role::Slider | Role::SpinButton);
        let slid = events.iter().filter(is_number).find(|event| event.verb == Verb::Changed);

        let is_fresh = self.input == Input::Unknown;
        let slid = slid.filter(|_| typed.is_empty() && gestures.is_empty());
        for event in typed.into_iter().chain(slid) {
            let this = Input::Edit(event.reference);
            if (is_fresh || self.input == this) && self.came_before(event, gestures) {
                self.input = this;
                self.edit(event);
            }
        }
    }

    /// One frame can hold the last keys and the gesture after them. Any other change is its effect.
    fn came_before(&mut self, edit: &Event, gestures: &[&Event]) -> bool {
        let text = edit.value.as_deref().unwrap_or_default();
        match (gestures, self.writer.script.continued("fill", edit.reference)) {
            ([], _) => true,
            ([first, ..], _) if first.verb == Verb::Invoked => false,
            (_, Some(_)) => text.starts_with(&self.typed),
            ([first, ..], None) => first.reference == edit.reference && !text.is_empty(),
        }
    }

    fn edit(&mut self, event: &Event) {
        let writer = &mut self.writer;
        match writer.scene.element(event).zip(event.value.as_ref()) {
            Some((element, value)) => {
                self.typed.clone_from(value);
                writer.set(&element, Some(value));
            }
            None => writer.script.gap("a long text, which had changed again before it was read"),
        }
    }

    /// Takes note of what an input, or the app, has led to.
    fn effect(&mut self, event: &Event, focus_has_moved: bool) {
        let (writer, is_gesture) = (&mut self.writer, self.input == Input::Gesture);
        let is_unexplained = self.input == Input::Unknown && event.by != Actor::App;
        writer.arrivals.note(event, is_gesture, is_unexplained);
        match (event.verb, event.role()) {
            (Verb::Toggled, Role::Checkbox | Role::Switch)
                if is_gesture && event.tier() == Tier::Open =>
            {
                writer.tick(event);
            }
            (Verb::Opened, Role::Menu) if is_gesture => {
                if let Some(click) = writer.script.last_step().filter(|step| step.verb == "click") {
                    click.opens.get_or_insert(Popup::Menu);
                }
            }
            (Verb::Closed, Role::Menu) if is_unexplained => writer.script.drop_openers(Popup::Menu),
            (Verb::Closed, Role::Dialog) if is_unexplained => {
                writer.press("Escape");
                self.input = Input::Gesture;
            }
            // The end of the app's own work.
            (Verb::Closed, Role::Dialog) | (Verb::Removed, Role::ProgressBar) if !is_gesture => {
                writer.wait_until_gone(event);
            }
            _ if is_unexplained && !focus_has_moved && is_news(event) => {
                writer.script.gap("a key, a drag or a withheld control changed the app here");
            }
            _ => {}
        }
        if event.verb == Verb::Changed {
            writer.scene.rename(event);
        }
    }
}

/// Whether a replay would come out otherwise without it.
fn is_news(event: &Event) -> bool {
    let has_opened = event.is(&[Verb::Opened, Verb::WindowOpened]) && event.role() != Role::Menu;
    let has_changed = event.is(&[Verb::Changed, Verb::Toggled, Verb::Selected, Verb::WindowClosed]);
    (has_opened || has_changed) && event.role() != Role::ProgressBar
}

/// Whether a click on it does more than move the keyboard, or start a drag.
fn is_pressed(role: Role) -> bool {
    let is_passive = matches!(
        role,
        Role::Slider
            | Role::SpinButton
            | Role::Window
            | Role::Dialog
            | Role::Menu
            | Role::Scrollbar
    );
    !is_passive && !role.is_text_field()
}
