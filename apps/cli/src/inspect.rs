//! `transom inspect`. The inspector is a program of its own, as it needs a GUI toolkit.

use std::{env, io, path::PathBuf, process::Command};

use transom_protocol::Fault;
use transom_wire::Selector;

use crate::{
    choice::{self, Choice},
    console::Error,
};

const PROGRAM: &str = "transom-inspector";

/// Returns when its window is closed.
pub(crate) fn run(choice: &Choice) -> Result<(), Error> {
    let mut inspector = Command::new(program());
    let selector = choice.selector()?;
    if selector != Selector::Any {
        let app = choice::find(&choice::folders()?, &selector)?;
        inspector.args(["--pid", &app.pid.to_string()]);
    }
    match inspector.status() {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => Err(Error::failed(format!("{PROGRAM} has ended with {status}"))),
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            let cause = format!(
                "{PROGRAM} is neither beside this program nor on PATH; install it with \
                 cargo install --path inspector"
            );
            Err(Fault::of_kind("unsupported", cause).into())
        }
        Err(error) => Err(Error::failed(format!("cannot start {PROGRAM}: {error}"))),
    }
}

/// The one beside this program is of the same build.
fn program() -> PathBuf {
    let name = format!("{PROGRAM}{}", env::consts::EXE_SUFFIX);
    let beside = env::current_exe().map(|own| own.with_file_name(&name));
    beside.ok().filter(|path| path.is_file()).unwrap_or_else(|| name.into())
}
