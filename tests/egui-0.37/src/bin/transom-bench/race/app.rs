//! The window. Its standard input takes orders that go through neither plugin.

use std::{
    io::stdin,
    net::Ipv4Addr,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicU64, Ordering},
    },
    thread,
    time::Duration,
};

use eframe::{
    AppCreator, Frame, NativeOptions,
    egui::{Context, Ui, ViewportBuilder, ViewportCommand},
};
use egui_inspection::InspectionPlugin;
use serde_json::json;
use transom::{Agents, AppError, Builder, Grant};

use crate::rows::{Rows, SIZE};

/// Adds one to the count, empties the fields, and takes the keyboard from them.
pub(crate) const CHANGE: &str = "change";

/// Changes nothing. Like the other, it is answered with the app's state once that is idle.
pub(crate) const REST: &str = "rest";

/// Longer than anything that follows a pass: building trees, and painting without a GPU.
const QUIET: Duration = Duration::from_millis(120);

struct Shared {
    rows: Mutex<Rows>,
    passes: AtomicU64,
}

struct App {
    shared: Arc<Shared>,
    _agents: Agents,
}

pub(crate) fn run(rows: usize, peer_port: u16) -> Result<(), AppError> {
    let create: AppCreator<'_> = Box::new(|cc| {
        let ctx = cc.egui_ctx.clone();
        let agents =
            Builder::new("race").policy(|_: &transom::Request| Grant::OPERATOR).start(&ctx)?;
        ctx.add_plugin(InspectionPlugin::new(None));
        egui_inspection::serve(&ctx, &format!("{}:{peer_port}", Ipv4Addr::LOCALHOST))?;
        let shared = Arc::new(Shared { rows: Rows::new(rows).into(), passes: AtomicU64::new(0) });
        let app = App { shared: shared.clone(), _agents: agents };
        thread::spawn(move || shared.take_orders(&ctx));
        Ok(Box::new(app))
    });
    let viewport = ViewportBuilder::default().with_inner_size(SIZE);
    let options = NativeOptions { viewport, ..NativeOptions::default() };
    Ok(eframe::run_native("race", options, create).map_err(|error| error.to_string())?)
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut Ui, _: &mut Frame) {
        let mut rows = self.shared.rows();
        rows.show(ui);
        self.shared.passes.fetch_add(1, Ordering::Relaxed);
    }
}

impl Shared {
    fn take_orders(&self, ctx: &Context) {
        for order in stdin().lines().map_while(Result::ok) {
            let mut passes = self.passes();
            if order == CHANGE {
                let mut rows = self.rows();
                (rows.count, rows.fields) = (rows.count + 1, Default::default());
                ctx.memory_mut(eframe::egui::Memory::stop_text_input);
                ctx.request_repaint();
                passes = self.passes.load(Ordering::Relaxed) + 1;
            }
            loop {
                thread::sleep(QUIET);
                match self.passes() {
                    now if now == passes && now > 0 => break,
                    now => passes = passes.max(now),
                }
            }
            let rows = self.rows();
            println!("{}", json!({ "count": rows.count, "fields": rows.fields, "passes": passes }));
        }
        ctx.send_viewport_cmd(ViewportCommand::Close);
    }

    /// A pass that is under way is waited for.
    fn passes(&self) -> u64 {
        let _between_passes = self.rows();
        self.passes.load(Ordering::Relaxed)
    }

    fn rows(&self) -> MutexGuard<'_, Rows> {
        self.rows.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
