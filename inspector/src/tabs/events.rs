//! The events, as they come.

use egui::{Label, ScrollArea, Sense, Ui};
use transom_core::{Actor, Event, Quoted, Role};
use transom_script::one_line;

use crate::{
    follower::News,
    look::{self, Palette},
    session::Session,
};

#[derive(Default)]
pub(super) struct Events {
    filter: String,
    hides_app: bool,
}

impl Events {
    pub(super) fn show(&mut self, ui: &mut Ui, session: &Session<'_>, news: &mut News) {
        ui.horizontal(|ui| {
            look::field(ui, &mut self.filter, ["Filter"; 2], 120.0);
            ui.checkbox(&mut self.hides_app, "Only by people and agents");
            if ui.button("Clear").clicked() {
                news.events.clear();
                news.dropped = 0;
            }
        });
        if session.lens.grant.is_some() {
            look::hint(ui, "These are as your own grant sees them, whatever View as says.");
        }
        if news.dropped > 0 {
            look::hint(ui, &format!("{} came too fast to be listed.", news.dropped));
        }
        let filter = self.filter.trim().to_lowercase();
        let fits = |event: &&Event| {
            let verb = event.verb.to_string();
            let texts = [&event.id, &event.name, &event.value].map(Option::as_deref);
            let words = [event.role.map(Role::name), Some(&verb), Some(event.by.name())];
            let mut texts = texts.into_iter().chain(words).flatten();
            !(self.hides_app && event.by == Actor::App)
                && (filter.is_empty() || texts.any(|text| text.to_lowercase().contains(&filter)))
        };
        let events: Vec<_> = news.events.iter().filter(fits).collect();
        if events.is_empty() {
            return look::hint(ui, "What happens in the app is listed here.");
        }

        look::rows(ui, ScrollArea::both().stick_to_bottom(true), &events, |ui, event| {
            let palette = Palette::of(ui);
            let quoted = |text: &Option<String>| text.as_ref().map(|it| Quoted(it).to_string());
            let by = if event.by == Actor::Agent { palette.amber } else { palette.muted };
            let words = [
                (Some(format!("{:6}", event.by.name())), by),
                (Some(format!("{:11}", event.verb.to_string())), palette.ink),
                (event.role.map(|role| role.to_string()), palette.role),
                (quoted(&event.name), palette.ink),
                (event.id.as_deref().map(one_line), palette.id),
                (quoted(&event.value), palette.green),
            ];
            let line = look::line(words.map(|(word, color)| (word.unwrap_or_default(), color)));
            let line = ui.add(Label::new(line).selectable(false).sense(Sense::CLICK));
            if let Some(reference) = event.reference.filter(|_| line.clicked()) {
                session.select(reference);
            }
        });
    }
}
