//! Callers, grants and times, in words for the person.

use std::{path::Path, time::Duration};

use transom_core::{Capability, Channel, Grant};
use transom_policy::{Credential, Standing, Who};

/// The program and its parent, in a few words.
pub(super) fn origin(who: &Who) -> String {
    started_by(program(who.program.as_deref(), who.channel), who.parent_program.as_deref())
}

pub(super) fn started_by(program: &str, parent: Option<&str>) -> String {
    let both = |parent| format!("{program}, started by {}", file_name(parent));
    parent.map_or_else(|| program.to_owned(), both)
}

pub(super) fn program(path: Option<&str>, channel: Channel) -> &str {
    match (path, channel) {
        (Some(path), _) => file_name(path),
        (None, Channel::InApp) => "This app",
        (None, Channel::Stdio) => "The program that started this app",
        (None, _) => UNKNOWN_PROGRAM,
    }
}

pub(super) const UNKNOWN_PROGRAM: &str = "An unknown program";

pub(super) fn file_name(path: &str) -> &str {
    Path::new(path).file_name().and_then(|name| name.to_str()).unwrap_or(path)
}

/// Completes "It may …".
pub(super) fn capability(capability: Capability) -> &'static str {
    match capability {
        Capability::Read => "read what the app shows",
        Capability::Act => "click and type",
        Capability::ReadProtected => "read protected content",
        Capability::ActProtected => "use protected controls",
        Capability::ReadPrivate => "read private content",
        Capability::ActPrivate => "use private controls",
        Capability::EditTree => "use the developer's tools",
    }
}

pub(super) fn grant(grant: Grant) -> String {
    let words: Vec<_> = grant.capabilities().map(capability).collect();
    format!("It may {}.", words.join(", "))
}

pub(super) fn standing(standing: Standing) -> String {
    match standing {
        Standing::Admitted(held) => return grant(held),
        Standing::Asking => "It is asking for access.",
        Standing::Denied => "You denied it.",
        Standing::Stranger => "It has no access.",
        Standing::Revoked => "You revoked it.",
        Standing::Stopped => "It is stopped.",
    }
    .to_owned()
}

pub(super) fn duration(time: Duration) -> String {
    match time.as_secs() {
        seconds @ ..60 => format!("{seconds} s"),
        seconds @ ..7200 => format!("{} min", seconds / 60),
        seconds => format!("{} h", seconds / 3600),
    }
}

pub(super) fn credential(credential: Credential) -> Option<&'static str> {
    match credential {
        Credential::Key => Some("the control key"),
        Credential::Token => Some("a token"),
        Credential::PairingToken
        | Credential::Channel
        | Credential::Process
        | Credential::Anonymous => None,
    }
}
