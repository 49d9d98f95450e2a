//! The recorder's controls, and the script that it writes.

use std::{fs::File, io::Write, sync::Arc, time::Duration};

use egui::{Button, Context, RichText, ScrollArea, Ui};
use parking_lot::Mutex;
use tokio::sync::oneshot;
use transom_protocol::Fault;
use transom_script::{Driver, Recorder, Recording, one_line};

use crate::{
    Link,
    link::waker,
    look::{self, Palette},
};

const FILE: &str = "recorded.ui";

#[derive(Default)]
pub(super) struct Script {
    take: Arc<Mutex<Take>>,
    /// Dropping it ends the recording, once what is queued has been taken in.
    stop: Option<oneshot::Sender<()>>,
    path: String,
    saved: Option<Result<String, Fault>>,
}

/// One recording.
#[derive(Default)]
struct Take {
    /// `None` until the recorder is listening.
    script: Option<String>,
    failure: Option<Fault>,
}

impl Script {
    /// Says whether it was clicked.
    pub(super) fn show_button(&mut self, ui: &mut Ui, link: &Link) -> bool {
        self.stop.take_if(|stop| stop.is_closed());
        let button = match self.stop {
            Some(_) => Button::new(RichText::new("Stop").color(Palette::of(ui).red)),
            None => Button::new("Record"),
        };
        let help = "Write what is done in the app as a new .ui script";
        let is_clicked = ui.add(button).on_hover_text(help).clicked();
        if is_clicked && self.stop.take().is_none() {
            self.start(ui.ctx(), link);
        }
        is_clicked
    }

    pub(super) fn show(&mut self, ui: &mut Ui) {
        let take = self.take.clone();
        let Take { script, failure } = &*take.lock();
        if let Some(failure) = failure {
            look::fault(ui, failure);
        }
        let Some(script) = script else {
            let hint = "Press Record and use the app. The script replays with transom run.";
            return look::hint(ui, if self.stop.is_some() { "Starting…" } else { hint });
        };
        ui.horizontal(|ui| {
            if ui.button("Copy").clicked() {
                ui.copy_text(script.clone());
            }
            look::field(ui, &mut self.path, ["File", FILE], 160.0);
            if ui.button("Save").clicked() {
                let path = Some(self.path.trim()).filter(|path| !path.is_empty());
                self.saved = Some(save(path.unwrap_or(FILE), script));
            }
            if self.stop.is_some() {
                ui.colored_label(Palette::of(ui).red, "Recording");
            }
        });
        match &self.saved {
            Some(Ok(done)) => look::hint(ui, done),
            Some(Err(failure)) => look::fault(ui, failure),
            None => {}
        }
        let lines: Vec<_> = script.lines().collect();
        look::rows(ui, ScrollArea::both().stick_to_bottom(true), &lines, |ui, line| {
            let text = RichText::new(one_line(line)).monospace();
            ui.label(if line.starts_with('#') { text.weak() } else { text });
        });
    }

    /// The same script, no longer being recorded.
    pub(super) fn at_rest(&self) -> Self {
        Self { take: self.take.clone(), ..Self::default() }
    }

    fn start(&mut self, ctx: &Context, link: &Link) {
        let (stop, stopped) = oneshot::channel();
        *self = Self { stop: Some(stop), path: std::mem::take(&mut self.path), ..Self::default() };
        let (driver, take, wake) = (link.driver.clone(), self.take.clone(), waker(ctx));
        link.runtime.spawn(async move {
            let show = |recording: &Recording| {
                take.lock().script = Some(recording.to_string());
                wake();
            };
            let failure = record(driver, stopped, show).await.err();
            take.lock().failure = failure;
            wake();
        });
    }
}

async fn record(
    driver: Driver,
    mut stopped: oneshot::Receiver<()>,
    show: impl Fn(&Recording),
) -> Result<(), Fault> {
    let mut recorder = Recorder::start(driver).await?;
    let end = loop {
        show(recorder.recording());
        tokio::select! {
            _ = &mut stopped => break Ok(()),
            followed = recorder.follow(Duration::MAX) => if followed.is_err() {
                break followed;
            },
        }
    };
    show(&recorder.stop().await);
    end
}

/// It replaces no file, as there is no dialog to ask in.
fn save(path: &str, script: &str) -> Result<String, Fault> {
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let written = File::create_new(&whole).and_then(|mut file| file.write_all(script.as_bytes()));
    let whole = whole.display();
    written
        .map(|()| format!("Saved as {whole}"))
        .map_err(|cause| Fault::new(format!("cannot write {whole}: {cause}; choose another name")))
}
