//! What a backend may be told to do.

use std::{fmt, ops::Range, sync::Arc, time::Duration};

use crate::{Chord, Handle, Modifiers, Point, Receipt, Rect, edit::Edits};

/// Proof that an effect has just been checked against the live tree and its caller's current
/// grant. Only the core makes one, and carrying it out uses it up.
#[derive(Debug)]
#[must_use = "a permit that is dropped fails its request"]
pub struct Permit {
    effect: Effect,
    receipt: Receipt,
}

impl Permit {
    pub(crate) fn new(effect: Effect, receipt: Receipt) -> Self {
        Self { effect, receipt }
    }

    /// The effect, to carry out before the tree can change, and the way to report on it.
    pub fn redeem(self) -> (Effect, Receipt) {
        (self.effect, self.receipt)
    }
}

/// One thing for a backend to do, in the window that the permit was asked for.
#[derive(Clone, PartialEq)]
#[expect(missing_docs, reason = "each variant's text names its fields")]
#[non_exhaustive]
pub enum Effect {
    /// Click `node` once, plainly: by its default action, or else with the pointer `at` it.
    Activate { node: Handle, at: Point },
    /// Click with the pointer.
    Click { at: Point, click: Click },
    /// Leave the pointer `at` a point.
    Hover { at: Point },
    /// Press at `from`, move to `to` in `steps` moves, and release.
    Drag { from: Point, to: Point, steps: u16, modifiers: Modifiers },
    /// Turn the wheel `at` a point. Positive distances go towards the end of the content.
    Scroll { at: Point, by: Point },
    /// Scroll until `node` is on screen.
    Reveal { node: Handle },
    /// Give `node` the keyboard.
    Focus { node: Handle },
    /// Give `node` the keyboard, and select these characters of its text.
    Select { node: Handle, range: Range<usize> },
    /// Give `node` the keyboard, and replace all its text.
    SetText { node: Handle, text: String },
    /// Give `node` the keyboard, and type over its selection, or else `at_end` of its text.
    InsertText { node: Handle, text: String, at_end: bool },
    /// Set a slider or a spin button.
    SetNumber { node: Handle, value: f64 },
    /// Press and release a chord while `focus`, or nothing at all, has the keyboard. If Tab or an
    /// arrow moves that, a backend that can [steer](crate::Ability::Steer) moves it `onward`.
    Press { focus: Option<Handle>, chord: Chord, onward: Option<Handle> },
    /// Draw an outline in the live window for a while.
    Highlight { rect: Rect, duration: Duration },
    /// Take a picture of the window, and report it with the tree of its frame.
    Capture,
    /// Let the app run once, so that it serves its [`Desk`](crate::Desk). If that `mutates` the
    /// app, let the result show as well.
    Errand { mutates: bool },
    /// Change how time runs for the app.
    SetTime(TimeChange),
    /// Open or close the app's inspector. With `None`, whichever it is not.
    ShowInspector(Option<bool>),
    /// Show the interface with these edits from now on, and no others.
    Edit(Arc<Edits>),
    /// Ask the app to close. With `discard` it cannot decline.
    Quit { discard: bool },
}

impl Effect {
    /// Whether it moves the pointer or the keyboard, and so has to wait for the person's hand.
    pub fn is_input(&self) -> bool {
        !matches!(
            self,
            Self::Highlight { .. }
                | Self::Capture
                | Self::Errand { .. }
                | Self::SetTime(_)
                | Self::ShowInspector(_)
                | Self::Edit(_)
                | Self::Quit { .. }
        )
    }

    /// Whether it leaves the app as it is.
    pub(crate) fn only_looks(&self) -> bool {
        matches!(self, Self::Highlight { .. } | Self::Capture | Self::Errand { mutates: false })
    }

    /// Whether its caller's next keys go to what has the keyboard after it.
    pub(crate) fn takes_focus(&self) -> bool {
        self.is_input()
            && !matches!(self, Self::Hover { .. } | Self::Scroll { .. } | Self::Reveal { .. })
    }
}

/// Leaves out the details, which hold typed text.
impl fmt::Debug for Effect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Effect").field(&std::mem::discriminant(self)).finish()
    }
}

/// The way a click is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Click {
    /// The button.
    pub button: Button,
    /// From 1 to 3.
    pub count: u8,
    /// What is held meanwhile.
    pub modifiers: Modifiers,
}

impl Default for Click {
    fn default() -> Self {
        Self { button: Button::Primary, count: 1, modifiers: Modifiers::NONE }
    }
}

/// A button of the pointer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Button {
    /// Usually the left one.
    #[default]
    Primary,
    /// Usually the right one.
    Secondary,
    /// The middle one.
    Middle,
}

/// A change to the time that an app's frames see.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimeChange {
    /// Hold it still.
    Pause,
    /// Hold it still, this much later.
    Step(Duration),
    /// Let it run on from where it was held.
    Resume,
}
