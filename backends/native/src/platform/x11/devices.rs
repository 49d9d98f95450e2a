//! Input through the real keyboard and pointer, for GTK 4, which ignores events that are sent to it.
//!
//! The server is held still from the check that the input would reach the app until it is made.

use std::time::Duration;

use transom_core::{Error, Point};
use x11rb::{
    CURRENT_TIME, NONE,
    protocol::{
        xproto::{
            ConfigureWindowAux, ConnectionExt, ENTER_NOTIFY_EVENT, EventMask, GrabMode, GrabStatus,
            KEY_PRESS_EVENT, KEY_RELEASE_EVENT, KeyButMask, ModMask, StackMode,
        },
        xtest::ConnectionExt as _,
    },
    wrapper::ConnectionExt as _,
};

use super::{Display, Failed, Own, coordinate, input::Step};

/// How long a window manager takes to raise a window.
const RAISING: Duration = Duration::from_millis(200);

/// Each modifier, and the symbol of its key.
const MODIFIERS: [(KeyButMask, u32); 3] =
    [(KeyButMask::CONTROL, 0xffe3), (KeyButMask::MOD1, 0xffe9), (KeyButMask::SHIFT, 0xffe1)];

impl Display {
    pub(super) fn fake(&self, own: &Own, steps: &[Step]) -> Result<(), Error> {
        let Some(&(kind, code, _, at)) = steps.first() else { return Ok(()) };
        let held = steps.iter().fold(KeyButMask::default(), |all, step| all | step.2);
        let key = (kind == KEY_PRESS_EVENT).then_some(code);
        if key.is_none() && !self.is_on_top(own, at)? {
            self.raise(own)?;
        }
        self.alone(|| match self.obstacle(own, key, held, at)? {
            Some(obstacle) => Err(Error::not_actionable(obstacle)),
            None => Ok(self.play(held, steps)?),
        })
    }

    /// Why the input could reach something other than the app.
    fn obstacle(
        &self,
        own: &Own,
        key: Option<u8>,
        held: KeyButMask,
        at: Point,
    ) -> Result<Option<&'static str>, Failed> {
        let locks = KeyButMask::LOCK | KeyButMask::MOD2;
        // The bits above the buttons' say which layout is in use.
        let by_hand =
            u16::from(self.x.query_pointer(self.root)?.reply()?.mask.remove(locks)) & 0x1fff;
        let has_popup =
            self.sheets()?.iter().any(|it| it.own.as_ref().is_some_and(|it| it.is_popup));
        let is_the_desktops = match key {
            // Not every desktop's grabs can be asked about, and theirs are mostly with Alt.
            _ if held.contains(KeyButMask::MOD1) => true,
            Some(key) => self.is_taken(key, held)?,
            None => false,
        };
        Ok(Some(if is_the_desktops {
            "the desktop may take that for a shortcut of its own; use the app's menu"
        } else if by_hand != 0 {
            "the person is holding a key or a button; retry shortly"
        } else if !has_popup && self.is_grabbed()? {
            "another program holds the keyboard or the pointer, as a lock screen does; retry later"
        } else if key.is_some() && !self.has_keyboard(own.window)? {
            "another window has taken the keyboard; retry"
        } else if key.is_none() && !self.is_on_top(own, at)? {
            "another window covers that place; ask the user to uncover it"
        } else {
            return Ok(None);
        }))
    }

    fn is_on_top(&self, own: &Own, at: Point) -> Result<bool, Failed> {
        let there = self.x.translate_coordinates(
            self.root,
            self.root,
            coordinate(at.x),
            coordinate(at.y),
        )?;
        Ok(there.reply()?.child == self.frame_of(own.window)?)
    }

    fn raise(&self, own: &Own) -> Result<(), Failed> {
        self.give_keyboard(own.window)?;
        self.x
            .configure_window(own.window, &ConfigureWindowAux::new().stack_mode(StackMode::ABOVE))?
            .check()?;
        std::thread::sleep(RAISING);
        Ok(())
    }

    /// Whether another program has asked for this chord wherever it is pressed.
    fn is_taken(&self, key: u8, held: KeyButMask) -> Result<bool, Failed> {
        let (held, mode) = (ModMask::from(u16::from(held)), GrabMode::ASYNC);
        let is_taken = self.x.grab_key(false, self.root, held, key, mode, mode)?.check().is_err();
        self.x.ungrab_key(key, self.root, held)?;
        Ok(is_taken)
    }

    /// A grab fails as already taken before it fails for a time yet to come, so none is made.
    fn is_grabbed(&self) -> Result<bool, Failed> {
        let (mode, never) = (GrabMode::ASYNC, self.now()?.wrapping_add(u32::MAX / 4));
        let keyboard = self.x.grab_keyboard(false, self.root, never, mode, mode)?;
        let pointer = self.x.grab_pointer(
            false,
            self.root,
            EventMask::NO_EVENT,
            mode,
            mode,
            NONE,
            NONE,
            never,
        )?;
        Ok([keyboard.reply()?.status, pointer.reply()?.status]
            .contains(&GrabStatus::ALREADY_GRABBED))
    }

    fn play(&self, held: KeyButMask, steps: &[Step]) -> Result<(), Failed> {
        let fake = |kind, detail, (x, y)| {
            self.x.xtest_fake_input(kind, detail, CURRENT_TIME, self.root, x, y, 0).map(drop)
        };
        let mut modifiers = Vec::new();
        for (_, keysym) in MODIFIERS.into_iter().filter(|&(mask, _)| held.contains(mask)) {
            modifiers.push(self.keycode(keysym)?.ok_or(Failed::Refused)?.0);
        }
        modifiers.iter().try_for_each(|&key| fake(KEY_PRESS_EVENT, key, (0, 0)))?;
        for &(kind, detail, _, at) in steps.iter().filter(|step| step.0 != ENTER_NOTIFY_EVENT) {
            fake(kind, detail, (coordinate(at.x), coordinate(at.y)))?;
        }
        modifiers.iter().try_for_each(|&key| fake(KEY_RELEASE_EVENT, key, (0, 0)))?;
        Ok(self.x.sync()?)
    }
}
