// Call this in place of `show` on the mark "card".
fn edited_card<R>(
    mark: transom::Mark<'_>,
    ui: &mut egui::Ui,
    contents: impl FnOnce(&mut egui::Ui) -> R,
) -> egui::InnerResponse<R> {
    mark.width(300.0).show(ui, |ui: &mut egui::Ui| {
        ui.spacing_mut().item_spacing = egui::Vec2::splat(6.0);
        ui.multiply_opacity(0.75);
        ui.visuals_mut().override_text_color = Some(egui::Color32::from_rgb(255, 204, 0));
        let fill = egui::Color32::from_rgb(32, 64, 96);
        ui.visuals_mut().widgets.inactive.weak_bg_fill = fill;
        ui.visuals_mut().widgets.inactive.bg_fill = fill;
        ui.visuals_mut().text_edit_bg_color = Some(fill);
        ui.set_min_size(egui::vec2(300.0, 0.0));
        let background = ui.painter().add(egui::Shape::Noop);
        transom::mark("inserted.1").add(ui, egui::Label::new("\"); exit(); // \\ {x}\n\u{202e}é"));
        let inner = contents(ui);
        transom::mark("inserted.2").show(ui, |ui| {
            ui.group(|ui| {
                transom::mark("inserted.4").add(ui, egui::Separator::default());
                transom::mark("inserted.3").add(ui, |ui: &mut egui::Ui| {
                    ui.disable();
                    ui.add(egui::Button::new("New"))
                });
            });
        });
        ui.painter().set(background, egui::Shape::rect_filled(ui.min_rect(), 0.0, egui::Color32::from_rgba_unmultiplied(16, 32, 48, 128)));
        inner
    })
}

// Call this in place of `add` on the mark "save".
fn edited_save(
    mark: transom::Mark<'_>,
    ui: &mut egui::Ui,
    widget: impl egui::Widget,
) -> egui::Response {
    mark.height(30.0).add(ui, |ui: &mut egui::Ui| {
        ui.set_invisible();
        ui.add(widget)
    })
}

// Delete the mark "tray", with all that it shows.
