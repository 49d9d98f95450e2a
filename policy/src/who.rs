//! A caller, as it is shown to the person.

use transom_core::{Channel, Peer, is_invisible_control};

use crate::PairingToken;

const MAX_NAME_CHARS: usize = 40;
const MAX_PATH_CHARS: usize = 512;

/// What is known of a caller. No text here has control or direction characters.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Who {
    /// What it calls itself, cut at 40 characters. Anyone can claim any name.
    pub name: Option<String>,
    /// The path of its executable, as the operating system reports it.
    pub program: Option<String>,
    /// The path of its parent's executable.
    pub parent_program: Option<String>,
    /// Its process id.
    pub pid: Option<u32>,
    /// How it is connected.
    pub channel: Channel,
    /// What it has shown.
    pub credential: Credential,
}

/// The kind of a caller's credential: the first of these that it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Credential {
    /// The control key.
    Key,
    /// The app's standard input, or a place inside the app.
    Channel,
    /// A [`PairingToken`].
    PairingToken,
    /// Some other token, such as a JWT.
    Token,
    /// Its process, as the operating system reports it.
    Process,
    /// Nothing tells it from anybody else.
    Anonymous,
}

impl Who {
    pub(crate) fn of(peer: &Peer) -> Self {
        let process = peer.process.as_deref();
        Self {
            name: peer.client.as_deref().and_then(legible_name),
            program: process.map(|process| legible_path(&process.program)),
            parent_program: process.and_then(|it| it.parent_program.as_deref()).map(legible_path),
            pid: process.map(|process| process.pid),
            channel: peer.channel,
            credential: Credential::of(peer),
        }
    }
}

impl Credential {
    fn of(peer: &Peer) -> Self {
        match &peer.token {
            _ if peer.has_key => Self::Key,
            _ if matches!(peer.channel, Channel::Stdio | Channel::InApp) => Self::Channel,
            Some(token) if PairingToken::recognises(token) => Self::PairingToken,
            Some(_) => Self::Token,
            None if peer.process.is_some() => Self::Process,
            None => Self::Anonymous,
        }
    }
}

/// Somebody else's text as one short line that cannot disturb what is drawn around it.
pub(crate) fn legible(text: &str, max_chars: usize) -> String {
    shortened(text.trim().chars(), max_chars).into_iter().collect()
}

/// A claimed name, unless it is blank.
pub(crate) fn legible_name(name: &str) -> Option<String> {
    Some(legible(name, MAX_NAME_CHARS)).filter(|name| !name.trim().is_empty())
}

/// A long path loses its start, as its end names the program.
pub(crate) fn legible_path(path: &str) -> String {
    shortened(path.chars().rev(), MAX_PATH_CHARS).into_iter().rev().collect()
}

fn shortened(mut chars: impl Iterator<Item = char>, max_chars: usize) -> Vec<char> {
    let mut line: Vec<_> = chars.by_ref().take(max_chars).collect();
    if chars.next().is_some() {
        line.pop();
        line.push('…');
    }
    line.retain(|&c| !is_invisible_control(c));
    line
}
