//! Whatever answers a line with a line of JSON.

use std::{
    io::{BufRead, BufReader, Read, Write},
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use serde_json::Value;
use transom::AppError;

pub(crate) struct Lines {
    requests: Box<dyn Write + Send + Sync>,
    replies: BufReader<Box<dyn Read + Send + Sync>>,
    reply: Vec<u8>,
}

/// A child that ends with its input.
pub(crate) struct Process {
    pub(crate) lines: Lines,
    child: Reaped,
}

struct Reaped(Child);

impl Lines {
    pub(crate) fn new(
        replies: impl Read + Send + Sync + 'static,
        requests: impl Write + Send + Sync + 'static,
    ) -> Self {
        let replies = BufReader::with_capacity(1 << 16, Box::new(replies) as Box<_>);
        Self { requests: Box::new(requests), replies, reply: Vec::new() }
    }

    /// The time is from the first byte of the request to the last of the reply.
    pub(crate) fn ask(&mut self, line: &str) -> Result<(Value, Duration), AppError> {
        self.reply.clear();
        let began = self.send(line)?;
        self.replies.read_until(b'\n', &mut self.reply)?;
        let time = began.elapsed();
        Ok((serde_json::from_slice(&self.reply)?, time))
    }

    /// Gives the time at which it began.
    pub(crate) fn send(&mut self, line: &str) -> Result<Instant, AppError> {
        let (line, began) = (format!("{line}\n"), Instant::now());
        self.requests.write_all(line.as_bytes())?;
        Ok(began)
    }
}

impl Process {
    pub(crate) fn start(command: &mut Command) -> Result<Self, AppError> {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (output, input) = child.stdout.take().zip(child.stdin.take()).ok_or("no pipes")?;
        Ok(Self { lines: Lines::new(output, input), child: Reaped(child) })
    }

    pub(crate) fn id(&self) -> u32 {
        self.child.0.id()
    }
}

/// Runs a command to its end, on this input.
pub(crate) fn output(command: &mut Command, input: &str) -> Result<Vec<u8>, AppError> {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    child.stdin.take().ok_or("no pipe")?.write_all(input.as_bytes())?;
    Ok(child.wait_with_output()?.stdout)
}

impl Drop for Reaped {
    fn drop(&mut self) {
        let _ = self.0.wait();
    }
}
