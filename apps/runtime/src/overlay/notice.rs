//! How a request first shows. It takes no focus, and answers nothing.

use egui::{
    Align2, Context, Label, RichText, Sides,
    accesskit::{Live, Role},
    vec2,
};
use transom_policy::Prompt;

use super::{indicator, look, person_clicked, words};

/// How much of the window's height it needs, with the indicator.
pub(super) const ROOM: f32 = indicator::ROOM + 76.0;

/// Says whether the person wants to see the prompt.
pub(super) fn show(ctx: &Context, oldest: &Prompt, waiting: usize) -> bool {
    let news = match waiting {
        1 if oldest.is_first => "An agent asks for access".to_owned(),
        1 => "An agent asks for more".to_owned(),
        _ => format!("{waiting} agents ask for access"),
    };
    let area = look::area("transom notice")
        .role(Role::Alert)
        .accessible_name(&news)
        .anchor(Align2::RIGHT_BOTTOM, vec2(-look::GAP, -indicator::ROOM));
    let shown = area.show(ctx, |ui| {
        ui.accesskit_node_builder(ui.unique_id(), |node| node.set_live(Live::Polite));
        look::sheet(ctx).stroke((1.0, look::AMBER)).inner_margin(12).show(ui, |ui| {
            look::begin(ui, 310.0);
            let about = |ui: &mut egui::Ui| {
                ui.vertical(|ui| {
                    ui.spacing_mut().item_spacing.y = 2.0;
                    look::dotted(ui, look::AMBER, RichText::new(&news).strong());
                    ui.horizontal_top(|ui| {
                        ui.add_space(16.0);
                        ui.add(Label::new(look::muted(ui, words::origin(&oldest.who))).truncate());
                    });
                });
            };
            let sides = Sides::new().height(34.0).shrink_left();
            person_clicked(&sides.show(ui, about, |ui| ui.button("Review…")).1)
        })
    });
    shown.inner.inner
}
