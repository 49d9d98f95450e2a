//! What the views have in common. They take the app's fonts and colours, and bring their own
//! spacing.

use egui::{
    Area, Color32, Context, Frame, Id, Label, Order, RichText, Sense, Shadow, Stroke, Ui,
    WidgetInfo, accesskit::Role, style::ScrollStyle, vec2,
};

pub(super) const GREEN: Color32 = Color32::from_rgb(0x1a, 0x7f, 0x4b);
pub(super) const RED: Color32 = Color32::from_rgb(0xb4, 0x3a, 0x2e);
pub(super) const AMBER: Color32 = Color32::from_rgb(0xd9, 0x8a, 0x00);

/// Above the app's own modals, so that no dialog keeps the person from stopping an agent.
pub(super) const ORDER: Order = Order::Tooltip;

/// Between a view and the window's edge.
pub(super) const GAP: f32 = 12.0;

const PADDING: i8 = 16;

pub(super) fn area(id: &str) -> Area {
    Area::new(Id::unique(id)).order(ORDER).fade_in(false)
}

pub(super) fn sheet(ctx: &Context) -> Frame {
    let frame = Frame::window(&ctx.global_style());
    // A short shadow, as a screenshot's mask covers that too.
    let shadow = Shadow { offset: [0, 3], blur: 12, spread: 0, ..frame.shadow };
    frame.shadow(shadow).corner_radius(10).inner_margin(PADDING)
}

/// Starts on the inside of a [`sheet`]. It is narrower if the window is.
pub(super) fn begin(ui: &mut Ui, width: f32) {
    ui.set_width(width.min(room(ui).x));
    let (text, style) = (ink(ui, 0.92), ui.style_mut());
    style.visuals.widgets.noninteractive.fg_stroke.color = text;
    style.interaction.selectable_labels = false;
    style.spacing.item_spacing = vec2(8.0, 8.0);
    style.spacing.button_padding = vec2(10.0, 5.0);
    style.spacing.scroll = ScrollStyle::solid();
}

/// The most that the inside of a [`sheet`] can take.
pub(super) fn room(ctx: &Context) -> egui::Vec2 {
    let room = ctx.content_rect().shrink(GAP + f32::from(PADDING)).size();
    room.max(egui::Vec2::splat(80.0))
}

pub(super) fn card<R>(ui: &mut Ui, add_contents: impl FnOnce(&mut Ui) -> R) -> R {
    let frame = Frame::new().fill(ink(ui, 0.04)).stroke(Stroke::new(1.0, ink(ui, 0.14)));
    let shown = frame.corner_radius(8).inner_margin(12).show(ui, |ui| {
        ui.take_available_width();
        add_contents(ui)
    });
    shown.inner
}

/// It takes the keyboard as its view opens. So a screen reader starts there, and Enter does nothing.
pub(super) fn title(ui: &mut Ui, text: &str, is_new: &mut bool) {
    let label = Label::new(RichText::new(text).heading().strong()).wrap();
    // A label would underline itself while it has the keyboard.
    let (at, galley, title) = label.sense(Sense::focusable_noninteractive()).layout_in_ui(ui);
    ui.painter().galley(at, galley, ui.visuals().strong_text_color());
    title.widget_info(|| WidgetInfo::labeled(Role::Heading, true, text));
    if !ui.is_sizing_pass() && std::mem::take(is_new) {
        title.request_focus();
    }
}

/// Unlike weak text, it keeps enough contrast to be read.
pub(super) fn muted(ui: &Ui, text: impl Into<String>) -> RichText {
    RichText::new(text).color(ink(ui, 0.72))
}

pub(super) fn alarming(ui: &Ui, text: impl Into<String>) -> RichText {
    let color = if ui.visuals().dark_mode { RED.lerp_to_gamma(Color32::WHITE, 0.45) } else { RED };
    RichText::new(text).color(color)
}

/// A line that starts with a dot of this colour.
pub(super) fn dotted(ui: &mut Ui, color: Color32, text: impl Into<RichText>) {
    ui.horizontal_top(|ui| {
        let size = vec2(8.0, ui.text_style_height(&egui::TextStyle::Body));
        let (_, place) = ui.allocate_space(size);
        ui.painter().circle_filled(place.center(), 3.5, color);
        ui.add(Label::new(text.into()).wrap());
    });
}

/// Between the colour of a sheet, at 0, and that of strong text.
pub(super) fn ink(ui: &Ui, amount: f32) -> Color32 {
    ui.visuals().window_fill.lerp_to_gamma(ui.visuals().strong_text_color(), amount)
}
