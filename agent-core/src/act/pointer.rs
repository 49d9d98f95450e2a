//! Acts of the pointer.

use std::sync::Arc;

use super::{
    Plan, Turn,
    turn::{MAX_REVEALS, out_of_reach},
};
use crate::{
    Click, Effect, Element, Error, Modifiers, Point, Target,
    sight::{Reach, Sight, Use},
};

/// Where the pointer has to go for a target.
enum Spot<'a> {
    /// To a point that was given as such.
    Exactly(Point),
    On(Element<'a>, Point),
    Offscreen(Element<'a>),
}

impl Turn {
    pub(super) async fn click(&self, target: Target, click: Click) -> Result<(), Error> {
        let plan = move |sight: &mut Sight<'_>| {
            Ok(spot(sight, &target, Use::Act)?.gripped(sight)?.click(click))
        };
        self.perform(plan).await.map(drop)
    }

    pub(super) async fn hover(&self, target: Target) -> Result<(), Error> {
        let plan = move |sight: &mut Sight<'_>| {
            Ok(spot(sight, &target, Use::Act)?.plan(|at| Effect::Hover { at }))
        };
        self.perform(plan).await.map(drop)
    }

    pub(super) async fn scroll(&self, target: Option<Target>, by: Point) -> Result<(), Error> {
        let plan = move |sight: &mut Sight<'_>| {
            let middle = Target::Point(sight.tree.window(0).rect.center());
            let spot = spot(sight, target.as_ref().unwrap_or(&middle), Use::Look)?;
            Ok(spot.plan(|at| Effect::Scroll { at, by }))
        };
        self.perform(plan).await.map(drop)
    }

    pub(crate) async fn scroll_into_view(&self, target: Target) -> Result<(), Error> {
        let plan = Arc::new(move |sight: &mut Sight<'_>| {
            let element = sight.aim(&target)?;
            // Where withheld content lies can follow from it, so its scope is what is brought in.
            let shown = sight.view.outermost_withheld(element);
            sight.may_scroll_to(shown).map(|()| Plan::reveal(shown))
        });
        for _ in 0..MAX_REVEALS {
            let subject = self.perform_once(plan.clone()).await?.plan.subject;
            let is_visible = |sight: &mut Sight<'_>| {
                let element = subject.and_then(|subject| sight.view.by_identity(subject));
                Ok(element.is_some_and(Element::is_visible))
            };
            if self.look(is_visible).await? {
                return Ok(());
            }
        }
        Err(out_of_reach())
    }

    pub(super) async fn drag(
        &self,
        from: Target,
        to: Target,
        steps: u16,
        modifiers: Modifiers,
    ) -> Result<(), Error> {
        let plan = move |sight: &mut Sight<'_>| {
            let start = spot(sight, &from, Use::Act)?.gripped(sight)?;
            let end = spot(sight, &to, Use::Act)?;
            if start.window() != end.window() {
                return Err(Error::unsupported(
                    "a drag cannot leave its window; use a menu instead",
                ));
            }
            Ok(match end {
                Spot::Offscreen(element) => Plan::reveal(element),
                Spot::Exactly(to) | Spot::On(_, to) => {
                    start.plan(|from| Effect::Drag { from, to, steps, modifiers })
                }
            })
        };
        self.perform(plan).await.map(drop)
    }
}

/// The plan that clicks an element, or first reveals it.
pub(crate) fn click_on<'a>(sight: &Sight<'a>, element: Element<'a>) -> Result<Plan, Error> {
    Ok(spot_on(sight, element, Use::Act)?.click(Click::default()))
}

fn spot<'a>(sight: &mut Sight<'a>, target: &Target, purpose: Use) -> Result<Spot<'a>, Error> {
    if let Target::Point(point) = *target {
        sight.may_point_at(point, purpose)?;
        return Ok(Spot::Exactly(point));
    }
    let element = sight.aim(target)?;
    spot_on(sight, element, purpose)
}

fn spot_on<'a>(sight: &Sight<'a>, element: Element<'a>, purpose: Use) -> Result<Spot<'a>, Error> {
    sight.may_use(element, purpose)?;
    Ok(match sight.reach(element, purpose)? {
        Reach::At(point) => Spot::On(element, point),
        Reach::Offscreen => Spot::Offscreen(element),
    })
}

impl<'a> Spot<'a> {
    fn gripped(self, sight: &Sight<'a>) -> Result<Self, Error> {
        let Self::On(element, _) = self else { return Ok(self) };
        Ok(sight.grip(element)?.map_or(self, |point| Self::On(element, point)))
    }

    fn plan(self, effect: impl FnOnce(Point) -> Effect) -> Plan {
        match self {
            Self::Exactly(point) => Plan::new(effect(point)),
            Self::On(element, point) => Plan::on(element, effect(point)),
            Self::Offscreen(element) => Plan::reveal(element),
        }
    }

    fn click(self, click: Click) -> Plan {
        match self {
            Self::On(element, at) if element.role().is_pressed() && click == Click::default() => {
                Plan::on(element, Effect::Activate { node: element.handle(), at })
            }
            _ => self.plan(|at| Effect::Click { at, click }),
        }
    }

    fn window(&self) -> usize {
        match self {
            Self::Exactly(_) => 0,
            Self::On(element, _) | Self::Offscreen(element) => element.window(),
        }
    }
}
