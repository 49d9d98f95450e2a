//! What a caller can do to an app.

mod keyboard;
mod navigation;
mod pointer;
mod text;
mod turn;
mod uptake;
mod value;

use std::{fmt, time::Duration};

pub(crate) use pointer::click_on;
pub(crate) use turn::{Plan, Turn};
pub use value::Setting;

use crate::{
    Access, Capability, Click, Effect, Error, Grant, Key, Keys, Modifiers, Outcome, Point, Rect,
    Target, TimeChange, Version,
};

/// The most text in one act, in bytes.
const MAX_TEXT_BYTES: usize = 2 << 20;

/// The most moves in one drag. Each is a pass of the app.
const MAX_DRAG_STEPS: u16 = 200;

/// The longest that an element is highlighted.
const MAX_HIGHLIGHT: Duration = Duration::from_mins(1);

/// How long an act waits for a target that is named by id or text to appear and be enabled.
const APPEARING: Duration = Duration::from_secs(1);

/// Something that a person could do with the pointer or the keyboard.
///
/// Text goes to `target`, or else to where the caller's keys go. It is refused unless the field is
/// at version `base`, or else as the caller last saw it.
#[derive(Clone, PartialEq)]
#[expect(missing_docs, reason = "each variant's text names its fields")]
#[non_exhaustive]
pub enum Act {
    /// Click the target.
    Click { target: Target, click: Click },
    /// Leave the pointer over the target.
    Hover { target: Target },
    /// Press on one target, move in `steps` moves, and release on the other.
    Drag { from: Target, to: Target, steps: u16, modifiers: Modifiers },
    /// Turn the wheel over the target, or over the middle of the window.
    Scroll { target: Option<Target>, by: Point },
    /// Scroll until the target is on screen.
    ScrollIntoView { target: Target },
    /// Give the target the keyboard.
    Focus { target: Target },
    /// Replace a field's text, and press Enter if `submit`.
    Fill { target: Option<Target>, text: String, submit: bool, base: Option<Version> },
    /// Type at a field's caret, or at its end if it does not have the keyboard.
    Type { target: Option<Target>, text: String, base: Option<Version> },
    /// Put a field's caret `at` a character, and select `length` characters from there.
    SetCaret { target: Target, at: usize, length: usize },
    /// Set a slider, a checkbox or a combo box, or fill a field.
    SetValue { target: Target, value: Setting, base: Option<Version> },
    /// Press chords, one after another.
    Press { keys: Keys },
}

impl Act {
    /// A plain click.
    pub fn click(target: Target) -> Self {
        Self::Click { target, click: Click::default() }
    }

    /// Replaces the text of a field that is as the caller last saw it.
    pub fn fill(target: Target, text: impl Into<String>) -> Self {
        Self::Fill { target: Some(target), text: text.into(), submit: false, base: None }
    }

    /// The method that does it, by which a policy and the activity log know it.
    pub fn method(&self) -> &'static str {
        match self {
            Self::Click { .. } => "ui.click",
            Self::Hover { .. } => "ui.hover",
            Self::Drag { .. } => "ui.drag",
            Self::Scroll { .. } => "ui.scroll",
            Self::ScrollIntoView { .. } => "ui.scroll_into_view",
            Self::Focus { .. } => "ui.focus",
            Self::Fill { .. } => "ui.fill",
            Self::Type { .. } => "ui.type",
            Self::SetCaret { .. } => "ui.set_caret",
            Self::SetValue { .. } => "ui.set_value",
            Self::Press { .. } => "ui.press",
        }
    }

    fn is_within_limits(&self) -> Result<(), Error> {
        Err(match self {
            Self::Fill { text, .. }
            | Self::Type { text, .. }
            | Self::SetValue { value: Setting::Text(text), .. }
                if text.len() > MAX_TEXT_BYTES =>
            {
                let cause = format!("one act takes at most {MAX_TEXT_BYTES} bytes");
                Error::limit(format!("{cause}; type it in parts"))
            }
            Self::Click { click, .. } if !(1..=3).contains(&click.count) => {
                Error::bad_params("count is 1, 2 or 3")
            }
            Self::Drag { steps, .. } if !(1..=MAX_DRAG_STEPS).contains(steps) => {
                Error::bad_params(format!("steps is from 1 to {MAX_DRAG_STEPS}"))
            }
            Self::Scroll { by, .. } if !(by.x.is_finite() && by.y.is_finite()) => {
                Error::bad_params("a scroll goes a finite number of points")
            }
            _ => return Ok(()),
        })
    }

    /// The element that it starts on.
    fn target(&self) -> Option<&Target> {
        match self {
            Self::Click { target, .. }
            | Self::Hover { target }
            | Self::Drag { from: target, .. }
            | Self::ScrollIntoView { target }
            | Self::Focus { target }
            | Self::SetCaret { target, .. }
            | Self::SetValue { target, .. } => Some(target),
            Self::Scroll { target, .. } | Self::Fill { target, .. } | Self::Type { target, .. } => {
                target.as_ref()
            }
            Self::Press { .. } => None,
        }
    }
}

impl Access {
    /// Carries out an act. When this returns `Ok`, it has happened and reads show its result.
    pub async fn act(&self, act: Act) -> Result<(), Error> {
        act.is_within_limits()?;
        self.in_one_frame(move |access| async move {
            let asked_at = access.clock().now();
            access.let_target_appear(&act).await?;
            let turn = Turn::take_since(access, asked_at).await?;
            match act {
                Act::Click { target, click } => turn.click(target, click).await,
                Act::Hover { target } => turn.hover(target).await,
                Act::Drag { from, to, steps, modifiers } => {
                    turn.drag(from, to, steps, modifiers).await
                }
                Act::Scroll { target, by } => turn.scroll(target, by).await,
                Act::ScrollIntoView { target } => turn.scroll_into_view(target).await,
                Act::Focus { target } => turn.focus(target).await,
                Act::Fill { target, text, submit, base } => {
                    turn.fill(target, text, base).await?;
                    if submit { turn.press(&[Key::Enter.into()]).await } else { Ok(()) }
                }
                Act::Type { target, text, base } => turn.type_text(target, text, base).await,
                Act::SetCaret { target, at, length } => turn.set_caret(target, at, length).await,
                Act::SetValue { target, value, base } => turn.set_value(target, value, base).await,
                Act::Press { keys } => turn.press(keys.chords()).await,
            }
        })
        .await
    }

    /// Outlines an element in the live window for up to a minute, and gives the outlined rect.
    pub async fn highlight(&self, target: Target, duration: Duration) -> Result<Rect, Error> {
        let duration = duration.min(MAX_HIGHLIGHT);
        let turn = Turn::take(self.clone()).await?;
        let performed = turn.perform(move |sight| {
            sight.grant.require(Grant::READER, "highlighting")?;
            let element = sight.find(&target)?;
            if !element.is_visible() {
                let shown = sight.view.outermost_withheld(element);
                return sight.may_scroll_to(shown).map(|()| Plan::reveal(shown));
            }
            Ok(Plan::on(element, Effect::Highlight { rect: element.rect(), duration }))
        });
        match performed.await?.plan.effect {
            Effect::Highlight { rect, .. } => Ok(rect),
            _ => Ok(Rect::default()),
        }
    }

    /// Changes how time runs for the app.
    pub async fn set_time(&self, change: TimeChange) -> Result<(), Error> {
        let needs = Grant::of(Capability::EditTree);
        self.perform_alone(needs, "setting the app's clock", Effect::SetTime(change))
            .await
            .map(drop)
    }

    /// Opens or closes the app's inspector, for the person to see. `None` toggles it.
    pub async fn show_inspector(&self, open: Option<bool>) -> Result<(), Error> {
        let (needs, doing) = (Grant::of(Capability::EditTree), "showing the inspector");
        self.perform_alone(needs, doing, Effect::ShowInspector(open)).await.map(drop)
    }

    /// Asks the app to close, and says whether it will. With `discard` it cannot decline.
    pub async fn quit(&self, discard: bool) -> Result<bool, Error> {
        let (needs, doing) = if discard {
            (Grant::of(Capability::Act).with(Capability::EditTree), "discarding unsaved work")
        } else {
            (Grant::of(Capability::Act), "closing the app")
        };
        Ok(!self.perform_alone(needs, doing, Effect::Quit { discard }).await?.declined)
    }

    async fn perform_alone(
        &self,
        needs: Grant,
        doing: &'static str,
        effect: Effect,
    ) -> Result<crate::Report, Error> {
        let turn = Turn::take(self.clone()).await?;
        let performed = turn.perform(move |sight| {
            sight.grant.require(needs, doing).map(|()| Plan::new(effect.clone()))
        });
        Ok(performed.await?.report)
    }

    /// Only an id or a text can name something that is not there yet.
    async fn let_target_appear(&self, act: &Act) -> Result<(), Error> {
        let Some(target @ (Target::Id(_) | Target::Text { .. })) = act.target() else {
            return Ok(());
        };
        let looks = matches!(act, Act::Scroll { .. } | Act::ScrollIntoView { .. });
        let appearing = self.watch(APPEARING, |sight, _| {
            let is_ready = match sight.find(target) {
                Ok(element) => looks || element.is_enabled() || !sight.grant.has(Capability::Act),
                Err(error) => !matches!(error, Error::NotFound { .. }),
            };
            Ok(is_ready.then_some(()))
        });
        appearing.await.map(drop).map_err(|error| error.with_outcome(Outcome::NotRun))
    }
}

/// Leaves out the details, which hold typed text.
impl fmt::Debug for Act {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Act").field("target", &self.target()).finish_non_exhaustive()
    }
}
