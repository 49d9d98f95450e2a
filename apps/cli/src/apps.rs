//! `transom apps`.

use transom_script::Output;
use transom_wire::App;

use crate::{
    choice,
    console::{Console, Error, note},
};

pub(crate) fn list(console: Console) -> Result<Output, Error> {
    let apps = choice::folders()?.apps().map_err(Error::failed)?;
    if apps.is_empty() && !console.json {
        note("No app is running.");
    }
    let lines: Vec<_> = apps.iter().map(line).collect();
    Ok(Output::new(&apps, &lines.join("\n"))?)
}

pub(crate) fn line(App { id, pid, endpoints, .. }: &App) -> String {
    format!("{id}  pid {pid}  {endpoints}")
}
