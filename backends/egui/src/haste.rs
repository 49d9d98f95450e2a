//! An agent's passes share one instant, so what egui would spread over time has to come at once.

use egui::{Context, Style, Theme, style::ScrollAnimation};

/// The settings that a pass has been lent, and the app's own to give back.
pub(crate) struct Haste {
    theme: Theme,
    own: Pace,
    lent: Pace,
}

#[derive(Clone, Copy)]
struct Pace {
    scrolling: ScrollAnimation,
    /// Their delay, and whether they wait for the pointer to rest.
    tooltips: (f32, bool),
    animation_time: f32,
}

/// What else is to be whole in a pass, besides its scrolling.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Whole {
    Nothing,
    Tooltips,
    /// Popups fade in by the clock, so they would be faint in a picture that follows an act.
    Fades,
}

impl Haste {
    pub(crate) fn begin(ctx: &Context, whole: Whole) -> Self {
        let theme = ctx.theme();
        let own = Pace::of(&ctx.style_of(theme));
        let tooltips = if whole == Whole::Tooltips { (0.0, false) } else { own.tooltips };
        let animation_time = if whole == Whole::Fades { 0.0 } else { own.animation_time };
        let lent = Pace { scrolling: ScrollAnimation::none(), tooltips, animation_time };
        ctx.style_mut_of(theme, |style| lent.set(style));
        Self { theme, own, lent }
    }

    /// What the app has set in the meantime stands.
    pub(crate) fn end(self, ctx: &Context) {
        let Self { theme, own, lent } = self;
        ctx.style_mut_of(theme, |style| {
            let now = Pace::of(style);
            let scrolling = if now.scrolling == lent.scrolling { own } else { now }.scrolling;
            let tooltips = if now.tooltips == lent.tooltips { own } else { now }.tooltips;
            let is_lent = now.animation_time.total_cmp(&lent.animation_time).is_eq();
            let animation_time = if is_lent { own } else { now }.animation_time;
            Pace { scrolling, tooltips, animation_time }.set(style);
        });
    }
}

impl Pace {
    fn of(Style { scroll_animation, interaction, animation_time, .. }: &Style) -> Self {
        let tooltips = (interaction.tooltip_delay, interaction.show_tooltips_only_when_still);
        Self { scrolling: *scroll_animation, tooltips, animation_time: *animation_time }
    }

    fn set(self, Style { scroll_animation, interaction, animation_time, .. }: &mut Style) {
        (*scroll_animation, *animation_time) = (self.scrolling, self.animation_time);
        (interaction.tooltip_delay, interaction.show_tooltips_only_when_still) = self.tooltips;
    }
}
