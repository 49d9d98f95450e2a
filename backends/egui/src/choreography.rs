//! From an effect to the input of one pass after another.

use std::ops::Range;

use egui::{
    Context, Event, Id, MouseWheelSource, MouseWheelUnit, PointerButton, Pos2, TouchPhase,
    ViewportId, WidgetRect,
    accesskit::{Action, ActionData, ActionRequest, TreeId},
    pos2,
    text_edit::TextEditState,
    vec2,
};
use transom_core::{Button, Chord, Click, Effect, Error, Handle, Modifiers, Point};

use crate::tree::Handles;

/// Ids that clash can make a widget its own ancestor.
const MAX_NESTING: usize = 256;

/// How far from its content a scroll bar can be, in points.
const SCROLL_BAR_REACH: f32 = 20.0;

/// What an agent does in one pass.
#[derive(Default)]
pub(crate) struct Step {
    pub(crate) events: Vec<Event>,
    pub(crate) modifiers: egui::Modifiers,
    pub(crate) keyboard: Keyboard,
    /// Its events press Tab.
    pub(crate) is_tab: bool,
    pub(crate) selection: Option<(Id, Range<usize>)>,
}

/// Who has the keyboard in a step.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Keyboard {
    #[default]
    AsItIs,
    /// It is given to this widget, or to none.
    Give(Option<Id>),
    /// The step runs only if this widget, or none, still has it.
    Expect(Option<Id>),
    /// It goes `to` a widget if it is still where the key has left it: the app's own choice stands.
    Move { from: Option<Id>, to: Id },
}

/// The steps of an effect.
#[derive(Default)]
pub(crate) struct Choreography {
    pub(crate) steps: Vec<Step>,
    /// The pointer goes back to the person afterwards.
    pub(crate) borrows_pointer: bool,
    /// Tooltips do not wait.
    pub(crate) shows_tooltips: bool,
    /// Where the caller's keys go afterwards, even if the person keeps the real focus.
    pub(crate) subject: Option<Id>,
}

/// The viewport as the effect finds it.
pub(crate) struct Scene<'a> {
    pub(crate) ctx: &'a Context,
    pub(crate) viewport: ViewportId,
    pub(crate) focus: Option<Id>,
    pub(crate) person_is_typing: bool,
    pub(crate) has_popup: bool,
    /// The effect before this one tried to reveal that node.
    pub(crate) last_revealed: Option<Handle>,
}

impl Scene<'_> {
    /// Effects that are no input take one empty step.
    pub(crate) fn choreograph(&self, effect: Effect) -> Result<Choreography, Error> {
        Ok(match effect {
            Effect::Activate { node, at } => {
                let widget = self.widget(node).ok().filter(|widget| widget.sense.senses_click());
                // Only a real click closes a menu.
                match widget.filter(|_| !self.has_popup) {
                    Some(widget) => self.act_on(None, request(widget.id, Action::Click, None)),
                    None => pointing(click(at, Click::default())),
                }
            }
            Effect::Click { at, click: how } => pointing(click(at, how)),
            Effect::Hover { at } => Choreography {
                shows_tooltips: true,
                ..steps([sending([Event::PointerMoved(position(at))])])
            },
            Effect::Drag { from, to, steps, modifiers } => {
                pointing(drag(from, to, steps, modifiers))
            }
            Effect::Scroll { at, by } => pointing(scroll(at, by)),
            Effect::Reveal { node } => self.reveal(node)?,
            Effect::Focus { node } => editing(self.widget(node)?.id, None, Vec::new()),
            Effect::Select { node, range } => {
                editing(self.widget(node)?.id, Some(range), Vec::new())
            }
            Effect::SetText { node, text } => {
                let id = self.widget(node)?.id;
                self.act_on(
                    Some(id),
                    request(id, Action::SetValue, Some(ActionData::Value(text.into()))),
                )
            }
            Effect::SetNumber { node, value } => {
                let value = Some(ActionData::NumericValue(value));
                self.act_on(None, request(self.widget(node)?.id, Action::SetValue, value))
            }
            Effect::InsertText { node, text, at_end } => {
                let id = self.widget(node)?.id;
                let event = match TextEditState::load(self.ctx, id) {
                    Some(_) => request(
                        id,
                        Action::ReplaceSelectedText,
                        Some(ActionData::Value(text.into())),
                    ),
                    None => Event::Text(text),
                };
                editing(id, at_end.then_some(usize::MAX..usize::MAX), vec![event])
            }
            Effect::Press { focus, chord, onward } => self.press(focus, chord, onward)?,
            Effect::Highlight { .. }
            | Effect::Capture
            | Effect::Errand { .. }
            | Effect::SetTime(_)
            | Effect::ShowInspector(_)
            | Effect::Edit(_)
            | Effect::Quit { .. } => steps([Step::default()]),
            _ => return Err(Error::unsupported("this backend is too old for that; update it")),
        })
    }

    /// An action needs no focus, so a person who is typing keeps theirs.
    fn act_on(&self, subject: Option<Id>, event: Event) -> Choreography {
        let keyboard =
            if self.person_is_typing { Keyboard::AsItIs } else { Keyboard::Give(subject) };
        Choreography { subject, ..steps([Step { keyboard, ..sending([event]) }]) }
    }

    fn press(
        &self,
        focus: Option<Handle>,
        chord: Chord,
        onward: Option<Handle>,
    ) -> Result<Choreography, Error> {
        let focus = focus.map(|node| self.widget(node)).transpose()?.map(|widget| widget.id);
        let key = egui::Key::from_name(&chord.key().to_string()).ok_or_else(|| {
            Error::unsupported(format!("egui has no key {chord}; type it as text"))
        })?;
        let modifiers = held(chord.modifiers());
        let stroke =
            |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };

        // A widget claims the arrows, Tab and Escape in its second pass with the keyboard.
        let give = || Step { keyboard: Keyboard::Give(focus), ..Step::default() };
        let handover = [give(), give()].into_iter().filter(|_| focus != self.focus);
        let keys = Step {
            modifiers,
            keyboard: Keyboard::Expect(focus),
            is_tab: key == egui::Key::Tab,
            ..sending([true, false].map(stroke))
        };
        // In a pass of its own, or the widget that it comes to would take the key as well.
        let from = focus.filter(|_| key != egui::Key::Tab);
        let onward = onward.and_then(|node| self.widget(node).ok()).map(|widget| widget.id);
        let onward = (onward.filter(|&to| Some(to) != from))
            .map(|to| Step { keyboard: Keyboard::Move { from, to }, ..Step::default() });
        Ok(steps(handover.chain([keys]).chain(onward)))
    }

    /// Only the innermost scroll area answers. If that was not enough, the next try brings in
    /// what holds it.
    fn reveal(&self, node: Handle) -> Result<Choreography, Error> {
        let widget = self.widget(node)?;
        let holder = self.ctx.viewport_for(self.viewport, |viewport| {
            let widgets = &viewport.prev_pass.widgets;
            let parent =
                |it: &WidgetRect| widgets.get(it.parent_id).filter(|up| up.id != it.id).copied();
            let holders = std::iter::successors(parent(&widget), parent).take(MAX_NESTING);
            let holder = holders.take_while(|holder| !holder.interact_rect.is_positive()).last()?;
            // A scroll area's content reaches beyond it. Its scroll bar is where the area is.
            let is_beside = |it: &&WidgetRect| {
                it.parent_id == holder.parent_id
                    && it.sense.senses_drag()
                    && it.rect.intersects(holder.rect.expand(SCROLL_BAR_REACH))
            };
            Some(
                widgets
                    .get_layer(holder.layer_id)
                    .filter(is_beside)
                    .last()
                    .copied()
                    .unwrap_or(holder),
            )
        });
        let targets =
            holder.filter(|_| self.last_revealed == Some(node)).into_iter().chain([widget]);
        // The area moves in the pass after the request, and its content in the one after that.
        let scroll_to = |it: WidgetRect| {
            [sending([request(it.id, Action::ScrollIntoView, None)]), Step::default()]
        };
        Ok(steps(targets.flat_map(scroll_to)))
    }

    fn widget(&self, node: Handle) -> Result<WidgetRect, Error> {
        let wanted = Handles::of(self.viewport).node_id(node);
        let found = self.ctx.viewport_for(self.viewport, |viewport| {
            let mut all = viewport.prev_pass.widgets.layers().flat_map(|(_, widgets)| widgets);
            all.find(|widget| widget.id.accesskit_id() == wanted).copied()
        });
        found.ok_or_else(|| Error::unsupported("egui has no widget for it; use the pointer"))
    }
}

/// The chord of a key that the person has pressed.
pub fn chord_of(key: egui::Key, held: egui::Modifiers) -> Option<Chord> {
    let key = key.name().parse().or_else(|_| key.symbol_or_name().parse()).ok()?;
    let egui::Modifiers { command, ctrl, alt, shift, .. } = held;
    Some(Chord::new(key, Modifiers { command, ctrl, alt, shift }))
}

fn held(Modifiers { command, ctrl, alt, shift }: Modifiers) -> egui::Modifiers {
    let is_mac = cfg!(target_os = "macos");
    egui::Modifiers {
        alt,
        shift,
        command,
        ctrl: ctrl || (command && !is_mac),
        mac_cmd: command && is_mac,
    }
}

fn editing(id: Id, selection: Option<Range<usize>>, events: Vec<Event>) -> Choreography {
    let (keyboard, selection) = (Keyboard::Give(Some(id)), selection.map(|range| (id, range)));
    let step = Step { keyboard, selection, ..sending(events) };
    Choreography { subject: Some(id), ..steps([step]) }
}

/// Several clicks share a pass: the second must not land on what the first has opened.
fn click(at: Point, Click { button, count, modifiers }: Click) -> Vec<Step> {
    let (at, modifiers) = (position(at), held(modifiers));
    let button = match button {
        Button::Primary => PointerButton::Primary,
        Button::Secondary => PointerButton::Secondary,
        Button::Middle => PointerButton::Middle,
    };
    let stroke = |pressed| Event::PointerButton { pos: at, button, pressed, modifiers };
    let mut events = vec![Event::PointerMoved(at)];
    events.extend((0..count).flat_map(|_| [true, false]).map(stroke));
    let release = events.pop_if(|_| count == 1);
    let passes = [events].into_iter().chain(release.map(|release| vec![release]));
    passes.map(|events| Step { modifiers, ..sending(events) }).collect()
}

fn drag(from: Point, to: Point, moves: u16, modifiers: Modifiers) -> Vec<Step> {
    let (from, to, modifiers) = (position(from), position(to), held(modifiers));
    let stroke = |pos, pressed| Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers,
    };
    let way = (1..=moves)
        .map(|n| vec![Event::PointerMoved(from.lerp(to, f32::from(n) / f32::from(moves)))]);
    let passes = [vec![Event::PointerMoved(from)], vec![stroke(from, true)]].into_iter().chain(way);
    passes
        .chain([vec![stroke(to, false)]])
        .map(|events| Step { modifiers, ..sending(events) })
        .collect()
}

/// As a gesture, which egui applies at once and does not smooth.
fn scroll(at: Point, by: Point) -> Vec<Step> {
    let wheel = |phase, delta| Event::MouseWheel {
        unit: MouseWheelUnit::Point,
        delta,
        phase,
        source: MouseWheelSource::Unknown,
        modifiers: egui::Modifiers::NONE,
    };
    let [start, end] = [TouchPhase::Start, TouchPhase::End].map(|it| wheel(it, egui::Vec2::ZERO));
    let turn = wheel(TouchPhase::Move, -vec2(by.x, by.y));
    vec![sending([Event::PointerMoved(position(at)), start, turn]), sending([end])]
}

fn request(id: Id, action: Action, data: Option<ActionData>) -> Event {
    let (target_tree, target_node) = (TreeId::ROOT, id.accesskit_id());
    Event::AccessKitActionRequest(ActionRequest { action, target_tree, target_node, data })
}

fn position(point: Point) -> Pos2 {
    pos2(point.x, point.y)
}

fn sending(events: impl IntoIterator<Item = Event>) -> Step {
    Step { events: events.into_iter().collect(), ..Step::default() }
}

fn steps(steps: impl IntoIterator<Item = Step>) -> Choreography {
    Choreography { steps: steps.into_iter().collect(), ..Choreography::default() }
}

fn pointing(moves: Vec<Step>) -> Choreography {
    Choreography { borrows_pointer: true, ..steps(moves) }
}
