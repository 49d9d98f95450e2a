//! Asking the person: first a notice that takes no focus, then the prompt that they open from it.

use std::time::{Duration, Instant};

use egui::{Align2, Area, Button, Context, Frame, Id, Modal, Order, RichText, Ui, vec2};
use transom_policy::{Answer, Consent, Prompt, PromptId, Term};

use super::{person_clicked, words};

/// A click or a key that was meant for something else does not answer the prompt.
const ARMING: Duration = Duration::from_millis(700);

#[derive(Default)]
pub(super) struct Asking(Option<Opened>);

struct Opened {
    id: PromptId,
    since: Instant,
    remember: bool,
}

impl Asking {
    pub(super) fn show(&mut self, ctx: &Context, consent: &Consent, prompts: &[Prompt]) {
        let Some(oldest) = prompts.first() else { return };
        ctx.request_repaint_after(oldest.expires_in);
        let open = self
            .0
            .as_mut()
            .and_then(|open| Some((prompts.iter().find(|it| it.id == open.id)?, open)));
        let Some((prompt, open)) = open else {
            let opened = Opened { id: oldest.id, since: Instant::now(), remember: false };
            self.0 = notice(ctx, oldest, prompts.len()).then_some(opened);
            return;
        };

        let modal =
            Modal::new(Id::unique("transom prompt")).show(ctx, |ui| question(ui, prompt, open));
        if let Some(answer) = modal.inner {
            consent.answer(prompt.id, answer);
        }
        if modal.inner.is_some() || modal.should_close() {
            self.0 = None;
            ctx.request_repaint();
        }
    }
}

/// Says whether the person wants to see the prompt.
fn notice(ctx: &Context, prompt: &Prompt, waiting: usize) -> bool {
    let area = Area::new(Id::unique("transom notice"))
        .order(Order::Foreground)
        .role(egui::accesskit::Role::Alert)
        .anchor(Align2::RIGHT_BOTTOM, vec2(-12.0, -12.0));
    let shown = area.show(ctx, |ui| {
        Frame::popup(ui.style()).inner_margin(12).show(ui, |ui| {
            ui.set_width(240.0);
            ui.strong(match waiting {
                1 => "An agent asks for access".to_owned(),
                _ => format!("{waiting} agents ask for access"),
            });
            ui.add(egui::Label::new(words::program(&prompt.who)).truncate());
            person_clicked(&ui.add_sized([ui.available_width(), 28.0], Button::new("Review…")))
        })
    });
    shown.inner.inner
}

fn question(ui: &mut Ui, prompt: &Prompt, open: &mut Opened) -> Option<Answer> {
    ui.set_width(420.0);
    ui.spacing_mut().item_spacing.y = 8.0;
    ui.heading(if prompt.is_first {
        "Let this program use the app?"
    } else {
        "Give this program more?"
    });
    words::identity(ui, &prompt.who);
    ui.separator();
    ui.label(format!("It asks to {}.", words::grant(prompt.wanted)));
    ui.label(RichText::new(match prompt.lasts {
        Some(time) => {
            format!("This ends after {}. Private content stays hidden.", words::duration(time))
        }
        None => "Protected and private content stays hidden.".to_owned(),
    }));
    if prompt.can_remember {
        ui.checkbox(&mut open.remember, "Remember this after the app closes");
    }

    let left = ARMING.saturating_sub(open.since.elapsed());
    if !left.is_zero() {
        ui.request_repaint_after(left);
    }
    let term = if open.remember { Term::Remembered } else { Term::ThisRun };
    let button = |ui: &mut Ui, answer: Answer| {
        let label = match answer {
            Answer::Deny => "Deny",
            Answer::ReadOnly(_) => "Allow reading only",
            Answer::ReadAndAct(_) => "Allow reading and acting",
        };
        person_clicked(&ui.add_enabled(left.is_zero(), Button::new(label))).then_some(answer)
    };
    let buttons = |ui: &mut Ui| {
        prompt.answers(term).into_iter().fold(None, |given, it| button(ui, it).or(given))
    };
    ui.horizontal(buttons).inner
}
