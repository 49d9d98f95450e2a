//! The panel's list: each caller with what it did, and the remembered approvals.

use egui::{Label, RichText, Sides, Ui};
use transom_policy::{Agent, Approval, Consent, LogEntry, Oversight, Standing};

use crate::overlay::{identity, look, person_clicked, words};

pub(super) fn show(ui: &mut Ui, oversight: &Oversight) {
    let consent = oversight.consent();
    if let Some(problem) = consent.and_then(Consent::file_problem) {
        ui.label(look::alarming(ui, problem.to_string()));
    }
    let agents = oversight.agents();
    if agents.is_empty() {
        ui.label(look::muted(ui, "No agent has connected since the app started."));
    }
    for agent in &agents {
        ui.push_id(agent.id, |ui| look::card(ui, |ui| caller(ui, oversight, agent)));
    }

    let Some(consent) = consent else { return };
    let approvals = consent.approvals();
    if !approvals.is_empty() {
        ui.add_space(4.0);
        ui.strong("Remembered");
    }
    for approval in &approvals {
        ui.push_id(approval.id, |ui| look::card(ui, |ui| remembered(ui, consent, approval)));
    }
}

fn caller(ui: &mut Ui, oversight: &Oversight, Agent { id, who, standing, idle_for, .. }: &Agent) {
    let is_barred = matches!(standing, Standing::Revoked | Standing::Denied);
    let verb = if is_barred { "Restore" } else { "Revoke" };
    if heading(ui, &words::origin(who), who.name.as_deref(), verb) {
        if is_barred {
            oversight.restore(*id);
        } else {
            oversight.revoke(*id);
        }
    }
    let color = match standing {
        Standing::Admitted(_) => look::GREEN,
        Standing::Asking => look::AMBER,
        Standing::Stranger => look::ink(ui, 0.45),
        Standing::Denied | Standing::Revoked | Standing::Stopped => look::RED,
    };
    look::dotted(ui, color, words::standing(*standing));
    ui.label(look::muted(ui, format!("Last call {} ago", words::duration(*idle_for))).size(12.0));

    ui.spacing_mut().interact_size.y = 0.0;
    ui.spacing_mut().button_padding.y = 1.0;
    ui.collapsing("Who it is", |ui| identity::show(ui, who));
    ui.collapsing("What it did", |ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        for entry in oversight.log(*id).iter().rev() {
            deed(ui, entry);
        }
    });
}

fn deed(ui: &mut Ui, LogEntry { deed, times, age, .. }: &LogEntry) {
    let times = (*times > 1).then(|| format!("×{times}"));
    let refusal = deed.refusal.as_ref().map(|kind| format!("(refused: {kind})"));
    let parts = [Some(&deed.method), deed.subject.as_ref(), times.as_ref(), refusal.as_ref()];
    let line = parts.into_iter().flatten().map(String::as_str).collect::<Vec<_>>().join(" ");
    let line = if refusal.is_some() { look::alarming(ui, line) } else { RichText::new(line) };
    Sides::new().shrink_left().show(
        ui,
        |ui| ui.add(Label::new(line.size(12.0)).wrap()),
        |ui| ui.label(look::muted(ui, words::duration(*age)).size(12.0)),
    );
}

fn remembered(ui: &mut Ui, consent: &Consent, approval: &Approval) {
    let program = approval.program.as_deref().map_or(words::UNKNOWN_PROGRAM, words::file_name);
    let origin = words::started_by(program, approval.parent_program.as_deref());
    if heading(ui, &origin, approval.name.as_deref(), "Forget") {
        consent.forget(approval.id);
    }
    ui.label(words::grant(approval.grant));
}

/// Says whether the person has clicked its button. The second half of a double click does not
/// count, as the first has put another button there.
fn heading(ui: &mut Ui, origin: &str, name: Option<&str>, verb: &str) -> bool {
    let about = |ui: &mut Ui| {
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.add(Label::new(RichText::new(origin).strong()).truncate());
            name.inspect(|name| identity::claim(ui, name));
        });
    };
    let ((), button) = Sides::new().shrink_left().show(ui, about, |ui| ui.button(verb));
    let button = button.accessible_name(match name {
        Some(name) => format!("{verb} {origin}, “{name}”"),
        None => format!("{verb} {origin}"),
    });
    person_clicked(&button) && !button.double_clicked()
}
