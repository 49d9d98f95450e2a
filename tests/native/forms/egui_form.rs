//! The conformance form on egui: `egui-form GRANT` serves it on standard input and output.

use std::{env, process::ExitCode, time::Duration};

use egui::{
    Button, CentralPanel, ComboBox, Modal, ScrollArea, Slider, TextEdit, Ui, Widget, Window,
};
use transom::{Host, Verb};

const LATER: Duration = Duration::from_millis(1500);

#[derive(Default)]
struct Form {
    name: String,
    secret: String,
    notes: String,
    subscribed: bool,
    volume: u8,
    colour: &'static str,
    clicks: u32,
    status: String,
    done_at: Option<f64>,
    is_asking: bool,
    has_second: bool,
}

fn main() -> ExitCode {
    let Some(Ok(grant)) = env::args().nth(1).map(|grant| grant.parse()) else {
        eprintln!("usage: egui-form GRANT");
        return ExitCode::FAILURE;
    };
    let secret = env::var("SECRET").unwrap_or_default();
    let mut form = Form { secret, colour: "Red", status: "Ready".into(), ..Form::default() };
    let app = move |ui: &mut Ui| {
        CentralPanel::default().show(ui, |ui| {
            form.fields(ui);
            form.buttons(ui);
            form.windows(ui);
        });
    };
    Verb::Serve.run("form", grant, Host::new([420.0, 700.0], |_| Ok(app)))
}

impl Form {
    fn fields(&mut self, ui: &mut Ui) {
        ui.menu_button("File", |ui| self.button(ui, "Reset", "Was reset"));
        let name = labelled(ui, "Name", TextEdit::singleline(&mut self.name));
        if name.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter)) {
            self.status = format!("Hello, {}", self.name);
        }
        for label in ["Password", "PIN"] {
            labelled(ui, label, TextEdit::singleline(&mut self.secret).password(true));
        }
        labelled(ui, "Notes", TextEdit::multiline(&mut self.notes));
        ui.checkbox(&mut self.subscribed, "Subscribe");
        ui.add(Slider::new(&mut self.volume, 0..=100).text("Volume"));
        ComboBox::from_label("Colour").selected_text(self.colour).show_ui(ui, |ui| {
            for colour in ["Red", "Green", "Blue"] {
                if ui.selectable_value(&mut self.colour, colour, colour).changed() {
                    self.status = format!("Chose {colour}");
                }
            }
        });
    }

    fn buttons(&mut self, ui: &mut Ui) {
        if ui.button("Add").clicked() {
            self.clicks += 1;
            self.status = format!("Count: {}", self.clicks);
        }
        if ui.add_enabled(false, Button::new("Locked")).clicked() {
            self.status = "Unlocked".into();
        }
        let now = ui.input(|input| input.time);
        if ui.button("Later").clicked() {
            self.done_at = Some(now + LATER.as_secs_f64());
        }
        if self.done_at.take_if(|at| *at <= now).is_some() {
            self.status = "Done".into();
        } else if self.done_at.is_some() {
            ui.ctx().request_repaint_after(LATER / 10);
        }
        self.is_asking |= ui.button("Ask").clicked();
        self.has_second |= ui.button("More").clicked();
        ui.label(&self.status);
        ScrollArea::vertical().max_height(150.0).show(ui, |ui| {
            (0..30).for_each(|row| _ = self.button(ui, &format!("Row {row}"), "Picked a row"));
        });
    }

    fn windows(&mut self, ui: &mut Ui) {
        if self.is_asking {
            let question = Modal::new(ui.make_persistent_id("question"));
            self.is_asking = !question.show(ui.ctx(), |ui| self.button(ui, "Yes", "Agreed")).inner;
        }
        if self.has_second {
            let second = Window::new("Second").default_pos([250.0, 400.0]);
            second.show(ui.ctx(), |ui| self.button(ui, "Wave", "Waved"));
        }
    }

    fn button(&mut self, ui: &mut Ui, name: &str, status: &str) -> bool {
        let is_clicked = ui.button(name).clicked();
        if is_clicked {
            self.status = status.into();
        }
        is_clicked
    }
}

fn labelled(ui: &mut Ui, name: &str, widget: impl Widget) -> egui::Response {
    ui.horizontal(|ui| {
        let label = ui.label(name);
        ui.add(widget).labelled_by(label.id)
    })
    .inner
}
