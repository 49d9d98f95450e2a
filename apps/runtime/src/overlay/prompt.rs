//! Asking the person: the prompt that they open from a notice.

use std::time::{Duration, Instant};

use egui::{Button, Context, Id, Modal, ScrollArea, Ui};
use transom_policy::{Answer, Consent, Prompt, PromptId, Term};

use super::{identity, look, notice, person_clicked, words};

/// A click or a key that was meant for something else does not answer the prompt.
const ARMING: Duration = Duration::from_millis(700);

/// What the title and the answers need of the window's height. All else scrolls.
const FIXED_HEIGHT: f32 = 120.0;

#[derive(Default)]
pub(super) struct Asking(Option<Opened>);

struct Opened {
    id: PromptId,
    since: Instant,
    is_new: bool,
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
            let opened =
                Opened { id: oldest.id, since: Instant::now(), is_new: true, remember: false };
            self.0 = notice::show(ctx, oldest, prompts.len()).then_some(opened);
            if self.0.is_some() {
                ctx.request_repaint();
            }
            return;
        };

        let left = ARMING.saturating_sub(open.since.elapsed());
        let is_armed = left.is_zero();
        if !is_armed {
            ctx.request_repaint_after(left);
        }
        let id = Id::unique("transom prompt");
        let area = Modal::default_area(id).order(look::ORDER).accessible_name(question(prompt));
        let modal = Modal::new(id).area(area).frame(look::sheet(ctx)).show(ctx, |ui| {
            request(ui, prompt, open);
            answers(ui, prompt, open, is_armed)
        });
        if let Some(answer) = modal.inner {
            consent.answer(prompt.id, answer);
        }
        // The second half of a double click on the notice lands beside the prompt.
        let is_slip = !is_armed && modal.backdrop_response.clicked();
        if modal.inner.is_some() || (modal.should_close() && !is_slip) {
            self.0 = None;
            ctx.request_repaint();
        }
    }
}

fn question(prompt: &Prompt) -> &'static str {
    if prompt.is_first { "Let this program use the app?" } else { "Give this program more access?" }
}

fn request(ui: &mut Ui, prompt: &Prompt, open: &mut Opened) {
    look::begin(ui, 470.0);
    look::title(ui, question(prompt), &mut open.is_new);
    ui.add_space(2.0);
    let height = (look::room(ui).y - FIXED_HEIGHT).max(60.0);
    ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
        look::card(ui, |ui| identity::show(ui, &prompt.who));
        ui.add_space(2.0);
        ui.strong("It asks to");
        for capability in prompt.wanted.capabilities() {
            look::dotted(ui, look::ink(ui, 0.45), words::capability(capability));
        }
        ui.add_space(2.0);
        let limits = prompt.lasts.map_or_else(
            || "Protected and private content stays hidden.".to_owned(),
            |time| format!("This lasts {}. Private content stays hidden.", words::duration(time)),
        );
        ui.label(look::muted(ui, format!("{limits} You can revoke this later.")));
    });
}

/// They all look alike: none is the default.
fn answers(ui: &mut Ui, prompt: &Prompt, open: &mut Opened, is_armed: bool) -> Option<Answer> {
    if prompt.can_remember {
        let mut shown = open.remember;
        open.remember ^= person_clicked(&ui.checkbox(&mut shown, "Remember after the app closes"));
    }
    ui.add_space(4.0);
    let term = if open.remember { Term::Remembered } else { Term::ThisRun };
    let button = |ui: &mut Ui, answer: Answer| {
        let label = match answer {
            Answer::Deny => "Deny",
            Answer::ReadOnly(_) => "Allow read only",
            Answer::ReadAndAct(_) => "Allow read and act",
        };
        let button = |ui: &mut Ui| ui.add_sized([ui.available_width(), 32.0], Button::new(label));
        person_clicked(&ui.add_enabled(is_armed, button)).then_some(answer)
    };
    ui.spacing_mut().button_padding.x = 4.0;
    let answers = prompt.answers(term);
    ui.columns(answers.len(), |columns| {
        columns.iter_mut().zip(answers).fold(None, |given, (ui, it)| button(ui, it).or(given))
    })
}
