//! `transom record`.

mod draft;

use std::{path::PathBuf, pin::pin, time::Duration};

use clap::Args;
use serde_json::json;
use transom_os::interruption;
use transom_protocol::Fault;
use transom_script::{Output, Recorder, Recording, one_line};

use self::draft::Draft;
use crate::{
    connection::Connection,
    console::{Console, Error, note},
    run::environment_name,
};

/// How long to try for the last events.
const FAREWELL: Duration = Duration::from_secs(5);

#[derive(Debug, Args)]
#[command(after_help = "\
It ends on Ctrl-C, or when the app closes. Protected and Private text is never written down: the
script has a variable in its place.

Example:
  transom record checks/add-note.ui
  transom run checks/add-note.ui")]
pub(crate) struct Record {
    /// The script to write [default: standard output, at the end]
    file: Option<PathBuf>,
    /// Replace the file if it exists
    #[arg(long, requires = "file")]
    force: bool,
    /// End after so many milliseconds
    #[arg(long, value_name = "MS")]
    timeout: Option<u64>,
}

impl Record {
    pub(crate) async fn run(
        self,
        connection: &Connection,
        console: Console,
    ) -> Result<Output, Error> {
        let mut draft = self.file.as_deref().map(|it| Draft::new(it, self.force)).transpose()?;
        let mut save =
            |recording: &Recording| draft.as_mut().map_or(Ok(()), |it| it.save(recording));
        let mut recorder = Recorder::start(connection.driver(console)?).await?;
        let mut interrupted = pin!(interruption().map_err(Error::failed)?);
        let limit = self.timeout.map_or(Duration::MAX, Duration::from_millis);
        let mut limit = pin!(tokio::time::sleep(limit));
        note("Recording; Ctrl-C ends it.");

        let mishap = loop {
            tokio::select! {
                result = recorder.follow(Duration::MAX) => match result {
                    Ok(()) => save(recorder.recording())?,
                    Err(fault) => break Some(fault).filter(|it| it.kind() != Some("app_gone")),
                },
                () = &mut limit => break None,
                () = &mut interrupted => break None,
            }
        };
        let mut recording = recorder.recording().clone();
        if mishap.is_none() {
            recording = tokio::time::timeout(FAREWELL, recorder.stop()).await.unwrap_or(recording);
        }
        save(&recording)?;
        match mishap {
            Some(fault) if self.file.is_none() => {
                Err(Error::Explained(fault, recording.to_string()))
            }
            Some(fault) => Err(fault.into()),
            None if recording.steps() == 0 => {
                let cause = "no step was recorded; use the app while this runs";
                Err(Fault::of_kind("nothing_recorded", cause).into())
            }
            None => self.report(&recording),
        }
    }

    fn report(&self, recording: &Recording) -> Result<Output, Error> {
        let (script, steps, gaps) = (recording.to_string(), recording.steps(), recording.gaps());
        let variables: Vec<_> = recording.variables().collect();
        if gaps > 0 {
            note("Not all could be recorded; see the script's comments.");
        }
        if !variables.is_empty() {
            let names: Vec<_> = variables.iter().map(|name| environment_name(name)).collect();
            note(&format!("To replay it, set {}.", names.join(", ")));
        }
        let path = self.file.as_ref().map(|path| path.to_string_lossy());
        let text = match &path {
            Some(path) => {
                format!("{steps} step{} in {}", if steps == 1 { "" } else { "s" }, one_line(path))
            }
            None => script.trim_end().to_owned(),
        };
        let result = json!({ "script": script, "steps": steps, "gaps": gaps, "variables": variables, "path": path });
        Ok(Output::new(&result, &text)?)
    }
}
