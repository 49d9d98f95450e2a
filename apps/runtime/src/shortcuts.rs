//! The commands' shortcuts, as the person presses them. An agent's go through the core instead.

use egui::{Context, Event};
use transom_core::{Chord, CommandRule, Key, MAX_CHORDS};

/// How many seconds may pass between the chords of a sequence.
const SEQUENCE_GAP: f64 = 1.5;

pub(crate) struct Shortcuts {
    rules: Vec<CommandRule>,
    recent: Vec<Chord>,
    last_pressed: f64,
}

impl Shortcuts {
    pub(crate) fn new(rules: Vec<CommandRule>) -> Self {
        Self { rules, recent: Vec::new(), last_pressed: 0.0 }
    }

    /// The commands whose shortcuts this pass completes. Their keys go no further.
    pub(crate) fn take_pressed(&mut self, ctx: &Context) -> Vec<String> {
        let has_modal = ctx.memory(|memory| memory.top_modal_layer().is_some());
        if self.rules.is_empty() || has_modal || transom_egui::is_agent_pass(ctx) {
            return Vec::new();
        }
        let (is_typing, mut pressed) = (ctx.text_edit_focused(), Vec::new());
        ctx.input_mut(|input| {
            input.events.retain(|event| {
                let Event::Key { key, pressed: true, modifiers, .. } = *event else { return true };
                let chord = transom_egui::chord_of(key, modifiers);
                let is_text = |chord: &Chord| {
                    matches!(chord.key(), Key::Char(_))
                        && (modifiers.is_none() || modifiers.shift_only())
                };
                let chord = chord.filter(|chord| !(is_typing && is_text(chord)));
                let command = chord.and_then(|chord| self.press(chord, input.time));
                pressed.extend(command.clone());
                command.is_none()
            });
        });
        pressed
    }

    fn press(&mut self, chord: Chord, now: f64) -> Option<String> {
        if now > self.last_pressed + SEQUENCE_GAP || self.recent.len() == MAX_CHORDS {
            self.recent.clear();
        }
        self.last_pressed = now;
        self.recent.push(chord);
        let all = self
            .rules
            .iter()
            .flat_map(|rule| rule.shortcuts.iter().map(move |keys| (rule, keys.chords())));
        let (rule, _) = all
            .filter(|(_, chords)| self.recent.ends_with(chords))
            .max_by_key(|(_, chords)| chords.len())?;
        self.recent.clear();
        Some(rule.id.clone())
    }
}
