//! What the program prints, and the code that it exits with.

use std::{
    fmt::Display,
    io::{self, Write},
    process::ExitCode,
};

use serde_json::Value;
use transom_protocol::Fault;
use transom_script::{Failure, Output, one_line, plain, reply_line, usage_line};

const USAGE_ERROR: u8 = 2;

/// Standard output and error, for people or for programs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Console {
    pub(crate) json: bool,
}

/// Why the program fails.
#[derive(Debug)]
pub(crate) enum Error {
    /// It was not understood, so nothing was done.
    Usage(String),
    Failed(Fault),
    /// The same, with lines that say more.
    Explained(Fault, String),
    Script(Failure),
}

/// Whether anybody still reads standard output.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reader {
    There,
    Gone,
}

impl Console {
    pub(crate) fn show(self, output: &Output) -> Result<Reader, Error> {
        if self.json {
            print(&reply_line(Ok(output.json())))
        } else if output.text().is_empty() {
            Ok(Reader::There)
        } else {
            print(output.text())
        }
    }

    pub(crate) fn conclude(self, result: Result<Option<Output>, Error>) -> ExitCode {
        match result.and_then(|output| output.map(|output| self.show(&output)).transpose()) {
            Ok(_) => ExitCode::SUCCESS,
            Err(error) => {
                if !self.json || print(&reply_line(Err(&error.fault()))).is_err() {
                    note(&format!("error: {}", error.text()));
                }
                error.exit_code()
            }
        }
    }

    /// Clap reports `--help` and `--version` as errors too.
    pub(crate) fn explain_usage(self, error: &clap::Error) -> ExitCode {
        if !error.use_stderr() {
            _ = error.print();
            return ExitCode::SUCCESS;
        }
        if self.json {
            return self.conclude(Err(Error::Usage(usage_line(error))));
        }
        note(error.to_string().trim_end());
        USAGE_ERROR.into()
    }
}

/// Writes lines to standard output. A reader that has had enough is no error.
pub(crate) fn print(text: &str) -> Result<Reader, Error> {
    match writeln!(io::stdout(), "{text}") {
        Ok(()) => Ok(Reader::There),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(Reader::Gone),
        Err(error) => Err(Error::failed(format!("cannot write to standard output: {error}"))),
    }
}

/// Writes lines to standard error, if that is open.
pub(crate) fn note(text: &str) {
    _ = writeln!(io::stderr(), "{}", plain(text));
}

impl Error {
    pub(crate) fn failed(cause: impl Display) -> Self {
        Self::Failed(Fault::new(cause.to_string()))
    }

    fn exit_code(&self) -> ExitCode {
        match self {
            Self::Usage(_) => USAGE_ERROR.into(),
            Self::Script(it)
                if matches!(it.fault().kind(), Some("bad_script" | "missing_variable")) =>
            {
                USAGE_ERROR.into()
            }
            _ => ExitCode::FAILURE,
        }
    }

    fn text(&self) -> String {
        match self {
            Self::Usage(cause) => one_line(cause),
            Self::Failed(fault) => one_line(&fault.message) + &hint(fault),
            Self::Explained(fault, more) => format!("{}\n{more}", one_line(&fault.message)),
            Self::Script(failure) => format!("{failure}{}", hint(failure.fault())),
        }
    }

    /// All of it that a program is told.
    pub(crate) fn fault(&self) -> Fault {
        match self {
            Self::Usage(cause) => Fault::of_kind("usage", cause),
            Self::Failed(fault) | Self::Explained(fault, _) => fault.clone(),
            Self::Script(failure) => failure.into(),
        }
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        Self::Failed(fault)
    }
}

/// The next step, where the app cannot know how it is taken from here.
fn hint(fault: &Fault) -> String {
    let missing = fault.detail.as_ref().and_then(|detail| detail.get("missing")?.as_array());
    match missing {
        _ if fault.is_unauthorized() => {
            "\nhint: start the app with a control port, or set TRANSOM_TOKEN to a JWT that is \
             signed for this app and has not expired"
                .to_owned()
        }
        _ if fault.kind() == Some("missing_variable") => {
            let names = fault.detail.as_ref().and_then(|it| it.get("variables")?.as_array());
            let names = names.into_iter().flatten().filter_map(Value::as_str);
            let names: Vec<_> = names.map(crate::run::environment_name).collect();
            format!("\nhint: set {}, or give --var NAME=VALUE", names.join(", "))
        }
        Some(missing) if fault.kind() == Some("needs_grant") => {
            let missing: Vec<_> = missing.iter().filter_map(Value::as_str).collect();
            format!("\nhint: `transom grant {}` asks for it", one_line(&missing.join(" ")))
        }
        _ => String::new(),
    }
}
