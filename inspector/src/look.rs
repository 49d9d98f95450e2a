//! The inspector's colours and its small widgets. It follows the app in being light or dark, and in
//! nothing else.

use egui::{
    Color32, CornerRadius, FontId, Frame, Label, Margin, Response, RichText, ScrollArea, Stroke,
    Style, TextEdit, TextFormat, TextStyle, TextWrapMode, Ui, Visuals, style::ScrollStyle,
    text::LayoutJob, vec2,
};
use transom_core::Tier;
use transom_protocol::Fault;
use transom_script::plain;

pub(crate) const ROW: f32 = 20.0;

/// For the outline of what is pointed at, on any background.
pub(crate) const POINTED: Color32 = Color32::from_rgb(0x2f, 0x7d, 0xf6);

#[derive(Clone, Copy)]
pub(crate) struct Palette {
    pub(crate) paper: Color32,
    pub(crate) bar: Color32,
    pub(crate) control: Color32,
    pub(crate) line: Color32,
    pub(crate) ink: Color32,
    pub(crate) muted: Color32,
    pub(crate) role: Color32,
    pub(crate) id: Color32,
    pub(crate) green: Color32,
    pub(crate) amber: Color32,
    pub(crate) red: Color32,
}

const LIGHT: Palette = Palette {
    paper: rgb(0xff_ff_ff),
    bar: rgb(0xf4_f5_f8),
    control: rgb(0xe7_e9_ee),
    line: rgb(0xd6_d9_e0),
    ink: rgb(0x1f_23_2a),
    muted: rgb(0x62_6a_78),
    role: rgb(0x7a_3b_c2),
    id: rgb(0x1a_5f_c8),
    green: rgb(0x17_75_45),
    amber: rgb(0x9c_5f_00),
    red: rgb(0xbf_2f_2a),
};

const DARK: Palette = Palette {
    paper: rgb(0x1b_1c_20),
    bar: rgb(0x24_26_2b),
    control: rgb(0x34_37_3e),
    line: rgb(0x3b_3e_46),
    ink: rgb(0xe3_e5_ea),
    muted: rgb(0x98_9f_ad),
    role: rgb(0xc3_9d_f5),
    id: rgb(0x7f_b4_ff),
    green: rgb(0x6c_cf_97),
    amber: rgb(0xf0_b3_4e),
    red: rgb(0xff_8a_80),
};

const fn rgb(hex: u32) -> Color32 {
    let [_, r, g, b] = hex.to_be_bytes();
    Color32::from_rgb(r, g, b)
}

impl Palette {
    pub(crate) fn of(ui: &Ui) -> Self {
        if ui.visuals().dark_mode { DARK } else { LIGHT }
    }

    pub(crate) fn tier(self, tier: Tier) -> Color32 {
        match tier {
            Tier::Open => self.green,
            Tier::Protected => self.amber,
            Tier::Private => self.red,
        }
    }
}

/// Gives a style the inspector's look, light or dark as it was.
pub fn restyle(style: &mut Style) {
    let (mut visuals, palette) =
        if style.visuals.dark_mode { (Visuals::dark(), DARK) } else { (Visuals::light(), LIGHT) };
    (visuals.panel_fill, visuals.window_fill) = (palette.paper, palette.paper);
    (visuals.extreme_bg_color, visuals.weak_text_color) = (palette.paper, Some(palette.muted));
    visuals.hyperlink_color = palette.id;
    visuals.selection.bg_fill = palette.paper.lerp_to_gamma(POINTED, 0.25);
    visuals.selection.stroke = Stroke::new(1.0, palette.id);
    // Its blinking would run frames for ever.
    visuals.text_cursor.blink = false;
    let all = &mut visuals.widgets;
    (all.inactive.weak_bg_fill, all.inactive.bg_fill) = (palette.control, palette.control);
    all.inactive.bg_stroke = Stroke::new(1.0, palette.line);
    all.noninteractive.bg_stroke.color = palette.line;
    for each in [&mut all.noninteractive, &mut all.inactive, &mut all.hovered, &mut all.active] {
        (each.corner_radius, each.fg_stroke.color) = (CornerRadius::same(5), palette.ink);
    }

    *style = Style { visuals, ..Style::default() };
    style.text_styles.extend([
        (TextStyle::Body, FontId::proportional(13.0)),
        (TextStyle::Button, FontId::proportional(13.0)),
        (TextStyle::Small, FontId::proportional(11.0)),
        (TextStyle::Heading, FontId::proportional(16.0)),
        (TextStyle::Monospace, mono()),
    ]);
    style.spacing.item_spacing = vec2(6.0, 6.0);
    style.spacing.button_padding = vec2(8.0, 3.0);
    style.spacing.interact_size.y = 22.0;
    style.spacing.scroll = ScrollStyle::thin();
}

pub(crate) fn mono() -> FontId {
    FontId::monospace(12.0)
}

/// The frame of a toolbar.
pub(crate) fn bar(ui: &Ui) -> Frame {
    Frame::new().fill(Palette::of(ui).bar).inner_margin(Margin::symmetric(8, 6))
}

/// The frame of content.
pub(crate) fn page(ui: &Ui, margin: i8) -> Frame {
    Frame::new().fill(Palette::of(ui).paper).inner_margin(margin)
}

/// A field of one line. `name` is for those who cannot see its hint.
pub(crate) fn field(
    ui: &mut Ui,
    text: &mut String,
    [name, hint]: [&str; 2],
    width: f32,
) -> Response {
    let field = TextEdit::singleline(text).hint_text(hint).margin(Margin::symmetric(6, 3));
    let field = ui.add(field.desired_width(width));
    ui.ctx().accesskit_node_builder(field.id, |node| node.set_label(name));
    field
}

pub(crate) fn section(ui: &mut Ui, title: &str) {
    ui.add_space(6.0);
    ui.label(RichText::new(title.to_uppercase()).small().weak().extra_letter_spacing(0.6));
}

pub(crate) fn hint(ui: &mut Ui, text: &str) {
    ui.add(Label::new(RichText::new(text).weak()).wrap());
}

pub(crate) fn fault(ui: &mut Ui, fault: &Fault) {
    ui.add(Label::new(RichText::new(plain(&fault.message)).color(Palette::of(ui).red)).wrap());
}

/// Gives the answer if it is a good one, and otherwise says why there is none.
pub(crate) fn answered<'a, T>(ui: &mut Ui, answer: Option<&'a Result<T, Fault>>) -> Option<&'a T> {
    match answer {
        None => hint(ui, "Asking the app…"),
        Some(Err(refusal)) => fault(ui, refusal),
        Some(Ok(_)) => {}
    }
    answer?.as_ref().ok()
}

/// Coloured words in a line, with a space between them. Empty ones are left out.
pub(crate) fn line(words: impl IntoIterator<Item = (String, Color32)>) -> LayoutJob {
    let mut job = LayoutJob::default();
    for (word, color) in words.into_iter().filter(|(word, _)| !word.is_empty()) {
        let space = if job.is_empty() { "" } else { " " };
        job.append(&format!("{space}{word}"), 0.0, TextFormat::simple(mono(), color));
    }
    job
}

/// A list of any length, of which only the rows on screen are made.
pub(crate) fn rows<T>(ui: &mut Ui, area: ScrollArea, all: &[T], mut row: impl FnMut(&mut Ui, &T)) {
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.spacing_mut().interact_size.y = ROW;
    ui.style_mut().wrap_mode = Some(TextWrapMode::Extend);
    area.auto_shrink(false).show_rows(ui, ROW, all.len(), |ui, shown| {
        for each in all.get(shown).unwrap_or_default() {
            ui.horizontal(|ui| row(ui, each));
        }
    });
}
