//! How the app looks.

use eframe::egui::{Color32, Context, CornerRadius, FontId, Stroke, Style, TextStyle, Theme, vec2};

pub(crate) const ACCENT: Color32 = Color32::from_rgb(0x2f, 0x62, 0xd9);

pub(crate) fn install(ctx: &Context) {
    ctx.style_mut_of(Theme::Light, |style| apply(style, [0xff, 0xf4, 0xe7, 0xd9, 0x22]));
    ctx.style_mut_of(Theme::Dark, |style| apply(style, [0x1b, 0x23, 0x33, 0x40, 0xe2]));
}

fn apply(style: &mut Style, greys: [u8; 5]) {
    let cool = |grey: u8| Color32::from_rgb(grey, grey.saturating_add(1), grey.saturating_add(4));
    let [paper, panel, control, line, ink] = greys.map(cool);

    for (text, size) in [
        (TextStyle::Body, 14.0),
        (TextStyle::Button, 14.0),
        (TextStyle::Small, 12.0),
        (TextStyle::Heading, 19.0),
    ] {
        style.text_styles.insert(text, FontId::proportional(size));
    }
    style.spacing.item_spacing = vec2(8.0, 8.0);
    style.spacing.button_padding = vec2(10.0, 5.0);
    style.spacing.interact_size.y = 26.0;
    style.spacing.window_margin = 14.into();
    style.spacing.menu_margin = 8.into();

    let visuals = &mut style.visuals;
    (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (panel, paper, paper);
    visuals.window_corner_radius = CornerRadius::same(10);
    visuals.selection.bg_fill = ACCENT.gamma_multiply(0.22);
    visuals.selection.stroke = Stroke::new(1.0, ACCENT.lerp_to_gamma(ink, 0.3));
    visuals.slider_trailing_fill = true;
    let widgets = &mut visuals.widgets;
    (widgets.inactive.weak_bg_fill, widgets.inactive.bg_fill) = (control, control);
    (widgets.noninteractive.bg_stroke.color, widgets.inactive.bg_stroke) =
        (line, Stroke::new(1.0, line));
    for each in [
        &mut widgets.noninteractive,
        &mut widgets.inactive,
        &mut widgets.hovered,
        &mut widgets.active,
        &mut widgets.open,
    ] {
        (each.corner_radius, each.fg_stroke.color) = (CornerRadius::same(6), ink);
    }
}
