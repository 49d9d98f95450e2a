//! From one input to the step that repeats it, and to the wait that has to come first.

use std::time::Duration;

use transom_core::{Event, Keys, Modifiers, Role, Tier};

use super::{
    arrivals::Arrivals,
    event::Told,
    place::{Place, open_word},
    recording::{Line, Popup, Recording, Step},
    scene::Scene,
};
use crate::{
    listing::{Listed, Listing, has_open_name},
    script::words::quote,
};

/// What the menu bar of an app's commands puts before a command's id.
const MENU_ITEM: &str = "menu.";

pub(super) struct Writer {
    pub(super) script: Recording,
    pub(super) scene: Scene,
    pub(super) arrivals: Arrivals,
}

impl Writer {
    pub(super) fn new(listing: Listing, now: Duration) -> Self {
        let (scene, mut script) = (Scene::new(listing), Recording::default());
        script.is_partly_blind = scene.is_partly_withheld();
        Self { script, scene, arrivals: Arrivals::new(now) }
    }

    /// Adds a step that gives the element a value, or brings the last one up to date.
    pub(super) fn set(&mut self, element: &Listed, value: Option<&str>) {
        let verb = if element.role.is_text_field() { "fill" } else { "set-value" };
        let word = value.filter(|_| element.tier == Tier::Open).map(quote);
        if let Some(step) = self.script.continued(verb, Some(element.reference)) {
            step.value = word.or(step.value.take());
        } else if self.step(verb, element) {
            let word = word.unwrap_or_else(|| self.script.new_variable(element, "value"));
            if let Some(step) = self.script.last_step() {
                step.value = Some(word);
            }
        }
    }

    pub(super) fn submit(&mut self, field: &Event) {
        if let Some(step) = self.script.continued("fill", field.reference) {
            step.place.options.push(Step::SUBMIT.to_owned());
        } else if self.scene.element(field).is_some_and(|field| self.step("focus", &field)) {
            self.script.say("press", "Enter".to_owned());
        }
    }

    pub(super) fn click(&mut self, event: &Event) {
        let Some(element) = self.scene.element(event) else { return };
        let command = event.id.as_ref().and_then(|id| id.strip_prefix(MENU_ITEM));
        let is_option = self.arrivals.came_with_last_step(element.reference)
            && event.role().is_pressed()
            && event.name.is_some();
        let combo = self.script.last_step().filter(|step| step.opens == Some(Popup::Options));

        if let Some(command) = command.filter(|id| self.scene.has_command(id)) {
            self.script.drop_openers(Popup::Menu);
            self.command("menu", quote(command));
        } else if let Some(opening) = combo.filter(|_| is_option).cloned() {
            self.choose(opening, &element);
        } else if self.step("click", &element)
            && let Some(step) = self.script.last_step()
        {
            step.opens = (event.role() == Role::Combobox).then_some(Popup::Options);
        }
    }

    /// Makes the last step say how it left its checkbox, if it is the click on that.
    pub(super) fn tick(&mut self, toggle: &Event) {
        let click = self.script.continued("click", toggle.reference);
        if let Some((step, value)) = click.zip(toggle.value.clone()) {
            (step.verb, step.value) = ("set-value", Some(value));
        }
    }

    pub(super) fn invoke(&mut self, event: &Event) {
        let id = quote(event.id.as_deref().unwrap_or_default());
        // A bare letter would be typed, if a replay has left the keyboard in a field.
        let is_chord = |keys: &Keys| {
            let held = keys.chords().first().map(|chord| chord.modifiers());
            held.is_some_and(|held| Modifiers { shift: false, ..held } != Modifiers::NONE)
        };
        let keys = event.name.as_ref().and_then(|keys| keys.parse().ok()).filter(is_chord);
        match (keys, event.value.as_deref()) {
            (Some(keys), _) => self.press(&keys.to_string()),
            (None, Some("{}")) => self.command("exec", id),
            (None, Some(params)) if event.tier() == Tier::Open => {
                self.command("exec", format!("{id} {}", quote(params)));
            }
            _ => self.script.gap(&format!("exec {id}, whose params are withheld")),
        }
    }

    pub(super) fn press(&mut self, keys: &str) {
        let word = |chord: &str| {
            let is_bare = chord.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'+');
            if is_bare { chord.to_owned() } else { quote(chord) }
        };
        self.command("press", keys.split(' ').map(word).collect::<Vec<_>>().join(" "));
    }

    pub(super) fn wait_until_gone(&mut self, event: &Event) {
        if let Some(target) = self.scene.element(event).as_ref().and_then(open_word) {
            self.script.say("wait", self.arrivals.wait("--gone ", &target));
        }
    }

    /// Puts one step in the place of the last, which opened a combo box.
    fn choose(&mut self, opening: Step, option: &Listed) {
        let value = Some(if has_open_name(option) {
            quote(&option.name)
        } else {
            let combo = opening.subject.and_then(|combo| self.scene.earlier(combo));
            self.script.new_variable(combo.unwrap_or(option), "option")
        });
        let step = Step { verb: "set-value", value, opens: None, ..opening };
        self.script.lines.pop();
        self.script.lines.push(Line::Step(step));
        self.arrivals.stepped();
    }

    fn command(&mut self, verb: &'static str, words: String) {
        self.script.drop_openers(Popup::Options);
        self.script.say(verb, words);
        self.arrivals.stepped();
    }

    /// Adds a step about the element, after the wait that it needs. Says whether it could.
    fn step(&mut self, verb: &'static str, element: &Listed) -> bool {
        if !self.arrivals.came_with_last_step(element.reference) {
            self.script.drop_openers(Popup::Options);
        }
        let listing = self.scene.around(element);
        let Some(mut place) = Place::of(element, listing, &mut self.script) else {
            self.script.gap(&format!("{verb} of a {} that has no id and no name", element.role));
            return false;
        };
        if let Some(wait) = self.arrivals.wait_for(element, listing, &mut place) {
            self.script.say("wait", wait);
        }
        let subject = Some(element.reference);
        self.script.lines.push(Line::Step(Step { verb, subject, place, ..Step::default() }));
        self.arrivals.stepped();
        true
    }
}
