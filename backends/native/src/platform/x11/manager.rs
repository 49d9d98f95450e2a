//! What an app says to its window manager, and takes from it.

use std::time::Duration;

use transom_core::Error;
use x11rb::{
    protocol::xproto::{ClientMessageEvent, ConnectionExt, EventMask},
    wrapper::ConnectionExt as _,
};

use super::{Display, Failed, window_of};
use crate::node::Node;

impl Display {
    /// Asks each of the app's windows to close, as the button in its title bar does.
    pub(crate) fn close_all(&self) -> Result<(), Error> {
        let data = [self.atoms.WM_DELETE_WINDOW, self.now()?, 0, 0, 0];
        for window in self.managed(&self.clients()?)? {
            let event = ClientMessageEvent::new(32, window, self.atoms.WM_PROTOCOLS, data);
            self.x.send_event(false, window, EventMask::NO_EVENT, event).map_err(Failed::from)?;
        }
        Ok(self.x.sync().map_err(Failed::from)?)
    }

    /// Whether the window manager has been told that a window is modal, if it can be found.
    pub(crate) fn is_modal(&self, top: &Node) -> Option<bool> {
        let window = window_of(&self.sheets().ok()?, top).ok()?.window;
        let states = self.numbers(window, self.atoms._NET_WM_STATE).ok()?;
        Some(states.contains(&self.atoms._NET_WM_STATE_MODAL))
    }

    /// Whether one of the app's showing windows says that it is a menu.
    pub(crate) fn shows_menu(&self) -> Result<bool, Error> {
        let atoms = &self.atoms;
        let menus = [atoms._NET_WM_WINDOW_TYPE_DROPDOWN_MENU, atoms._NET_WM_WINDOW_TYPE_POPUP_MENU];
        let own = self.sheets()?.into_iter().filter_map(|sheet| sheet.own);
        let types = (own.filter(|own| own.is_popup))
            .filter_map(|popup| self.numbers(popup.window, atoms._NET_WM_WINDOW_TYPE).ok());
        Ok(types.flatten().any(|it| menus.contains(&it)))
    }

    /// How long ago a key or a button was last pressed in the app, by its own record.
    pub(crate) fn since_input(&self) -> Option<Duration> {
        let number = |window, property| self.numbers(window, property).ok()?.pop();
        let windows = self.managed(&self.clients().ok()?).ok()?;
        // A toolkit keeps it on the window, or on a helper that the window names.
        let helpers =
            windows.iter().filter_map(|&it| number(it, self.atoms._NET_WM_USER_TIME_WINDOW));
        let keepers = helpers.chain(windows.iter().copied());
        let stamps: Vec<_> =
            keepers.filter_map(|it| number(it, self.atoms._NET_WM_USER_TIME)).collect();
        let now = self.now().ok()?;
        stamps.into_iter().map(|stamp| Duration::from_millis(now.wrapping_sub(stamp).into())).min()
    }
}
