//! The account: one part of each kind that an author can withhold.

use eframe::egui::{Button, Frame, Label, RichText, Ui};
use transom::{AgentExt, Agents, mark};

use super::{field, primary_button};
use crate::{autofill::Autofill, state::State};

pub(super) fn show(ui: &mut Ui, app: &mut State, agents: &Agents<State>) {
    ui.heading("Account");
    mark("billing").name("Billing").protected().height(206.0).show(ui, |ui| {
        card(ui, |ui| billing(ui, app, agents));
    });

    // A password field is Private with no mark.
    caption(ui, "Password");
    ui.add(field(&mut app.account.password).password(true))
        .agent_id("account.password")
        .agent_name("Password");
    if mark("account.agents").observe_only().add(ui, Button::new("Connected agents…")).clicked() {
        agents.open_panel();
    }

    ui.add_space(4.0);
    mark("staff").excluded().height(100.0).show(ui, |ui| card(ui, |ui| staff(ui, app)));
}

fn billing(ui: &mut Ui, app: &mut State, agents: &Agents<State>) {
    let account = &mut app.account;
    ui.strong("Billing");
    caption(ui, "Card number");
    ui.add(field(&mut account.card)).agent_id("billing.card").agent_name("Card number");
    caption(ui, "CVC");
    mark("billing.cvc").name("CVC").private().width(80.0).add(ui, field(&mut account.cvc));

    let digits: Vec<_> = account.card.chars().filter(|c| !c.is_whitespace()).collect();
    let ending: String = digits.iter().skip(digits.len().saturating_sub(4)).collect();
    ui.label(format!("Card ending {ending}")).agent_id("billing.summary");

    app.autofill.advance();
    if matches!(app.autofill, Autofill::Asking) {
        // Excluded, so that only the person can agree.
        mark("billing.autofill.question").excluded().show(ui, |ui| ask_to_fill(ui, app, agents));
        return;
    }
    ui.horizontal(|ui| {
        let pay = ui.add(primary_button("Pay")).agent_id("billing.pay").agent_name("Pay");
        if pay.agent_command("billing.pay").clicked() {
            agents.run(app, "billing.pay");
        }
        if ui.button("Autofill").agent_id("billing.autofill").agent_name("Autofill").clicked() {
            app.autofill = Autofill::Asking;
        }
    });
}

fn ask_to_fill(ui: &mut Ui, app: &mut State, agents: &Agents<State>) {
    ui.horizontal(|ui| {
        if ui.add(primary_button("Use saved card")).clicked() {
            app.autofill = Autofill::approved(agents);
        }
        if ui.button("Not now").clicked() {
            app.autofill = Autofill::Idle;
        }
    });
}

fn staff(ui: &mut Ui, app: &mut State) {
    ui.strong("Staff only");
    ui.add(Label::new(RichText::new(&app.account.staff_note).small()).truncate())
        .agent_id("staff.note");
    if ui.button("Reset all").agent_id("staff.reset").clicked() {
        app.notebook.reset();
    }
}

fn card(ui: &mut Ui, add_contents: impl FnOnce(&mut Ui)) {
    let frame =
        Frame::group(ui.style()).fill(ui.visuals().window_fill).inner_margin(12).corner_radius(8);
    frame.show(ui, |ui| {
        ui.take_available_space();
        add_contents(ui);
    });
}

fn caption(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).small().weak());
    ui.add_space(-4.0);
}
