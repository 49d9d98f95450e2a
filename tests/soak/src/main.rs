//! The soak's app: `tally JOURNAL`. It writes a line to the journal for each act, before the reply.
//!
//! When it is asked to quit it starts again in the same process, so that leaks add up.

use std::{env, fs::File, io::Write};

use egui::{CentralPanel, Key, Ui};
use schemars::JsonSchema;
use serde::Deserialize;
use transom::{AgentExt, AppError, Builder, Command, Commands, Grant, Host, Needs, Request, Tier};

const FIELDS: usize = 16;

#[derive(Deserialize, JsonSchema)]
struct Note {
    line: String,
}

fn main() -> Result<(), AppError> {
    let path = env::args_os().nth(1).ok_or("usage: tally JOURNAL")?;
    loop {
        tally(File::options().create(true).append(true).open(&path)?).run()?;
    }
}

fn tally(mut journal: File) -> Host<'static> {
    let by_token = |request: &Request| match &request.peer.token {
        Some(token) if token.starts_with("caller-") => Grant::OPERATOR,
        _ => Grant::NOTHING,
    };
    let note = Command::new("note", "Note", Needs::to_act(Tier::Open), |journal, Note { line }| {
        Ok(record(journal, &line)?)
    });
    let terms = Builder::new("tally").policy(by_token).control_port(0, Grant::OPERATOR);
    Host::new([480.0, 480.0], |ctx| {
        let agents = terms.commands(Commands::new().command(note)).start(ctx)?;
        let mut fields = [const { String::new() }; FIELDS];
        Ok(move |ui: &mut Ui| {
            agents.serve(&mut journal);
            CentralPanel::default().show(ui, |ui| {
                for (index, text) in fields.iter_mut().enumerate() {
                    let field = ui.text_edit_singleline(text).agent_id(format!("field.{index}"));
                    if field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
                        // A line that is not written shows as a lost act.
                        _ = record(&mut journal, text);
                    }
                }
            });
        })
    })
}

/// In one write, so that a kill leaves a whole line or none.
fn record(journal: &mut File, line: &str) -> std::io::Result<()> {
    journal.write_all(format!("{line}\n").as_bytes())
}
