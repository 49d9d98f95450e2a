//! Chords: where each one goes, and which ones an agent may press.

use super::{Plan, Turn, text};
use crate::{
    Ability, Capability, Chord, Effect, Element, Error, Grant, Key, Modifiers, Order, Task, Tier,
    sight::{Sight, Use},
};

/// What a chord means to a text field.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Editing {
    Type(char),
    Copy,
    Cut,
    Paste,
    /// It changes the text.
    Change,
    /// It moves the caret or the selection.
    Move,
}

impl Turn {
    pub(crate) async fn press(&self, mut chords: &[Chord]) -> Result<(), Error> {
        let steers = self.access().surface.can(Ability::Steer);
        while let Some((&chord, rest)) = chords.split_first() {
            if let Some((id, length)) = self.look(|sight| shortcut(sight, chords)).await? {
                let order = Order { task: Task::Command(id), params: "{}".to_owned() };
                self.run_orders(vec![Ok(order)], false).await?.pop().transpose()?;
                chords = chords.get(length..).unwrap_or_default();
            } else {
                self.perform(move |sight| plan(sight, chord, steers)).await?;
                chords = rest;
            }
        }
        Ok(())
    }
}

impl<'a> Sight<'a> {
    /// The element that the caller's keys go to: what it last focused, or else what has the
    /// keyboard, unless the person is typing there. One that it may not know of counts as gone.
    pub(crate) fn recipient(&self) -> Option<Element<'a>> {
        let own = self.memory.focus.and_then(|identity| self.view.by_identity(identity));
        let shared =
            self.view.focused().filter(|it| !self.tree.window(it.window()).person_is_typing);
        own.into_iter().chain(shared).find(|it| !self.tree.is_behind_modal(it.index()))
    }
}

/// The command that `chords` start with the shortcut of, and that shortcut's length.
fn shortcut(sight: &Sight<'_>, chords: &[Chord]) -> Result<Option<(String, usize)>, Error> {
    let Some((rule, length)) = sight.catalog.shortcut(chords) else {
        return Ok(None);
    };
    // As for the person, text keeps its letters and its clipboard keys, and a modal all keys.
    let is_for_text = matches!(
        chords.first().and_then(|&first| editing(first)),
        Some(Editing::Type(_) | Editing::Copy | Editing::Cut | Editing::Paste)
    );
    if is_for_text && sight.recipient().is_some_and(Element::takes_typing) {
        return Ok(None);
    }
    if sight.tree.modal_layer(0).is_some() {
        sight.grant.require(rule.needs, format_args!("running {}", rule.id))?;
        let cause =
            format!("the shortcut of {} does nothing while a dialog is open; close it", rule.id);
        return Err(Error::not_actionable(cause));
    }
    Ok(Some((rule.id.clone(), length)))
}

fn plan(sight: &mut Sight<'_>, chord: Chord, steers: bool) -> Result<Plan, Error> {
    sight.grant.require(Grant::to_act(Tier::Open), "pressing keys")?;
    let holder = sight.recipient();
    let window = holder.map_or(0, Element::window);
    sight.may_use_modal(window, Use::Act)?;
    if matches!(chord.key(), Key::Enter | Key::Char(' ')) {
        sight.may_pick_by_key(holder)?;
    }

    // A gated control never gets the real keyboard: only the caller's own keys stop at it.
    let onward = sight.onward(holder, chord).filter(|_| steers);
    let gated = onward.filter(|&next| !sight.may_hold(next)).map(Element::identity);
    let onward = onward.filter(|_| gated.is_none()).map(Element::handle);
    let press = |focus: Option<Element<'_>>| {
        let effect = Effect::Press { focus: focus.map(Element::handle), chord, onward };
        Plan { window, stops_at: gated, ..Plan::new(effect) }
    };

    // Tab only leaves a widget, so it may leave a gated one. An editor can take it as text.
    let focus = holder.filter(|&it| !steers || sight.may_hold(it));
    let unseen = sight.tree.focus.filter(|_| !steers && holder.is_none());
    let reached = focus.map(Element::index).or(unseen).map(|index| sight.tree.node(index));
    if chord.key() == Key::Tab && is_plain(chord) && !reached.is_some_and(|it| it.traits.multiline)
    {
        return Ok(press(focus));
    }

    let Some(recipient) = holder else {
        if unseen.is_some_and(|index| sight.view.element(index).is_none()) {
            let cause = "what has the keyboard is only for the app's user; focus a control first";
            return Err(Error::not_actionable(cause));
        }
        return may_press(sight, chord).map(|()| press(None));
    };
    // These keys only pass over an item, or close its menu.
    let node = sight.tree.node(recipient.index());
    let passes = matches!(chord.key(), Key::Escape | Key::Up | Key::Down | Key::Left | Key::Right);
    if passes && sight.tree.is_in_menu(node) && sight.is_guarded(node, Use::Act) {
        return may_press(sight, chord).map(|()| press(None));
    }
    sight.may_use(recipient, Use::Act)?;
    let pressed = Plan { subject: Some(recipient.identity()), ..press(holder) };
    match editing(chord).filter(|_| recipient.takes_typing()) {
        Some(Editing::Type(c)) => text::insert(sight, recipient, c.encode_utf8(&mut [0; 4]), None),
        Some(Editing::Paste) if sight.memory.clipboard.is_empty() => Err(Error::not_actionable(
            "this caller's clipboard is empty, and the system's is out of reach; copy text first",
        )),
        Some(Editing::Paste) => {
            text::insert(sight, recipient, &sight.memory.clipboard.clone(), None)
        }
        Some(Editing::Copy) => {
            let copied = Some(selection(sight, recipient)?);
            Ok(Plan { copied, ..Plan::on(recipient, Effect::Focus { node: recipient.handle() }) })
        }
        Some(Editing::Cut) => {
            let selected = selection(sight, recipient)?;
            let cut = text::insert(sight, recipient, "", None)?;
            Ok(Plan { copied: cut.writes.then_some(selected), ..cut })
        }
        Some(Editing::Change) if chord.key() == Key::Enter && !recipient.traits().multiline => {
            Ok(pressed)
        }
        Some(Editing::Change) => {
            text::is_writable(recipient)?;
            sight.is_unchanged(recipient, None).map(|()| pressed.writing())
        }
        Some(Editing::Move) => Ok(pressed),
        None => may_press(sight, chord).map(|()| pressed),
    }
}

/// The app's own key handlers are invisible, so nothing says what another chord would do.
fn may_press(sight: &Sight<'_>, chord: Chord) -> Result<(), Error> {
    let is_navigation = match chord.key() {
        Key::Char(c) => c == ' ',
        Key::Function(_) | Key::Insert => false,
        _ => true,
    };
    if (is_navigation && is_plain(chord)) || sight.catalog.chords.contains(&chord) {
        return Ok(());
    }
    let doing = format_args!("pressing {chord}, which is no editing key or command shortcut here,");
    sight.grant.require(Grant::of(Capability::EditTree), doing)
}

/// The text that a copy would take.
fn selection<'a>(sight: &Sight<'a>, field: Element<'a>) -> Result<String, Error> {
    let tier = sight.tree.node(field.index()).marks.tier;
    sight.grant.require(Grant::to_read(tier), format_args!("copying from {field}"))?;
    if field.traits().password {
        return Err(Error::not_actionable("a password cannot be copied; leave it to the user"));
    }
    let selected = field.selected_text().filter(|text| !text.is_empty());
    let cause = || Error::not_actionable(format!("nothing is selected in {field}; press Mod+A"));
    selected.ok_or_else(cause)
}

fn is_plain(chord: Chord) -> bool {
    Modifiers { shift: false, ..chord.modifiers() } == Modifiers::NONE
}

fn editing(chord: Chord) -> Option<Editing> {
    let Modifiers { command, ctrl, alt, shift } = chord.modifiers();
    let only_command = command && !ctrl && !alt;
    Some(match chord.key() {
        Key::Char(c) if is_plain(chord) && shift => Editing::Type(c.to_uppercase().next()?),
        Key::Char(c) if is_plain(chord) => Editing::Type(c),
        Key::Char('c') if only_command && !shift => Editing::Copy,
        Key::Char('x') if only_command && !shift => Editing::Cut,
        Key::Char('v') if only_command && !shift => Editing::Paste,
        Key::Char('a') if only_command && !shift => Editing::Move,
        Key::Char('y') if only_command && !shift => Editing::Change,
        Key::Char('z') if only_command => Editing::Change,
        Key::Backspace | Key::Delete => Editing::Change,
        Key::Enter | Key::Tab if is_plain(chord) => Editing::Change,
        Key::Up | Key::Down | Key::Left | Key::Right | Key::Home | Key::End => Editing::Move,
        _ => return None,
    })
}
