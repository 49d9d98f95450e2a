//! An app that is hard to drive: it has windows of both kinds under each kind of mark, and can
//! animate for ever, block its UI thread and refuse to close. `tests/clients/window` drives it.

use std::{
    io::{Write, stdin, stdout},
    sync::{Arc, Mutex},
};

use clap::Parser;
use eframe::{
    NativeOptions,
    egui::{CentralPanel, Ui, ViewportBuilder, ViewportCommand, ViewportId},
};
use transom::{AgentExt, Agents, Builder, Grant, Mark, mark};

#[derive(Parser)]
struct Arguments {
    /// What the key gets
    #[arg(long, default_value = "operator")]
    grant: Grant,
    /// What every window shows behind a mark
    #[arg(long, default_value = "swordfish")]
    secret: String,
    /// The windows to start with, such as open.deferred
    #[arg(long)]
    show: Vec<String>,
    /// Have the other windows ask for frames all the time
    #[arg(long)]
    restless: bool,
}

struct App {
    _agents: Agents,
    main: Form,
    children: Vec<Child>,
    is_animating: bool,
    is_unsaved: bool,
}

struct Child {
    scope: Mark<'static>,
    is_deferred: bool,
    is_shown: bool,
    form: Arc<Mutex<Form>>,
}

/// What each window holds. Its ids start with its name.
struct Form {
    name: String,
    secret: String,
    count: u32,
    text: String,
    is_restless: bool,
    wants_to_close: bool,
}

fn main() -> eframe::Result {
    let Arguments { grant, secret, show, restless } = Arguments::parse();
    let form = |name| Form {
        name,
        secret: secret.clone(),
        count: 0,
        text: String::new(),
        is_restless: restless,
        wants_to_close: false,
    };
    let open = Mark::default;
    let scopes =
        [("open", open()), ("protected", open().protected()), ("excluded", open().excluded())];
    let mut children = Vec::new();
    for (marked, scope) in scopes {
        for (kind, is_deferred) in [("immediate", false), ("deferred", true)] {
            let name = format!("{marked}.{kind}");
            let (is_shown, form) = (show.contains(&name), Arc::new(Mutex::new(form(name))));
            children.push(Child { scope: scope.clone(), is_deferred, is_shown, form });
        }
    }

    let (main, viewport) = (form("main".to_owned()), ViewportBuilder::default());
    let options =
        NativeOptions { viewport: viewport.with_inner_size([420.0, 420.0]), ..Default::default() };
    let terms = Builder::new("windows").ask_user().control_port(0, grant);
    eframe::run_native(
        "main",
        options,
        Box::new(|cc| {
            let agents = terms.ceiling(Grant::EVERYTHING).start(&cc.egui_ctx)?;
            Ok(Box::new(App {
                _agents: agents,
                main,
                children,
                is_animating: false,
                is_unsaved: false,
            }))
        }),
    )
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        if self.is_unsaved && ui.input(|input| input.viewport().close_requested()) {
            ui.send_viewport_cmd(ViewportCommand::CancelClose);
        }
        CentralPanel::default().show(ui, |ui| {
            self.main.show(ui);
            ui.checkbox(&mut self.is_unsaved, "Unsaved").agent_id("unsaved");
            ui.checkbox(&mut self.is_animating, "Animate").agent_id("animate");
            if ui.button("Block").agent_id("block").clicked() {
                block();
            }
            for child in &mut self.children {
                child.show(ui);
            }
            if self.is_animating {
                ui.spinner();
                ui.label(format!("Frame {}", ui.cumulative_frame_nr())).agent_id("frame");
            }
        });
    }
}

impl Child {
    fn show(&mut self, ui: &mut Ui) {
        let Ok(mut form) = self.form.lock() else { return };
        let name = form.name.clone();
        self.is_shown &= !std::mem::take(&mut form.wants_to_close);
        drop(form);
        ui.checkbox(&mut self.is_shown, format!("Show {name}")).agent_id(format!("show.{name}"));
        if !self.is_shown {
            return;
        }

        let (id, form) = (ViewportId::from_hash_of(&name), self.form.clone());
        let window = ViewportBuilder::default().with_title(name).with_inner_size([300.0, 180.0]);
        let contents = move |ui: &mut Ui, _| {
            let Ok(mut form) = form.lock() else { return };
            CentralPanel::default().show(ui, |ui| {
                form.show(ui);
                if ui.button("Close").agent_id(format!("{}.close", form.name)).clicked() {
                    form.wants_to_close = true;
                    ui.request_repaint_of(ViewportId::ROOT);
                }
            });
        };
        self.scope.clone().show(ui, |ui| {
            if self.is_deferred {
                ui.show_viewport_deferred(id, window, contents);
            } else {
                ui.show_viewport_immediate(id, window, contents);
            }
        });
    }
}

impl Form {
    fn show(&mut self, ui: &mut Ui) {
        if self.is_restless && ui.viewport_id() != ViewportId::ROOT {
            ui.request_repaint();
        }
        let id = |part| format!("{}.{part}", self.name);
        ui.label(format!("Count {}", self.count)).agent_id(id("count"));
        self.count += u32::from(ui.button("Add").agent_id(id("add")).clicked());
        ui.text_edit_singleline(&mut self.text).agent_id(id("text"));

        // In the other windows, only what they inherit guards the secret.
        let is_open = self.name == "main" || self.name.starts_with("open");
        let scope = if is_open { mark(id("vault")).protected() } else { Mark::default() };
        scope.show(ui, |ui| ui.label(&self.secret).agent_id(id("secret")));
    }
}

/// Holds the UI thread, as a system's file dialog does, until a line comes on standard input.
fn block() {
    let _ = writeln!(stdout(), "blocked");
    let _ = stdin().read_line(&mut String::new());
}
