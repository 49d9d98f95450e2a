//! The app and both servers, and the check of each answer against what the app says itself.

use std::{
    io::Cursor,
    net::{Ipv4Addr, TcpListener},
    path::Path,
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use base64::{Engine, engine::general_purpose::STANDARD};
use serde::Deserialize;
use serde_json::json;
use tempfile::TempDir;
use transom::AppError;

use super::{
    app::{CHANGE, REST},
    routes::{self, Operation, PeerIds, Side, TEXTS},
};
use crate::{
    lines::Process,
    mcp::{Answer, Client},
    rows::SECRET,
};

/// What a masked pixel starts with.
const MASK: [u8; 3] = [0x60, 0x64, 0x6c];

pub(crate) struct Rig {
    transom: Client,
    peer: Client,
    app: Process,
    ids: PeerIds,
    rows: usize,
    state: State,
    _folder: TempDir,
}

#[derive(Deserialize)]
struct State {
    count: u64,
    fields: [String; 5],
    passes: u64,
}

impl Rig {
    pub(crate) fn start(rows: usize, transom: &Path, peer: &Path) -> Result<Self, AppError> {
        let folder = tempfile::tempdir()?;
        let port = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?.port();
        let mut app = Process::start(
            Command::new(std::env::current_exe()?)
                .args(["window", &rows.to_string(), &port.to_string()])
                .env("TRANSOM_DIR", folder.path())
                .env("WINIT_X11_SCALE_FACTOR", "1"),
        )?;
        let state = order(&mut app, REST)?;

        let transom =
            Client::start(Command::new(transom).arg("mcp").env("TRANSOM_DIR", folder.path()))?;
        let mut peer = Client::start(Command::new(peer).stderr(Stdio::null()))?;
        peer.call("attach", &json!({ "port": port }))?;
        let ids = PeerIds::find(&mut peer)?;
        Ok(Self { transom, peer, app, ids, rows, state, _folder: folder })
    }

    /// Has the app draw a change, and waits until it is idle.
    pub(crate) fn change(&mut self) -> Result<(), AppError> {
        let had_text = self.state.fields.iter().any(|field| !field.is_empty());
        self.state = order(&mut self.app, CHANGE)?;
        if had_text {
            // Transom lets nobody overwrite a text that has changed since they saw it.
            self.transom.call("ui_find", &json!({ "role": "textbox" }))?;
        }
        Ok(())
    }

    /// The time of one call, and the size of its content. Afterwards the app is idle.
    pub(crate) fn time(
        &mut self,
        side: Side,
        operation: Operation,
        is_repeat: bool,
    ) -> Result<(Duration, usize), AppError> {
        let expected = self.state.count + u64::from(operation == Operation::Click);
        let count = format!("Count: {expected};");
        let (client, (tool, arguments)) = match side {
            Side::Transom => (&mut self.transom, routes::of_transom(operation, &count)),
            Side::Peer => (&mut self.peer, self.ids.route(operation, &count)),
        };
        if is_repeat {
            client.call(tool, &arguments)?;
        }
        let answer = client.call(tool, &arguments)?;
        self.state = order(&mut self.app, REST)?;
        let is_right = !answer.is_error
            && self.state.count == expected
            && (side == Side::Peer || !answer.text.contains(SECRET))
            && self.shows(&answer, side, operation, &count)?;
        if !is_right {
            return Err(format!("{side:?} got {operation:?} wrong: {:.600}", answer.text).into());
        }
        Ok((answer.time, answer.text.len() + answer.image.len()))
    }

    /// An MCP ping of the bridge from idle, which does not reach the app.
    pub(crate) fn ping(&mut self) -> Result<Duration, AppError> {
        self.change()?;
        self.transom.ping()
    }

    pub(crate) fn frames_during_a_wait(&mut self) -> Result<u64, AppError> {
        self.change()?;
        let (waited, state) = thread::scope(|scope| {
            let never = json!({ "text": "Never", "timeout_ms": 3000 });
            let transom = &mut self.transom;
            let waiting = scope.spawn(move || transom.call("ui_wait", &never));
            thread::sleep(Duration::from_secs(2));
            let state = order(&mut self.app, REST);
            (waiting.join().map_err(|_| "the wait panicked"), state)
        });
        let waited = waited??.text;
        if !waited.starts_with("timeout") {
            return Err(format!("the wait did not last: {waited}").into());
        }
        Ok(state?.passes - self.state.passes)
    }

    fn shows(
        &self,
        Answer { text, image, .. }: &Answer,
        side: Side,
        operation: Operation,
        count: &str,
    ) -> Result<bool, AppError> {
        Ok(match operation {
            Operation::Snapshot => {
                text.contains(count) && text.matches("Done").count() == self.rows
            }
            Operation::Get | Operation::Click => text.contains(count),
            // It names the count, so a stale tree would have ended it with an error.
            Operation::Wait => true,
            Operation::Fill => {
                self.state.fields == TEXTS && TEXTS.iter().all(|it| text.contains(it))
            }
            Operation::Screenshot => has_mask(image)? == (side == Side::Transom),
        })
    }
}

fn order(app: &mut Process, order: &str) -> Result<State, AppError> {
    Ok(serde_json::from_value(app.lines.ask(order)?.0)?)
}

/// Whether there is a mask where the Protected part is, in a picture of the whole window.
fn has_mask(image: &str) -> Result<bool, AppError> {
    let mut reader = png::Decoder::new(Cursor::new(STANDARD.decode(image)?)).read_info()?;
    let mut pixels = vec![0; reader.output_buffer_size().ok_or("the picture is too large")?];
    let frame = reader.next_frame(&mut pixels)?;
    if (frame.width, frame.height) != (800, 600) {
        return Err(format!("the picture is {}×{}", frame.width, frame.height).into());
    }
    let masked = pixels.chunks(frame.color_type.samples()).filter(|it| it.starts_with(&MASK));
    Ok(masked.count() > 10_000)
}
