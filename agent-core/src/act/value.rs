//! Setting sliders, checkboxes and combo boxes in one act.

use super::{
    Plan, Turn,
    pointer::click_on,
    text::{is_writable, when_reached},
};
use crate::{
    Content, Effect, Element, Error, Grant, Key, Quoted, Role, Target, Version,
    sight::{Sight, Use},
    tree::Identity,
};

/// How many of a combo box's options an error lists.
const MAX_OPTIONS: usize = 20;

/// A value for a control. Clients often send everything as text, so a control reads
/// [`Setting::Text`] as whatever it takes.
#[derive(Clone, Debug, PartialEq, serde::Deserialize)]
#[serde(untagged, expecting = "expected a number, a boolean or a text")]
pub enum Setting {
    /// For a slider or a spin button.
    Number(f64),
    /// For a checkbox, a switch or a radio button.
    Checked(bool),
    /// For a combo box: the name of an option.
    Text(String),
}

impl Setting {
    fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Checked(_) => None,
            Self::Text(text) => text.trim().parse().ok(),
        }
    }

    fn checked(&self) -> Option<bool> {
        match self {
            Self::Number(_) => None,
            Self::Checked(checked) => Some(*checked),
            Self::Text(text) => text.trim().to_ascii_lowercase().parse().ok(),
        }
    }

    pub(crate) fn text(&self) -> String {
        match self {
            Self::Number(number) => number.to_string(),
            Self::Checked(checked) => checked.to_string(),
            Self::Text(text) => text.clone(),
        }
    }
}

impl Turn {
    pub(super) async fn set_value(
        &self,
        target: Target,
        value: Setting,
        base: Option<Version>,
    ) -> Result<(), Error> {
        let (role, is_open) = self
            .look(|sight| {
                let element = sight.aim(&target)?;
                sight.may_use(element, Use::Act)?;
                Ok((element.role(), options(sight, element).next().is_some()))
            })
            .await?;
        match role {
            Role::Combobox => self.choose(target, is_open, value.text()).await,
            Role::Textbox | Role::Searchbox => self.fill(Some(target), value.text(), base).await,
            Role::Slider | Role::SpinButton => {
                let plan = move |sight: &mut Sight<'_>| {
                    let element = sight.aim(&target)?;
                    set_number(sight, element, value.number())
                };
                self.write_value(plan).await
            }
            _ => self.check(target, value.checked()).await,
        }
    }

    async fn check(&self, target: Target, wanted: Option<bool>) -> Result<(), Error> {
        let is_mixed = |sight: &mut Sight<'_>| {
            let element = sight.aim(&target)?;
            Ok(element.role() == Role::Checkbox && is_on(element).is_none())
        };
        let is_mixed = self.look(is_mixed).await?;
        let plan = move |sight: &mut Sight<'_>| {
            let element = sight.aim(&target)?;
            may_choose(sight, element)?;
            let is_toggle = matches!(element.role(), Role::Checkbox | Role::Switch | Role::Radio);
            match (is_on(element), wanted) {
                (None, _) if !is_toggle => Err(Error::not_actionable(format!(
                    "{element} has no value to set; click it instead"
                ))),
                (_, None) => Err(Error::bad_params(format!("{element} takes true or false"))),
                (now, _) if now == wanted => {
                    Ok(Plan::on(element, Effect::Focus { node: element.handle() }))
                }
                _ => click_on(sight, element),
            }
        };
        // From a mixed state, the first click can only go one of the two ways.
        if is_mixed {
            self.perform(plan.clone()).await?;
        }
        let subject = self.perform(plan).await?.plan.subject;
        self.look(|sight| match subject.and_then(|subject| sight.view.by_identity(subject)) {
            Some(element) if is_on(element) != wanted => Err(Error::not_actionable(format!(
                "{element} was clicked but did not take that value; pick another option"
            ))),
            _ => Ok(()),
        })
        .await
    }

    async fn choose(&self, target: Target, is_open: bool, name: String) -> Result<(), Error> {
        let open = move |sight: &mut Sight<'_>| {
            let combo = sight.aim(&target)?;
            may_choose(sight, combo)?;
            if is_open {
                return Ok(Plan::on(combo, Effect::Focus { node: combo.handle() }));
            }
            click_on(sight, combo)
        };
        let combo = self.perform(open).await?.plan.subject;
        let chosen = self.perform(move |sight| click_on(sight, option(sight, combo, &name)?)).await;
        if chosen.is_err() && !is_open {
            // The reason why it failed matters more than whether its list closes.
            let _ = self.press(&[Key::Escape.into()]).await;
        }
        chosen.map(drop)
    }
}

/// The plan that sets a slider or a spin button.
pub(super) fn set_number<'a>(
    sight: &Sight<'a>,
    element: Element<'a>,
    number: Option<f64>,
) -> Result<Plan, Error> {
    sight.may_use(element, Use::Act)?;
    is_writable(element)?;
    if element.value() == Content::Absent {
        let cause = format!("{element} has no number of its own; set a control beside it");
        return Err(Error::not_actionable(cause));
    }
    let (min, max) = element.limits().unwrap_or((f64::MIN, f64::MAX));
    let Some(value) = number.filter(|number| number.is_finite() && (min..=max).contains(number))
    else {
        let limits = element.limits().map(|_| format!(" from {min} to {max}"));
        let cause = format!("{element} takes a number{}", limits.unwrap_or_default());
        return Err(Error::bad_params(cause));
    };
    let reach = sight.reach(element, Use::Act)?;
    Ok(when_reached(element, reach, Effect::SetNumber { node: element.handle(), value }))
}

/// Setting a choice depends on the present one, and would give it away.
fn may_choose<'a>(sight: &Sight<'a>, element: Element<'a>) -> Result<(), Error> {
    sight.may_use(element, Use::Act)?;
    let tier = sight.tree.node(element.index()).marks.tier;
    sight.grant.require(Grant::to_read(tier), format_args!("setting {element}"))
}

fn is_on(element: Element<'_>) -> Option<bool> {
    element.toggles().shown().and_then(|toggles| toggles.checked.or(toggles.selected))
}

/// The controls in the list that a combo box has opened: the top layer, if that is not its own.
fn options<'a>(sight: &Sight<'a>, combo: Element<'a>) -> impl Iterator<Item = Element<'a>> {
    let (tree, own) = (sight.tree, sight.tree.node(combo.index()));
    let list = tree.window(own.window()).layers.iter().rposition(|layer| layer.popup);
    let list = list.filter(|&list| list > own.layer());
    sight.view.elements().filter(move |element| {
        let node = tree.node(element.index());
        node.window() == own.window() && Some(node.layer()) == list && element.role().is_pressed()
    })
}

fn option<'a>(
    sight: &Sight<'a>,
    combo: Option<Identity>,
    name: &str,
) -> Result<Element<'a>, Error> {
    let combo = combo.and_then(|combo| sight.view.by_identity(combo));
    let all: Vec<_> = combo.into_iter().flat_map(|combo| options(sight, combo)).collect();
    let named = |fits: &dyn Fn(&str) -> bool| all.iter().find(|it| it.name().is_some_and(fits));
    let lower = name.trim().to_lowercase();
    let found =
        named(&|own| own == name).or_else(|| named(&|own| own.trim().to_lowercase() == lower));
    found.copied().ok_or_else(|| {
        let known = all.iter().filter_map(|option| option.name()).take(MAX_OPTIONS);
        let known: Vec<_> = known.map(|name| Quoted(name).to_string()).collect();
        Error::bad_params(format!("{} is not an option; use {}", Quoted(name), known.join(", ")))
    })
}
