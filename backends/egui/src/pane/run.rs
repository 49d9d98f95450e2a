//! One permit, from its first pass to the one that shows its result.

use std::collections::VecDeque;

use egui::{
    Context, Event, FocusDirection, Id, LayerId, Memory, Modifiers, PointerState, RawInput,
    ViewportId,
    text::{CCursor, CCursorRange},
    text_edit::TextEditState,
};
use transom_core::{Error, Receipt};

use crate::{
    choreography::{Choreography, Keyboard, Step},
    haste::{Haste, Whole},
};

/// How many more passes an app gets that is still laying itself out.
pub(super) const MAX_EXTRA_PASSES: u8 = 4;

#[expect(clippy::struct_excessive_bools, reason = "independent facts")]
pub(super) struct Run {
    pub(super) receipt: Receipt,
    pub(super) denied_paste: bool,
    steps: VecDeque<Step>,
    /// The step of the pass in progress, without its events.
    current: Step,
    /// How many passes with no input are still owed, so that the result shows.
    owed: u8,
    extra: u8,
    /// What the caller has left the keyboard with, though the person gets it back.
    subject: Option<Id>,
    /// What the person had, to give back.
    pointer: Option<PointerState>,
    modifiers: Modifiers,
    keyboard: Option<Id>,
    has_given_back: bool,
    shows_tooltips: bool,
    /// A scroll area moves in the pass in progress, and its content only in the next.
    is_scrolling: bool,
    /// Animations play out as usual, since a developer is stepping through them.
    is_paused: bool,
}

/// What a run starts from.
pub(super) struct Outset {
    pub(super) viewport: ViewportId,
    pub(super) settling_passes: u8,
    /// The widget that the person is typing in.
    pub(super) typed_in: Option<Id>,
    pub(super) is_paused: bool,
}

impl Run {
    pub(super) fn new(
        ctx: &Context,
        plan: Choreography,
        receipt: Receipt,
        outset: &Outset,
    ) -> Self {
        // With a pointer of its own, its click is no double click with the one before. While time
        // is held, the protocol wants it to be.
        let borrows = plan.borrows_pointer && !outset.is_paused;
        let (pointer, modifiers) = ctx.input_mut_for(outset.viewport, |input| {
            (borrows.then(|| std::mem::take(&mut input.pointer)), input.modifiers)
        });
        Self {
            receipt,
            denied_paste: false,
            steps: plan.steps.into(),
            current: Step::default(),
            owed: outset.settling_passes,
            extra: 0,
            subject: plan.subject,
            pointer,
            modifiers,
            keyboard: outset.typed_in,
            has_given_back: false,
            shows_tooltips: plan.shows_tooltips,
            is_scrolling: false,
            is_paused: outset.is_paused,
        }
    }

    /// Fills in the input of the next pass. `focus` is what had the keyboard after the last.
    pub(super) fn feed(
        &mut self,
        ctx: &Context,
        input: &mut RawInput,
        focus: Option<Id>,
    ) -> Result<(), Error> {
        let viewport = input.viewport_id;
        self.current = self.steps.pop_front().unwrap_or_else(|| self.settling_step(ctx, viewport));
        if matches!(self.current.keyboard, Keyboard::Expect(expected) if expected != focus) {
            return Err(Error::not_actionable(
                "the app moved the keyboard elsewhere; take a snapshot",
            ));
        }
        if ctx.input_for(viewport, |input| input.modifiers) != self.current.modifiers {
            input.events.push(Event::ModifiersChanged(self.current.modifiers));
        }
        // An app may ignore keys while its window is in the background.
        input.focused |= !self.current.events.is_empty();
        input.events.append(&mut self.current.events);
        Ok(())
    }

    /// Takes the waiting out of the next pass.
    pub(super) fn hasten(&self, ctx: &Context) -> Option<Haste> {
        let whole = if self.shows_tooltips { Whole::Tooltips } else { Whole::Nothing };
        (!self.is_paused).then(|| Haste::begin(ctx, whole))
    }

    /// Does what has to be done inside the pass, before the app's own code.
    pub(super) fn prepare(&mut self, ctx: &Context) {
        // egui keeps where an area is heading to itself, but says who has asked for this pass.
        self.is_scrolling =
            ctx.repaint_causes().iter().any(|it| it.file.ends_with("scroll_area.rs"));
        ctx.memory_mut(|memory| match (memory.focused(), self.current.keyboard) {
            (had, Keyboard::Give(Some(to))) if had != Some(to) => memory.request_focus(to),
            (Some(had), Keyboard::Give(None)) => memory.surrender_focus(had),
            (had, Keyboard::Move { from, to }) if had == from => memory.request_focus(to),
            (had, Keyboard::Expect(_)) => {
                if let Some(holder) = had.filter(|_| self.current.is_tab) {
                    leave_by_tab(memory, holder);
                }
                // The permit says where a key leads. egui's own way goes through what is withheld.
                memory.move_focus(FocusDirection::None);
            }
            _ => {}
        });
        if let Some((id, range)) = self.current.selection.take()
            && let Some(mut state) = TextEditState::load(ctx, id)
        {
            let [start, end] = [range.start, range.end].map(CCursor::new);
            state.cursor.set_char_range(Some(CCursorRange::two(start, end)));
            state.store(ctx, id);
        }
    }

    /// Whether another pass follows the one in progress, whatever the app does in it.
    pub(super) fn is_bound_to_go_on(&self) -> bool {
        !self.steps.is_empty() || self.owed > 0
    }

    /// Whether it needs another pass.
    pub(super) fn goes_on(&mut self, is_laid_out: bool, focus: Option<Id>) -> bool {
        if self.is_bound_to_go_on() {
            return true;
        }
        if (!is_laid_out || self.is_scrolling) && self.extra < MAX_EXTRA_PASSES {
            self.extra += 1;
            return true;
        }
        let Some(theirs) = self.keyboard.filter(|&it| !self.has_given_back && focus != Some(it))
        else {
            return false;
        };
        (self.has_given_back, self.subject) = (true, focus);
        let keyboard = Keyboard::Give(Some(theirs));
        self.steps.push_back(Step { keyboard, modifiers: self.modifiers, ..Step::default() });
        self.owed = 1;
        true
    }

    /// Where the caller's next keys go.
    pub(super) fn focus(&self, real: Option<Id>) -> Option<Id> {
        if self.keyboard.is_some() { self.subject } else { real }
    }

    fn settling_step(&mut self, ctx: &Context, viewport: ViewportId) -> Step {
        self.owed = self.owed.saturating_sub(1);
        if let Some(pointer) = self.pointer.take() {
            ctx.input_mut_for(viewport, |input| input.pointer = pointer);
        }
        if !self.is_paused {
            ctx.clear_animations();
        }
        Step { modifiers: self.modifiers, ..Step::default() }
    }
}

/// Takes the keyboard from `holder`, unless that keeps Tab for itself. egui tells which only by
/// where the keyboard goes, so it is offered a stand-in, from either side.
fn leave_by_tab(memory: &mut Memory, holder: Id) {
    let stand_in = Id::unique("transom tab stop");
    memory.interested_in_focus(stand_in, LayerId::debug());
    memory.surrender_focus(holder);
    memory.interested_in_focus(stand_in, LayerId::debug());
    if memory.focused().is_none() {
        memory.request_focus(holder);
    }
    memory.ignore_focus(stand_in);
}
