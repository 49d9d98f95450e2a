//! The person's input, which never shares a pass with an agent's.

use egui::{DroppedFileHandle, Event, RawInput};

/// For how many seconds after a key, or a click in a field, the person counts as typing.
const TYPING: f64 = 2.0;

#[derive(Default)]
pub(crate) struct Person {
    /// What came in while an act had the pass.
    held: Vec<Event>,
    held_files: Vec<DroppedFileHandle>,
    last_key: Option<f64>,
    /// For how many more trees a change counts as theirs: a result can show a pass late.
    credit: u8,
    /// They have begun something since the last tree, and not only moved or let go.
    has_begun: bool,
}

impl Person {
    /// Keeps their input for a later pass.
    pub(crate) fn hold(&mut self, input: &mut RawInput) {
        self.held.append(&mut input.events);
        self.held_files.append(&mut input.dropped_files);
    }

    pub(crate) fn is_waiting(&self) -> bool {
        !self.held.is_empty() || !self.held_files.is_empty()
    }

    /// Gives them the pass, and says whether they do more in it than move the pointer.
    pub(crate) fn admit(&mut self, input: &mut RawInput, now: f64) -> bool {
        input.events.splice(..0, self.held.drain(..));
        input.dropped_files.splice(..0, self.held_files.drain(..));
        let is_key = |event: &Event| {
            matches!(event, Event::Key { pressed: true, .. } | Event::Text(_))
                // The host sends these in place of their keys.
                || matches!(event, Event::Copy | Event::Cut | Event::Paste(_) | Event::PasteImage(_))
                || matches!(event, Event::Ime(egui::ImeEvent::Commit(text) | egui::ImeEvent::Preedit { text, .. }) if !text.is_empty())
        };
        if input.events.iter().any(is_key) {
            self.last_key = Some(now);
        }
        let is_idle = |event: &Event| {
            matches!(
                event,
                Event::PointerMoved(_)
                    | Event::MouseMoved(_)
                    | Event::PointerGone
                    | Event::ModifiersChanged(_)
                    | Event::WindowFocused(_)
            )
        };
        let lets_go = |event: &Event| matches!(event, Event::Key { pressed: false, .. });
        let drops = !input.dropped_files.is_empty();
        self.has_begun |= drops || !input.events.iter().all(|it| is_idle(it) || lets_go(it));
        drops || !input.events.iter().all(is_idle)
    }

    /// Their first key is on its way, and must not find the keyboard elsewhere.
    pub(crate) fn places_caret(&mut self, now: f64) {
        self.last_key = Some(now);
    }

    pub(crate) fn acts(&mut self) {
        self.credit = 2;
    }

    /// Whether what has changed since the last tree is their doing.
    pub(crate) fn take_credit(&mut self) -> bool {
        let credit = self.credit;
        self.credit = credit.saturating_sub(1);
        credit > 0
    }

    /// Whether the next tree shows only more of what they did before the last.
    pub(crate) fn take_sequel(&mut self) -> bool {
        !std::mem::take(&mut self.has_begun)
    }

    pub(crate) fn is_typing(&self, now: f64) -> bool {
        self.last_key.is_some_and(|last| now < last + TYPING)
    }
}
