//! Acts on text fields.

use super::{Plan, Turn, value::set_number};
use crate::{
    Effect, Element, Error, Grant, Role, Target, Tier, Version,
    sight::{Reach, Sight, Use},
};

impl Turn {
    pub(super) async fn focus(&self, target: Target) -> Result<(), Error> {
        let plan = move |sight: &mut Sight<'_>| {
            let element = sight.aim(&target)?;
            sight.may_use(element, Use::Act)?;
            if !element.traits().focusable {
                let cause = format!("{element} does not take the keyboard; pick a control");
                return Err(Error::not_actionable(cause));
            }
            let reach = sight.reach(element, Use::Act)?;
            Ok(when_reached(element, reach, Effect::Focus { node: element.handle() }))
        };
        self.perform(plan).await.map(drop)
    }

    pub(super) async fn fill(
        &self,
        target: Option<Target>,
        text: String,
        base: Option<Version>,
    ) -> Result<(), Error> {
        let plan = move |sight: &mut Sight<'_>| {
            let field = field(sight, target.as_ref())?;
            if let Role::Slider | Role::SpinButton = field.role() {
                return set_number(sight, field, text.trim().parse().ok());
            }
            let effect = Effect::SetText { node: field.handle(), text: text.clone() };
            write(sight, field, &text, base, effect)
        };
        self.write_value(plan).await
    }

    pub(super) async fn type_text(
        &self,
        target: Option<Target>,
        text: String,
        base: Option<Version>,
    ) -> Result<(), Error> {
        let plan = move |sight: &mut Sight<'_>| {
            let field = field(sight, target.as_ref())?;
            insert(sight, field, &text, base)
        };
        self.write_value(plan).await
    }

    pub(super) async fn set_caret(
        &self,
        target: Target,
        at: usize,
        length: usize,
    ) -> Result<(), Error> {
        let plan = move |sight: &mut Sight<'_>| {
            let field = field(sight, Some(&target))?;
            if !field.role().is_text_field() {
                return Err(takes_no_text(field));
            }
            let range = at..at.saturating_add(length);
            // For a caller that may not know the length, the caret just stops at the end.
            let characters = field.value().shown().map(|text| text.chars().count());
            if let Some(characters) = characters.filter(|&characters| range.end > characters) {
                let cause = format!("{field} has {characters} characters; stay within them");
                return Err(Error::bad_params(cause));
            }
            let reach = sight.reach(field, Use::Act)?;
            Ok(when_reached(field, reach, Effect::Select { node: field.handle(), range }))
        };
        self.perform(plan).await.map(drop)
    }
}

/// The plan that types `text` into a field that the caller may use.
pub(super) fn insert<'a>(
    sight: &mut Sight<'a>,
    field: Element<'a>,
    text: &str,
    base: Option<Version>,
) -> Result<Plan, Error> {
    let at_end =
        !field.is_focused() && sight.recipient().map(Element::index) != Some(field.index());
    let effect = Effect::InsertText { node: field.handle(), text: text.to_owned(), at_end };
    write(sight, field, text, base, effect)
}

pub(super) fn when_reached(element: Element<'_>, reach: Reach, effect: Effect) -> Plan {
    match reach {
        Reach::At(_) => Plan::on(element, effect),
        Reach::Offscreen => Plan::reveal(element),
    }
}

pub(super) fn is_writable(field: Element<'_>) -> Result<(), Error> {
    if field.traits().read_only {
        return Err(Error::not_actionable(format!("{field} is read-only; look for another way")));
    }
    Ok(())
}

/// The target, or else where the caller's keys go.
fn field<'a>(sight: &mut Sight<'a>, target: Option<&Target>) -> Result<Element<'a>, Error> {
    let field = match target {
        Some(target) => sight.aim(target)?,
        None => sight.recipient().ok_or_else(|| {
            let refusal = sight.grant.require(Grant::to_act(Tier::Open), "typing").err();
            let cause = "no field has the keyboard; give a target, or focus one first";
            refusal.unwrap_or_else(|| Error::not_actionable(cause))
        })?,
    };
    sight.may_use(field, Use::Act).map(|()| field)
}

fn write<'a>(
    sight: &mut Sight<'a>,
    field: Element<'a>,
    text: &str,
    base: Option<Version>,
    effect: Effect,
) -> Result<Plan, Error> {
    let is_typed = matches!(effect, Effect::InsertText { .. });
    if !(field.role().is_text_field() || (is_typed && field.takes_typing())) {
        return Err(takes_no_text(field));
    }
    is_writable(field)?;
    if field.role().is_text_field() && !field.traits().multiline && text.contains(['\n', '\r']) {
        let cause = format!("{field} holds one line; leave out the line break, and press Enter");
        return Err(Error::bad_params(cause));
    }
    let reach = sight.reach(field, Use::Act)?;
    // After the grant: a conflict would reveal that the field changed.
    sight.is_unchanged(field, base)?;
    Ok(match reach {
        Reach::At(_) => Plan::on(field, effect).writing(),
        Reach::Offscreen => Plan::reveal(field),
    })
}

fn takes_no_text(element: Element<'_>) -> Error {
    Error::not_actionable(format!("{element} is not a text field; click it, or set its value"))
}
