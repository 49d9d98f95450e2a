//! Keys and clicks, for one of the app's windows.

use transom_core::{Button, Chord, Click, Error, Key, Modifiers, Point};
use x11rb::{
    CURRENT_TIME, NONE,
    connection::Connection,
    cookie::VoidCookie,
    protocol::{
        Event,
        xproto::{
            AtomEnum, BUTTON_PRESS_EVENT, BUTTON_RELEASE_EVENT, ConnectionExt, CreateWindowAux,
            ENTER_NOTIFY_EVENT, EventMask, InputFocus, KEY_PRESS_EVENT, KEY_RELEASE_EVENT,
            KeyButMask, KeyPressEvent, MOTION_NOTIFY_EVENT, PropMode, Window, WindowClass,
            WindowWrapper,
        },
    },
    wrapper::ConnectionExt as _,
};

use super::{Display, Failed, Own, Route, coordinate, window_of};
use crate::{
    error::declined,
    node::Plane,
    pane::{Item, Pane},
};

/// How far one notch of the wheel scrolls, roughly, in pixels.
const NOTCH: f32 = 90.0;

const MAX_NOTCHES: usize = 1000;

/// One event: its kind, its key or button, what is held, and where the pointer is.
pub(super) type Step = (u8, u8, KeyButMask, Point);

impl Display {
    /// Gives the pane's window the keyboard, without raising it. Shortcuts work only then.
    pub(crate) fn activate(&self, pane: &Pane) -> Result<(), Error> {
        if pane.roots().any(|root| root.node.plane == Plane::Menu) {
            return Ok(());
        }
        Ok(self.give_keyboard(self.keyboard_window(pane)?.window)?)
    }

    pub(super) fn give_keyboard(&self, window: Window) -> Result<(), Failed> {
        if !self.has_keyboard(window)? {
            self.x.set_input_focus(InputFocus::PARENT, window, CURRENT_TIME)?.check()?;
        }
        Ok(())
    }

    pub(super) fn has_keyboard(&self, window: Window) -> Result<bool, Failed> {
        let focus = self.x.get_input_focus()?.reply()?.focus;
        // GTK keeps the keyboard in a child of its window.
        let parent = self.x.query_tree(focus)?.reply().map_or(NONE, |tree| tree.parent);
        Ok(focus == window || parent == window)
    }

    pub(crate) fn press(&self, pane: &Pane, chord: Chord) -> Result<(), Error> {
        let (code, is_shifted) = self.keycode(keysym(chord.key()))?.ok_or_else(|| {
            Error::unsupported(format!(
                "this keyboard has no key {}; type text instead",
                chord.key()
            ))
        })?;
        let shift = chord.modifiers().shift || is_shifted;
        let (held, at) = (mask(Modifiers { shift, ..chord.modifiers() }), Point::default());
        let steps = [KEY_PRESS_EVENT, KEY_RELEASE_EVENT].map(|kind| (kind, code, held, at));
        self.deliver(&self.keyboard_window(pane)?, steps)
    }

    pub(crate) fn click(&self, pane: &Pane, at: Point, click: Click) -> Result<(), Error> {
        let button = if click.button == Button::Secondary { 3 } else { 1 };
        let clicks = std::iter::repeat_n(button, click.count.into());
        self.deliver(&self.pointer_window(pane, at)?, clicks_at(at, mask(click.modifiers), clicks))
    }

    pub(crate) fn hover(&self, pane: &Pane, at: Point) -> Result<(), Error> {
        self.deliver(&self.pointer_window(pane, at)?, approach(at))
    }

    pub(crate) fn turn_wheel(&self, pane: &Pane, at: Point, by: Point) -> Result<(), Error> {
        let notches = |distance: f32, back: u8| {
            let count = usize::from(coordinate((distance.abs() / NOTCH).ceil()).unsigned_abs());
            std::iter::repeat_n(back + u8::from(distance > 0.0), count.min(MAX_NOTCHES))
        };
        let steps = clicks_at(at, KeyButMask::default(), notches(by.y, 4).chain(notches(by.x, 6)));
        // Qt takes a wheel only from a real device.
        self.fake(&self.pointer_window(pane, at)?, &steps.collect::<Vec<_>>())
    }

    /// Presses at a point. If it `slips`, it lets go outside the window, which is no click.
    pub(crate) fn touch(&self, pane: &Pane, at: Point, slips: bool) -> Result<(), Error> {
        let own = self.pointer_window(pane, at)?;
        let end = if slips { own.rect.expand(20.0).min } else { at };
        let (none, down) = (KeyButMask::default(), KeyButMask::BUTTON1);
        let press = [(BUTTON_PRESS_EVENT, 1, none, at), (MOTION_NOTIFY_EVENT, 0, down, end)];
        let steps = approach(at).chain(press).chain([(BUTTON_RELEASE_EVENT, 1, down, end)]);
        self.deliver(&own, steps)
    }

    /// Toolkits pass keys on to an open menu themselves.
    fn keyboard_window(&self, pane: &Pane) -> Result<Own, Error> {
        self.own(pane.roots().rfind(|root| matches!(root.node.plane, Plane::Same | Plane::Modal)))
    }

    fn pointer_window(&self, pane: &Pane, at: Point) -> Result<Own, Error> {
        self.own(pane.roots().rfind(|root| root.node.rect.contains(at)))
    }

    fn own(&self, root: Option<&Item>) -> Result<Own, Error> {
        window_of(&self.sheets()?, &root.ok_or_else(|| declined("show a window there"))?.node)
            .cloned()
    }

    fn deliver(&self, own: &Own, steps: impl IntoIterator<Item = Step>) -> Result<(), Error> {
        let steps: Vec<_> = steps.into_iter().collect();
        match self.route {
            Route::Addressed => Ok(self.send(own, &steps)?),
            Route::Devices => self.fake(own, &steps),
        }
    }

    fn send(&self, own: &Own, steps: &[Step]) -> Result<(), Failed> {
        let (time, mut first) = (self.now()?, None);
        for &(kind, detail, state, at) in steps {
            // Events of the keyboard and the pointer share one layout.
            let event = KeyPressEvent {
                response_type: kind,
                detail,
                sequence: 0,
                time,
                root: self.root,
                event: own.window,
                child: NONE,
                root_x: coordinate(at.x),
                root_y: coordinate(at.y),
                event_x: coordinate(at.x - own.rect.min.x),
                event_y: coordinate(at.y - own.rect.min.y),
                state,
                // In an event of entering, this is the mode, which has to be the normal one.
                same_screen: kind != ENTER_NOTIFY_EVENT,
            };
            // With no mask, it goes to the client that made the window and to no other.
            let sent = self.x.send_event(false, own.window, EventMask::NO_EVENT, event)?;
            first.get_or_insert(sent);
        }
        // A later one fails too if the input has closed the window.
        first.map_or(Ok(()), VoidCookie::check)?;
        Ok(self.x.sync()?)
    }

    /// The server's time, which toolkits need to tell a double click, and to open a menu.
    pub(super) fn now(&self) -> Result<u32, Failed> {
        let hears = CreateWindowAux::new().event_mask(EventMask::PROPERTY_CHANGE);
        let class = WindowClass::INPUT_ONLY;
        let clock =
            WindowWrapper::create_window(&self.x, 0, self.root, 0, 0, 1, 1, 0, class, 0, &hears)?;
        self.x
            .change_property8(
                PropMode::APPEND,
                clock.window(),
                AtomEnum::WM_NAME,
                AtomEnum::STRING,
                &[],
            )?
            .check()?;
        let events = std::iter::from_fn(|| self.x.poll_for_event().ok().flatten());
        let times = events.filter_map(|event| match event {
            Event::PropertyNotify(event) => Some(event.time),
            _ => None,
        });
        times.last().ok_or(Failed::Refused)
    }

    /// The key with this symbol, and whether it takes Shift.
    pub(super) fn keycode(&self, keysym: u32) -> Result<Option<(u8, bool)>, Failed> {
        let (first, last) = (self.x.setup().min_keycode, self.x.setup().max_keycode);
        let map = self.x.get_keyboard_mapping(first, last - first + 1)?.reply()?;
        let keys = || (first..=last).zip(map.keysyms.chunks(map.keysyms_per_keycode.max(1).into()));
        let at_level =
            |level: usize| keys().find(|(_, symbols)| symbols.get(level) == Some(&keysym));
        Ok([false, true].into_iter().find_map(|shift| Some((at_level(shift.into())?.0, shift))))
    }
}

fn clicks_at(
    at: Point,
    held: KeyButMask,
    buttons: impl Iterator<Item = u8>,
) -> impl Iterator<Item = Step> {
    approach(at).chain(buttons.flat_map(move |button| {
        let down = held | if button <= 5 { 0x80_u16 << button } else { 0 };
        [(BUTTON_PRESS_EVENT, button, held, at), (BUTTON_RELEASE_EVENT, button, down, at)]
    }))
}

fn approach(at: Point) -> impl Iterator<Item = Step> {
    [ENTER_NOTIFY_EVENT, MOTION_NOTIFY_EVENT]
        .into_iter()
        .map(move |kind| (kind, 0, KeyButMask::default(), at))
}

fn mask(Modifiers { command, ctrl, alt, shift }: Modifiers) -> KeyButMask {
    let masks = [
        (command || ctrl, KeyButMask::CONTROL),
        (alt, KeyButMask::MOD1),
        (shift, KeyButMask::SHIFT),
    ];
    masks
        .into_iter()
        .filter(|&(is_held, _)| is_held)
        .fold(KeyButMask::default(), |all, (_, it)| all | it)
}

fn keysym(key: Key) -> u32 {
    match key {
        Key::Char(latin @ ..='\u{ff}') => latin.into(),
        Key::Char(other) => 0x0100_0000 | u32::from(other),
        Key::Function(number) => 0xffbd + u32::from(number),
        Key::Home => 0xff50,
        Key::Left => 0xff51,
        Key::Up => 0xff52,
        Key::Right => 0xff53,
        Key::Down => 0xff54,
        Key::PageUp => 0xff55,
        Key::PageDown => 0xff56,
        Key::End => 0xff57,
        Key::Insert => 0xff63,
        Key::Enter => 0xff0d,
        Key::Tab => 0xff09,
        Key::Backspace => 0xff08,
        Key::Escape => 0xff1b,
        Key::Delete => 0xffff,
    }
}
