//! Editing the selected element, and the journal of all edits.

mod settings;

use egui::{Button, ComboBox, Label, RichText, ScrollArea, Ui};
use serde::Deserialize;
use serde_json::json;
use transom_core::{
    Ref,
    edit::{EditPoint, Inspection, Journal, Kind},
};
use transom_script::{one_line, plain};

use self::settings::Settings;
use crate::{
    element::{Element, Shown},
    look,
    session::{Reading, Session},
};

#[derive(Default)]
pub(super) struct Edit {
    /// The ref that the rest is about.
    subject: Option<Ref>,
    inspection: Reading<Inspection>,
    points: Reading<Points>,
    journal: Reading<Journal>,
    settings: Settings,
    /// For a new label or button.
    text: String,
    at_start: bool,
}

#[derive(Deserialize)]
struct Points {
    points: Vec<EditPoint>,
}

impl Edit {
    pub(super) fn show(&mut self, ui: &mut Ui, session: &Session<'_>, selected: Option<&Element>) {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            match selected.filter(|it| session.outline.node(it.reference).is_some()) {
                Some(element) => self.show_element(ui, session, element),
                None => look::hint(ui, "Select a marked scope, or anything inside one."),
            }
            look::section(ui, "Journal");
            self.show_journal(ui, session);
        });
    }

    fn show_element(&mut self, ui: &mut Ui, session: &Session<'_>, element: &Element) {
        if self.subject != Some(element.reference) {
            self.subject = Some(element.reference);
            (self.inspection, self.settings) = Default::default();
        }
        ui.add(Label::new(RichText::new(element.title()).heading()).truncate());
        let target = json!({ "ref": element.reference });
        let call = ("tree.inspect", target.clone());
        session.read(ui, &mut self.inspection, call, session.changes);
        let Some(Inspection { point, properties, verbs, refusal, .. }) = self.inspection.latest()
        else {
            return;
        };
        let Some(point) = point.as_ref().filter(|_| refusal.is_none()) else {
            look::hint(ui, &one_line(refusal.as_deref().unwrap_or_default()));
            if let Some(around) =
                point.as_ref().filter(|point| point.reference != element.reference)
                && ui.button(format!("Edit {}", name(around))).clicked()
            {
                session.select(around.reference);
            }
            return;
        };
        let is_current = self.inspection.is_settled() && session.errands.borrow().is_idle();
        self.settings.show(ui, session, element, (properties, &point.set), is_current);

        let takes = |verb| verbs.iter().any(|it| it == verb);
        let (inserts, moves) = (takes("insert"), takes("move"));
        ui.horizontal(|ui| {
            if ui.add_enabled(!point.set.is_empty(), Button::new("Reset all")).clicked() {
                session.call("tree.reset", target.clone());
            }
            if ui.button("Remove").clicked() {
                session.call("tree.remove", target);
            }
        });
        if inserts || moves {
            look::section(ui, if inserts { "Insert" } else { "Move" });
            ui.horizontal_wrapped(|ui| self.show_placing(ui, session, (inserts, moves)));
        }
    }

    fn show_placing(&mut self, ui: &mut Ui, session: &Session<'_>, (inserts, moves): (bool, bool)) {
        ui.selectable_value(&mut self.at_start, true, "At the start");
        ui.selectable_value(&mut self.at_start, false, "At the end");
        let at = if self.at_start { "start" } else { "end" };
        if inserts {
            look::field(ui, &mut self.text, ["Text"; 2], 110.0);
            ui.end_row();
        }
        for kind in Kind::INSERTABLE.into_iter().filter(|_| inserts) {
            if ui.button(format!("+ {}", kind.name())).clicked() {
                let text = if self.text.is_empty() { kind.name() } else { &self.text };
                let text = matches!(kind, Kind::Label | Kind::Button).then_some(text);
                let params =
                    json!({ "ref": self.subject, "element": kind, "text": text, "at": at });
                session.call("tree.insert", params);
            }
        }
        if moves {
            ComboBox::from_id_salt("parent").selected_text("Move into…").show_ui(ui, |ui| {
                let call = ("tree.describe", json!({}));
                let all = session.read(ui, &mut self.points, call, session.changes);
                let holds = |point: &&EditPoint| matches!(point.kind, Kind::Scope | Kind::Group);
                for parent in all.iter().flat_map(|all| &all.points).filter(holds) {
                    if ui.selectable_label(false, name(parent)).clicked() {
                        let params =
                            json!({ "ref": self.subject, "parent": parent.reference, "at": at });
                        session.call("tree.move", params);
                    }
                }
            });
        }
    }

    fn show_journal(&mut self, ui: &mut Ui, session: &Session<'_>) {
        let call = ("tree.journal", json!({}));
        let Some(Journal { steps, rust, .. }) =
            session.read(ui, &mut self.journal, call, session.changes)
        else {
            return;
        };
        let Some(last) = steps.last() else { return look::hint(ui, "No edit is in force.") };
        ui.horizontal(|ui| {
            if ui.button("Undo").clicked() {
                session.call("tree.undo", json!({}));
            }
            if ui.button("Copy as Rust").clicked() {
                ui.copy_text(rust.clone());
            }
            let text = RichText::new(format!("{}. {}", steps.len(), one_line(last)));
            ui.add(Label::new(text.weak()).truncate());
        });
        ui.add(Label::new(RichText::new(plain(rust)).monospace()).wrap());
    }
}

fn name(point: &EditPoint) -> String {
    point.id.as_deref().map_or_else(|| format!("@{}", point.reference), one_line)
}
