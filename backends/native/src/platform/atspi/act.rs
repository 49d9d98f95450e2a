//! Carrying out effects: by AT-SPI where the toolkit takes them so, and else by X11 events.

use std::time::Duration;

use atspi_common::State;
use futures_util::future::try_join_all;
use tokio::time::{Instant, sleep, timeout};
use transom_core::{Button, Click, Effect, Error, Handle, Key, Point, Role};

use super::{
    AtSpi, Toolkit,
    find::dial,
    object::{ACTION, COMPONENT, EDITABLE, Object, TEXT},
};
use crate::{
    error::declined,
    node::{Plane, vanished},
    pane::{Item, Pane},
    platform::{Sent, lacks, x11::Display},
};

/// What toolkits call the action that a click does.
const CLICKS: [&str; 5] = ["click", "press", "toggle", "showmenu", "jump"];

/// A widget's own actions come first. GTK 4 lists those of its action groups after them.
const MAX_ACTIONS: i32 = 4;

/// How long the answer to an action is waited for. Qt gives none while a dialog that it opens runs.
const ACTION_ANSWER: Duration = Duration::from_millis(300);

/// How long a widget has to say that it has the keyboard, and the pause between asking.
const FOCUSING: (Duration, Duration) = (Duration::from_secs(1), Duration::from_millis(10));

impl AtSpi {
    pub(super) async fn send(&self, effect: &Effect, pane: &Pane) -> Result<Sent, Error> {
        let (item, corner) = (|handle| pane.target(handle), pane.bounds().min);
        let on_screen = |at: Point| Point { x: corner.x + at.x, y: corner.y + at.y };
        if effect.is_input() {
            // A stopped app would take its X11 events when it resumes, after the call has failed.
            self.ping().await?;
            self.check_for_unlisted_menu(effect, pane)?;
        }
        match *effect {
            Effect::Activate { node, at } => {
                return self.activate(pane, item(node)?, on_screen(at)).await;
            }
            Effect::Click { at, click } => self.click(pane, on_screen(at), click)?,
            Effect::Hover { at } => self.display("hovering")?.hover(pane, on_screen(at))?,
            Effect::Scroll { at, by } => self.scroll(pane, on_screen(at), by).await?,
            Effect::Reveal { node } => return self.reveal(pane, item(node)?).await,
            Effect::Focus { node } if item(node)?.node.focused => return Ok(Sent::Nothing),
            Effect::Focus { node } => self.focus(pane, item(node)?).await?,
            Effect::Select { node, ref range } => {
                let field = self.field(pane, item(node)?).await?;
                let text = item(node)?.node.value.as_deref();
                let [from, to] = [range.start, range.end].map(|at| match text {
                    Some(text) => self.toolkit.offset(text, at),
                    None => at.try_into().unwrap_or(i32::MAX),
                });
                // A refusal would give away the length of a password.
                let end = field.length().await?.unwrap_or(0);
                select(field, from.min(end), to.min(end)).await?;
            }
            Effect::SetText { node, ref text } => {
                let field = self.field(pane, item(node)?).await?;
                took(
                    field.call(EDITABLE, "SetTextContents", &sendable(text)?).await?,
                    "take the text",
                )?;
                let end = field.length().await?.unwrap_or(0);
                select(field, end, end).await?;
            }
            Effect::InsertText { node, ref text, at_end } => {
                self.insert(self.field(pane, item(node)?).await?, sendable(text)?, at_end).await?;
            }
            Effect::SetNumber { node, value } => {
                self.object(node)?
                    .set_number(value)
                    .await?
                    .ok_or_else(|| declined("take the number"))?;
            }
            Effect::Press { focus: Some(node), chord, .. }
                if chord.key() == Key::Delete
                    && chord.modifiers().shift
                    && item(node)?.node.role.is_text_field() =>
            {
                return Err(Error::unsupported(
                    "Shift+Delete would cut to the system's clipboard; press Mod+X or Delete",
                ));
            }
            Effect::Press { focus, chord, .. } => {
                let display = self.display("pressing keys")?;
                match focus {
                    Some(node) => self.focus(pane, item(node)?).await?,
                    None => display.activate(pane)?,
                }
                display.press(pane, chord)?;
            }
            Effect::Capture => {
                return self.display("a screenshot")?.capture(pane).map(Sent::Picture);
            }
            Effect::Quit { discard: true } => return Err(lacks("discarding unsaved work")),
            Effect::Quit { .. } if pane.core_layers().iter().any(|layer| layer.modal) => {
                return Err(Error::not_actionable("a dialog or a menu is open; close that first"));
            }
            Effect::Quit { .. } => self.display("closing the app")?.close_all()?,
            _ => return Err(lacks("that")),
        }
        Ok(Sent::AT_ONCE)
    }

    pub(super) fn object(&self, handle: Handle) -> Result<Object<'_>, Error> {
        let entry = self.mirror.entries.get(&handle).ok_or_else(vanished)?;
        Ok(Object::new(self.line(), &entry.path))
    }

    pub(super) fn display(&self, doing: &str) -> Result<&Display, Error> {
        self.display.as_ref().ok_or_else(|| {
            Error::unsupported(format!(
                "{doing} takes X11 here; start the app with GDK_BACKEND=x11 or QT_QPA_PLATFORM=xcb"
            ))
        })
    }

    /// Qt does not list a menu that has no parent. It takes all input, and no rule covers its items.
    fn check_for_unlisted_menu(&self, effect: &Effect, pane: &Pane) -> Result<(), Error> {
        let closes = matches!(effect, Effect::Press { chord, .. } if *chord == Key::Escape.into());
        if let Some(display) = &self.display
            && self.toolkit == Toolkit::Qt
            && !closes
            && pane.roots().all(|root| root.node.plane != Plane::Menu)
            && display.shows_menu()?
        {
            return Err(Error::not_actionable(
                "the app has a menu open that it does not list in this window; press Escape to \
                 close it",
            ));
        }
        Ok(())
    }

    fn click(&self, pane: &Pane, at: Point, click: Click) -> Result<(), Error> {
        if click.button == Button::Middle {
            return Err(lacks("a middle click, which pastes the system's selection,"));
        }
        self.display("this click")?.click(pane, at, click)
    }

    async fn activate(&self, pane: &Pane, item: &Item, at: Point) -> Result<Sent, Error> {
        let is_item = matches!(item.node.role, Role::MenuItem | Role::ListItem | Role::TreeItem);
        let takes_pointer = self.display.is_some()
            && match self.toolkit {
                // By its action, Qt runs an item and leaves its menu open.
                Toolkit::Qt => is_item,
                // In a dialog that an action has opened, the first key freezes the app for good.
                Toolkit::Gtk3 => true,
                Toolkit::Gtk4 | Toolkit::Other => false,
            };
        let object = self.object(item.node.handle)?;
        let action = if takes_pointer { None } else { click_action(object).await? };
        let Some(action) = action else {
            return self.click(pane, at, Click::default()).map(|()| Sent::AT_ONCE);
        };

        // GTK 3 serves a connection no further while a dialog that was opened through it runs.
        let spare = match &self.direct {
            Some((_, address)) => dial(address).await,
            None => None,
        };
        let object = Object::new(spare.as_ref().unwrap_or(&self.bus), object.path);
        if let Ok(answer) = timeout(ACTION_ANSWER, object.call(ACTION, "DoAction", &action)).await {
            took(answer?, "take the click")?;
        }
        // These show a button as pressed for a moment before they click it.
        Ok(Sent::Input(Duration::from_millis(match self.toolkit {
            Toolkit::Gtk4 => 270,
            Toolkit::Qt => 120,
            Toolkit::Gtk3 | Toolkit::Other => 0,
        })))
    }

    /// A text field, with the keyboard and with its selection as it was.
    async fn field(&self, pane: &Pane, item: &Item) -> Result<Object<'_>, Error> {
        let field = self.object(item.node.handle)?;
        // Text needs no keyboard, and without X11 there may be no way to give it.
        if !item.node.focused && self.display.is_some() {
            self.focus(pane, item).await?;
        }
        Ok(field)
    }

    async fn focus(&self, pane: &Pane, item: &Item) -> Result<(), Error> {
        if let Some(display) = &self.display {
            display.activate(pane)?;
        }
        if item.node.focused {
            return Ok(());
        }
        let (object, role) = (self.object(item.node.handle)?, item.node.role);
        let selection = if role.is_text_field() { Some(object.selection().await?) } else { None };
        if object.call(COMPONENT, "GrabFocus", &()).await? != Some(true) {
            // GTK 4 has no such call. A press that is let go elsewhere gives the keyboard, and no click.
            if !role.is_text_field()
                && !matches!(role, Role::Button | Role::Checkbox | Role::Radio | Role::SpinButton)
            {
                return Err(lacks("focusing this kind of control"));
            }
            let at = item.shown.at(0.1, 0.5);
            self.display("moving the keyboard")?.touch(pane, at, role.is_pressed())?;
        }

        let (start, (patience, pause)) = (Instant::now(), FOCUSING);
        while !object.states().await?.contains(State::Focused) {
            // A combo box hands the keyboard to a part of itself.
            if role == Role::Combobox {
                break;
            }
            if start.elapsed() > patience {
                return Err(declined("give it the keyboard"));
            }
            sleep(pause).await;
        }
        // Taking the keyboard can select all the text, or move the caret.
        match selection {
            Some((from, to)) => select(object, from, to).await,
            None => Ok(()),
        }
    }

    async fn insert(&self, field: Object<'_>, text: &str, at_end: bool) -> Result<(), Error> {
        let end = field.length().await?.unwrap_or(0);
        let (from, to) = if at_end { (end, end) } else { field.selection().await? };
        if from < to {
            took(field.call(EDITABLE, "DeleteText", &(from, to)).await?, "delete the selection")?;
        }
        let units = self.toolkit.offset(text, usize::MAX);
        let length = if self.toolkit == Toolkit::Qt {
            units
        } else {
            text.len().try_into().unwrap_or(i32::MAX)
        };
        if !text.is_empty() {
            took(
                field.call(EDITABLE, "InsertText", &(from, text, length)).await?,
                "take the text",
            )?;
        }
        let caret = from.saturating_add(units);
        select(field, caret, caret).await
    }
}

async fn click_action(object: Object<'_>) -> Result<Option<i32>, Error> {
    let count = object.get(ACTION, "NActions").await?.unwrap_or(0).min(MAX_ACTIONS);
    let name = async |index: i32| object.call::<String>(ACTION, "GetName", &index).await;
    let names = try_join_all((0..count).map(name)).await?;
    let is_click = |name: &String| CLICKS.contains(&name.to_lowercase().as_str());
    Ok((0..)
        .zip(names)
        .find(|(_, name)| name.as_ref().is_some_and(is_click))
        .map(|(index, _)| index))
}

async fn select(field: Object<'_>, from: i32, to: i32) -> Result<(), Error> {
    field.call::<bool>(TEXT, "SetCaretOffset", &to).await?;
    if from == to {
        return Ok(());
    }
    // GTK 4 selects, and gives no answer.
    _ = timeout(ACTION_ANSWER, field.call::<bool>(TEXT, "AddSelection", &(from, to))).await;
    took(Some(field.selection().await? == (from, to)), "select the text")
}

/// The bus drops a connection that sends a NUL.
fn sendable(text: &str) -> Result<&str, Error> {
    if text.contains('\0') {
        return Err(Error::bad_params("an attached app takes no NUL character; leave it out"));
    }
    Ok(text)
}

fn took(answer: Option<bool>, what: &str) -> Result<(), Error> {
    if answer == Some(true) { Ok(()) } else { Err(declined(what)) }
}
