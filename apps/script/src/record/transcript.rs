//! From events to steps. A turn's events are one input and all that followed from it, so the task
//! is to find that input among its effects.

mod arrivals;

use std::{fmt, time::Duration};

use transom_core::{Grant, Keys, Modifiers, Role, Tier, Verb};

use self::arrivals::Arrivals;
use super::{
    event::{Actor, Event},
    place::{Place, open_word},
    recording::{Line, Popup, Recording, Step},
};
use crate::{
    listing::{Listed, Listing},
    script::words::quote,
};

/// What the menu bar of an app's commands puts before a command's id.
const MENU_ITEM: &str = "menu.";

pub(super) struct Transcript {
    script: Recording,
    /// The app before the events in hand, and after them.
    before: Listing,
    after: Option<Listing>,
    focus: Option<String>,
    /// The text of the field that the last step fills.
    typed: String,
    turn: Turn,
    arrivals: Arrivals,
}

#[derive(Default)]
struct Turn {
    number: u64,
    input: Input,
}

#[derive(Clone, Default, PartialEq, Eq)]
enum Input {
    #[default]
    Unknown,
    /// A click, Enter or a command.
    Gesture,
    /// Typing or sliding, in this element.
    Edit(String),
}

impl Transcript {
    pub(super) fn new(listing: Listing, focus: Option<String>, now: Duration) -> Self {
        let focused = focus.as_ref().and_then(|focus| listing.get(focus)).cloned();
        let (script, typed, turn) = Default::default();
        let arrivals = Arrivals::new(now);
        let mut new = Self { script, before: listing, after: None, focus, typed, turn, arrivals };
        new.note_blindness();
        if let Some(field) = focused.filter(|it| it.role.is_text_field() && !it.read) {
            new.write("fill", &field, None);
        }
        new
    }

    pub(super) fn recording(&self) -> &Recording {
        &self.script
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
            self.script.gap(&format!("{dropped} events, which came faster than they were read"));
        }
        self.after = listing;
        self.arrivals.now = now;
        for events in events.chunk_by(|one, other| one.turn == other.turn) {
            self.take_turn(events);
        }
        if let Some(after) = self.after.take() {
            self.before = after;
            self.note_blindness();
        }
    }

    fn take_turn(&mut self, events: &[Event]) {
        let Some(&Event { turn: number, by, .. }) = events.first() else { return };
        if self.turn.number != number {
            self.turn = Turn { number, input: Input::Unknown };
        }
        let with = |verb| events.iter().filter(move |event| event.is(&[verb]));
        let (focused, left) = (with(Verb::Focused).next_back(), self.focus.clone());
        self.focus = focused.map(|event| event.r#ref.clone()).or(left.clone());

        // A shortcut's keys go no further, and a click in a field only puts the caret there.
        let mut gestures: Vec<_> = with(Verb::Invoked).collect();
        if gestures.is_empty() {
            gestures.extend(with(Verb::Submitted).filter(|it| it.role.is_text_field()));
            gestures.extend(with(Verb::Clicked).filter(|it| is_pressed(it.role)));
            gestures.dedup_by_key(|event| &event.r#ref);
        }
        if by != Actor::App {
            self.edits(events, left.as_deref(), &gestures);
        }
        for gesture in gestures {
            self.turn.input = Input::Gesture;
            match gesture.verb {
                Some(Verb::Invoked) => self.invoke(gesture),
                Some(Verb::Submitted) => self.submit(gesture),
                _ => self.click(gesture),
            }
        }
        // No event tells of typing in a withheld field, but that takes the keyboard first.
        let is_withheld = |it: &&Event| !self.before.grant.covers(Grant::to_read(it.tier));
        if let Some(field) = focused.filter(is_withheld).filter(|it| it.role.is_text_field()) {
            self.write("fill", &self.element(field), None);
        }
        for event in events {
            self.effect(event, focused.is_some());
        }
    }

    /// Records the typing or the sliding among the changes, if there is any.
    fn edits(&mut self, events: &[Event], left: Option<&str>, gestures: &[&Event]) {
        let focus = self.focus.clone();
        let has_keys = |it: &&Event| [left, focus.as_deref()].contains(&Some(&it.r#ref));
        let edits = || events.iter().filter(|event| event.is_edit());
        let mut typed: Vec<_> = edits().filter(has_keys).collect();
        typed.sort_by_key(|event| Some(&*event.r#ref) != left);
        // While the person types, an agent only borrows the keyboard.
        typed.extend(edits().find(|it| it.by == Actor::Agent).filter(|_| typed.is_empty()));
        let is_number = |it: &&Event| matches!(it.role, Role::Slider | Role::SpinButton);
        let slid = events.iter().filter(is_number).find(|event| event.is(&[Verb::Changed]));

        let is_fresh = self.turn.input == Input::Unknown;
        let slid = slid.filter(|_| typed.is_empty() && gestures.is_empty());
        for event in typed.into_iter().chain(slid) {
            let this = Input::Edit(event.r#ref.clone());
            if (is_fresh || self.turn.input == this) && self.came_before(event, gestures) {
                self.turn.input = this;
                self.edit(event);
            }
        }
    }

    /// One frame can hold the last keys and the gesture after them. Any other change is its effect.
    fn came_before(&mut self, edit: &Event, gestures: &[&Event]) -> bool {
        let text = edit.value.as_deref().unwrap_or_default();
        match (gestures, self.script.continued("fill", &edit.r#ref)) {
            ([], _) => true,
            ([first, ..], _) if first.is(&[Verb::Invoked]) => false,
            (_, Some(_)) => text.starts_with(&self.typed),
            ([first, ..], None) => first.r#ref == edit.r#ref && !text.is_empty(),
        }
    }

    fn edit(&mut self, event: &Event) {
        let element = self.element(event);
        let verb = if event.role.is_text_field() { "fill" } else { "set-value" };
        match &event.value {
            Some(value) => {
                self.typed.clone_from(value);
                self.write(verb, &element, Some(value));
            }
            None => self.script.gap("a long text, which had changed again before it was read"),
        }
    }

    /// Adds a step that gives the element a value, or brings the last one up to date.
    fn write(&mut self, verb: &'static str, element: &Listed, value: Option<&str>) {
        let word = value.filter(|_| element.tier == Tier::Open).map(quote);
        if let Some(step) = self.script.continued(verb, &element.r#ref) {
            step.value = word.or(step.value.take());
        } else if self.step(verb, element) {
            let word = word.unwrap_or_else(|| self.script.new_variable(element, "value"));
            self.script.last_step().into_iter().for_each(|step| step.value = Some(word.clone()));
        }
    }

    fn submit(&mut self, field: &Event) {
        if let Some(step) = self.script.continued("fill", &field.r#ref) {
            step.place.options.push(Step::SUBMIT.to_owned());
        } else if self.step("focus", &self.element(field)) {
            self.script.say("press", "Enter".to_owned());
        }
    }

    fn click(&mut self, event: &Event) {
        let element = self.element(event);
        let command = event.id.as_ref().and_then(|id| id.strip_prefix(MENU_ITEM));
        let command = command.filter(|id| self.before.commands.iter().any(|it| it.name == *id));
        let is_option = self.arrivals.came_with_last_step(&event.r#ref) && event.role.is_pressed();
        let combo = self.script.last_step().filter(|step| step.opens == Some(Popup::Options));

        if let Some(command) = command {
            self.script.drop_openers(Popup::Menu);
            self.command("menu", quote(command));
        } else if let Some(mut step) = combo.filter(|_| is_option && event.name.is_some()).cloned()
        {
            self.script.lines.pop();
            step.value = Some(if element.has_open_name() {
                quote(&element.name)
            } else {
                let combo = self.before.get(&step.subject).unwrap_or(&element);
                self.script.new_variable(combo, "option")
            });
            self.script.lines.push(Line::Step(Step { verb: "set-value", opens: None, ..step }));
            self.arrivals.stepped();
        } else if self.step("click", &element)
            && let Some(step) = self.script.last_step()
        {
            step.opens = (event.role == Role::Combobox).then_some(Popup::Options);
        }
    }

    fn invoke(&mut self, event: &Event) {
        let id = quote(event.id.as_deref().unwrap_or_default());
        // A bare letter would be typed, if a replay has left the keyboard in a field.
        let is_chord = |keys: &Keys| {
            let held = keys.chords().first().map(|chord| chord.modifiers());
            held.is_some_and(|held| Modifiers { shift: false, ..held } != Modifiers::NONE)
        };
        let keys = event.name.as_ref().and_then(|keys| keys.parse().ok()).filter(is_chord);
        match (keys, event.value.as_deref()) {
            (Some(keys), _) => {
                let word = |chord: &str| {
                    let is_bare = chord.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'+');
                    if is_bare { chord.to_owned() } else { quote(chord) }
                };
                let chords: Vec<_> = keys.to_string().split(' ').map(word).collect();
                self.command("press", chords.join(" "));
            }
            (None, Some("{}")) => self.command("exec", id),
            (None, Some(params)) if event.tier == Tier::Open => {
                self.command("exec", format!("{id} {}", quote(params)));
            }
            _ => self.script.gap(&format!("exec {id}, whose params are withheld")),
        }
    }

    fn command(&mut self, verb: &'static str, words: String) {
        self.script.drop_openers(Popup::Options);
        self.script.say(verb, words);
        self.arrivals.stepped();
    }

    /// Adds a step about the element, after the wait that it needs. Says whether it could.
    fn step(&mut self, verb: &'static str, element: &Listed) -> bool {
        if !self.arrivals.came_with_last_step(&element.r#ref) {
            self.script.drop_openers(Popup::Options);
        }
        let listing = Self::listing_of(&self.before, self.after.as_ref(), element);
        let Some(mut place) = Place::of(element, listing, &mut self.script) else {
            self.script.gap(&format!("{verb} of a {} that has no id and no name", element.role));
            return false;
        };
        if let Some(wait) = self.arrivals.wait_for(element, listing, &mut place) {
            self.script.say("wait", wait);
        }
        let subject = element.r#ref.clone();
        self.script.lines.push(Line::Step(Step { verb, subject, place, ..Step::default() }));
        self.arrivals.stepped();
        true
    }

    /// Takes note of what an input, or the app, has led to.
    fn effect(&mut self, event: &Event, focus_has_moved: bool) {
        let is_gesture = self.turn.input == Input::Gesture;
        let is_unexplained = self.turn.input == Input::Unknown && event.by != Actor::App;
        self.arrivals.note(event, is_gesture, is_unexplained);
        match (event.verb, event.role) {
            (Some(Verb::Toggled), Role::Checkbox | Role::Switch) if event.tier == Tier::Open => {
                let click = self.script.continued("click", &event.r#ref).filter(|_| is_gesture);
                if let Some((step, value)) = click.zip(event.value.clone()) {
                    (step.verb, step.value) = ("set-value", Some(value));
                }
            }
            (Some(Verb::Opened), Role::Menu) if is_gesture => {
                if let Some(click) = self.script.last_step().filter(|step| step.verb == "click") {
                    click.opens.get_or_insert(Popup::Menu);
                }
            }
            (Some(Verb::Closed), Role::Menu) if is_unexplained => {
                self.script.drop_openers(Popup::Menu);
            }
            (Some(Verb::Closed), Role::Dialog) if is_unexplained => {
                self.command("press", "Escape".to_owned());
                self.turn.input = Input::Gesture;
            }
            // The end of the app's own work.
            (Some(Verb::Closed), Role::Dialog) | (Some(Verb::Removed), Role::ProgressBar)
                if !is_gesture =>
            {
                if let Some(target) = open_word(&self.element(event)) {
                    self.script.say("wait", self.arrivals.wait("--gone ", &target));
                }
            }
            _ => {}
        }
        let is_news = event.is(&[Verb::Changed, Verb::Toggled, Verb::Selected, Verb::WindowClosed])
            || (event.is(&[Verb::Opened, Verb::WindowOpened]) && event.role != Role::Menu);
        let is_work = event.role == Role::ProgressBar;
        if is_news
            && !is_work
            && is_unexplained
            && self.turn.input == Input::Unknown
            && !focus_has_moved
        {
            self.script.gap("a key, a drag or a withheld control changed the app here");
        }
        if let Some(listed) =
            self.before.get_mut(&event.r#ref).filter(|_| event.is(&[Verb::Changed]))
            && !event.calls_it(&listed.name)
        {
            listed.name = event.element().name;
            listed.name_tier = event.tier;
        }
    }

    /// The event's element, as it was at the time.
    fn element(&self, event: &Event) -> Listed {
        let listings = std::iter::once(&self.before).chain(&self.after);
        let mut known = listings.filter_map(|listing| listing.get(&event.r#ref));
        known.find(|it| event.calls_it(&it.name)).cloned().unwrap_or_else(|| Listed {
            read: self.before.grant.covers(Grant::to_read(event.tier)),
            ..event.element()
        })
    }

    fn listing_of<'a>(before: &'a Listing, after: Option<&'a Listing>, it: &Listed) -> &'a Listing {
        after.filter(|_| before.get(&it.r#ref).is_none()).unwrap_or(before)
    }

    fn note_blindness(&mut self) {
        let is_unseen = |it: &Listed| !it.read && (it.interactive || it.role != Role::Label);
        self.script.is_partly_blind |= self.before.elements.iter().any(is_unseen);
    }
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

/// Leaves out the text that is being typed.
impl fmt::Debug for Transcript {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Transcript").field("script", &self.script).finish_non_exhaustive()
    }
}
