//! The commands' shortcuts, as the person presses them. An agent's go through the core instead.

use egui::{Context, Event, Modifiers};
use transom_core::{Chord, CommandRule, Key, MAX_CHORDS};
use transom_egui::chord_of;

/// How many seconds may pass between the chords of a sequence.
const SEQUENCE_GAP: f64 = 1.5;

pub(crate) struct Shortcuts {
    rules: Vec<CommandRule>,
    recent: Vec<Chord>,
    last_pressed: f64,
    /// A clipboard key has run a command, which may ask the host for that same event.
    awaits_echo: bool,
}

impl Shortcuts {
    pub(crate) fn new(rules: Vec<CommandRule>) -> Self {
        Self { rules, recent: Vec::new(), last_pressed: 0.0, awaits_echo: false }
    }

    /// The commands whose shortcuts this pass completes. Their keys go no further.
    pub(crate) fn take_pressed(&mut self, ctx: &Context) -> Vec<String> {
        let has_modal = ctx.memory(|memory| memory.top_modal_layer().is_some());
        if self.rules.is_empty() || has_modal || transom_egui::is_agent_pass(ctx) {
            return Vec::new();
        }
        let (is_typing, mut pressed) = (ctx.text_edit_focused(), Vec::new());
        ctx.input_mut(|input| {
            let is_held = input.modifiers.command || input.events.iter().any(is_with_command);
            input.events.retain(|event| {
                let clipboard = clipboard_key(event);
                let chord = match (event, clipboard) {
                    (&Event::Key { key, physical_key, pressed, modifiers, .. }, _) => {
                        self.awaits_echo = false;
                        let is_plain = modifiers.is_none() || modifiers.shift_only();
                        let is_text = |it: &Chord| is_plain && matches!(it.key(), Key::Char(_));
                        let chord = self.meant_by(key, physical_key, modifiers);
                        chord.filter(|chord| pressed && !(is_typing && is_text(chord)))
                    }
                    (_, Some(key)) if is_held && !is_typing && !self.awaits_echo => {
                        chord_of(key, Modifiers::COMMAND)
                    }
                    _ => None,
                };
                let command = chord.and_then(|chord| self.press(chord, input.time));
                self.awaits_echo |= clipboard.is_some() && command.is_some();
                pressed.extend(command.clone());
                command.is_none()
            });
        });
        pressed
    }

    /// Shift and `=` come as Shift and `+`. A shortcut can call that `Plus`, or `Shift+=`.
    fn meant_by(
        &self,
        key: egui::Key,
        physical: Option<egui::Key>,
        held: Modifiers,
    ) -> Option<Chord> {
        let exact = chord_of(key, held)?;
        let is_sign = matches!(exact.key(), Key::Char(c) if !c.is_alphabetic());
        let Some(physical) = physical.filter(|&it| it != key && is_sign && held.shift) else {
            return Some(exact);
        };
        let unshifted = chord_of(key, Modifiers { shift: false, ..held });
        let mut spellings =
            [Some(exact), unshifted, chord_of(physical, held)].into_iter().flatten();
        let all = self.rules.iter().flat_map(|rule| &rule.shortcuts);
        let is_bound = |chord: &Chord| all.clone().any(|keys| keys.chords().contains(chord));
        Some(spellings.find(is_bound).unwrap_or(exact))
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

/// The host reports these keys, with `Mod`, only as what they mean.
fn clipboard_key(event: &Event) -> Option<egui::Key> {
    match event {
        Event::Copy => Some(egui::Key::C),
        Event::Cut => Some(egui::Key::X),
        Event::Paste(_) | Event::PasteImage(_) => Some(egui::Key::V),
        _ => None,
    }
}

/// `Mod` can be up again by the end of a slow frame.
fn is_with_command(event: &Event) -> bool {
    matches!(event, Event::Key { modifiers, .. } | Event::ModifiersChanged(modifiers) if modifiers.command)
}
