//! `transom exposure`.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;
use transom_core::Grant;
use transom_protocol::Fault;
use transom_script::{Exposure, Output};

use crate::{
    connection::Connection,
    console::{Console, Error},
};

#[derive(Debug, Args)]
#[command(after_help = "\
It covers what the app shows now. Your own grant has to cover the one that you ask about.

Examples:
  transom exposure --grant operator > operator.exposure
  transom exposure --grant operator --check operator.exposure")]
pub(crate) struct Survey {
    /// Capabilities or presets, such as operator
    #[arg(long, value_name = "LIST")]
    grant: Grant,
    /// Fail if the app exposes anything that this earlier listing does not have
    #[arg(long, value_name = "FILE")]
    check: Option<PathBuf>,
}

impl Survey {
    pub(crate) async fn run(
        self,
        connection: &Connection,
        console: Console,
    ) -> Result<Output, Error> {
        let accepted =
            self.check.as_ref().map(Exposure::read).transpose().map_err(Error::Script)?;
        if let Some(other) = accepted.as_ref().map(Exposure::grant).filter(|&it| it != self.grant) {
            let cause =
                format!("that file is about {other}, not {}; keep one for each grant", self.grant);
            return Err(Error::Usage(cause));
        }
        let exposure = Exposure::of(&connection.driver(console)?, self.grant).await?;
        let Some(accepted) = accepted else {
            let text = exposure.to_string();
            let result = json!({ "grant": self.grant, "lines": text.lines().collect::<Vec<_>>() });
            return Ok(Output::new(&result, text.trim_end())?);
        };

        let new = exposure.beyond(&accepted);
        if new.is_empty() {
            return Ok(Output::new(&json!({}), "nothing new is exposed")?);
        }
        let cause = format!(
            "{} gets more than the file lists; mark it, or make the file anew if that is meant",
            self.grant
        );
        let lines = format!("+ {}", new.join("\n+ "));
        Err(Error::Explained(Fault::of_kind("exposed", cause).with("new", new), lines))
    }
}
