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
}

impl Haste {
    pub(crate) fn begin(ctx: &Context, shows_tooltips: bool) -> Self {
        let theme = ctx.theme();
        let own = Pace::of(&ctx.style_of(theme));
        let tooltips = if shows_tooltips { (0.0, false) } else { own.tooltips };
        let lent = Pace { scrolling: ScrollAnimation::none(), tooltips };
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
            Pace { scrolling, tooltips }.set(style);
        });
    }
}

impl Pace {
    fn of(Style { scroll_animation, interaction, .. }: &Style) -> Self {
        let tooltips = (interaction.tooltip_delay, interaction.show_tooltips_only_when_still);
        Self { scrolling: *scroll_animation, tooltips }
    }

    fn set(self, Style { scroll_animation, interaction, .. }: &mut Style) {
        *scroll_animation = self.scrolling;
        (interaction.tooltip_delay, interaction.show_tooltips_only_when_still) = self.tooltips;
    }
}
