//! Who is connected, what each has done, and the controls that stop them.

use std::time::Duration;

use egui::{Align2, CollapsingHeader, Context, Id, Order, ScrollArea, Ui, Window};
use transom_policy::{Agent, Consent, LogEntry, Oversight, Standing};

use super::{connect::Configuration, person_clicked, words};

pub(super) fn show(
    ctx: &Context,
    is_open: &mut bool,
    oversight: &Oversight,
    configuration: Option<&Configuration>,
) {
    // It shows how long ago things were.
    ctx.request_repaint_after(Duration::from_secs(1));
    let window = Window::new("Agents")
        .id(Id::unique("transom panel"))
        .order(Order::Foreground)
        .collapsible(false)
        .default_width(420.0)
        .pivot(Align2::RIGHT_BOTTOM)
        .default_pos(ctx.content_rect().right_bottom() - egui::vec2(12.0, 40.0));
    window.open(is_open).show(ctx, |ui| {
        switch(ui, oversight);
        ScrollArea::vertical().max_height(420.0).auto_shrink([false, true]).show(ui, |ui| {
            let agents = oversight.agents();
            if agents.is_empty() {
                ui.label("No agent has connected.");
            }
            for agent in agents.iter().rev() {
                ui.separator();
                ui.push_id(agent.id, |ui| caller(ui, oversight, agent));
            }
            if let Some(consent) = oversight.consent() {
                remembered(ui, consent);
            }
            if let Some(configuration) = configuration {
                ui.separator();
                let header =
                    CollapsingHeader::new("Connect an assistant").default_open(agents.is_empty());
                header.show(ui, |ui| configuration.show(ui));
            }
        });
    });
}

fn switch(ui: &mut Ui, oversight: &Oversight) {
    if !oversight.is_stopped() {
        if person_clicked(&ui.button("Stop all agents")) {
            oversight.stop_all();
        }
    } else if person_clicked(&ui.button("Let agents go on")) {
        oversight.resume();
    }
}

fn caller(ui: &mut Ui, oversight: &Oversight, Agent { id, who, standing, idle_for, .. }: &Agent) {
    words::identity(ui, who);
    ui.horizontal_wrapped(|ui| {
        if matches!(standing, Standing::Revoked | Standing::Denied) {
            if person_clicked(&ui.button("Restore")) {
                oversight.restore(*id);
            }
        } else if person_clicked(&ui.button("Revoke")) {
            oversight.revoke(*id);
        }
        ui.label(format!(
            "{} Last call {} ago.",
            words::standing(*standing),
            words::duration(*idle_for)
        ));
    });
    ui.collapsing("What it did", |ui| {
        for LogEntry { deed, times, age, .. } in oversight.log(*id).iter().rev() {
            let subject = deed.subject.as_deref().unwrap_or_default();
            let times = if *times > 1 { format!(" ×{times}") } else { String::new() };
            let line = format!("{} ago: {} {subject}{times}", words::duration(*age), deed.method);
            match &deed.refusal {
                Some(kind) => ui.colored_label(
                    ui.visuals().error_fg_color,
                    format!("{line} (refused: {kind})"),
                ),
                None => ui.label(line),
            };
        }
    });
}

fn remembered(ui: &mut Ui, consent: &Consent) {
    if let Some(problem) = consent.file_problem() {
        ui.separator();
        ui.colored_label(ui.visuals().error_fg_color, problem.to_string());
    }
    let approvals = consent.approvals();
    if !approvals.is_empty() {
        ui.separator();
        ui.strong("Remembered");
    }
    for approval in approvals {
        ui.horizontal_wrapped(|ui| {
            if person_clicked(&ui.button("Forget")) {
                consent.forget(approval.id);
            }
            let program = approval.parent_program.or(approval.program).unwrap_or_default();
            let name = approval.name.unwrap_or_default();
            ui.label(format!("“{name}” ({program}) may {}.", words::grant(approval.grant)));
        });
    }
}
