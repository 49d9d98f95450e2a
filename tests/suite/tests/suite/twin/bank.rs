//! An app with every kind of mark, whose withheld parts differ in text, length, number and state.

use std::{cell::RefCell, rc::Rc};

use egui::{
    Button, CentralPanel, Color32, ComboBox, DragValue, Event, Id, Key, Modifiers, Pos2, Rect,
    ScrollArea, Slider, TextEdit, Ui, UiBuilder, Window, pos2, vec2,
};
use serde_json::json;
use tracing_subscriber::layer::SubscriberExt;
use transom::{
    AgentExt, Agents, Capability, Command, Commands, Grant, Host, Library, Logs, Mark, Needs,
    NoParams, Tier, mark, row,
    testing::{Harness, Twin},
};

use crate::fixture::{key, pointer_button, terms};

/// What no caller is told, so that a trial has to guess it.
pub(super) const EXCLUDED: [&str; 4] = ["staff", "staff.text", "staff.use", "staff 4111"];

/// Each vault's id, and its tier unless it is excluded.
const VAULTS: [(&str, Option<Tier>); 3] =
    [("card", Some(Tier::Protected)), ("pin", Some(Tier::Private)), ("staff", None)];

pub(super) struct Bank {
    desk: Desk,
    vaults: [Vault; 3],
    password: String,
    /// Observe-only.
    limit: f64,
    /// Counted by the app's own handler of F5.
    reloads: u32,
    /// The vaults whose content changes now and then.
    restless: [bool; 3],
}

/// What is open.
#[derive(Debug, Default)]
struct Desk {
    name: String,
    memo: String,
    count: u32,
    volume: u8,
    choice: usize,
    shows_window: bool,
}

#[derive(Debug)]
struct Vault {
    text: String,
    is_valid: bool,
    /// It has more digits than its field shows, so leaving that field would round it.
    amount: f64,
    rows: Vec<String>,
    /// Clicks, drops and commands.
    uses: u32,
}

impl Vault {
    fn new(id: &str, variant: u32) -> Self {
        let text = match variant % 3 {
            0 => format!("{id} 4111"),
            1 => format!("{id} 5500 0000 0000 0004, valid until the end of {variant}"),
            _ => String::new(),
        };
        Self {
            text,
            is_valid: variant.is_multiple_of(2),
            amount: f64::from(variant) * 100.0 + 0.123_456,
            rows: (0..variant * 3 % 4).map(|n| format!("{}", variant + n)).collect(),
            uses: 0,
        }
    }

    fn show(&mut self, ui: &mut Ui, id: &str) -> Id {
        let label = ui.horizontal(|ui| {
            let field = ui.add(TextEdit::singleline(&mut self.text).desired_width(70.0));
            field.agent_id(format!("{id}.text")).on_hover_text(&self.text);
            ui.menu_button("More", |ui| self.uses += u32::from(ui.button(&self.text).clicked()));
            let button = ui.add_enabled(self.is_valid, Button::new("Use"));
            self.uses += u32::from(button.agent_id(format!("{id}.use")).clicked());
            ui.label(&self.text).id
        });
        ui.horizontal(|ui| {
            ui.add(DragValue::new(&mut self.amount).max_decimals(1));
            ui.checkbox(&mut self.is_valid, "").agent_id(format!("{id}.valid"));
            for key in &self.rows {
                let button = row(key).id(format!("{id}.{key}")).add(ui, Button::new(key));
                self.uses += u32::from(button.clicked());
            }
        });
        let ink = Color32::from_gray(self.text.bytes().fold(0, u8::wrapping_add));
        ui.painter().circle_filled(ui.max_rect().left_bottom(), 14.0, ink);
        let is_dropped_on = ui.rect_contains_pointer(ui.max_rect());
        self.uses += u32::from(is_dropped_on && ui.input(|it| it.pointer.any_released()));
        label.inner
    }
}

impl Bank {
    /// The twins differ in all that `grant` may not read.
    pub(super) fn new(twin: Twin, grant: Grant) -> Self {
        let restless = VAULTS.map(|(_, tier)| {
            twin == Twin::Other && tier.is_none_or(|tier| !grant.covers(Grant::to_read(tier)))
        });
        Self {
            desk: Desk { name: "Ada".to_owned(), memo: "Call back".to_owned(), ..Desk::default() },
            vaults: [0, 1, 2].map(|at| Vault::new(VAULTS[at].0, restless[at].into())),
            password: if restless[1] { "correct horse battery" } else { "hunter2" }.to_owned(),
            limit: 0.123_456,
            reloads: 0,
            restless,
        }
    }

    /// All that `grant` may not change.
    pub(super) fn gated(&self, grant: Grant) -> impl std::fmt::Debug + use<> {
        let lacks = |tier| !grant.covers(Grant::to_act(tier));
        let vaults = self.vaults.iter().zip(VAULTS).filter(|(_, it)| it.1.is_none_or(lacks));
        (
            vaults.map(|(vault, _)| format!("{vault:?}")).collect::<Vec<_>>(),
            lacks(Tier::Open).then(|| format!("{:?}", self.desk)),
            lacks(Tier::Private).then(|| self.password.clone()),
            (!grant.has(Capability::EditTree)).then_some(self.reloads),
            self.limit,
        )
    }

    pub(super) fn host(self) -> (Host<'static>, Rc<RefCell<Self>>) {
        let bank = Rc::new(RefCell::new(self));
        let shared = bank.clone();
        let host = Host::new([420.0, 250.0], |ctx| {
            // Frames are what a trial spends its time on.
            ctx.all_styles_mut(|style| style.animation_time = 0.0);
            let folder = tempfile::tempdir()?;
            let docs = Library::new().page("guides/bank.md", "# Bank").user_folder(folder.path());
            let logs = Logs::of("bank", Tier::Open).and("bank::pin", Tier::Private);
            let logger = tracing::Dispatch::new(tracing_subscriber::registry().with(logs.clone()));
            let agents = terms().commands(commands()).docs(docs).logs(logs).start(ctx)?;
            Ok(move |ui: &mut Ui| {
                let _kept = (&folder, tracing::dispatcher::set_default(&logger));
                let bank = &mut *shared.borrow_mut();
                agents.serve(bank);
                CentralPanel::default().show(ui, |ui| bank.show(ui, &agents));
            })
        });
        (host, bank)
    }

    fn show(&mut self, ui: &mut Ui, agents: &Agents<Self>) {
        self.reloads += u32::from(ui.input(|it| it.key_pressed(Key::F5)));
        if let Some(variant) = ui.data_mut(|data| data.remove_temp::<u32>(Id::unique("news"))) {
            for at in (0..3).filter(|&at| self.restless[at]) {
                self.vaults[at] = Vault::new(VAULTS[at].0, variant);
            }
            tracing::info!(target: "bank::pin", "{}", self.vaults[1].text);
        }

        let mut labels = Vec::new();
        for (at, (id, tier)) in VAULTS.into_iter().enumerate() {
            let restrict = match tier {
                Some(Tier::Protected) => Mark::protected,
                Some(_) => Mark::private,
                None => Mark::excluded,
            };
            let place = Rect::from_min_size(corner(at), vec2(200.0, 48.0));
            let vault = &mut self.vaults[at];
            let mut ui = ui.new_child(UiBuilder::new().max_rect(place));
            let contents = |ui: &mut Ui| {
                labels.push(vault.show(ui, id));
                if self.desk.shows_window && at == 0 {
                    statement(ui, vault);
                }
            };
            // The open mark is one that a developer can edit.
            mark(format!("slot.{at}")).show(&mut ui, |ui| {
                restrict(mark(id)).width(200.0).height(48.0).show(ui, contents);
            });
        }
        ui.set_max_width(190.0);
        self.show_desk(ui, agents, labels[0]);
    }

    fn show_desk(&mut self, ui: &mut Ui, agents: &Agents<Self>, secret_label: Id) {
        agents.menu_bar(ui, self);
        let desk = &mut self.desk;
        ui.text_edit_singleline(&mut desk.name).labelled_by(secret_label).agent_id("name");
        ui.add(
            TextEdit::multiline(&mut desk.memo).desired_rows(1).char_limit(20).hint_text("Memo"),
        );
        ui.add(TextEdit::singleline(&mut self.password).password(true)).agent_id("password");
        mark("sound").show(ui, |ui| ui.add(Slider::new(&mut desk.volume, 0..=9).text("Volume")));
        ui.horizontal(|ui| {
            ui.checkbox(&mut desk.shows_window, "Statement");
            let options = ["1", "3"];
            ComboBox::from_id_salt("size")
                .width(40.0)
                .show_index(ui, &mut desk.choice, 2, |at| options[at]);
        });
        ui.horizontal(|ui| {
            mark("limit").observe_only().add(ui, DragValue::new(&mut self.limit).max_decimals(1));
            ui.add_space(8.0);
            if ui.button("Pay now").agent_command("card.use").clicked() {
                agents.run(self, "card.use");
            }
        });
        ScrollArea::vertical().max_height(44.0).show(ui, |ui| {
            ui.label(format!("Count: {}", self.desk.count));
            for n in 1..4 {
                if row(n).add(ui, Button::new(format!("Add {n}"))).on_hover_text("Adds").clicked() {
                    self.desk.count += n;
                    tracing::info!(target: "bank", "added {n}");
                }
            }
        });
    }
}

fn corner(vault: usize) -> Pos2 {
    pos2(212.0, [8.0, 70.0, 132.0][vault])
}

/// A window's size shows, so it is fixed.
fn statement(ui: &Ui, vault: &mut Vault) {
    let window = Window::new("Statement").fixed_pos([240.0, 150.0]).resizable(false);
    window.collapsible(false).show(ui.ctx(), |ui| {
        mark("statement").cell(120.0).show(ui, |ui| {
            vault.uses += u32::from(ui.button(&vault.text).clicked());
        });
    });
}

fn commands() -> Commands<Bank> {
    let using = |at: usize, tier, shortcut| {
        let id = format!("{}.use", VAULTS[at].0);
        let run = move |bank: &mut Bank, NoParams {}| {
            bank.vaults[at].uses += 1;
            Ok(bank.vaults[at].text.clone())
        };
        let command = Command::new(&id, &id, Needs::to_act(tier), run);
        command.menu("Bank").shortcut(shortcut)
    };
    let add = |bank: &mut Bank, NoParams {}| {
        bank.desk.count += 1;
        Ok(bank.desk.count)
    };
    // Anybody may run it. Its result and its failure are Protected.
    let check = |bank: &mut Bank, NoParams {}| match &bank.vaults[0] {
        Vault { is_valid: true, text, .. } => Ok(text.clone()),
        Vault { text, .. } => Err(format!("{text} is not valid").into()),
    };
    let checking = Needs::to_read(Tier::Open).returning(Tier::Protected);
    Commands::new()
        .command(
            Command::new("add", "Add", Needs::to_act(Tier::Open), add)
                .menu("Bank")
                .shortcut("Mod+N"),
        )
        .command(using(0, Tier::Protected, "Mod+Enter"))
        .command(using(1, Tier::Private, "Mod+K"))
        .command(
            Command::new("card.check", "Check", checking, check)
                .checked_if(|bank| bank.vaults[0].is_valid),
        )
        .method("pin.read", Needs::to_read(Tier::Private), |bank: &mut Bank, NoParams {}| {
            Ok(bank.vaults[1].text.clone())
        })
        .view(|bank| json!({ "volume": bank.desk.volume }), |_, NoParams {}| Ok(()))
        .scene("fresh", |bank| bank.desk.count = 0)
        .panel("Card", Tier::Protected, |bank| vec![bank.vaults[0].text.clone()])
}

/// The person closes what is open, and goes to a vault; or the secrets change.
pub(super) fn meanwhile(app: &mut Harness<'_>, _: Twin, number: u32) {
    let field = corner(number as usize % 3) + vec2(20.0, 9.0);
    let click = |app: &mut Harness<'_>, at| {
        app.person([Event::PointerMoved(at), pointer_button(at, true)]);
        app.person([pointer_button(at, false)]);
    };
    app.person(key(Modifiers::NONE, Key::Escape).into_iter().chain([Event::PointerGone]));
    match number / 3 % 10 {
        0 => click(app, field + vec2(80.0, 0.0)),
        1 => app.person([Event::PointerMoved(field)]),
        2 | 3 => {
            click(app, field);
            app.person([Event::Text("7".to_owned()), Event::PointerGone]);
        }
        _ => {
            app.context().data_mut(|data| data.insert_temp(Id::unique("news"), number));
            app.person([]);
        }
    }
}
